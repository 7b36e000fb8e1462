"""--trace on real programs."""

import importlib.util
import subprocess
import sys
import unittest

from harness import (
    INPUTS,
    ROOT,
    SCRATCH,
    TOOL,
    TestCase,
    median_ns,
    needs_toolkit,
    run,
    shared_run,
)

sys.path.append(str(ROOT / "utils" / "bench"))
import trace_parts

USES_PROFILER = """
import torch
x = torch.ones(1, device="cuda")
def work():
    for _ in range(10):
        torch.cuda._sleep(200_000)
    torch.cuda.synchronize()
work()
with torch.profiler.profile():
    work()
work()
print("survived")
"""


@needs_toolkit
class Program(TestCase):
    @shared_run
    def result(self):
        program = str(SCRATCH / "traced")
        source = str(INPUTS / "traced.cu")
        subprocess.run(["nvcc", "-arch=native", source, "-o", program], check=True)
        return run("--trace", "--", program)

    def test_shapes_and_times(self):
        self.assert_all_ok(self.result, 5)
        many, one = (
            r for r in self.result.records if r["name"] == "void spin<100000>()"
        )
        self.assertEqual(many["metrics"]["time"]["n"], 20)
        self.assertAlmostEqual(median_ns(many), 100_000, delta=3000)
        self.assertEqual(
            one["params"], {"grid": "2x3x1", "block": "64x1x1", "shared": 128}
        )

    def test_total(self):
        *kernels, total = (record["metrics"] for record in self.result.records)
        self.assertEqual(
            total["time"]["value"], sum(k["total_time"]["value"] for k in kernels)
        )

    def test_graph_nodes_are_counted(self):
        self.assertEqual(self.result["inGraph()"]["metrics"]["time"]["n"], 100_000)

    def test_child_that_skips_exit_is_kept(self):
        self.assertEqual(self.result["inChild()"]["metrics"]["time"]["n"], 7)
        self.assertRegex(self.result.stderr, r"^[^\n]*did not reach exit.*: 1\n$")

    def test_device_is_named(self):
        listed = {entry.get("device_uuid") for entry in run("--list-devices").records}
        self.assertIn(self.result["inGraph()"]["context"]["device_uuid"], listed)


@unittest.skipUnless(importlib.util.find_spec("torch"), "needs PyTorch")
class PyTorch(TestCase):
    def test_counts_match_the_profiler(self):
        ours, theirs = trace_parts.count_launches(TOOL)
        self.assertGreater(len(theirs), 10)
        self.maxDiff = None
        self.assertEqual(dict(ours), dict(theirs))

    def test_copies_are_in_the_total(self):
        program = "import torch; (torch.ones(1 << 24).cuda() + 1).cpu()"
        total = run("--trace", "--where=share > 1", "--", sys.executable, "-c", program)
        # Twice 64 MiB cross a link of under 1 TB/s.
        self.assertGreater(total["total"]["metrics"]["copy_time"]["value"], 130_000)

    def test_own_profiler_is_harmless_or_reported(self):
        result = run("--trace", "--", sys.executable, "-c", USES_PROFILER)
        self.assertIn("survived", result.stderr)
        times = [
            r["metrics"]["time"] for r in result.records if "spin_kernel" in r["name"]
        ]
        for time in times:
            self.assertLess(time["max"], 1.5 * time["min"], result)
        if result.status == 0:
            self.assertEqual([time["n"] for time in times], [30], result)
        else:
            self.assert_failed(result.records[-1], "other", "another profiler")
