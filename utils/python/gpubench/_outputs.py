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


def _bits(values: Any) -> Any:
    import torch

    integers = {1: torch.int8, 2: torch.int16, 4: torch.int32, 8: torch.int64}
    return values.view(integers[values.element_size()])


def _is_filled(view: Any) -> bool:
    """Whether it has several elements, which are all one value."""
    if view.numel() < 2:
        return False
    least, most = _bits(view).aminmax()
    return bool(least == most)


def _find_scale(before: Any, after: Any) -> float | None:
    """The typical size of what a launch has written, unless all is 0 or not finite."""
    import torch

    samples, step = [], 1 << 24
    for old, new in zip(before.split(step), after.split(step)):
        bits = _bits(new)
        written = bits[(bits != _bits(old)) & (bits != 0)]
        # An odd step does not keep to one column.
        sample = written[:: len(written) >> 16 | 1].cpu().view(new.dtype)
        samples.append(sample.double().abs())
    sizes = torch.cat(samples)
    sizes = sizes[sizes.isfinite()]
    if not sizes.any():
        return None
    # A mask's value, such as -1e9, would excuse any error in the others, and also
    # in zeros that stand where the others should be.
    rest = sizes[sizes < sizes.max() / 2]
    if rest.any() and rest.max() < sizes.max() / 100:
        sizes = rest
    elif not rest.any() and after.is_floating_point() and not _bits(after).all():
        return 0.0
    return float((sizes / sizes.max()).square().mean().sqrt() * sizes.max())


class Outputs:
    """The set only grows, as the configurations that write them are compiled."""

    def __init__(self, job: Job, copies: Copies) -> None:
        self._job, self._copies = job, copies
        #: By the ids of their views.
        self._members: dict[int, tuple[Pointer, Buffer]] = {}
        #: The views that may hold an earlier answer.
        self._stale: list[tuple[Any, Buffer]] = []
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

    @property
    def are_telling(self) -> bool:
        """Whether a configuration that computes nothing would differ from them."""
        return bool(self._scales)

    def add(self, written: Iterable[Pointer]) -> bool:
        """Returns whether any was new."""
        count = len(self._members)
        for pointer in written:
            buffer = self._copies.locate(pointer.name, pointer.tensor)
            if buffer and pointer.name not in self._job.settings.ignore:
                if id(pointer.tensor) not in self._members:
                    self._members[id(pointer.tensor)] = pointer, buffer
                    if not _is_filled(pointer.tensor):
                        self._stale.append((pointer.tensor, buffer))
                    self._fill_poisoned(buffer)
                if buffer not in self._right:
                    self._right[buffer] = self._allocate(buffer)
        return len(self._members) > count

    def right(self, buffer: Buffer) -> Block | None:
        return self._right.get(buffer)

    def poisoned(self, buffer: Buffer) -> Block:
        """The first contents for a kernel that does not read the buffer.

        An output that holds one value cannot hold an earlier answer, and the kernel
        may rely on that value where it does not write. So it is left as it is.
        """
        if not self._stale_views(buffer):
            return buffer.first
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

    def accept(self, contents: Mapping[Buffer, Block]) -> None:
        """Takes the right blocks for the truth. They started as `contents`."""
        self._kept = {b: block.data.clone() for b, block in self._right.items()}
        for key, (pointer, buffer) in self._members.items():
            view = pointer.tensor
            kind = view.dtype if str(view.dtype) in _TYPE_NAMES else buffer.source.dtype
            size = (_end(view, buffer) - _start(view)) // kind.itemsize * kind.itemsize
            sides = contents[buffer], self._right[buffer]
            spans = (
                side.data.narrow(0, _start(view), size).view(kind) for side in sides
            )
            if size and (scale := _find_scale(*spans)) is not None:
                self._scales[key] = scale

    def repair(self) -> None:
        """A faulty kernel may have written to any memory that its worker maps."""
        self._copies.restore()
        for buffer in self._poisoned:
            self._fill_poisoned(buffer)
        for buffer, kept in (self._kept or {}).items():
            self._right[buffer].data.copy_(kept)
        self._copies.synchronize()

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
        self._copies.restore()
        self.accept(contents)

    def _call_reference(
        self, launch: Launch, args: tuple[Any, ...], kwargs: Mapping[str, Any]
    ) -> object:
        reference = self._job.settings.reference
        assert reference
        given = {k: v for k, v in kwargs.items() if k in launch.bound}
        # It may also name what the configurations and heuristics supply.
        parameters = inspect.signature(reference).parameters
        wanted = list(parameters)[len(args) :]
        takes_all = any(p.kind is p.VAR_KEYWORD for p in parameters.values())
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
            for view in self._stale_views(buffer):
                # With every bit set, a float of any width is a NaN.
                _bits(block.view_as(view)).fill_(-1)

    def _stale_views(self, buffer: Buffer) -> list[Any]:
        return [view for view, home in self._stale if home is buffer]
