"""The parts of targets.py for specs in Python and for tasks."""

from __future__ import annotations

import json
import shutil
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path
from statistics import median

from session import HERE, Record, Session, medians_table

CANDIDATES = HERE.parents[1] / "test" / "candidates"
SPEC = str(HERE / "python_cases.py")
PYTHON = f"--python={sys.executable}"

#: By level, the tasks on which KernelBench's evaluator was timed.
TIMED_TASKS = {1: (1, 23, 40), 2: (1, 12, 40), 3: (1, 43)}


def judge(session: Session, *arguments: str) -> tuple[list[Record], float]:
    """As Session.run(), but a case may fail."""
    command = [str(session.tool), "--format=jsonl", PYTHON, *arguments]
    start = time.perf_counter()
    done = subprocess.run(command, env=session.environment(), stdout=subprocess.PIPE)
    seconds = time.perf_counter() - start
    records: list[Record] = [json.loads(line) for line in done.stdout.splitlines()]
    if not records:
        done.check_returncode()
    session.observe(records)
    return records, seconds


def compare(session: Session, records: list[Record], threshold: str) -> list[Record]:
    output = subprocess.check_output(
        [
            session.tool.with_name("gpubench-compare"),
            "--format=jsonl",
            f"--threshold={threshold}",
        ],
        input="".join(json.dumps(record) + "\n" for record in records).encode(),
    )
    return [
        c for c in map(json.loads, output.splitlines()) if c["kind"] == "comparison"
    ]


def tally(comparisons: list[Record]) -> str:
    counts = Counter(comparison["verdict"] for comparison in comparisons)
    return ", ".join(f"{count} {verdict}" for verdict, count in counts.most_common())


def judge_own_copies(session: Session, tasks: list[Path]) -> tuple[list[Record], float]:
    folder = session.scratch / f"solutions-{len(tasks)}"
    folder.mkdir()
    for task in tasks:
        level, problem = task.parent.name[len("level") :], task.name.split("_")[0]
        solution = folder / f"level_{level}_problem_{problem}_sample_0_kernel.py"
        solution.write_bytes(task.read_bytes() + b"\n\nModelNew = Model\n")
    return judge(session, f"--task={tasks[0].parents[1]}", str(folder))


def list_tasks(session: Session) -> list[Path]:
    if not session.levels or not (tasks := sorted(session.levels.glob("level*/*.py"))):
        raise OSError("--levels must name a folder of KernelBench's levels")
    return tasks


def measure_own(session: Session) -> None:
    """each of KernelBench's tasks as its own candidate; needs --levels"""
    tasks = list_tasks(session)
    records, seconds = judge_own_copies(session, tasks)
    session.raw["own"] = records
    comparisons = [c for c in compare(session, records, "3%") if "speedup" in c]
    moved = [c for c in comparisons if c["verdict"] in ("better", "worse")]
    what = f"{len(tasks)} tasks as their own candidates"
    session.report(f"{what}: not accepted", len(tasks) - len(comparisons), "tasks", 0)
    session.report(
        f"{what}: moved by 3% ({tally(comparisons)})", len(moved), "tasks", 0
    )
    widest = max(abs(comparison["speedup"] - 1) for comparison in comparisons)
    session.report(f"{what}: widest change", 100 * widest, "%")
    session.report(f"{what}: wall time", seconds, "s")


def measure_eight(session: Session) -> None:
    """wall time for the eight tasks on which KernelBench was timed; needs --levels"""
    tasks = [
        task
        for task in list_tasks(session)
        if int(task.name.split("_")[0])
        in TIMED_TASKS.get(int(task.parent.name[-1]), ())
    ]
    records, seconds = judge_own_copies(session, tasks)
    session.raw["eight"] = records
    accepted = sum(record["status"] == "ok" for record in records) // 2
    session.report(f"{accepted} tasks accepted, start-up included", seconds, "s", 27)


def measure_further(session: Session) -> None:
    """the time that each further candidate of a small task adds"""
    more = 10
    for task, candidate in ("dense", "plain"), ("norm", "triton-kernel"):
        paths = [
            str(session.scratch / f"{task}{index}.py") for index in range(more + 1)
        ]
        for path in paths:
            shutil.copy(CANDIDATES / task / f"{candidate}.py", path)
        option = f"--task={CANDIDATES / task}.py"
        if task == "norm":  # To compile it.
            judge(session, option, paths[0])
        _, one = judge(session, option, paths[0])
        records, many = judge(session, option, *paths)
        session.raw[f"further_{task}"] = records
        accepted = sum(record["status"] == "ok" for record in records[1:])
        what = f"each further candidate like {task}/{candidate} ({accepted} accepted)"
        session.report(what, (many - one) / more, "s", 1)


def measure_spec(session: Session) -> None:
    """a spec in Python against gpubench.measure, and against itself"""
    runs = 3
    peers = [
        json.loads(
            subprocess.check_output(
                [sys.executable, SPEC], env=session.python_environment()
            )
        )
        for _ in range(runs)
    ]
    records, _ = session.run(PYTHON, SPEC, f"--runs={runs}")
    session.raw["spec"] = {"spec": records, "measure": peers}
    ours = {
        op: median(
            r["metrics"]["time"]["value"] for r in records if r["params"]["op"] == op
        )
        for op in peers[0]
    }
    theirs = {op: median(peer[op] for peer in peers) for op in ours}
    session.tables.append(
        medians_table({"as a spec": ours, "gpubench.measure": theirs})
    )
    widest, op = max((abs(ours[op] / theirs[op] - 1), op) for op in ours)
    session.report(
        f"a spec against gpubench.measure, widest of {len(ours)} ({op})",
        100 * widest,
        "%",
        2,
    )

    twin = shutil.copy(SPEC, session.scratch / "twin.py")
    records, _ = session.run(PYTHON, SPEC, f"--against={twin}", f"--runs={runs}")
    session.raw["spec_against"] = records
    size = len(records) // runs
    comparisons = [
        comparison
        for start in range(0, len(records), size)
        for comparison in compare(session, records[start : start + size], "1%")
    ]
    moved = [c for c in comparisons if c["verdict"] in ("better", "worse")]
    session.report(
        f"against a copy: moved by 1% ({tally(comparisons)})", len(moved), "cases", 0
    )
