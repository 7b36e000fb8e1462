"""Finds the interpreter in which the tests run Python benchmarks."""

from __future__ import annotations

import os
import subprocess
import sys

MODULES = "numpy", "torch", "triton"

# Importing PyTorch takes seconds, so this only looks for the modules.
PROBE = """import importlib.util, sys
print(*filter(importlib.util.find_spec, sys.argv[1:]))"""


def find_frameworks() -> tuple[str, list[str]]:
    """The interpreter, and those of MODULES that it has."""
    python = os.environ.get("GPUBENCH_TEST_PYTHON") or sys.executable
    output = subprocess.check_output([python, "-c", PROBE, *MODULES], text=True)
    return python, output.split()
