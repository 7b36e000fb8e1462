"""The tensors that a kernel writes, and what they should hold afterwards."""

from __future__ import annotations

import inspect
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from ._copies import Block, Buffer, Copies
from ._errors import Error
from ._job import Job, Launch
from ._parameters import Pointer

#: Any other type is compared as bytes.
_TYPE_NAMES = {
    "torch.bfloat16": "bf16",
    "torch.float8_e4m3fn": "f8e4m3",
    "torch.float8_e5m2": "f8e5m2",
    **{f"torch.float{bits}": f"f{bits}" for bits in (16, 32, 64)},
    **{f"torch.int{bits}": f"i{bits}" for bits in (8, 16, 32, 64)},
    **{f"torch.uint{bits}": f"u{bits}" for bits in (8, 16, 32, 64)},
}


def _start(view: Any) -> int:
    return int(view.storage_offset() * view.element_size())


def _end(view: Any, buffer: Buffer) -> int:
    """A kernel may go on beyond a view, so this is where the next one starts."""
    last = sum((size - 1) * step for size, step in zip(view.shape, view.stride()))
    own = _start(view) + (last + 1) * view.element_size() if view.numel() else 0
    later = (s for s in map(_start, buffer.views) if s >= own and s > _start(view))
    return min(later, default=int(buffer.source.numel()))


def _poison(view: Any) -> None:
    """With every bit set, a float of any width is a NaN."""
    import torch

    integers = {1: torch.int8, 2: torch.int16, 4: torch.int32, 8: torch.int64}
    view.view(integers[view.element_size()]).fill_(-1)


def _root_mean_square(view: Any) -> float:
    values = view.double()
    values = values[values.isfinite()]
    return float(values.square().mean().sqrt().nan_to_num(0, 0))


class Outputs:
    """The set only grows, as the configurations that write them are compiled."""

    def __init__(self, job: Job, copies: Copies) -> None:
        self._job, self._copies = job, copies
        #: By the ids of their views.
        self._members: dict[int, tuple[Pointer, Buffer]] = {}
        self._poisoned: dict[Buffer, Block] = {}
        self._right: dict[Buffer, Block] = {}
        #: Private copies of the right blocks, once these have been filled.
        self._kept: dict[Buffer, Any] | None = None
        self._scales: dict[int, float] = {}

    def __bool__(self) -> bool:
        return bool(self._members)

    @property
    def are_known(self) -> bool:
        return self._kept is not None

    def add(self, written: Iterable[Pointer]) -> bool:
        """Returns whether any was new."""
        count = len(self._members)
        for pointer in written:
            buffer = self._copies.locate(pointer.name, pointer.tensor)
            if buffer and pointer.name not in self._job.settings.ignore:
                if id(pointer.tensor) not in self._members:
                    self._members[id(pointer.tensor)] = pointer, buffer
                    self._fill_poisoned(buffer)
                if buffer not in self._right:
                    self._right[buffer] = self._allocate(buffer)
        return len(self._members) > count

    def right(self, buffer: Buffer) -> Block | None:
        return self._right.get(buffer)

    def poisoned(self, buffer: Buffer) -> Block:
        if buffer not in self._poisoned:
            self._poisoned[buffer] = self._allocate(buffer)
            self._fill_poisoned(buffer)
        return self._poisoned[buffer]

    def describe(self) -> Iterator[dict[str, object]]:
        """As the worker's protocol has them."""
        for key, (pointer, buffer) in self._members.items():
            view = pointer.tensor
            kind = _TYPE_NAMES.get(str(view.dtype))
            size = _end(view, buffer) - _start(view)
            yield {
                "name": pointer.name,
                "buffer": self._copies.buffers.index(buffer),
                "offset": _start(view),
                "count": size // view.element_size() if kind else size,
                "type": kind or "u8",
                **({"scale": self._scales[key]} if key in self._scales else {}),
            }

    def forget(self) -> None:
        self._kept, self._scales = None, {}

    def accept(self) -> None:
        """Takes what the right blocks hold now for the truth."""
        self._kept = {b: block.data.clone() for b, block in self._right.items()}
        for key, (pointer, buffer) in self._members.items():
            view = pointer.tensor
            # What lies between and behind its elements may be of any size.
            is_sparse = _end(view, buffer) - _start(view) > view.nbytes
            if is_sparse and view.is_floating_point():
                self._scales[key] = _root_mean_square(self._right[buffer].view_as(view))

    def repair(self) -> None:
        """A faulty kernel may have written to any memory that its worker maps."""
        for buffer in self._copies.buffers:
            buffer.restore()
            self._fill_poisoned(buffer)
        for buffer, kept in (self._kept or {}).items():
            self._right[buffer].data.copy_(kept)

    def compute(self, launch: Launch, contents: Mapping[Buffer, Block]) -> None:
        """Has the reference fill the right blocks, which start as `contents`."""
        import torch

        for buffer, block in self._right.items():
            block.data.copy_(contents[buffer].data)

        def replace(tensor: Any) -> Any:
            view = self._copies.view(tensor)
            buffer = self._copies.locate("", view)
            if buffer is None:
                return view
            return self._right.get(buffer, buffer.first).view_as(view)

        result = self._call_reference(launch, *self._job.arguments(replace))
        values = list(result) if isinstance(result, (tuple, list)) else [result]
        own = {block.data.data_ptr() for block in self._right.values()}
        tensors = [value for value in values if isinstance(value, torch.Tensor)]
        if any(t.untyped_storage().data_ptr() not in own for t in tensors):
            self._take_result(tensors)
        for buffer in self._copies.buffers:
            buffer.restore()
        self.accept()

    def _call_reference(
        self, launch: Launch, args: tuple[Any, ...], kwargs: Mapping[str, Any]
    ) -> object:
        reference = self._job.settings.reference
        assert reference
        given = {k: v for k, v in kwargs.items() if k in launch.bound}
        # It may also name what the configurations and heuristics supply.
        wanted = list(inspect.signature(reference).parameters)[len(args) :]
        takes_all = any(
            p.kind is p.VAR_KEYWORD
            for p in inspect.signature(reference).parameters.values()
        )
        supplied = launch.bound.keys() - self._job.name_all(args, given).keys()
        for name in supplied if takes_all else supplied.intersection(wanted):
            given[name] = launch.bound[name]
        return reference(*args, **given)

    def _take_result(self, tensors: list[Any]) -> None:
        order: list[str] = self._job.function.arg_names
        members = sorted(self._members.values(), key=lambda m: order.index(m[0].name))
        shapes = [tuple(pointer.tensor.shape) for pointer, _ in members]
        if [t.numel() for t in tensors] != [p.tensor.numel() for p, _ in members]:
            names = ", ".join(f"'{p.name}' {s}" for (p, _), s in zip(members, shapes))
            found = ", ".join(str(tuple(t.shape)) for t in tensors)
            raise Error(
                f"the reference of '{self._job.name}' returns {found}, but the kernel "
                f"writes {names}; name any workspace in ignore="
            )
        for (pointer, buffer), shape, tensor in zip(members, shapes, tensors):
            self._right[buffer].view_as(pointer.tensor).copy_(tensor.reshape(shape))

    def _allocate(self, buffer: Buffer) -> Block:
        return self._copies.allocate(buffer.name, buffer.source.numel())

    def _fill_poisoned(self, buffer: Buffer) -> None:
        if block := self._poisoned.get(buffer):
            block.data.copy_(buffer.source)
            for pointer, home in self._members.values():
                if home is buffer:
                    _poison(block.view_as(pointer.tensor))
