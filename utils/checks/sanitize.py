"""Runs the tests again, on a build that stops at faults which others let pass."""

import os
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from . import suites
from .project import Project
from .tally import Tally

SETTINGS = (
    "-DCMAKE_C_COMPILER=clang-19",
    "-DCMAKE_CXX_COMPILER=clang++-19",
    # Optimising would cost more time in the build than it saves in the tests.
    "-DCMAKE_BUILD_TYPE=None",
    "-DCMAKE_CXX_FLAGS=-O0 -gline-tables-only",
    "-DGPUBENCH_SANITIZE=ON",
    # Instrumented programs are large, and the default linker is slow on them.
    "-DCMAKE_EXE_LINKER_FLAGS=-fuse-ld=lld",
    "-DCMAKE_UNITY_BUILD_BATCH_SIZE=0",
    f"-DPython3_EXECUTABLE={sys.executable}",
)
ASAN_OPTIONS = (
    # LLVM is not instrumented, so it would not unpoison the arenas that it shares.
    "allow_user_poisoning=0",
    # Kernels crash and ask for too much on purpose, and the tools must see that.
    "handle_segv=0",
    "handle_sigbus=0",
    "handle_sigfpe=0",
    "allocator_may_return_null=1",
    # The CUDA driver maps memory there.
    "protect_shadow_gap=0",
)
#: These spend their time in Python, and reach no code of ours that others do not.
PYTHON_TESTS = "not (test_plugin or test_packaging or test_precompile or test_docs)"


def check_sanitized(project: Project) -> Tally:
    checked = replace(project, build_dir=project.build_dir / "sanitize")
    folders = "-S", str(checked.root), "-B", str(checked.build_dir)
    if subprocess.call(["cmake", "-GNinja", *folders, *SETTINGS]) != 0:
        return Tally.failure("CMake could not configure the sanitized build")
    if not suites.build(checked):
        return Tally.failure("the sanitized build, so no test was run")

    # A test that expects a failure cannot tell a finding from it, so findings go
    # to files, and any file fails the step.
    with tempfile.TemporaryDirectory() as folder:
        options = ":".join((*ASAN_OPTIONS, f"log_path={folder}/report"))
        environment = {**os.environ, "ASAN_OPTIONS": options}
        # Instrumented tools are slow, and must still beat the tests' timeouts.
        tally = suites.run_lit(checked, environment, tests_per_core=1)
        # Python is not instrumented, and does not free everything.
        runtime = checked.build_dir / "test" / "sanitizer-runtime.so"
        environment["LD_PRELOAD"] = str(runtime.resolve())
        environment["ASAN_OPTIONS"] += ":detect_leaks=0"
        tally += suites.run_pytest(checked, environment, PYTHON_TESTS)
        reports = [path.read_text(errors="replace") for path in Path(folder).iterdir()]
    print(*reports, sep="\n")
    if reports:
        tally += Tally.failure(f"the sanitizers made {len(reports)} reports")
    return tally
