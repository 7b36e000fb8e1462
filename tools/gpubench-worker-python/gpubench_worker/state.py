"""What a PyTorch model carries from one call to the next, such as a hidden state."""

from __future__ import annotations

import sys
import weakref
from collections.abc import Iterable
from typing import Any

from .arrays import is_array_of

#: A dict of a module's, a key, its value, and for a tensor a copy of that.
Entry = tuple[dict[str, Any], str, Any, Any]

#: Cases share models, so a later case may find one that has been called.
_first: weakref.WeakKeyDictionary[Any, list[Entry]] = weakref.WeakKeyDictionary()


def _save(model: Any) -> list[Entry]:
    return [
        (holder, key, value, value.detach().clone() if is_tensor else None)
        for module in model.modules()
        for holder in (vars(module), module._buffers)
        for key, value in holder.items()
        if (is_tensor := is_array_of("torch", value))
        or value is None
        or isinstance(value, (int, float))
    ]


class State:
    """The buffers, and the tensors and numbers among the attributes, of models.

    Their parameters are left out, as inference does not change them.
    """

    def __init__(self, values: Iterable[object]) -> None:
        kind = getattr(sys.modules.get("torch.nn"), "Module", ())
        models = [value for value in values if isinstance(value, kind)]
        for model in models:
            if model not in _first:
                _first[model] = _save(model)
        self._entries = [entry for model in models for entry in _first[model]]
        #: Whether a call has been seen to change any of it.
        self.changes = False

    def restore(self) -> None:
        for holder, key, value, copy in self._entries:
            self.changes |= holder.get(key) is not value
            holder[key] = value
            if copy is not None and not value.equal(copy):
                self.changes = True
                value.data.resize_as_(copy).copy_(copy)
