"""A drop-in for triton.testing.do_bench."""

from __future__ import annotations

import statistics
from collections.abc import Iterable
from functools import partial
from itertools import cycle
from typing import Any, Callable

from ._errors import OptionError
from ._measure import Function, measure, warn_of
from ._record import Record

_MODES: dict[str, Callable[[list[float]], float | list[float]]] = {
    "min": min,
    "max": max,
    "mean": statistics.fmean,
    "median": statistics.median,
    "all": list,
}

#: Triton writes so much before each call, and the host runs ahead meanwhile.
_FLUSH_BYTES = 256 << 20


def _times_ns(record: Record) -> list[float]:
    """Each sample as Triton would see it.

    Triton calls the function in a loop that never waits. The device then sets the
    pace, unless a call keeps the host for longer than the flush and the work take.
    """
    times = record.samples or [record.value]
    calls = record.metrics.get("call_time", {}).get("samples")
    if not calls or "peak_bandwidth" not in record.context:
        return times
    flush_ns = 1e9 * _FLUSH_BYTES / record.context["peak_bandwidth"]
    if statistics.median(calls) - flush_ns <= record.value:
        return times
    return [max(call - flush_ns, time) for time, call in zip(times, cycle(calls))]


def quantiles_of(values: Iterable[float], levels: Iterable[float]) -> list[float]:
    ordered, result = sorted(values), []
    for level in levels:
        index, share = divmod(level * (len(ordered) - 1), 1)
        neighbours = ordered[int(index) : int(index) + 2]
        result.append(neighbours[0] + share * (neighbours[-1] - neighbours[0]))
    return result


def _clear_gradients(tensors: list[Any]) -> None:
    for tensor in tensors:
        tensor.grad = None


def do_bench(
    fn: Function,
    warmup: float = 25,
    rep: float = 100,
    grad_to_none: Iterable[Any] | None = None,
    quantiles: Iterable[float] | None = None,
    return_mode: str = "mean",
) -> Any:
    """The time of `fn` in milliseconds, after `warmup` ms and over `rep` ms.

    With `quantiles`, the result is a list of them in the order given, or a float
    if there is only one. Otherwise `return_mode` chooses a float ("min", "max",
    "mean", "median") or the list of samples ("all"). The `grad` of each tensor in
    `grad_to_none` is set to None before every call.
    """
    if return_mode not in _MODES:
        raise OptionError(
            f"unknown return_mode {return_mode!r}; the modes are {', '.join(_MODES)}"
        )
    levels = None if quantiles is None else list(map(float, quantiles))
    if levels and not all(0 <= level <= 1 for level in levels):
        raise OptionError(f"quantiles must be from 0 to 1, not {levels}")
    tensors = [] if grad_to_none is None else list(grad_to_none)
    setup = partial(_clear_gradients, tensors) if tensors else None

    # Triton takes one sample however short `rep` is.
    duration: dict[str, Any] = {"rep_ms": rep} if rep > 0 else {"samples": 1}
    record = measure(fn, setup=setup, warmup_ms=warmup, **duration)
    # The caller never sees the record.
    warn_of(record, "contended", "throttled")
    times = [ns / 1e6 for ns in _times_ns(record)]

    if levels is None:
        return _MODES[return_mode](times)
    values = quantiles_of(times, levels)
    return values[0] if len(values) == 1 else values
