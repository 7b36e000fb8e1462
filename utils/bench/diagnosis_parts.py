"""The parts of targets.py for the diagnosis and the counters."""

from __future__ import annotations

import csv
import subprocess
import sys
from statistics import median

from session import HERE, Record, Session, markdown_table

LIMITS = str(HERE / "limits.cu")
OF_PEAK = ".avg.pct_of_peak_sustained_elapsed"

#: Each of our metrics is the sum of these of Nsight Compute's.
EXACT = {
    "registers": ["launch__registers_per_thread"],
    "shared_bytes": [
        "launch__shared_mem_per_block_static",
        "launch__shared_mem_per_block_dynamic",
    ],
    "occupancy": ["sm__maximum_warps_per_active_cycle_pct"],
}
COUNTED = {
    "dram_utilization": ["dram__throughput" + OF_PEAK],
    "memory_utilization": ["gpu__compute_memory_throughput" + OF_PEAK],
    "compute_utilization": ["sm__throughput" + OF_PEAK],
    "tensor_utilization": ["sm__pipe_tensor_cycles_active" + OF_PEAK],
    "l2_hit_rate": ["lts__t_sector_hit_rate.pct"],
    "achieved_occupancy": ["sm__warps_active.avg.pct_of_peak_sustained_active"],
}


def profile(session: Session) -> list[dict[str, str]]:
    """Nsight Compute's row for the first launch of each kernel, in their order."""
    names = [name for group in (EXACT | COUNTED).values() for name in group]
    table = session.scratch / "ncu.csv"
    command = [
        *("ncu", "--clock-control=none", "--csv", "--page=raw", "--print-units=base"),
        *(f"--log-file={table}", f"--metrics={','.join(names)}"),
        *("--kernel-name-base=mangled", "--kernel-id=::regex:PKfPfi$:1"),
        *(str(session.tool), "--timer=events", "--samples=1", "--warmup-ms=0", LIMITS),
    ]
    table.touch()
    try:
        subprocess.check_output(command, env=session.environment())
    except subprocess.CalledProcessError:
        # Its errors go to the same file, which is deleted with the scratch folder.
        sys.stderr.write(table.read_text())
        raise
    lines = [line for line in table.read_text().splitlines() if line.startswith('"')]
    return list(csv.DictReader(lines))[1:]


def difference(record: Record, row: dict[str, str], name: str) -> float:
    """In points, for a share."""
    theirs = sum(float(row[n].replace(",", "")) for n in (EXACT | COUNTED)[name])
    ours = record["metrics"][name]
    return float(
        abs(ours["value"] * (100 if ours["unit"] == "fraction" else 1) - theirs)
    )


def measure_limits(session: Session) -> None:
    """the diagnosis of ten kernels, and their figures against Nsight Compute's"""
    plain, counted = session.run(LIMITS)[0], session.run("--counters", LIMITS)[0]
    session.raw["limits"] = {"plain": plain, "counted": counted}
    rows = [
        [a["name"], a["diagnosis"]["limit"], b["diagnosis"]["limit"]]
        for a, b in zip(plain, counted)
    ]
    session.tables.append(markdown_table(["Kernel", "Default", "--counters"], rows))
    cases = [(name.split("/")[0], *limits) for name, *limits in rows]
    wrong = sum(limit != known for known, _, limit in cases)
    session.report("Diagnoses that are not right with --counters", wrong, "", 0)
    wrong = sum(limit not in (known, "unknown") for known, limit, _ in cases)
    session.report("Wrong diagnoses without", wrong, "", 0)
    provable = ("memory", "small-grid", "spills")
    missed = sum(limit != known for known, limit, _ in cases if known in provable)
    session.report("Memory, small grids and spills missed without", missed, "", 0)

    pairs = list(zip(counted, profile(session), strict=True))
    session.raw["ncu"] = [row for _, row in pairs]
    unequal = sum(difference(*pair, name) > 0.01 for pair in pairs for name in EXACT)
    session.report("Resources that are not Nsight Compute's", unequal, "", 0)
    for name in COUNTED:
        widest = max(difference(*pair, name) for pair in pairs)
        # A hit rate is no utilization, and means little if there is little traffic.
        limit = None if name == "l2_hit_rate" else 5
        session.report(f"Widest difference in {name}", widest, "points", limit)


def measure_counters(session: Session) -> None:
    """the time that --counters adds, and what it does to the times"""

    def extra(*words: str) -> tuple[float, list[float]]:
        words = ("--samples=50", LIMITS, *words)
        (plain, short), (counted, long) = (
            session.run(*words),
            session.run("--counters", *words),
        )
        times = ([r["metrics"]["time"]["value"] for r in rs] for rs in (plain, counted))
        return long - short, [b / a - 1 for a, b in zip(*times)]

    session.run("--build-only", LIMITS)
    first = median(extra('--where=name == "memory/scale"')[0] for _ in range(3))
    seconds, changes = zip(*(extra() for _ in range(3)))
    further = (median(seconds) - first) / (len(changes[0]) - 1)
    session.report("--counters on a first case", first, "s", 1.5)
    session.report("--counters on each further case", further, "s", 0.2)
    widest = max(abs(median(case)) for case in zip(*changes))
    session.report("Widest change of a time under --counters", 100 * widest, "%")
