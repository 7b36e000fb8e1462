"""Builds the project and runs each suite of tests."""

import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path
from xml.etree import ElementTree

from .project import Project
from .tally import Tally

#: Tests spend over half of their time waiting: for a timeout, or for a file's
#: date to reach the next second.
TESTS_PER_CORE = 2


def run_lit(
    project: Project,
    environment: Mapping[str, str] = os.environ,
    tests_per_core: int = TESTS_PER_CORE,
) -> Tally:
    """Runs the lit tests and, through lit, the unit tests."""
    lit = project.build_dir / "gpubench-lit"
    options = "-sv", "--no-progress-bar", f"-j{tests_per_core * project.jobs}"
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "report.json")
        subprocess.run(
            [lit, *options, "-o", report, project.build_dir / "test"], env=environment
        )
        if not report.exists():
            return Tally.failure("lit did not finish")
        tests = json.loads(report.read_text())["tests"]

    tally = Tally()
    for test in tests:
        if test["code"] in ("PASS", "XFAIL"):
            tally += Tally(passed=1)
        elif test["code"] in ("UNSUPPORTED", "SKIPPED", "EXCLUDED"):
            tally += Tally.skip(test["name"])
        else:
            tally += Tally.failure(test["name"])
    return tally


def run_pytest(
    project: Project, environment: Mapping[str, str] = os.environ, selection: str = ""
) -> Tally:
    """Tests the build's copy of the package. `selection` is as for `pytest -k`."""
    command = [
        sys.executable,
        "-m",
        "pytest",
        "-q",
        "-p",
        "no:cacheprovider",
        "-k",
        selection,
    ]
    command.append(f"--numprocesses={project.jobs}")
    package_dir = project.build_dir.resolve() / "python"
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "report.xml")
        result = subprocess.run(
            [*command, f"--junitxml={report}", str(project.root / "test" / "python")],
            env={**environment, "PYTHONPATH": str(package_dir)},
        )
        if result.returncode not in (0, 1) or not report.exists():
            return Tally.failure("pytest did not finish")
        tests = ElementTree.parse(report).iter("testcase")

    tally = Tally()
    for test in tests:
        name = f"{test.get('classname')}.{test.get('name')}"
        outcomes = {child.tag for child in test}
        if outcomes & {"failure", "error"}:
            tally += Tally.failure(name)
        else:
            tally += Tally.skip(name) if "skipped" in outcomes else Tally(passed=1)
    return tally


def run_triton_tests(project: Project) -> Tally:
    if not (python := os.environ.get("GPUBENCH_TRITON_PYTHON")):
        return Tally.skip("the tests that need Triton: put micromamba on PATH")
    environment = {**os.environ, "GPUBENCH_TEST_PYTHON": python}
    return run_pytest(project, environment, "triton")


def run_gpu_tests(project: Project) -> Tally:
    script = project.root / "utils" / "gpu-test"
    result = subprocess.run(
        [sys.executable, script, "--bin", project.build_dir / "bin", "--allow-skip"],
        stdout=subprocess.PIPE,
        text=True,
    )
    counts = re.search(r"(\d+) passed, (\d+) failed, (\d+) skipped\n\Z", result.stdout)
    if not counts:
        return Tally.failure("utils/gpu-test did not finish")
    passed, failed, skipped = map(int, counts.groups())
    remarks = [
        f"{outcome}: {count} GPU tests"
        for outcome, count in (("failed", failed), ("skipped", skipped))
        if count
    ]
    return Tally(passed, failed, skipped, tuple(remarks))


def build(project: Project) -> bool:
    return subprocess.call(["cmake", "--build", project.build_dir]) == 0


def run_tests(project: Project) -> Tally:
    return run_lit(project) + run_pytest(project) + run_gpu_tests(project)
