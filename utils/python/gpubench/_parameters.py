"""Lays out a call's arguments as a kernel that Triton has compiled takes them."""

from __future__ import annotations

import dataclasses
import struct
from collections.abc import Iterator, Mapping
from typing import Any, Union

from ._compilers import Binary
from ._job import CopyError, Launch, find_leaves

_FLOATS = {"fp16": "<e", "fp32": "<f", "f32": "<f", "fp64": "<d"}
#: Where the driver numbers the types of a tensor map otherwise than Triton does.
_MAP_TYPES = {8: 10, 9: 8, 10: 9}


@dataclasses.dataclass(frozen=True)
class Pointer:
    name: str
    tensor: Any
    #: As the worker's protocol has it, if the kernel takes a map of the tensor.
    tensor_map: dict[str, Any] | None = None


Parameter = Union[bytes, Pointer]


def _pack(kind: str, value: Any) -> bytes:
    if kind == "bf16":
        return _pack("fp32", value)[2:]
    if kind in _FLOATS:
        try:
            return struct.pack(_FLOATS[kind], value)
        except OverflowError:
            return struct.pack(_FLOATS[kind], value * float("inf"))
    bits = max(8, int(kind[1:]))
    return (int(value) % (1 << bits)).to_bytes(bits // 8, "little")


def _describe(
    name: str, value: Any, layout: Mapping[str, Any] | None
) -> Iterator[Parameter]:
    """Without a layout, the kernel reads the descriptor's tensor by itself."""
    shape, pads_with_nan = list(value.shape), value.padding == "nan"
    if layout:
        shape[-1] *= 2 if layout["fp4_padded"] else 1
        tensor_map = {
            "data_type": _MAP_TYPES.get(layout["elem_type"], layout["elem_type"]),
            "swizzle": layout["swizzle"],
            "shape": shape[::-1],
            "strides": [s * layout["elem_size"] for s in value.strides[:-1]][::-1],
            "box": layout["block_size"][::-1],
            "pads_with_nan": pads_with_nan,
        }
        yield Pointer(name, value.base, tensor_map)
    else:
        yield Pointer(name, value.base)
        yield from (_pack("i64", size) for size in (*shape, *value.strides))
        yield _pack("i1", pads_with_nan)
    yield from (_pack("i32", size) for size in shape)
    yield from (_pack("i64", stride) for stride in value.strides)


def lay_out(launch: Launch, binary: Binary) -> list[Parameter]:
    """All but the two addresses of scratch memory, which come last."""
    layouts = iter(binary.metadata.get("tensordesc_meta") or ())

    def expand(name: str, kind: Any, value: Any) -> Iterator[Parameter]:
        if isinstance(kind, tuple):
            for member in zip(kind, value):
                yield from expand(name, *member)
        elif kind.startswith("tensordesc"):
            yield from _describe(name, value, next(layouts, None))
        elif kind.startswith("*"):
            if not (leaves := list(find_leaves(name, value))):
                raise CopyError(f"'{name}' is an address, and not a tensor")
            yield Pointer(*leaves[0])
        elif kind != "constexpr":
            yield _pack(kind, value)

    return [
        parameter
        for name, kind in binary.signature.items()
        for parameter in expand(name, kind, launch.bound[name])
    ]
