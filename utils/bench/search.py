#!/usr/bin/env python3
"""Scores a search strategy on recorded spaces, and prints a markdown table.

The score is the optimum over the best time found, as a mean over seeds.
"""

from __future__ import annotations

import argparse
import csv
import itertools
import json
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from session import HERE, markdown_table

BUDGETS = 50, 100, 200
HINTED_BUDGETS = 10, 20, 50

Trials = list[dict[str, Any]]
T = TypeVar("T")


def find_optimum_ns(space: Path) -> float:
    with space.open(newline="") as table:
        times = [row["time_ms"] for row in csv.DictReader(table)]
    return 1e6 * min(float(text) for text in times if text)


def read_columns(space: Path) -> list[str]:
    with space.open(newline="") as table:
        return next(csv.reader(table))


def replay(tools: Path, *options: str, stdin: str | None = None) -> Trials:
    command = [str(tools / "gpubench-tune"), "--format=jsonl", *options]
    output = subprocess.check_output(command, input=stdin, text=True)
    return [r for r in map(json.loads, output.splitlines()) if "kind" not in r]


def for_each_seed(args: argparse.Namespace, search: Callable[[int], T]) -> list[T]:
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(search, range(args.seeds)))


def score(space: Path, runs: Sequence[Trials], budgets: Iterable[int]) -> list[float]:
    """Returns the score after each budget."""
    optimum = find_optimum_ns(space)

    def best_of(trials: Trials) -> float:
        working = (trial for trial in trials if trial["status"] == "ok")
        return max(
            (optimum / t["metrics"]["time"]["value"] for t in working), default=0.0
        )

    # No strategy looks at its budget, so a short search starts a long one.
    return [
        statistics.mean(best_of(run[:budget]) for run in runs) for budget in budgets
    ]


def print_scores(args: argparse.Namespace, spaces: list[Path]) -> None:
    def search(space: Path, seed: int) -> tuple[Trials, float]:
        options = (
            f"--strategy={args.strategy}",
            f"--budget={BUDGETS[-1]}",
            f"--seed={seed}",
        )
        start = time.perf_counter()
        return replay(
            args.bin, f"--replay={space}", *options
        ), time.perf_counter() - start

    rows, scores = [], []
    for space in spaces:
        runs = for_each_seed(args, partial(search, space))
        scores.append(score(space, [trials for trials, _ in runs], BUDGETS))
        seconds = statistics.median(seconds for _, seconds in runs)
        rows.append([space.stem, *(f"{s:.3f}" for s in scores[-1]), f"{seconds:.2f} s"])
    rows.append(["mean", *(f"{statistics.mean(c):.4f}" for c in zip(*scores)), ""])
    print(markdown_table(["Space", *map(str, BUDGETS), "Wall time"], rows))


def as_point(space: Path, trials: Trials) -> str:
    """Returns the trials as JSON Lines, at one point of the axis `space`."""
    return "".join(
        json.dumps(
            {**t, "name": "kernel", "params": {"space": space.stem, **t["params"]}}
        )
        + "\n"
        for t in trials
    )


def split(space: Path, axis: str, folder: Path) -> list[Path]:
    """Writes the parts of a space at the two least values of a parameter."""
    with space.open(newline="") as table:
        rows = list(csv.DictReader(table))
    parts = []
    for value in sorted({row[axis] for row in rows if axis in row}, key=float)[:2]:
        parts.append(folder / f"{space.stem}_{value}.csv")
        with parts[-1].open("w", newline="") as table:
            columns = [name for name in rows[0] if name != axis]
            writer = csv.DictWriter(table, columns, extrasaction="ignore")
            writer.writeheader()
            writer.writerows(row for row in rows if row[axis] == value)
    return parts


def print_hinted_scores(args: argparse.Namespace, groups: list[list[Path]]) -> None:
    """Searches each space alone, and after each other one of its group."""
    pairs = [pair for group in groups for pair in itertools.permutations(group, 2)]
    if not pairs:
        raise SystemExit(f"'{args.spaces}' has no related spaces")
    options = f"--strategy={args.strategy}", f"--budget={HINTED_BUDGETS[-1]}"

    def search_alone(space: Path, seed: int) -> Trials:
        return replay(args.bin, f"--replay={space}", *options, f"--seed={seed}")

    related = dict.fromkeys(target for target, _ in pairs)
    alone = {
        space: for_each_seed(args, partial(search_alone, space)) for space in related
    }

    def search_after(source: Path, whole_target: str, seed: int) -> Trials:
        earlier = alone[source][seed]
        both = as_point(source, earlier) + whole_target
        trials = replay(args.bin, "--replay=-", *options, f"--seed={seed}", stdin=both)
        return trials[len(earlier) :]

    rows, scores = [], []
    for target, source in pairs:
        whole = as_point(
            target, replay(args.bin, f"--replay={target}", "--strategy=exhaustive")
        )
        hinted = for_each_seed(args, partial(search_after, source, whole))
        scores.append(
            [
                s
                for r in (alone[target], hinted)
                for s in score(target, r, HINTED_BUDGETS)
            ]
        )
        rows.append([target.stem, source.stem, *(f"{s:.3f}" for s in scores[-1])])
    rows.append(["mean", "", *(f"{statistics.mean(c):.3f}" for c in zip(*scores))])
    columns = [
        f"{budget} {how}" for how in ("alone", "hinted") for budget in HINTED_BUDGETS
    ]
    print(markdown_table(["Space", "Hints from", *columns], rows))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("spaces", type=Path, help="a folder of CSV files")
    default_bin = HERE.parents[1] / "build" / "bin"
    parser.add_argument("--bin", type=Path, default=default_bin, help="the tools")
    parser.add_argument("--strategy", default="model")
    parser.add_argument("--seeds", type=int, default=40)
    parser.add_argument(
        "--hints",
        action="store_true",
        help="search each space alone, and after another with the same columns",
    )
    parser.add_argument(
        "--axis",
        help="as --hints, but between a space's parts at two values of this column",
    )
    args = parser.parse_args()

    spaces = sorted(args.spaces.glob("*.csv"))
    if args.axis:
        with tempfile.TemporaryDirectory() as folder:
            print_hinted_scores(
                args, [split(space, args.axis, Path(folder)) for space in spaces]
            )
    elif args.hints:
        alike = itertools.groupby(sorted(spaces, key=read_columns), read_columns)
        print_hinted_scores(args, [list(group) for _, group in alike])
    else:
        print_scores(args, spaces)


if __name__ == "__main__":
    main()
