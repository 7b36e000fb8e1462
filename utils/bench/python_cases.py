"""gpubench {
  "entry": "apply", "args": "make_inputs",
  "axes": {"op": ["relu", "sum", "softmax", "layer_norm", "matmul", "conv", "sort"]},
}"""

# As a spec it is measured by gpubench-run. As a script it measures the same calls
# with gpubench.measure, and prints their medians.

from __future__ import annotations

import json
from functools import partial
from typing import Any, Callable

import torch
from torch.nn import functional

OPERATIONS: dict[str, tuple[Callable[..., object], list[tuple[int, ...]]]] = {
    "relu": (torch.relu, [(1 << 22,)]),
    "sum": (torch.sum, [(1 << 25,)]),
    "softmax": (partial(torch.softmax, dim=-1), [(4096, 4096)]),
    "layer_norm": (
        partial(functional.layer_norm, normalized_shape=(4096,)),
        [(4096, 4096)],
    ),
    "matmul": (torch.matmul, [(4096, 4096), (4096, 4096)]),
    "conv": (functional.conv2d, [(32, 64, 56, 56), (128, 64, 3, 3)]),
    "sort": (torch.sort, [(1 << 20,)]),
}


def make_inputs(op: str) -> list[Any]:
    shapes = OPERATIONS[op][1]
    return [torch.randn(shape, device="cuda", dtype=torch.bfloat16) for shape in shapes]


def apply(*inputs: Any, op: str) -> object:
    return OPERATIONS[op][0](*inputs)


def main() -> None:
    import gpubench

    medians = {}
    for op in OPERATIONS:
        torch.manual_seed(42)
        record = gpubench.measure(partial(apply, *make_inputs(op), op=op))
        medians[op] = record.metrics["time"]["value"]
    print(json.dumps(medians))


if __name__ == "__main__":
    main()
