"""A digest of callables and of what they refer to, by which a journal is kept."""

from __future__ import annotations

import functools
import hashlib
import inspect
import site
import sys
import sysconfig
from collections.abc import Iterator, Mapping
from contextlib import suppress
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

from ._params import to_scalar


@functools.cache
def _library_folders() -> tuple[str, ...]:
    own = sysconfig.get_path("stdlib"), site.getusersitepackages()
    return (*own, *site.getsitepackages())


def _is_library(module: str | None) -> bool:
    """Installed code is known by its version, and is not looked into."""
    path = getattr(sys.modules.get(module or ""), "__file__", None) or ""
    return (
        (module or "").partition(".")[0] in (__package__, *sys.builtin_module_names)
        and module != "__main__"
    ) or path.startswith(_library_folders())


def _version(module: str | None) -> str:
    package = sys.modules.get((module or "").partition(".")[0])
    return str(getattr(package, "__version__", ""))


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)


def find_references(function: FunctionType) -> list[object]:
    """Its globals and closure, and what it may take from the modules among them."""
    names = list(dict.fromkeys(_names(function.__code__)))
    found = [function.__globals__[n] for n in names if n in function.__globals__]
    for cell in function.__closure__ or ():
        with suppress(ValueError):  # The variable is not bound yet.
            found.append(cell.cell_contents)
    seen = set()
    for value in found:
        if isinstance(value, ModuleType) and value not in seen:
            seen.add(value)
            if not _is_library(value.__name__):
                found.extend(vars(value)[n] for n in names if n in vars(value))
    return found


def _function_parts(function: FunctionType) -> list[object]:
    defaults = function.__defaults__, function.__kwdefaults__
    return [function.__code__, *defaults, *find_references(function)]


def _object_parts(value: Any) -> tuple[str, list[object]]:
    kind = type(value)
    label = f"{kind.__qualname__} {_version(kind.__module__)}"
    state = getattr(value, "__dict__", {})
    if isinstance(getattr(value, "shape", None), tuple) and hasattr(value, "dtype"):
        stride = getattr(value, "stride", None)
        layout = stride() if callable(stride) else getattr(value, "strides", None)
        return f"{label} {to_scalar(value)} {layout}", []
    # A Triton kernel, or an autotuner around one. Its other members are caches.
    if kind.__module__.startswith("triton.") and "fn" in state:
        inner = state["fn"]
        if not isinstance(inner, FunctionType):
            return label, [inner]
        return label, [getattr(value, "src", None), *_function_parts(inner)]
    if "__wrapped__" in state:
        return label, [state["__wrapped__"]]
    if _is_library(kind.__module__):
        return f"{label} {to_scalar(value)}", []
    return label, [kind, state or to_scalar(value)]


def _parts(value: Any) -> tuple[str, list[object]]:
    """Text for a value itself, and the values that it holds."""
    if isinstance(value, CodeType):
        # Unlike the source, this is there for a lambda and in a notebook.
        return f"{value.co_code.hex()} {value.co_names}", list(value.co_consts)
    if isinstance(value, ModuleType):
        return f"{value.__name__} {_version(value.__name__)}", []
    if isinstance(value, (FunctionType, type)) and _is_library(value.__module__):
        return f"{value.__qualname__} {_version(value.__module__)}", []
    if isinstance(value, FunctionType):
        return "function", _function_parts(value)
    if isinstance(value, type):
        methods = filter(inspect.isfunction, vars(value).values())
        return value.__qualname__, [*value.__bases__, *methods]
    if isinstance(value, MethodType):
        return "method", [value.__func__, value.__self__]
    if isinstance(value, functools.partial):
        return "partial", [value.func, value.args, value.keywords]
    if isinstance(value, Mapping):
        return "mapping", [*value.keys(), *value.values()]
    if isinstance(value, (list, tuple)):
        return "sequence", list(value)
    return _object_parts(value)


def identify(*roots: object) -> str:
    """Covers code, constants and the shapes of arrays, but not their contents."""
    digest = hashlib.sha256(sys.version.encode())
    # The values are kept, so that no other object can take their ids.
    seen: dict[int, tuple[int, object]] = {}
    pending = list(roots)
    while pending:
        value = pending.pop()
        if value is None or isinstance(value, (int, float, str, bytes)):
            text = repr(value)
        elif id(value) in seen:
            text = f"#{seen[id(value)][0]}"
        else:
            label, held = _parts(value)
            text = f"{label} {len(held)}"
            pending += held
            # Whether equal tuples are one object can differ between runs.
            if not isinstance(value, tuple):
                seen[id(value)] = len(seen), value
        digest.update(text.encode(errors="backslashreplace") + b"\0")
    return digest.hexdigest()
