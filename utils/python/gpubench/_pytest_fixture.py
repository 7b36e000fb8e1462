"""What a test measures with, and the records of a test that does not finish."""

from __future__ import annotations

import enum
import math
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import Any, Callable, Union

from ._compare import Comparison, compare
from ._errors import Error, OptionError, describe, warn
from ._measure import Function, measure
from ._params import to_params
from ._record import Record

Calculator = Callable[[dict[str, Any], float], Union[float, None]]

_UNITS = {"bandwidth": "B/s", "flops": "FLOP/s"}

#: The options of a test that would contradict one from the command line.
_RIVALS = {
    "samples": ("rep_ms", "min_samples"),
    "rep_ms": ("samples",),
    "min_samples": ("samples",),
}

#: The attribute of an exception that holds the records which stand for it. Keeping
#: the exception instead would keep its frames, and so their memory on the device.
_BLAMED = "_gpubench_records"


class Ending(enum.Enum):
    """How an exception ends a test or a subtest."""

    FAILED = enum.auto()
    SKIPPED = enum.auto()
    #: It failed, as it was expected to.
    EXPECTED = enum.auto()


def _kind_of(error: BaseException) -> str:
    """Goes by names and text, as the libraries that raise are not imported."""
    if isinstance(error, Error):
        return error.kind
    if isinstance(error, AssertionError):
        return "wrong-result"
    text = describe(error).lower()
    clues = {
        "memoryerror": "out-of-memory",
        "out of memory": "out-of-memory",
        "out of resource": "launch",
        "compilationerror": "compile",
        "illegal memory access": "crash",
    }
    return next((kind for clue, kind in clues.items() if clue in text), "other")


def _set_error(record: Record, status: str, kind: str, message: str) -> Record:
    printable = message.encode(errors="backslashreplace").decode()
    record.update(status=status, error={"kind": kind, "message": printable})
    record.pop("primary", None)
    record.pop("metrics", None)
    record.pop("diagnosis", None)
    return record


def _fail(record: Record, error: BaseException) -> Record:
    return _set_error(record, "failed", _kind_of(error), describe(error))


def _blank(name: str, params: Mapping[str, object]) -> Record:
    return Record(gpubench=1, name=name, params=to_params(params))


def _add_rate(
    record: Record, metric: str, calculate: Callable[[], float | None], scale: float
) -> None:
    try:
        figure = calculate()
        if figure is None:
            return
        value = float(figure) * scale
        if not (math.isfinite(value) and value >= 0):
            raise ValueError(f"it returned {figure}")
    except Exception as error:
        message = f"the calculator of {metric} failed: {describe(error)}"
        record.warn("calculator-failed", message)
        warn(message)
        return
    if value:
        rate = {"unit": _UNITS[metric], "better": "higher", "value": value}
        record.metrics[metric] = rate


