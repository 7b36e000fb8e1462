"""Judges callables, two lists of records, or the candidates of tasks."""

from __future__ import annotations

import ctypes
import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import overload

from ._call import calling
from ._errors import Error, OptionError
from ._library import encode_path, library
from ._measure import Case, Function, measure_cases
from ._record import Record, to_library
from ._results import Results, capture


@dataclass
class Report:
    """What gpubench-compare would give."""

    comparisons: list[Record]
    summaries: list[Record]
    fast_p: list[Record]
    table: str
    status: int


def judge(
    base: Iterable[Record], new: Iterable[Record] | None, options: Mapping[str, object]
) -> Report:
    """Without `new`, `base` is split."""
    lib = library()
    with calling() as call:
        sides = to_library(call, base), None if new is None else to_library(call, new)
        out = ctypes.c_void_p()
        settings = call.options("compare", options)
        error = lib.gpubench_compare(*sides, settings, ctypes.byref(out))
        report = call.own("report", out.value or 0)
        call.check(error)
        text = lib.gpubench_report_json(report)
        lines = [Record(json.loads(line)) for line in text.splitlines()]
        return Report(
            [line for line in lines if line["kind"] == "comparison"],
            [line for line in lines if line["kind"] == "summary"],
            [line for line in lines if line["kind"] == "fast_p"],
            capture(
                lambda path: call.check(
                    lib.gpubench_report_write(report, encode_path(path), b"table")
                )
            ),
            lib.gpubench_report_status(report),
        )


class Comparison(Mapping[str, Record]):
    """The `comparison` record of each variant but the base. It prints as a table."""

    def __init__(self, records: list[Record], report: Report) -> None:
        #: The measurement of each variant, with the base first.
        self.records = Results(records)
        base, *others = (str(record.params["variant"]) for record in records)
        self.base = base
        self._table = report.table
        # A variant gets a group of its own only if it has rivals.
        found = {
            comparison["group"] if len(others) > 1 else others[0]: comparison
            for comparison in report.comparisons
        }
        self._comparisons = {variant: found[variant] for variant in others}

    @property
    def verdicts(self) -> dict[str, str]:
        """By variant: "better", "worse", "same" or "inconclusive"."""
        return {variant: record["verdict"] for variant, record in self.items()}

    def __getitem__(self, variant: str) -> Record:
        return self._comparisons[variant]

    def __iter__(self) -> Iterator[str]:
        return iter(self._comparisons)

    def __len__(self) -> int:
        return len(self._comparisons)

    def __repr__(self) -> str:
        return f"<Comparison with {self.base!r}: {self.verdicts}>"

    def __str__(self) -> str:
        return self._table


class Ranking:
    """The candidates of tasks, as gpubench-compare ranks them. It prints as a table."""

    def __init__(self, report: Report) -> None:
        #: The `summary` record of each candidate that has a rank, the fastest first.
        self.ranked = [line for line in report.summaries if "rank" in line]
        #: Those of the other candidates.
        self.unranked = [line for line in report.summaries if "rank" not in line]
        #: The `comparison` record of each case of each candidate.
        self.comparisons = report.comparisons
        #: For several tasks, the `fast_p` records.
        self.fast_p = report.fast_p
        self._table = report.table

    @property
    def rejected(self) -> list[Record]:
        """The unranked candidates that failed. Each has an `error`."""
        return [line for line in self.unranked if line["verdict"] == "failed"]

    def __repr__(self) -> str:
        return f"<Ranking: {len(self.ranked)} ranked, {len(self.rejected)} rejected>"

    def __str__(self) -> str:
        return self._table


def _rank(records: Results, rules: Mapping[str, object]) -> Ranking:
    if not any(record.context.get("task") is True for record in records):
        raise OptionError("expected the records of a task and its candidates")
    return Ranking(judge(records, None, rules))


@overload
def compare(
    variants: Results,
    *,
    metric: str | None = ...,
    center: str | None = ...,
    threshold: float | str | None = ...,
    alpha: float | None = ...,
    tolerance: float | None = ...,
) -> Ranking: ...


@overload
def compare(
    variants: Mapping[str, Function],
    *,
    name: str = ...,
    params: Mapping[str, object] | None = ...,
    bytes: float | None = ...,
    flops: float | None = ...,
    flops_type: str | None = ...,
    setup: Function | None = ...,
    metric: str | None = ...,
    center: str | None = ...,
    threshold: float | str | None = ...,
    alpha: float | None = ...,
    tolerance: float | None = ...,
    **options: object,
) -> Comparison: ...


def compare(
    variants: Mapping[str, Function] | Results,
    *,
    name: str = "compare",
    params: Mapping[str, object] | None = None,
    bytes: float | None = None,
    flops: float | None = None,
    flops_type: str | None = None,
    setup: Function | None = None,
    metric: str | None = None,
    center: str | None = None,
    threshold: float | str | None = None,
    alpha: float | None = None,
    tolerance: float | None = None,
    **options: object,
) -> Comparison | Ranking:
    """Times the callables interleaved, and judges each against the first.

    `metric` is what to judge, such as "latency". `threshold` is the smallest change
    that matters, as 0.01 or "1%", and `alpha` the chance of a false verdict. These,
    `center` and `tolerance` are as for gpubench-compare. The other arguments are
    those of `measure`.

    Given the `Results` of a task in place of callables, it measures nothing and
    ranks the candidates.
    """
    rules = {
        "split": "variant",
        "metric": metric,
        "center": center,
        "threshold": threshold,
        "alpha": alpha,
        "tolerance": tolerance,
    }
    if isinstance(variants, Results):
        return _rank(variants, {**options, **rules})
    if not isinstance(variants, Mapping):
        raise TypeError(
            "expected a dict of callables by name, such as {'base': f, 'new': g}, "
            f"found '{type(variants).__name__}'"
        )
    if len(variants) < 2:
        raise OptionError(f"expected at least 2 variants, found {len(variants)}")
    if "variant" in (params or {}):
        raise OptionError("the parameter 'variant' is taken by the callables' names")
    with calling() as call:
        # A bad rule must not cost a measurement.
        call.options("compare", rules)
    cases = [
        Case(
            fn,
            name,
            {**(params or {}), "variant": str(key)},
            bytes,
            flops,
            setup,
            flops_type,
        )
        for key, fn in variants.items()
    ]
    if metric in ("energy", "power") and options.get("load") is None:
        options["load"] = "sustained"
    records = measure_cases(cases, options)
    try:
        return Comparison(records, judge(records, None, rules))
    except Error as error:
        # Which metrics there are is known only now.
        raise OptionError(str(error)) from None
