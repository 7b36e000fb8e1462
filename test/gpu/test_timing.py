"""The timers and cache modes, judged against kernels whose behaviour is known."""

import statistics

from harness import (
    TestCase,
    benchmark,
    buffer,
    median_ns,
    run,
    scalar,
    shared_run,
    spin,
    warnings,
    write_spec,
)

MIB = 1 << 20


def read(name, kernel):
    """Reads 16 MiB, which fits in L2."""
    args = buffer("In", 4 * MIB), buffer("Sink", 1, "scratch")
    return benchmark("timing.cu", kernel, *args, name=name, grid=4096, bytes=16 * MIB)


def reread():
    args = buffer("In", 1024), buffer("Sink", 1, "scratch"), scalar("Passes", 1000)
    return benchmark("timing.cu", "reread", *args, grid=1024, bytes=1024 * 4096 * 1000)


def run_with_cache(mode, *others):
    spec = write_spec(spin(100_000), read("plain", "readOnce<false>"), *others)
    return run(spec, f"--cache={mode}", "--samples=100")


class Timers(TestCase):
    def check_spin(self, timer):
        result = run(write_spec(spin(100_000, 1_000_000)), f"--timer={timer}")
        self.assert_all_ok(result, 2)
        for record in result.records:
            self.assertEqual(record["context"]["timer"], timer)
            self.assertNotIn("timer-fallback", warnings(record))
            self.assertAlmostEqual(
                median_ns(record) / record["params"]["ns"], 1.05, delta=0.07
            )
            samples = record["metrics"]["time"]["samples"]
            self.assertGreaterEqual(len(samples), 50)
            self.assertAlmostEqual(
                statistics.median(samples), median_ns(record), delta=1
            )

    def test_cupti_reports_how_long_a_kernel_spins(self):
        self.check_spin("cupti")

    def test_events_report_how_long_a_kernel_spins(self):
        self.check_spin("events")

    def test_host_timer_adds_the_launch_but_not_the_flush(self):
        spec = write_spec(spin(100_000))
        times = {}
        for mode in ("dirty", "warm"):
            result = run(spec, "--timer=host", f"--cache={mode}", "--samples=100")
            self.assert_all_ok(result, 1)
            self.assertEqual(result["spin"]["context"]["timer"], "host")
            times[mode] = median_ns(result["spin"])
            self.assertGreater(times[mode], 100_000)
        self.assertAlmostEqual(times["dirty"] / times["warm"], 1, delta=0.1)

    def test_lazy_loading_does_not_deadlock_the_gate(self):
        # NVIDIA/nvbench#136
        options = "--timer=events", "--warmup-ms=0", "--timeout=10"
        result = run(write_spec(spin(10_000)), *options, CUDA_MODULE_LOADING="LAZY")
        self.assert_all_ok(result, 1)

    def test_runs_are_separate_processes(self):
        result = run(write_spec(spin(10_000)), "--runs=3", "--samples=20")
        self.assert_all_ok(result, 3)
        contexts = [record["context"] for record in result.records]
        self.assertEqual(len({context["run"] for context in contexts}), 3)
        self.assertEqual(len({context["job"] for context in contexts}), 1)


class CacheModes(TestCase):
    @shared_run
    def results(self):
        return {
            "cold": run_with_cache("cold", read("hinted", "readOnce<true>")),
            "dirty": run_with_cache("dirty"),
            "warm": run_with_cache("warm", reread()),
        }

    def test_flush_is_not_timed(self):
        # tile-ai/TileOPs#1725
        unflushed = median_ns(self.results["warm"]["spin"])
        for mode, result in self.results.items():
            with self.subTest(mode):
                self.assertEqual(result["spin"]["context"]["cache"], mode)
                self.assertAlmostEqual(
                    median_ns(result["spin"]) / unflushed, 1, delta=0.03
                )

    def test_flush_evicts_the_input(self):
        warm = median_ns(self.results["warm"]["plain"])
        for mode in ("cold", "dirty"):
            with self.subTest(mode):
                self.assertGreater(median_ns(self.results[mode]["plain"]), 1.1 * warm)
                self.assertNotIn("above-peak", warnings(self.results[mode]["plain"]))

    def test_flush_evicts_lines_marked_evict_last(self):
        # karpathy/llm.c#851
        cold = self.results["cold"]
        self.assert_ok(cold["hinted"])
        self.assertGreater(median_ns(cold["hinted"]), 0.9 * median_ns(cold["plain"]))

    def test_bandwidth_above_peak_is_explained_and_kept(self):
        # NVIDIA/nvbench#270
        record = self.results["warm"]["reread"]
        self.assert_ok(record)
        self.assertGreater(record["metrics"]["bandwidth_utilization"]["value"], 1)
        self.assertNotIn("above-peak", warnings(record))
        self.assertRegex(record["diagnosis"]["message"], "the L2 cache")
