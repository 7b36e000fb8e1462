#!/usr/bin/env python3
"""Measures gpubench-run against its targets, and prints markdown tables."""

from __future__ import annotations

import argparse
import json
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Callable

import autotune_parts
import diagnosis_parts
import gpu_parts
import host_gate_part
import host_parts
import lease_part
import operations_parts
import python_part
import task_parts
import trace_parts
import tune_part
from session import Session

PARTS: dict[str, Callable[[Session], None]] = {
    "error": gpu_parts.measure_error,
    "range": gpu_parts.measure_range,
    "wall": gpu_parts.measure_wall_time,
    "against": gpu_parts.measure_against,
    "triton": gpu_parts.measure_triton,
    "python": python_part.measure_python,
    "operations": operations_parts.measure_operations,
    "launches": operations_parts.measure_launches,
    "sustained": operations_parts.measure_sustained,
    "tune": tune_part.measure_tune,
    "matmul": autotune_parts.measure_autotune,
    "stored": autotune_parts.measure_stored,
    "experts": autotune_parts.measure_experts,
    "limits": diagnosis_parts.measure_limits,
    "counters": diagnosis_parts.measure_counters,
    "spec": task_parts.measure_spec,
    "further": task_parts.measure_further,
    "eight": task_parts.measure_eight,
    "own": task_parts.measure_own,
    "counts": trace_parts.measure_counts,
    "slowdown": trace_parts.measure_slowdown,
    "list": host_parts.measure_listing,
    "memory": host_parts.measure_memory,
    "command": host_parts.measure_command,
    "host-gate": host_gate_part.measure_host_gate,
    "lease": lease_part.measure_lease,
    "workers": host_parts.measure_workers,
}
GROUPS = {
    "gpu": ["error", "range", "wall", "against", "triton", "python", "tune"],
    "torch": ["operations", "launches", "sustained"],
    "autotune": ["matmul", "stored", "experts"],
    "diagnosis": ["limits", "counters"],
    "tasks": ["spec", "further"],
    "kernelbench": ["eight", "own"],
    "trace": ["counts", "slowdown"],
    "host": ["list", "memory", "command", "host-gate", "lease", "workers"],
}


def parse_args() -> argparse.Namespace:
    default_bin = Path(__file__).resolve().parents[2] / "build" / "bin"
    parser = argparse.ArgumentParser(
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        epilog="parts:\n"
        + "".join(f"  {name:<12}{part.__doc__}\n" for name, part in PARTS.items())
        + "".join(
            f"  {name:<12}{', '.join(parts)}\n" for name, parts in GROUPS.items()
        ),
    )
    parser.add_argument("parts", nargs="*", metavar="PART", help="default: gpu")
    parser.add_argument(
        "--bin",
        type=Path,
        default=default_bin,
        metavar="DIR",
        help="the folder of the built tools (default: build/bin)",
    )
    parser.add_argument("--json", type=Path, metavar="FILE", help="save the raw data")
    parser.add_argument(
        "--processes",
        type=int,
        default=20,
        metavar="N",
        help="processes for the range of medians (default: 20)",
    )
    parser.add_argument(
        "--levels",
        type=Path,
        metavar="DIR",
        help="holds KernelBench's level1/ and so on",
    )
    args = parser.parse_args()
    args.parts = [p for word in args.parts or ["gpu"] for p in GROUPS.get(word, [word])]
    for part in args.parts:
        if part not in PARTS:
            parser.error(f"unknown part '{part}'")
    if args.processes < 2:
        parser.error("a range needs at least 2 processes")
    return args


def measure(part: str, session: Session) -> bool:
    print(f"targets: measuring '{part}'", file=sys.stderr)
    start = time.monotonic()
    try:
        PARTS[part](session)
    except (OSError, subprocess.SubprocessError) as error:
        print(f"targets: error: part '{part}': {error}", file=sys.stderr)
        return False
    print(f"targets: '{part}' took {time.monotonic() - start:.0f} s", file=sys.stderr)
    return True


def main() -> int:
    args = parse_args()
    # A run that is stopped, as by a job's time limit, still prints what it has.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with tempfile.TemporaryDirectory(prefix="gpubench-targets-") as scratch:
        session = Session(
            args.bin.resolve() / "gpubench-run",
            Path(scratch),
            args.processes,
            args.levels,
        )
        try:
            passed = [measure(part, session) for part in dict.fromkeys(args.parts)]
        except KeyboardInterrupt:
            print("targets: error: stopped before the last part ended", file=sys.stderr)
            return 1
        finally:
            print(session.markdown(), flush=True)
            if args.json:
                args.json.write_text(json.dumps(session.raw) + "\n")
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