class Fixture:
    """The value of the `gpubench` fixture."""

    def __init__(
        self,
        name: str,
        params: Mapping[str, object],
        options: Mapping[str, object],
        keep_going: bool,
    ) -> None:
        self._name, self._params = name, params
        self._options = {key.replace("-", "_"): options[key] for key in options}
        self._keep_going = keep_going
        self._records: list[Record] = []
        self._calls: Counter[object] = Counter()
        #: A token for the test, and one for each subtest that is open.
        self._scopes: tuple[object, ...] = (object(),)
        #: Where the records of the innermost of those start.
        self._first = 0

    def __call__(
        self,
        fn: Function,
        *,
        name: str | None = None,
        params: Mapping[str, object] | None = None,
        bytes: float | Calculator | None = None,
        flops: float | Calculator | None = None,
        gbps_calculator: Calculator | None = None,
        tflops_calculator: Calculator | None = None,
        **options: Any,
    ) -> Record:
        """As gpubench.measure, with `params` added to those of the test.

        A calculator gets the parameters as the test does, and the time in ms. As
        `bytes` or `flops` it returns the work in one call, and otherwise a rate.
        """
        __tracebackhide__ = True
        name, params = self._claim(name, params)
        try:
            with self._recording(_blank(name, params)):
                record = measure(
                    fn,
                    name=name,
                    params=params,
                    bytes=None if callable(bytes) else bytes,
                    flops=None if callable(flops) else flops,
                    **self._override(options),
                )
                self._records.append(record)
        except Exception as error:
            if self._keep_going and self._blamed_for(error):
                return self._records[-1]
            raise
        if record.ok:
            for metric, calculator, scale in (
                ("bandwidth", bytes, 1e3 / record.ms),
                ("flops", flops, 1e3 / record.ms),
                ("bandwidth", gbps_calculator, 1e9),
                ("flops", tflops_calculator, 1e12),
            ):
                if callable(calculator):
                    calculate = partial(calculator, dict(params), record.ms)
                    _add_rate(record, metric, calculate, scale)
        return record

    def compare(
        self,
        variants: Mapping[str, Function],
        *,
        name: str | None = None,
        params: Mapping[str, object] | None = None,
        **options: Any,
    ) -> Comparison:
        """As gpubench.compare. An exception always fails the test."""
        __tracebackhide__ = True
        name, params = self._claim(name, params)
        with self._recording(
            *(_blank(name, {**params, "variant": v}) for v in variants)
        ):
            options = self._override(options)
            comparison = compare(variants, name=name, params=params, **options)
        self._records += comparison.records
        return comparison

    def _override(self, options: Mapping[str, Any]) -> dict[str, Any]:
        """A test's options, with those of the command line in their place."""
        displaced = {key: None for own in self._options for key in _RIVALS.get(own, ())}
        return {**options, **displaced, **self._options}

    def _claim(
        self, name: str | None, params: Mapping[str, object] | None
    ) -> tuple[str, dict[str, object]]:
        """Numbers a repeated case, which would pass for a second run of the first."""
        name, merged = name or self._name, {**self._params, **(params or {})}
        case = name, frozenset(to_params(merged).items())
        self._calls[case] += 1
        if self._calls[case] > 1:
            merged[unused_key("call", merged)] = self._calls[case]
        return name, merged

    @contextmanager
    def _recording(self, *cases: Record) -> Iterator[None]:
        """Keeps `cases` as failures if the block raises, unless it was misused."""
        try:
            yield
        except OptionError:
            raise
        except BaseException as error:
            self._records += (_fail(case, error) for case in cases)
            self._blame(error, list(cases))
            raise

    @contextmanager
    def subtest(self, message: object, params: Mapping[str, object]) -> Iterator[None]:
        """Within it, cases have these parameters too, and fail apart from others."""
        __tracebackhide__ = True
        outer = self._params, self._scopes, self._first
        merged = {**self._params, **params}
        if message is not None:
            merged[unused_key("subtest", merged)] = message
        self._params, self._first = merged, len(self._records)
        self._scopes += (object(),)
        try:
            yield
        finally:
            self._params, self._scopes, self._first = outer

    def _blamed_for(self, error: BaseException) -> list[Record] | None:
        """The records that stand for `error`, if this scope has accounted for it."""
        scope, records = vars(error).get(_BLAMED, ((), None))
        # One exception object may be raised in several tests or subtests.
        return records if self._scopes[-1] in scope else None

    def _blame(self, error: BaseException, records: list[Record]) -> None:
        vars(error)[_BLAMED] = self._scopes, records

    def _affected_by(self, error: BaseException, ending: Ending) -> list[Record]:
        if (blamed := self._blamed_for(error)) is not None:
            return blamed
        own = self._records[self._first :]
        if not own:
            self._records.append(_blank(self._name, self._params))
            return self._records[-1:]
        # Under keep-going, the test may only have read a figure that a failed
        # record lacks.
        has_tripped = (
            self._keep_going
            and isinstance(error, (Error, KeyError, AttributeError))
            and not all(record.ok for record in own)
        )
        if has_tripped or ending is Ending.SKIPPED:
            return []
        # What was timed has not been shown to be right.
        return [record for record in own if record.ok]

    def abandon(self, error: BaseException, ending: Ending) -> None:
        """Notes that `error` ended the innermost subtest, or else the test."""
        affected = self._affected_by(error, ending)
        for record in affected:
            if ending is Ending.FAILED:
                _fail(record, error)
            else:
                _set_error(record, "skipped", "other", str(error) or describe(error))
        self._blame(error, affected)

    @property
    def records(self) -> list[Record]:
        return list(self._records)

    def crash_record(self) -> Record:
        """Stands for the test if its process dies."""
        record = _blank(self._name, self._params)
        return _set_error(record, "failed", "crash", "the process of the test died")


def unused_key(key: str, params: Mapping[str, object]) -> str:
    while key in params:
        key += "_"
    return key
