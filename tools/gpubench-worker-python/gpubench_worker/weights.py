"""Gives a model those weights of another, in another process, that share a name."""

from __future__ import annotations

import json
from typing import Any


def _digests(model: Any) -> dict[str, list[object]]:
    return {
        name: [list(weight.shape), weight.sum(dtype=float).item()]
        for name, weight in model.named_parameters()
    }


def digest(model: Any) -> str:
    return json.dumps(_digests(model) if hasattr(model, "named_parameters") else {})


def save_differing(model: Any, digests: str, path: str) -> str:
    """Saves the weights that the other has with other values, and names them."""
    import torch

    theirs = json.loads(digests)
    names = [
        name
        for name, (shape, total) in json.loads(digest(model)).items()
        if name in theirs and theirs[name][0] == shape and theirs[name][1] != total
    ]
    if names:
        torch.save({name: model.get_parameter(name).data for name in names}, path)
    return " ".join(names)


def load(model: Any, path: str) -> None:
    import torch

    for name, weight in torch.load(path).items():
        model.get_parameter(name).copy_(weight)
