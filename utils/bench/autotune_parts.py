"""The parts of targets.py for gpubench.autotune."""

from __future__ import annotations

import json
import subprocess
import sys
from functools import partial
from statistics import median
from typing import Any

from session import HERE, Session


def run_script(session: Session, script: str, cache: str, *words: str) -> Any:
    """A cache that has not been named before is empty, and so is Triton's."""
    environment = {
        **session.python_environment(),
        "GPUBENCH_CACHE_DIR": str(session.scratch / cache),
        "TRITON_CACHE_DIR": str(session.scratch / cache / "triton"),
    }
    command = [sys.executable, "-B", str(HERE / script), *words]
    return json.loads(subprocess.check_output(command, env=environment))


def run_product(session: Session, cache: str, mode: str, *values: object) -> Any:
    words = map(json.dumps, values)
    return run_script(session, "autotune_peer.py", cache, mode, *words)


def measure_autotune(session: Session) -> None:
    """gpubench.autotune against Triton's tuner, on a matrix product"""
    run = partial(run_product, session)
    results = {mode: run(mode, mode) for mode in ("triton", "gpubench", "faulty")}
    theirs, ours = results["triton"], results["gpubench"]
    session.report("Four shapes with Triton's tuner", theirs["seconds"], "s")
    limit = round(theirs["seconds"] / 10, 1)
    session.report("Four shapes with gpubench.autotune", ours["seconds"], "s", limit)
    session.report("The same with three flaws", results["faulty"]["seconds"], "s")
    for mode, peer in ("gpubench", "triton"), ("faulty", "gpubench"):
        winners = results[mode]["winners"], results[peer]["winners"]
        loss = 100 * (max(run("gpubench", "compare", *winners)) - 1)
        session.report(f"Worst winner of '{mode}' against '{peer}'", loss, "%", 1)
    calls = run("gpubench", "call")
    session.report("A tuned call", calls["gpubench"], "µs", round(calls["triton"], 2))
    session.raw["autotune"] = results


def measure_stored(session: Session) -> None:
    """what gpubench.autotune costs a process that finds its winners stored"""
    run = partial(run_product, session, "stored")
    winners = run("stored")["winners"]
    extra = [
        run("stored")["seconds"] - run("fixed", winners)["seconds"] for _ in range(3)
    ]
    session.report("Stored winners, beyond no tuner", 1e3 * median(extra), "ms", 100)
    session.raw["stored"] = extra


def measure_experts(session: Session) -> None:
    """gpubench.autotune on 1,920 configurations at 18 sizes"""
    winners = str(session.scratch / "exhaustive.json")
    found = run_script(session, "experts_peer.py", "experts", winners)
    session.report("1,920 configurations at 18 sizes", found["seconds"], "s", 300)
    for tokens, ratio in found["ratios"].items():
        what = f"Behind an exhaustive search at {tokens} tokens"
        session.report(what, 100 * (ratio - 1), "%", 2)
    session.raw["experts"] = found
