"""gpubench.autotune. Most of the cases in Inputs/autotune also run without a GPU."""

import importlib.util
import subprocess
import sys
import unittest

from harness import INPUTS, SCRATCH, TestCase, python_environment

DEADLINE_S = 300


@unittest.skipUnless(
    all(map(importlib.util.find_spec, ("torch", "triton"))), "needs torch and triton"
)
class Autotune(TestCase):
    def run_cases(self, module):
        result = subprocess.run(
            [sys.executable, "-B", "-m", "unittest", module],
            cwd=INPUTS / "autotune",
            env={**python_environment(), "TRITON_CACHE_DIR": str(SCRATCH / "triton")},
            capture_output=True,
            text=True,
            timeout=DEADLINE_S,
        )
        self.assertEqual(result.returncode, 0, result.stderr)

    def test_compiling(self):
        self.run_cases("compiling")

    def test_interface(self):
        self.run_cases("interface")

    def test_real_kernels(self):
        self.run_cases("on_gpu")

    def test_storing(self):
        self.run_cases("storing")

    def test_verifying(self):
        self.run_cases("verifying")
