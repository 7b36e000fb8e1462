"""Runs the chosen steps and adds up their results."""

import argparse
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Callable

from . import install, layers, linters, sanitize, suites, tidy
from .project import Project
from .tally import Tally

STEPS: dict[str, Callable[[Project], Tally]] = {
    "format": linters.check_format,
    "python": linters.check_python,
    "shell": linters.check_shell,
    "layers": layers.check_layers,
    "tests": suites.run_tests,
    "triton": suites.run_triton_tests,
    "install": install.check_install,
    "sanitize": sanitize.check_sanitized,
    "tidy": tidy.check_tidy,
}
NEED_BUILD = {"tests", "triton", "tidy"}


def main() -> int:
    parser = argparse.ArgumentParser(prog="utils/check")
    parser.add_argument("steps", nargs="+", choices=STEPS)
    parser.add_argument("--build-dir", type=Path, required=True)
    parser.add_argument("--unconfigured", action="store_true", help="CMake failed")
    args = parser.parse_args()
    project = Project(Path.cwd(), args.build_dir)

    steps = list(dict.fromkeys(args.steps))
    is_built = (
        not NEED_BUILD.isdisjoint(steps)
        and not args.unconfigured
        and suites.build(project)
    )

    def run(step: str) -> tuple[Tally, float]:
        print(f"== {step}")
        if step in NEED_BUILD and not is_built:
            # What an earlier build left would say nothing about this one.
            return Tally.failure("the build"), 0
        start = time.monotonic()
        return STEPS[step](project), time.monotonic() - start

    # clang-tidy uses the time that the tests spend waiting.
    with ThreadPoolExecutor(1) as pool:
        background = pool.submit(run, "tidy") if "tidy" in steps else None
        results = {step: run(step) for step in steps if step != "tidy"}
    if background:
        results["tidy"] = background.result()

    print("== summary")
    for step, (tally, seconds) in results.items():
        print(f"{step:<9}{seconds:5.0f} s  {'FAILED' if tally.failed else 'ok'}")
        for remark in tally.remarks:
            print(f"    {remark}")
    total = sum((tally for tally, _ in results.values()), Tally())
    print(total)
    return 1 if total.failed else 0


if __name__ == "__main__":
    sys.exit(main())
