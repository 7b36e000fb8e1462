"""Specs in Python are verified, timed and isolated, in each framework."""

import importlib.util
import json
import subprocess
import sys
import unittest
from pathlib import Path

from harness import (
    DEADLINE_S,
    INPUTS,
    QUICK,
    ROOT,
    TOOL,
    TestCase,
    compare,
    median_ns,
    needs_toolkit,
    private_environment,
    run,
    write_file,
)

PYTHON = f"--python={sys.executable}"


def needs(*modules):
    return unittest.skipUnless(
        all(map(importlib.util.find_spec, modules)), f"needs {' and '.join(modules)}"
    )


def run_spec(framework, *options):
    return run(INPUTS / f"spec-{framework}.py", PYTHON, *QUICK, *options)


class PythonSpecs(TestCase):
    def assert_times_the_work(self, framework, *options):
        """The sizes differ 1,000-fold, which timing only the launch would miss."""
        result = run_spec(framework, *options)
        self.assert_all_ok(result, 2)
        small, large = result.records
        self.assertGreater(median_ns(large), 3 * median_ns(small))
        for record in small, large:
            self.assertEqual(record["context"]["verified"], "reference")

    def assert_finds_a_mistake(self, framework):
        result = run_spec(framework, "-a", "n=4096", "-a", "offset=1")
        self.assertEqual(len(result.records), 1, result)
        self.assert_failed(result.records[0], "wrong-result")

    @needs("torch")
    def test_eager(self):
        self.assert_times_the_work("torch", "-a", "how=eager")

    @needs("torch", "triton")
    def test_torch_compile(self):
        self.assert_times_the_work("torch", "-a", "how=compiled")

    @needs("torch")
    def test_cuda_graph(self):
        self.assert_times_the_work("torch", "-a", "how=graph")

    @needs("torch", "triton")
    def test_triton(self):
        self.assert_times_the_work("triton", "-a", "n=16384,16777216")

    @needs("cupy")
    def test_cupy(self):
        self.assert_times_the_work("cupy")
        self.assert_finds_a_mistake("cupy")

    # JAX compiles with ptxas.
    @needs_toolkit
    @needs("jax")
    def test_jax(self):
        self.assert_times_the_work("jax")
        self.assert_finds_a_mistake("jax")

    @needs("numpy")
    def test_numpy(self):
        self.assert_times_the_work("numpy")
        self.assert_finds_a_mistake("numpy")

    @needs("torch", "triton")
    def test_an_illegal_access_costs_one_case(self):
        result = run_spec("triton", "-a", "n=4096", "-a", f"shift=0,{1 << 40},1")
        self.assertEqual(len(result.records), 3, result)
        before, faulting, after = result.records
        self.assert_ok(before)
        self.assert_failed(faulting, "crash", "(?i)illegal")
        self.assert_ok(after)

    @needs("torch")
    def test_one_slow_process_is_no_change(self):
        spec = INPUTS / "spec-slow-process.py"
        twin = write_file(".py", spec.read_bytes())
        for arguments in (spec, f"--against={twin}"), (f"--task={spec}", twin):
            with self.subTest(arguments):
                result = run(*arguments, PYTHON, SLOW_TOKEN=write_file("", b""))
                self.assert_all_ok(result, 2)
                self.assertEqual(result.records[1]["context"]["pair_attempts"], 3)
                (comparison,) = compare("--threshold=10%", stdin=result.stdout)
                self.assertEqual(comparison["verdict"], "same")

    @needs("torch")
    def test_what_a_call_allocates_moves_between_samples(self):
        spec = INPUTS / "spec-placed.py"
        twin = write_file(".py", spec.read_bytes())
        for arguments, count, moves in (
            ([spec, "-a", "unwritten=0,4096"], 2, True),
            ([spec, f"--against={twin}"], 2, True),
            ([spec, "--cache=warm"], 1, False),
        ):
            with self.subTest(arguments):
                result = run(*arguments, PYTHON, "--samples=40")
                self.assert_all_ok(result, count)
                for record in result.records:
                    self.assertEqual(record["context"]["verified"], "self")
                    samples = sorted(record["metrics"]["time"]["samples"])
                    self.assertEqual(samples[-5] > 1.5 * samples[4], moves, samples)

    @needs("torch", "triton")
    def test_tuning_picks_the_fastest_right_configuration(self):
        tool = Path(TOOL).with_name("gpubench-tune")
        done = subprocess.run(
            [tool, INPUTS / "spec-triton.py", PYTHON, "--format=jsonl"],
            env=private_environment(),
            capture_output=True,
            text=True,
            timeout=DEADLINE_S,
        )
        self.assertEqual(done.returncode, 0, done.stderr)
        *trials, winner = map(json.loads, done.stdout.splitlines())
        self.assertEqual(winner["config"], {"BLOCK": 1024, "skip": 0})
        skipping = [trial for trial in trials if trial["params"]["skip"]]
        self.assertEqual(len(skipping), 2)
        for trial in skipping:
            self.assert_failed(trial, "wrong-result")

    @needs("torch", "triton")
    def test_example(self):
        example = ROOT / "examples" / "python" / "rmsnorm.py"
        self.assert_all_ok(run(example, PYTHON, *QUICK), 2)
