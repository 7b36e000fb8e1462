"""What a stored winner knows of the code that it was found for.

Unlike Triton's own keys, these stay the same when code moves within its file.
"""

from __future__ import annotations

import functools
import hashlib
import inspect
import json
from collections.abc import Iterable, Iterator, Mapping
from types import CodeType, FunctionType
from typing import Any

from ._identity import find_references
from ._params import Scalar, name_of, to_scalar


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


def _is_kernel(value: object) -> bool:
    return hasattr(type(value), "src")


def kernel_sources(function: Any) -> Iterator[str]:
    """Those of a Triton function, of the ones that it calls, and of their constants."""
    from triton.language import constexpr

    pending = [function]
    for value in pending:
        if isinstance(value, constexpr):
            yield str(spell(value.value))
        elif _is_kernel(value):
            yield value.src
            known = set(map(id, pending))
            pending += (v for v in find_references(value.fn) if id(v) not in known)


@functools.cache
def _source_of(code: CodeType) -> str:
    try:
        return inspect.getsource(code)
    except OSError:
        return code.co_name


def python_sources(functions: Iterable[Any]) -> list[str]:
    """With the numbers and strings that they use, but not the functions."""
    sources = set()
    for function in {id(f): f for f in functions if f is not None}.values():
        if isinstance(function, FunctionType):
            used = [
                v for v in find_references(function) if isinstance(v, (int, float, str))
            ]
            sources.add(f"{_source_of(function.__code__)} {used}")
        else:
            sources.add(name_of(function))
    return sorted(sources)


def spell(value: Any) -> Scalar:
    """A constant of a kernel, which may be another Triton function."""
    if _is_kernel(value):
        return f"{value.__name__} {digest(list(kernel_sources(value)))}"
    return to_scalar(value)


def spell_all(values: Mapping[str, object]) -> dict[str, Scalar]:
    return {name: spell(value) for name, value in values.items()}
