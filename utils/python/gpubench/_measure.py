"""Times callables."""

from __future__ import annotations

import ctypes
import inspect
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Callable

from ._call import Blame, Call, calling
from ._errors import OptionError, warn
from ._library import CALLBACK, LOOP, check, encode, library
from ._params import Scalar, name_of, to_params
from ._record import Record, from_library, to_library

Function = Callable[[], object]


def check_callable(function: object) -> None:
    """Refuses what a call would not run."""
    if not callable(function):
        found = type(function).__name__
        raise TypeError(f"expected a callable, found '{found}'; use a lambda")
    if inspect.iscoroutinefunction(function):
        raise TypeError(
            "calling an async function does not run it; "
            "use a lambda that runs it in an event loop"
        )
    if inspect.isgeneratorfunction(function) or inspect.isasyncgenfunction(function):
        raise TypeError(
            "calling a generator function does not run it; "
            "use a lambda that iterates over it"
        )


@dataclass
class Case:
    """Something to time."""

    fn: Function
    name: str
    params: Mapping[str, object] | None = None
    bytes: float | None = None
    flops: float | None = None
    setup: Function | None = None
    flops_type: str | None = None

    def __post_init__(self) -> None:
        check_callable(self.fn)
        if self.setup is not None:
            check_callable(self.setup)
        for key, work in (("bytes", self.bytes), ("flops", self.flops)):
            if work is not None and not (math.isfinite(work) and work >= 0):
                raise OptionError(f"'{key}' must be finite and at least 0, not {work}")


def _set_param(case: int, key: bytes, value: Scalar) -> None:
    if isinstance(value, bool):
        library().gpubench_case_set_bool(case, key, value)
    elif isinstance(value, int):
        library().gpubench_case_set_int(case, key, value)
    elif isinstance(value, float):
        library().gpubench_case_set_float(case, key, value)
    else:
        text = None if value is None else encode(value)
        library().gpubench_case_set_string(case, key, text)


def create_case(call: Call, case: Case, blame: Blame | None = None) -> int:
    lib = library()
    run = call.callback(CALLBACK, case.fn, blame)
    handle = call.own("case", lib.gpubench_case_create(encode(case.name), run, None))
    lib.gpubench_case_set_loop(handle, call.callback(LOOP, case.fn, blame))
    if case.setup is not None:
        lib.gpubench_case_set_setup(handle, call.callback(CALLBACK, case.setup, blame))
    if case.bytes is not None:
        lib.gpubench_case_set_bytes(handle, float(case.bytes))
    if case.flops is not None:
        lib.gpubench_case_set_flops(handle, float(case.flops))
    if case.flops_type is not None:
        check(lib.gpubench_case_set_flops_type(handle, encode(case.flops_type)))
    for key, value in to_params(case.params).items():
        _set_param(handle, encode(key), value)
    return handle


def warn_of(record: Record, *codes: str) -> None:
    """Passes on those of a record's warnings that have one of `codes`."""
    for warning in record.warnings:
        if warning["code"] in codes:
            warn(f"{warning['code']}: {warning['message']}")


def measure_cases(cases: Sequence[Case], options: Mapping[str, object]) -> list[Record]:
    """A record for each case. Several cases are interleaved."""
    with calling() as call:
        settings = call.options("measure", options)
        created = [create_case(call, case) for case in cases]
        handles = (ctypes.c_void_p * len(cases))(*created)
        out = to_library(call)
        call.check(library().gpubench_measure(handles, len(cases), settings, out))
        records = from_library(out)
    warn_of(records[0], "timer-fallback", "counters-unavailable")
    return records


def measure(
    fn: Function,
    *,
    name: str | None = None,
    params: Mapping[str, object] | None = None,
    bytes: float | None = None,
    flops: float | None = None,
    flops_type: str | None = None,
    setup: Function | None = None,
    warmup_ms: float | None = None,
    rep_ms: float | None = None,
    quantiles: Sequence[float] | None = None,
    cache: str | None = None,
    load: str | None = None,
    timer: str | None = None,
    counters: bool | Sequence[str] | None = None,
    **options: object,
) -> Record:
    """Times the GPU work that `fn` launches, or without a GPU `fn` itself.

    Sampling stops once the median is precise, unless `rep_ms` is given. `setup`
    runs untimed before every call. `bytes` and `flops` are the work in one call,
    and `flops_type`, such as "bf16", chooses the peak that `flops` is held against.
    `counters` reads the GPU's standard counters afterwards, and any that it names.
    `load="sustained"` runs `fn` without a pause, and adds its energy and power.
    `options` are `samples`, `min_samples`, `precision`, `max_time`, `backend` and
    `context`. An exception from `fn` or `setup` is raised unchanged.
    """
    case = Case(fn, name or name_of(fn), params, bytes, flops, setup, flops_type)
    options.update(
        warmup_ms=warmup_ms,
        rep_ms=rep_ms,
        quantiles=quantiles,
        cache=cache,
        load=load,
        timer=timer,
        counters=counters,
    )
    return measure_cases([case], options)[0]
