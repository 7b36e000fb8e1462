#!/usr/bin/env python3
"""Fits the noise floors of include/gpubench/Record/NoiseFloor.h.

It reads only the odd-numbered runs, h200/gaps and h200/latency, so that the rest can
score them.
"""

from __future__ import annotations

import json
import math
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean, median, quantiles, variance

from session import HERE, markdown_table

RUNS = HERE / "runs"
CUPTI_CARDS = "h100/rested-b/run-*", "h100/rested-c/run-*", "cupti/base-*"
EVENTS_CARD = "nvbench/base-*"
#: Below this, a median moves by ticks of the timer, and above it by a share.
SHORT_NS = 10_000
#: The deviation that rounding to ticks of 32 ns has by itself.
ROUNDING_NS = 32 / math.sqrt(12)


def is_fitted(path: Path) -> bool:
    return int(path.stem.rpartition("-")[2]) % 2 == 1


@dataclass
class Case:
    time_ns: float
    #: The variance of its median between runs, less what their samples explain.
    excess_ns2: float


def error_of_median(samples: list[float]) -> float:
    """The error that the density of the samples around their median implies."""
    deciles = quantiles(samples, n=10)
    return (deciles[5] - deciles[3]) / 0.2 / (2 * math.sqrt(len(samples)))


def summarize(runs: list[list[float]]) -> Case:
    medians = [median(samples) for samples in runs]
    explained = fmean(error_of_median(samples) ** 2 for samples in runs)
    return Case(fmean(medians), variance(medians) - explained)


def read_card(pattern: str) -> dict[str, Case]:
    runs: dict[str, list[list[float]]] = {}
    for path in filter(is_fitted, RUNS.glob(pattern)):
        for record in map(json.loads, path.read_text().splitlines()):
            samples = record["metrics"]["time"]["samples"]
            runs.setdefault(f"{record['name']} {record['params']}", []).append(samples)
    return {name: summarize(found) for name, found in runs.items()}


def root_of_mean(variances: Iterable[float]) -> float:
    return math.sqrt(max(fmean(variances), 0))


def fit_fixed_ns(card: dict[str, Case]) -> float:
    short = (case.excess_ns2 for case in card.values() if case.time_ns < SHORT_NS)
    return max(root_of_mean(short), ROUNDING_NS)


def fit_share(card: dict[str, Case], fixed_ns: float) -> float:
    return root_of_mean(
        (case.excess_ns2 - fixed_ns**2) / case.time_ns**2
        for case in card.values()
        if case.time_ns >= SHORT_NS
    )


def fit_card_share(first: dict[str, Case], second: dict[str, Case]) -> float:
    """Each of the two cards contributes half of the variance of their difference."""
    return root_of_mean(
        math.log(second[name].time_ns / case.time_ns) ** 2 / 2
        for name, case in first.items()
    )


def fit_gap_share(folder: str, whole: str, part: str) -> float:
    """The deviation of what lies between two metrics, as a share of that."""
    gaps: dict[str, list[float]] = {}
    for path in RUNS.glob(f"h200/{folder}/*"):
        for record in map(json.loads, path.read_text().splitlines()):
            longer, shorter = (record["metrics"][m]["value"] for m in (whole, part))
            gaps.setdefault(record["name"], []).append(longer - shorter)
    return root_of_mean(
        variance(values) / fmean(values) ** 2 for values in gaps.values() if all(values)
    )


def main() -> None:
    cards = [read_card(pattern) for pattern in CUPTI_CARDS]
    # A floor has to hold on the noisiest card.
    fixed_ns = max(map(fit_fixed_ns, cards))
    share = max(fit_share(card, fixed_ns) for card in cards)
    rows = [
        ["Fixed, cupti", f"{fixed_ns:.0f} ns"],
        ["Fixed, events", f"{fit_fixed_ns(read_card(EVENTS_CARD)):.0f} ns"],
        ["Proportional", f"{share:.2%}"],
        ["Gaps", f"{fit_gap_share('gaps', 'time', 'busy_time'):.1%}"],
        ["The host", f"{fit_gap_share('latency', 'latency', 'time'):.0%}"],
        ["Between cards", f"{fit_card_share(cards[0], cards[1]):.2%}"],
    ]
    print(markdown_table(["Term", "Fitted"], rows))


if __name__ == "__main__":
    main()
