#!/usr/bin/env python3
"""Scores gpubench-compare on recorded runs, and measures its speed."""

from __future__ import annotations

import argparse
import itertools
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

import gates
from floors import RUNS, is_fitted
from session import Record, markdown_table


@dataclass
class Scorer:
    tool: Path
    rows: list[list[str]] = field(default_factory=list)

    def against_base(self, data: str, new: str, threshold: str) -> list[list[Record]]:
        bases, others = RUNS.glob(f"{data}/base-*"), RUNS.glob(f"{data}/{new}-*")
        return [
            gates.compare(self.tool, base, other, f"--threshold={threshold}")
            for base, other in itertools.product(bases, others)
            if base != other
        ]

    def report(
        self, what: str, found: Iterable[bool], low: float = 0, high: float = 100
    ) -> None:
        outcomes = list(found)
        percent = 100 * statistics.mean(outcomes)
        row = [what, f"{sum(outcomes)} of {len(outcomes)}, {percent:.1f}%", "", ""]
        if (low, high) != (0, 100):
            row[2] = f"≥ {low:.3g}%" if low else f"≤ {high:.3g}%"
            row[3] = "yes" if low <= percent <= high else "**no**"
        self.rows.append(row)

    def score_unchanged(self, data: str, threshold: str) -> None:
        suites = self.against_base(data, "base", threshold)
        failures = (
            any(case["verdict"] == "worse" for case in suite) for suite in suites
        )
        self.report(f"False alarms, {data}, at {threshold}", failures, high=1)
        if (data, threshold) == ("cupti", "1%"):
            long = [
                c for suite in suites for c in suite if c["base"]["value"] >= 10_000
            ]
            doubts = (case["verdict"] == "inconclusive" for case in long)
            self.report("Unchanged but inconclusive, from 10 µs", doubts, high=20)

    def score_changed(self, data: str, scale: str, threshold: str, low: int) -> None:
        suites = self.against_base(data, f"burn-x{scale}", threshold)
        found = (
            c["verdict"] == "worse"
            for suite in suites
            for c in suite
            if c["name"] == "burn"
        )
        self.report(f"burn x{scale} found, {data}, at {threshold}", found, low=low)

    def score_operations(self, held_out: bool) -> None:
        """On the H100s. The floors were fitted to no run that is held out."""
        unrested, first, second = (
            [
                path
                for path in RUNS.glob(f"h100/{folder}/*")
                if not (held_out and is_fitted(path))
            ]
            for folder in ("unrested-a", "rested-b", "rested-c")
        )
        within = gates.pairs_within(first) + gates.pairs_within(second)
        between = gates.pairs_between(first, second)
        runs = "held-out runs" if held_out else "all runs"
        for what, pairs, most in (
            ("one card", within, 1),
            ("two cards", between, 100 / 72),
            ("unrested", gates.pairs_within(unrested), 300 / 56),
        ):
            alarms = gates.false_alarms(self.tool, pairs)
            self.report(f"False alarms, {what}, {runs}", alarms, high=most)
        for what, pairs, factor in (
            ("one card", within, 1.03),
            ("two cards", between, 1.1),
        ):
            found = gates.slowdowns_found(self.tool, pairs, factor)
            self.report(f"One case x{factor} found, {what}, {runs}", found, low=95)

    def score_live_set(self, name: str) -> None:
        """On an H200 to which nothing was fitted."""
        pairs = gates.pairs_within(RUNS.glob(f"h200/{name}/*"))
        alarms = gates.false_alarms(self.tool, pairs)
        self.report(f"False alarms, H200, {name} set", alarms, high=1)
        found = gates.slowdowns_found(self.tool, pairs, 1.03)
        self.report(f"One case x1.03 found, H200, {name} set", found, low=95)

    def score_interleaved(self, scale: str, verdict: str) -> None:
        files = RUNS.glob(f"interleaved/burn-x{scale}-*")
        found = (
            c["verdict"] == verdict
            for f in files
            for c in gates.compare(self.tool, f, "--threshold=0.1%")
        )
        self.report(f"Interleaved x{scale} called {verdict} at 0.1%", found, low=100)

    def measure_speed(self, scratch: Path) -> None:
        sides = [scratch / "base.jsonl", scratch / "new.jsonl"]
        for seed, path in enumerate(sides):
            write_suite(path, random.Random(seed))
        seconds, peak, quiet = [], 0.0, subprocess.DEVNULL
        for _ in range(5):
            start = time.perf_counter()
            child = subprocess.Popen([self.tool, *sides], stdout=quiet, stderr=quiet)
            _, status, usage = os.wait4(child.pid, 0)
            seconds.append(time.perf_counter() - start)
            peak = max(peak, usage.ru_maxrss / 1000)
            if status != 0:
                sys.exit("compare: error: gpubench-compare failed")
        for value, unit, limit in (
            (statistics.median(seconds), "s", 1),
            (peak, "MB", 200),
        ):
            met = "yes" if value <= limit else "**no**"
            self.rows.append(
                [
                    "10,000 cases of 100 samples",
                    f"{value:.2f} {unit}",
                    f"≤ {limit} {unit}",
                    met,
                ]
            )


def write_suite(path: Path, rng: random.Random) -> None:
    with path.open("w") as out:
        for case in range(10_000):
            samples = [32 * (1000 + case + rng.randrange(9)) for _ in range(100)]
            metric = {"unit": "ns", "better": "lower", "value": samples[0]}
            record = {
                "gpubench": 1,
                "name": "kernel",
                "params": {"n": case},
                "status": "ok",
                "primary": "time",
                "metrics": {"time": dict(metric, samples=samples)},
                "context": {"timer": "cupti", "cache": "cold"},
            }
            print(json.dumps(record, separators=(",", ":")), file=out)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    default_bin = RUNS.parents[2] / "build" / "bin"
    parser.add_argument("--bin", type=Path, default=default_bin, help="the tools")
    parser.add_argument("--no-speed", action="store_true", help="score verdicts only")
    parser.add_argument(
        "--held-out", action="store_true", help="score only the held-out H100 runs"
    )
    args = parser.parse_args()
    scorer = Scorer(args.bin / "gpubench-compare")
    for data in "cupti", "nvbench":
        scorer.score_unchanged(data, "1%")
        scorer.score_unchanged(data, "0.5%")
        scorer.score_changed(data, "1.03", "1%", low=99)
    scorer.score_changed("cupti", "1.01", "0.5%", low=0)
    scorer.score_operations(held_out=True)
    if not args.held_out:
        scorer.score_operations(held_out=False)
        for name in "first", "second", "busy-host":
            scorer.score_live_set(name)
    scorer.score_interleaved("1.002", "worse")
    scorer.score_interleaved("1", "same")
    if not args.no_speed:
        with tempfile.TemporaryDirectory() as scratch:
            scorer.measure_speed(Path(scratch))
    print(markdown_table(["Figure", "Measured", "Target", "Met"], scorer.rows))


if __name__ == "__main__":
    main()
