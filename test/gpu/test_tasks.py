"""gpubench-run --task gives each of test/candidates its outcome, by default."""

import importlib.util
import sys
import unittest
from pathlib import Path

import task_outcomes as table
from harness import TOOL, Run, TestCase, needs_toolkit

#: An extension with PyTorch's headers takes over a minute to build.
BUILD_DEADLINE_S = 480


def judge(task, paths, *options):
    arguments = f"--python={sys.executable}", *options, *table.arguments(task, paths)
    with Run(*arguments) as result:
        result.process.wait(BUILD_DEADLINE_S)
    return result


@unittest.skipUnless(
    all(map(importlib.util.find_spec, ("numpy", "torch", "triton"))),
    "needs numpy, torch and triton",
)
class Tasks(TestCase):
    def check(self, task):
        paths = table.candidates_of(task)
        # One candidate of this task is honest for thirty calls.
        result = judge(task, paths, *["--samples=50"] * (task == "norm"))
        records = result.records
        self.assertTrue(records, result)
        with self.subTest("reference"):
            table.check_task(task, records)
        compare_tool = Path(TOOL).with_name("gpubench-compare")
        for path in paths:
            with self.subTest(path, expected=table.OUTCOMES[path]):
                table.check_candidate(path, records, compare_tool)

    def test_kernels_are_listed(self):
        records = judge("norm", ["norm/triton-kernel.py"]).records
        (record,) = table.of_variant(records, "triton-kernel")
        self.assertIn("normalize", str(record["context"]["kernels"]))


# A test for each task, so that utils/gpu-test can select one by name.
for name in table.TASKS:
    setattr(
        Tasks,
        f"test_{name.replace('-', '_')}",
        lambda self, task=name: self.check(task),
    )
# Two of its candidates are extensions in CUDA.
Tasks.test_norm = needs_toolkit(Tasks.test_norm)
