"""Finds the arrays in arguments and results, and tells where their memory lies.

Nothing here reads an array's values, or calls the methods of a subclass, so a
result that would compute itself when it is read is taken as it is.
"""

from __future__ import annotations

import copy
import ctypes
import dataclasses
import sys
from collections.abc import Iterator, Sequence
from types import SimpleNamespace
from typing import Any, Callable

#: As include/gpubench/Guest/MessageFields.h has an Array.
Description = dict[str, Any]

#: Python's numbers, the names of their types, and what gives each an address.
NUMBERS: list[tuple[type, str, Any]] = [
    (bool, "bool", ctypes.c_bool),
    (int, "int64", ctypes.c_int64),
    (float, "float", ctypes.c_double),
]


def _is_a(value: object, kind: Any) -> bool:
    """isinstance() would ask the value for its `__class__`."""
    return issubclass(type(value), kind)


def _parts(value: Any) -> list[tuple[str, Any]] | None:
    """What a container holds, each with the text that selects it."""
    kind: Any
    for kind in tuple, list:
        if _is_a(value, kind):
            return [(f"[{i}]", part) for i, part in enumerate(kind.__iter__(value))]
    if _is_a(value, dict):
        parts = [(f"[{key!r}]", part) for key, part in dict.items(value)]
    elif dataclasses.is_dataclass(type(value)):
        names = [field.name for field in dataclasses.fields(type(value))]
        parts = [(f".{name}", object.__getattribute__(value, name)) for name in names]
    elif type(value) is SimpleNamespace:
        parts = [(f".{name}", part) for name, part in vars(value).items()]
    else:
        return None
    return sorted(parts, key=lambda pair: pair[0])


def leaves(value: object, name: str = "") -> Iterator[tuple[str, Any]]:
    parts = _parts(value)
    if parts is None:
        yield name, value
    for selector, part in parts or []:
        yield from leaves(part, name + selector)


def map_leaves(change: Callable[[Any], object], value: Any) -> Any:
    """A copy of the containers in `value`, visited in the order of `leaves`."""
    if (parts := _parts(value)) is None:
        return change(value)
    if isinstance(value, dict):
        keys = sorted(value, key=lambda key: f"[{key!r}]")
        return {**value, **{key: map_leaves(change, value[key]) for key in keys}}
    if not isinstance(value, (tuple, list)):
        value = copy.copy(value)
        for selector, part in parts:
            object.__setattr__(value, selector[1:], map_leaves(change, part))
        return value
    make = getattr(value, "_make", list if isinstance(value, list) else tuple)
    return make([map_leaves(change, part) for part in value])


def is_array_of(framework: str, value: object) -> bool:
    module = sys.modules.get(framework)
    if framework == "jax":  # Its arrays are no true subclasses.
        return isinstance(value, getattr(module, "Array", ()))
    return _is_a(
        value, getattr(module, "Tensor" if framework == "torch" else "ndarray", ())
    )


def make_description(
    dtype: object,
    item_bytes: int,
    address: int,
    on_gpu: bool,
    shape: Sequence[int] = (),
    strides: Sequence[int] = (),
) -> Description:
    return {
        "type": str(dtype).removeprefix("torch."),
        "item_bytes": item_bytes,
        "address": address,
        "on_gpu": on_gpu,
        "shape": list(shape),
        "strides": list(strides),
    }


def _describe_tensor(tensor: Any, held: list[object]) -> Description | None:
    torch = sys.modules["torch"]
    base = torch.Tensor.__base__
    with torch._C.DisableTorchFunction():
        try:
            if base.layout.__get__(tensor) != torch.strided:
                tensor = base.to_dense(tensor)
            tensor = base.resolve_neg(base.resolve_conj(tensor))
            address = base.data_ptr(tensor)
        except RuntimeError:
            return None
        if not address and base.numel(tensor):
            return None
        held.append(tensor)
        size = base.element_size(tensor)
        return make_description(
            base.dtype.__get__(tensor),
            size,
            address,
            base.is_cuda.__get__(tensor),
            base.size(tensor),
            [size * stride for stride in base.stride(tensor)],
        )


def _describe_jax(array: Any) -> Description | None:
    if not hasattr(array.dtype, "kind"):  # A random key.
        return None
    strides = [array.dtype.itemsize]
    for extent in reversed(array.shape):
        strides.insert(0, strides[0] * extent)
    return make_description(
        array.dtype,
        array.dtype.itemsize,
        array.unsafe_buffer_pointer(),
        any(device.platform != "cpu" for device in array.devices()),
        array.shape,
        strides[1:],
    )


def describe(value: Any, held: list[object]) -> Description | None:
    """None unless it is an array with memory. `held` gets what must stay alive."""
    if is_array_of("torch", value):
        return _describe_tensor(value, held)
    if is_array_of("jax", value):
        return _describe_jax(value)
    if on_gpu := is_array_of("cupy", value):
        address = value.data.ptr
    elif is_array_of("numpy", value):
        base = sys.modules["numpy"].ndarray
        value = base.view(value, base)
        if value.dtype.hasobject:
            return None
        address = value.__array_interface__["data"][0]
    else:
        return None
    return make_description(
        value.dtype, value.itemsize, address, on_gpu, value.shape, value.strides
    )


def _is_foreign(array: Any) -> bool:
    """Whether a NumPy array is a read-only view of memory that is not NumPy's."""
    owner = array
    while is_array_of("numpy", owner.base):
        owner = owner.base
    return not owner.flags.writeable and not owner.flags.owndata


def describe_argument(value: Any) -> Description | None:
    """None unless it is an array that can be given other values."""
    if is_array_of("numpy", value) and _is_foreign(value):
        return None
    held: list[object] = []
    description = describe(value, held)
    return description if all(kept is value for kept in held) else None


def _describe_number(value: object, held: list[object]) -> Description | None:
    for kind, name, box in NUMBERS:
        if isinstance(value, kind):
            held.append(number := box(value))
            return make_description(
                name, ctypes.sizeof(number), ctypes.addressof(number), False
            )
    numpy = sys.modules.get("numpy")
    if numpy and isinstance(value, (numpy.number, numpy.bool_, complex)):
        held.append(array := numpy.array(value))
        return describe(array, held)
    return None


def describe_output(value: object, held: list[object]) -> Description | None:
    return describe(value, held) or _describe_number(value, held)


def describe_results(result: object, held: list[object]) -> dict[str, Any]:
    """Its arrays and numbers, and the first of its other parts that may hold data."""
    found, unread = [], ""
    for name, leaf in leaves(result, "result"):
        if description := describe_output(leaf, held):
            found.append({**description, "name": name})
        elif not unread and not _is_a(leaf, (str, type(None))):
            unread = f"{name}, of type '{type(leaf).__name__}',"
    return {"results": found, "unread": unread}
