"""gpubench.tune with Triton kernels."""

import importlib.util
import json
import subprocess
import sys
import unittest

from harness import DEADLINE_S, INPUTS, ROOT, TestCase, python_environment


def run_script(script):
    return subprocess.run(
        [sys.executable, script],
        env=python_environment(),
        capture_output=True,
        text=True,
        timeout=DEADLINE_S,
    )


@unittest.skipUnless(
    all(map(importlib.util.find_spec, ("torch", "triton"))), "needs torch and triton"
)
class TritonTune(TestCase):
    def test_example_beats_its_defaults(self):
        result = run_script(ROOT / "examples" / "python" / "triton_tune.py")
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertRegex(result.stdout, r"10 trials: \d+ ok(, \d+ pruned)?\n")
        self.assertRegex(
            result.stdout, r"Against the defaults: (-|.* faster).*, better"
        )

    def test_rerun_resumes_after_an_illegal_address(self):
        first = run_script(INPUTS / "python-tune-fault.py")
        self.assertIn("can no longer use the device", first.stderr)
        second = run_script(INPUTS / "python-tune-fault.py")
        self.assertEqual(second.returncode, 0, second.stderr)
        self.assertEqual(
            json.loads(second.stdout),
            {
                "right": None,
                "half": "wrong-result",
                "oversized": "compile",
                "faulting": "crash",
                "also right": None,
            },
        )
