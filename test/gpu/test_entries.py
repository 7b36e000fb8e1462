"""All the GPU work of a host function is timed and checked, on any stream."""

from harness import (
    INPUTS,
    QUICK,
    ROOT,
    TestCase,
    buffer,
    has_cublas,
    launch,
    median_ns,
    needs_toolkit,
    run,
    scalar,
    shared_run,
    write_spec,
)

SPIN_NS = 250_000


def entry(function, *args, **keys):
    return {
        "name": function,
        "source": str(INPUTS / "entries.cu"),
        "entry": function,
        "setup": "createSide",
        "args": args or [scalar("Ns", SPIN_NS, "i64")],
        **keys,
    }


def adding(function):
    count = 1 << 25
    args = buffer("In", count), buffer("Sum", count, "inout"), scalar("N", count)
    return entry(function, *args, reference=launch("entries.cu", "add", count // 256))


@needs_toolkit
class Entries(TestCase):
    @shared_run
    def result(self):
        cases = [entry(f) for f in ("onSideStream", "onBothStreams", "synchronizes")]
        cases += [adding("addOnDefaultStream"), adding("addLate")]
        for bad in (
            entry("launchesNothing"),
            entry("returnsSeven"),
            entry("ignoresBadLaunch"),
            entry("faults"),
            entry("reportsFault"),
        ):
            cases += [bad, entry("onSideStream", name=f"after {bad['name']}")]
        return run(write_spec(*cases), *QUICK)

    def assert_takes(self, record, expected_ns, slack=0.03):
        self.assert_ok(record)
        self.assertAlmostEqual(median_ns(record) / expected_ns, 1, delta=slack)

    def assert_only_failure(self, name, kind, pattern):
        self.assert_failed(self.result[name], kind, pattern)
        self.assert_takes(self.result[f"after {name}"], SPIN_NS)

    def test_side_stream_is_counted(self):
        self.assert_takes(self.result["onSideStream"], SPIN_NS)

    def test_overlap_is_counted_once(self):
        self.assert_takes(self.result["onBothStreams"], SPIN_NS, slack=0.2)

    def test_synchronizing_leaves_a_gap(self):
        record = self.result["synchronizes"]
        busy_ns = record["metrics"]["busy_time"]["value"]
        self.assertAlmostEqual(busy_ns / SPIN_NS, 1, delta=0.03)
        self.assertGreater(median_ns(record), busy_ns + 3000)

    def test_other_timers_count_the_side_stream(self):
        for timer in "events", "host":
            with self.subTest(timer):
                spec = write_spec(entry("onSideStream"))
                result = run(spec, f"--timer={timer}", *QUICK)
                self.assert_takes(result["onSideStream"], SPIN_NS, slack=0.25)

    def test_other_streams_are_verified(self):
        for name in "addOnDefaultStream", "addLate":
            self.assert_ok(self.result[name])
            self.assertEqual(self.result[name]["context"]["verified"], "reference")

    def test_no_work(self):
        self.assert_only_failure("launchesNothing", "other", "saw no work")

    def test_status(self):
        self.assert_only_failure("returnsSeven", "launch", "^the entry returned 7$")

    def test_ignored_error(self):
        self.assert_only_failure(
            "ignoresBadLaunch", "launch", "returned 0 and left the error cudaErrorInv"
        )

    def test_fault(self):
        self.assert_only_failure("faults", "crash", "cudaErrorIllegalAddress")
        self.assert_only_failure("reportsFault", "crash", "returned 700")

    def test_hang(self):
        # A short limit would also apply to the compiler, so that runs first.
        spec = write_spec(entry("hangs"), entry("onSideStream"))
        self.assertEqual(run(spec, "--build-only").status, 0)
        result = run(spec, "--timeout=3", *QUICK)
        self.assert_failed(result["hangs"], "timeout", "running the kernel")
        self.assert_ok(result["onSideStream"])

    def test_many_loads(self):
        spec = write_spec(entry("onSideStream", axes={"i": list(range(100))}))
        result = run(spec, *QUICK)
        self.assert_all_ok(result, 100)
        self.assertEqual(len({r["context"]["run"] for r in result.records}), 1)

    def test_cub_example(self):
        self.check_example("sum-cub.cu")

    def test_cublas_example(self):
        if not has_cublas():
            self.skipTest("the CUDA toolkit has no cuBLAS")
        self.check_example("gemm-cublas.cu")

    def check_example(self, name):
        result = run(ROOT / "examples" / "cuda" / name, "--interleave=impl")
        self.assert_all_ok(result, 4)
        self.assertEqual(len({r["context"]["pair"] for r in result.records}), 2)
        for record in result.records:
            self.assertEqual(record["context"]["verified"], "reference")
