"""The Python package, in a process that has PyTorch's CUDA runtime and CUPTI."""

import functools
import importlib.util
import json
import os
import subprocess
import sys
import unittest
from pathlib import Path

from harness import (
    DEADLINE_S,
    INPUTS,
    ROOT,
    SCRATCH,
    TOOL,
    TestCase,
    median_ns,
    needs_toolkit,
    warnings,
)

needs_torch = unittest.skipUnless(
    all(map(importlib.util.find_spec, ("cupy", "torch", "triton"))),
    "needs cupy, torch and triton",
)


@functools.cache
def run_scenarios(name):
    """In a process of their own, so that this one never holds the GPU."""
    script = INPUTS / "python-scenarios.py"
    paths = [str(Path(TOOL).parents[1] / "python"), os.environ.get("PYTHONPATH")]
    return subprocess.run(
        [sys.executable, script, name, ROOT / "utils" / "bench" / "probes.cu"],
        env={
            **os.environ,
            "PYTHONPATH": os.pathsep.join(filter(None, paths)),
            "GPUBENCH_LOCK_DIR": str(SCRATCH / "locks"),
        },
        capture_output=True,
        text=True,
        timeout=2 * DEADLINE_S,
    )


class Scenarios(TestCase):
    def outcome(self, key):
        result = run_scenarios(self.scenarios)
        self.assertEqual(result.returncode, 0, result.stderr)
        return json.loads(result.stdout)[key]

    def assert_time(self, key, ns, delta):
        outcome = self.outcome(key)
        self.assertIn("record", outcome)
        self.assert_ok(outcome["record"])
        self.assertAlmostEqual(median_ns(outcome["record"]), ns, delta=delta)
        return outcome["record"]


@needs_torch
class PythonCallables(Scenarios):
    scenarios = "callables"

    def test_short_kernel(self):
        record = self.assert_time("spin", 10_000, 1000)
        self.assertEqual(record["context"]["timer"], "cupti")
        self.assertEqual(self.outcome("spin")["warned"], [])

    def test_side_stream_is_counted(self):
        self.assert_time("side", 100_000, 2000)

    def test_other_thread_is_counted(self):
        self.assert_time("thread", 100_000, 2000)

    def metrics(self, key):
        record = self.outcome(key)["record"]
        return {name: metric["value"] for name, metric in record["metrics"].items()}

    def test_host_work_after_a_synchronisation_counts(self):
        metrics = self.metrics("synchronising")
        self.assertAlmostEqual(metrics["busy_time"], 100_000, delta=3000)
        self.assertGreater(metrics["time"], 600_000)

    def test_launches_are_queued_ahead_on_any_stream(self):
        for key in "stalling", "stalling on a side stream", "stalling, by events":
            with self.subTest(key):
                record = self.assert_time(key, 104_000, 6000)
                self.assertIn("host-bound", warnings(record))
                self.assertGreater(self.metrics(key)["span"], 500_000)
                self.assertGreater(self.metrics(key)["latency"], 500_000)

    def test_a_graph_is_better_and_synchronisations_are_worse(self):
        graph, waiting = (self.outcome("launches")[key] for key in ("graph", "waiting"))
        self.assertEqual((graph["verdict"], waiting["verdict"]), ("better", "worse"))
        self.assertLess(graph["change"], -0.5)

    @needs_toolkit
    def test_a_while_node_is_counted_in_full(self):
        for key, spins in ("loop", 10), ("framed loop", 12), ("awaited loop", 10):
            for name in "time", "busy_time", "span", "latency":
                with self.subTest(key, metric=name):
                    self.assertGreater(self.metrics(key)[name], spins * 20_000)
                    self.assertLess(self.metrics(key)[name], spins * 32_000)

    def test_no_gpu_work_is_an_error(self):
        self.assertRegex(self.outcome("idle").get("error", ""), r"\bno\b.*\bwork\b")

    def test_setup_is_not_counted(self):
        self.assert_time("setup", 10_000, 1000)

    def test_compare(self):
        self.assertEqual(self.outcome("verdicts"), {"slow": "worse"})

    def test_do_bench_is_like_tritons(self):
        ours, triton = self.outcome("ours"), self.outcome("triton")
        self.assertEqual(ours["shapes"], triton["shapes"])
        self.assertEqual(ours["gradient"], triton["gradient"])
        self.assertEqual(len(ours["quantiles"]), len(triton["quantiles"]))
        self.assertAlmostEqual(ours["quantiles"][0], triton["quantiles"][0], delta=0.05)


@needs_torch
class PythonWithProfiler(Scenarios):
    scenarios = "profiler"

    def check_timer(self, key):
        """Either timer may serve, but it must be right, and a fallback must warn."""
        record = self.assert_time(key, 1_000_000, 50_000)
        fell_back = record["context"]["timer"] != "cupti"
        self.assertEqual("timer-fallback" in warnings(record), fell_back)
        self.assertEqual(bool(self.outcome(key)["warned"]), fell_back)
        return record["context"]["timer"]

    def test_before(self):
        self.assertEqual(self.check_timer("before"), "cupti")

    def test_inside(self):
        self.assertEqual(self.check_timer("inside"), "events")

    def test_after(self):
        self.check_timer("after")

    def test_profiler_still_sees_kernels(self):
        for times_us in self.outcome("seen"):
            self.assertEqual(len(times_us), 2, times_us)
            for us in times_us:
                self.assertAlmostEqual(us, 3000, delta=100)
