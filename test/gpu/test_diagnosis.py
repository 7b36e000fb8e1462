"""Records say what a kernel takes of the GPU, and what limits it."""

import json
import subprocess
import sys

from harness import (
    DEADLINE_S,
    INPUTS,
    QUICK,
    ROOT,
    SCRATCH,
    TestCase,
    benchmark,
    buffer,
    needs_toolkit,
    python_environment,
    run,
    scalar,
    shared_run,
    warnings,
    write_spec,
)
from test_python_specs import needs, run_spec

SOURCE = "resources.cu"
HOST_SOURCE = str(INPUTS / "resources-host.cu")
ARGS = buffer("In", 1024), buffer("Out", 1024, "out")
FOOTPRINT = "registers", "local_bytes", "shared_bytes", "occupancy"
CROWDED = benchmark(SOURCE, "crowded", *ARGS, grid=528, block=1024, shared_bytes=512)


def entry(name, others):
    args = *ARGS, scalar("NumOthers", others)
    return {"name": name, "source": HOST_SOURCE, "entry": "withOthers", "args": args}


def value(record, name):
    return record["metrics"][name]["value"]


def values(record, names=(*FOOTPRINT, "waves")):
    return {name: value(record, name) for name in names}


def limit(record):
    return record["diagnosis"]["limit"]


def problem(record):
    (found,) = (w for w in record["warnings"] if w["code"] == "counters-unavailable")
    return found["message"]


class Resources(TestCase):
    @shared_run
    def result(self):
        flops = 1056 * 8 * 256 * 4 * 2 * 16**3
        product = benchmark(SOURCE, "multiplies", *ARGS, grid=1056, flops=flops)
        return run(write_spec(CROWDED, entry("entry", 2), product), *QUICK)

    def test_kernel(self):
        record = self.result["crowded"]
        self.assertEqual(value(record, "registers"), 32)
        self.assertEqual(value(record, "shared_bytes"), 4096 + 512)
        self.assertEqual(limit(record), "spills")
        self.assertRegex(record["diagnosis"]["message"], "capped at 32 registers")

    @needs_toolkit
    def test_entry_has_those_of_its_longest_kernel(self):
        plain = values(self.result["crowded"])
        plain["local_bytes"] += -plain["local_bytes"] % 16
        self.assertEqual(values(self.result["entry"]), plain)
        self.assertRegex(self.result["entry"]["context"]["kernels"], "^crowded 9")

    def test_compiler_knows_the_same(self):
        built = run(write_spec(CROWDED), "--build-only")["crowded"]
        self.assertEqual(values(built), values(self.result["crowded"]))

    def test_other_timers_know_the_same(self):
        timed = run(write_spec(CROWDED), "--timer=events", *QUICK)["crowded"]
        self.assertEqual(values(timed), values(self.result["crowded"]))

    @needs_toolkit
    def test_trace_knows_the_same(self):
        program = str(SCRATCH / "resources")
        subprocess.run(["nvcc", "-arch=native", HOST_SOURCE, "-o", program], check=True)
        crowded, brief, _ = run("--trace", "--", program).records
        self.assertEqual(values(crowded), values(self.result["crowded"]))
        self.assertEqual(limit(crowded), "spills")
        self.assertEqual(value(brief, "local_bytes"), 0)

    def test_peak_is_that_of_the_unit_in_use(self):
        record = self.result["multiplies"]
        self.assertEqual(record["context"]["flops_type"], "f16")
        self.assertTrue(0.3 < value(record, "flops_utilization") < 1, record)

    def test_known_limits_are_never_mistaken(self):
        result = run(ROOT / "utils" / "bench" / "limits.cu", *QUICK)
        self.assert_all_ok(result, 10)
        for record in result.records:
            self.assertIn(limit(record), (record["name"].split("/")[0], "unknown"))


class Counters(TestCase):
    @shared_run
    def result(self):
        once = benchmark(SOURCE, "once", buffer("Flags", 256, "inout", "i32", init=0))
        spec = write_spec(CROWDED, once, entry("many", 9), entry("countless", 300))
        names = "smsp__inst_executed.sum,dram__bytes_read,sm__nothing.sum"
        return run(spec, f"--counters={names}", *QUICK)

    def setUp(self):
        if "dram_bytes" not in self.result["crowded"]["metrics"]:
            reason = problem(self.result["crowded"])
            # Any other failure is no fault of the machine's.
            self.assertRegex(reason, "administrators|older|holds")
            self.skipTest(reason)

    def test_buffers_are_restored_between_passes(self):
        self.assert_ok(self.result["once"])
        self.assertIn("dram_bytes", self.result["once"]["metrics"])

    def test_named_counters(self):
        record = self.result["once"]
        # Eight warps run about a dozen instructions each, unless they are traced.
        self.assertTrue(64 < value(record, "smsp__inst_executed.sum") < 160, record)
        self.assertEqual(record["metrics"]["dram__bytes_read"]["unit"], "B")
        self.assertRegex(problem(record), "no counter 'sm__nothing.sum';")

    @needs_toolkit
    def test_operation_has_those_of_its_longest_kernel(self):
        shares = [value(self.result[n], "local_share") for n in ("crowded", "many")]
        self.assertAlmostEqual(*shares, delta=0.01)
        self.assertEqual(limit(self.result["many"]), "spills")

    @needs_toolkit
    def test_too_many_kernels_cost_only_the_counters(self):
        self.assert_ok(self.result["countless"])
        self.assertRegex(problem(self.result["countless"]), "fewer than 256 kernels")

    def test_known_limits_are_found(self):
        result = run(ROOT / "utils" / "bench" / "limits.cu", "--counters", *QUICK)
        self.assert_all_ok(result, 10)
        for record in result.records:
            self.assertEqual(limit(record), record["name"].split("/")[0], record)

    @needs("torch", "triton")
    def test_python_spec(self):
        axes = "-a", "BLOCK=1024", "-a", "skip=0"
        (record,) = run_spec("triton", "--counters", *axes).records
        self.assertNotIn("counters-unavailable", warnings(record))
        self.assertGreater(value(record, "registers"), 0)
        self.assertGreater(value(record, "dram_bytes"), 4 * 16777216)
        self.assertEqual(limit(record), "memory")

    @needs("torch")
    def test_python_callables(self):
        output = subprocess.check_output(
            [sys.executable, INPUTS / "python-counters.py"],
            env=python_environment(),
            timeout=DEADLINE_S,
        )
        found = json.loads(output)
        product = found["product"]
        self.assertEqual(limit(product), "compute")
        for name in "flops_utilization", "tensor_utilization":
            self.assertTrue(0.5 < value(product, name) < 1, product)
        self.assertRegex(problem(found["graph"]), "CUDA graph")
        self.assertGreater(value(found["graph"], "registers"), 0)
        self.assertAlmostEqual(
            value(found["twice"], "dram_bytes") / 2**30, 1, delta=0.1
        )
        self.assertGreater(found["profiled"], 0)
