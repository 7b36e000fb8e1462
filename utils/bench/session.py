"""Runs gpubench-run for the parts of targets.py, and collects their figures."""

from __future__ import annotations

import json
import os
import subprocess
import time
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median
from typing import Any

HERE = Path(__file__).resolve().parent
PROBES = str(HERE / "probes.json")

Record = dict[str, Any]


def markdown_table(header: list[str], rows: list[list[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def medians_table(columns: dict[str, dict[str, float]]) -> str:
    """Takes nanoseconds by column, then by case. All columns have the same cases."""
    rows = [
        [case, *(f"{column[case] / 1000:.2f}" for column in columns.values())]
        for case in next(iter(columns.values()))
    ]
    return markdown_table(["Median in µs", *columns], rows)


def range_percent(values: list[float]) -> float:
    return 100 * (max(values) - min(values)) / median(values)


@dataclass
class Session:
    tool: Path
    scratch: Path
    processes: int
    levels: Path | None = None
    device: str = ""
    figures: list[list[str]] = field(default_factory=list)
    #: The probes' medians, to which several parts add columns.
    probe_medians: dict[str, dict[str, float]] = field(default_factory=dict)
    #: Further tables, in markdown.
    tables: list[str] = field(default_factory=list)
    raw: dict[str, object] = field(default_factory=dict)
    #: How many records had each warning, which may explain a missed target.
    warnings: Counter[str] = field(default_factory=Counter)

    def environment(self, cache: str = "cache") -> dict[str, str]:
        return {**os.environ, "GPUBENCH_CACHE_DIR": str(self.scratch / cache)}

    def python_environment(self) -> dict[str, str]:
        """One in which Python finds the package of the same build."""
        paths = [str(self.tool.parents[1] / "python"), os.environ.get("PYTHONPATH")]
        return {**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, paths))}

    def observe(self, records: list[Record]) -> None:
        self.device = self.device or records[0].get("context", {}).get("device", "")
        self.warnings.update(w["code"] for r in records for w in r.get("warnings", ()))

    def run(self, *arguments: str, cache: str = "cache") -> tuple[list[Record], float]:
        """Returns the records of one run, and its wall time in seconds."""
        command = [str(self.tool), "--format=jsonl", *arguments]
        environment = self.environment(cache)
        start = time.perf_counter()
        output = subprocess.check_output(command, env=environment)
        seconds = time.perf_counter() - start
        records: list[Record] = [json.loads(line) for line in output.splitlines()]
        self.observe(records)
        return records, seconds

    def report(
        self, what: str, value: float, unit: str, limit: float | None = None
    ) -> None:
        target = (
            ["", ""]
            if limit is None
            else [f"≤ {limit} {unit}", "yes" if value <= limit else "**no**"]
        )
        self.figures.append([what, f"{value:.2f} {unit}", *target])

    def markdown(self) -> str:
        sections = [f"Device: {self.device}"] if self.device else []
        sections.append(
            markdown_table(["Figure", "Measured", "Target", "Met"], self.figures)
        )
        if self.warnings:
            counts = (f"{count} {code}" for code, count in self.warnings.most_common())
            sections.append(f"Records with warnings: {', '.join(counts)}")
        if self.probe_medians:
            sections.append(medians_table(self.probe_medians))
        return "\n\n".join(sections + self.tables)
