"""The targets that need a GPU, and Triton's figures on the same kernels."""

from __future__ import annotations

import json
import subprocess
import sys
from collections import Counter
from statistics import median

import gates
from session import HERE, PROBES, Record, Session, range_percent

SPIN_CASE, SPIN_NS = "spin ns=10000", 10_000
#: In shorter cases, one tick of the timer is most of the allowed range.
SHORTEST_STEADY_NS = 4000
WALL_TIME_RUNS = 5
TRITON_PROCESSES = 3
AGAINST_RUNS = 10
BURN_ITERATIONS = 20_000

#: Median nanoseconds by case.
Medians = dict[str, float]


def medians_of(records: list[Record]) -> Medians:
    return {
        " ".join([r["name"], *(f"{k}={v}" for k, v in r["params"].items())]): r[
            "metrics"
        ]["time"]["value"]
        for r in records
    }


def report_error(
    session: Session, who: str, medians: Medians, limit: float | None
) -> None:
    session.probe_medians[who] = medians
    error_us = (medians[SPIN_CASE] - SPIN_NS) / 1000
    session.report(
        f"{who}: reported minus true time, 10 µs spin", error_us, "µs", limit
    )


def report_range(
    session: Session, who: str, runs: list[Medians], limit: float | None
) -> None:
    series = {case: [run[case] for run in runs] for case in runs[0]}
    percent, case = max(
        (range_percent(values), case)
        for case, values in series.items()
        if median(values) > SHORTEST_STEADY_NS
    )
    what = f"{who}: widest range of a median over {len(runs)} processes ({case})"
    session.report(what, percent, "%", limit)


def measure_error(session: Session) -> None:
    """each case's median, and the error on a known time, under both timers"""
    for timer, limit in (("cupti", 0.7), ("events", 3.0)):
        records, _ = session.run(PROBES, f"--timer={timer}")
        session.raw[timer] = records
        report_error(session, f"gpubench, {timer}", medians_of(records), limit)
    # Triton's flush leaves dirty lines, so this is the column to set beside it.
    records, _ = session.run(PROBES, "--timer=cupti", "--cache=dirty")
    session.raw["dirty"] = records
    session.probe_medians["gpubench, cupti, dirty"] = medians_of(records)


def measure_range(session: Session) -> None:
    """how far medians move between processes"""
    runs = [session.run(PROBES)[0] for _ in range(session.processes)]
    session.raw["range"] = runs
    report_range(session, "gpubench", [medians_of(run) for run in runs], 1.5)


def measure_wall_time(session: Session) -> None:
    """wall time for all cases, with an empty and a warm compile cache"""
    caches = [f"wall-{index}" for index in range(WALL_TIME_RUNS)]
    for state, limit in (("empty", 1.0), ("warm", 0.8)):
        seconds = [session.run(PROBES, cache=cache)[1] for cache in caches]
        session.raw[f"wall_{state}_s"] = seconds
        what = f"gpubench: wall time, {state} cache, median of {len(seconds)}"
        session.report(what, median(seconds), "s", limit)


def write_burn(session: Session, iterations: int) -> str:
    """A spec in which the amount of work is no parameter, so that sides pair."""
    spec = {
        "source": str(HERE / "probes.cu"),
        "kernel": "burn",
        "grid": 1056,
        "block": 256,
        "args": [
            {"name": "out", "type": "f32", "count": "1056 * 256", "role": "out"},
            {"name": "iters", "type": "i32", "value": iterations},
        ],
    }
    path = session.scratch / f"burn-{iterations}.json"
    path.write_text(json.dumps(spec))
    return str(path)


def compare_live(session: Session, base: str, new: str) -> Record:
    records, _ = session.run(new, f"--against={base}")
    tool = session.tool.with_name("gpubench-compare")
    lines = "".join(f"{json.dumps(record)}\n" for record in records)
    return gates.compare(tool, "--threshold=0.1%", "-", stdin=lines)[0]


def measure_against(session: Session) -> None:
    """verdicts of --against at a threshold of 0.1%, on no change and on 0.2%"""
    base = write_burn(session, BURN_ITERATIONS)
    for what, factor, wanted in (("same code", 1, "same"), ("x1.002", 1.002, "worse")):
        new = write_burn(session, round(BURN_ITERATIONS * factor))
        found = [compare_live(session, base, new) for _ in range(AGAINST_RUNS)]
        session.raw[f"against_{wanted}"] = found
        counts = Counter(comparison["verdict"] for comparison in found)
        changes = [comparison["change"] for comparison in found]
        tally = ", ".join(f"{n} {verdict}" for verdict, n in counts.most_common())
        session.figures.append(
            [
                f"gpubench: burn against {what}, verdicts and range of the change",
                f"{tally}; {min(changes):+.3%} to {max(changes):+.3%}",
                f"{AGAINST_RUNS} {wanted}",
                "yes" if counts[wanted] == AGAINST_RUNS else "**no**",
            ]
        )


def measure_triton(session: Session) -> None:
    """Triton's do_bench on the same kernels; needs torch, triton and cupy"""
    command = [sys.executable, str(HERE / "triton_peer.py")]
    runs = [
        json.loads(subprocess.check_output(command)) for _ in range(TRITON_PROCESSES)
    ]
    session.raw["triton"] = runs
    who = f"Triton {runs[0]['version']}"
    medians: list[Medians] = [run["medians_ns"] for run in runs]
    typical = {case: median(run[case] for run in medians) for case in medians[0]}
    report_error(session, who, typical, None)
    report_range(session, who, medians, None)
    for key, what in (
        ("after_imports_s", "after imports"),
        ("do_bench_s", "in do_bench alone"),
    ):
        session.report(
            f"{who}: wall time {what}", median(run[key] for run in runs), "s"
        )
