"""The kinds of source, launch and element type that a kernel may have."""

from harness import (
    QUICK,
    ROOT,
    TestCase,
    benchmark,
    buffer,
    doubling,
    has_cublas,
    needs_toolkit,
    run,
    scalar,
    shared_run,
    warnings,
    write_npy,
    write_spec,
)

NARROW_TYPES = {
    "f16": "__half",
    "bf16": "__nv_bfloat16",
    "f8e4m3": "__nv_fp8_e4m3",
    "f8e5m2": "__nv_fp8_e5m2",
}
PROGRAM_KERNELS = ("plain", "fileLocal", "scaled<float, 2>", "inner::nested")


def expecting(values):
    return buffer("Out", len(values), "out", expect=write_npy(values))


def conversions(type, spelling):
    """Each checks our encoding of a type against the GPU's, in one direction."""
    values = [0, 1, -2, 0.5, 1.5, -0.25, 6, 16]
    numbers = {"file": write_npy(values)}
    widen = benchmark(
        "launches.cu",
        f"convert<{spelling}, float>",
        buffer("In", 8, type=type, init="iota"),
        expecting(range(8)),
        name=f"from {type}",
        block=8,
    )
    narrow = benchmark(
        "launches.cu",
        f"convert<float, {spelling}>",
        buffer("In", 8, init=numbers),
        buffer("Out", 8, "out", type),
        name=f"to {type}",
        block=8,
    )
    narrow["reference"] = {
        key: narrow[key] for key in ("source", "kernel", "grid", "block")
    }
    return [widen, narrow]


class Launches(TestCase):
    @shared_run
    def result(self):
        words = 60 * 1024 // 4
        spec = write_spec(
            doubling(
                "launches.cu",
                "scale<float, {factor}>",
                name="template",
                axes={"factor": [2, 3]},
            ),
            benchmark(
                "launches.cu", "clusterRanks", expecting([0, 1] * 4), grid=8, cluster=2
            ),
            benchmark(
                "cooperative.cu",
                "reverseBlocks",
                buffer("Stage", 8, "scratch"),
                expecting(range(7, -1, -1)),
                grid=8,
                cooperative=True,
            ),
            benchmark(
                "launches.cu",
                "reverseShared",
                expecting(range(words - 1, -1, -1)),
                scalar("Count", words),
                shared_bytes=4 * words,
            ),
            benchmark("launches.cu", "chatter", block=1),
            *(case for pair in NARROW_TYPES.items() for case in conversions(*pair)),
        )
        return run(spec, *QUICK)

    def test_template_arguments_come_from_axes(self):
        statuses = {
            r["params"]["factor"]: r["status"]
            for r in self.result.records
            if r["name"] == "template"
        }
        self.assertEqual(statuses, {2: "ok", 3: "failed"})

    def test_cluster(self):
        arch = self.result["chatter"]["context"]["arch"]
        if int("".join(filter(str.isdigit, arch))) < 90:
            self.skipTest(f"{arch} has no clusters")
        self.assert_ok(self.result["clusterRanks"])

    @needs_toolkit
    def test_cooperative(self):
        self.assert_ok(self.result["reverseBlocks"])

    def test_dynamic_shared_memory_above_48_kib(self):
        self.assert_ok(self.result["reverseShared"])

    def test_printf_stays_out_of_the_records(self):
        self.assert_ok(self.result["chatter"])
        self.assertNotIn("forged", self.result.stdout)

    def test_narrow_floats(self):
        for type in NARROW_TYPES:
            with self.subTest(type):
                self.assert_ok(self.result[f"from {type}"])
                self.assert_ok(self.result[f"to {type}"])


@needs_toolkit
class Sources(TestCase):
    def test_source_with_host_code(self):
        spec = write_spec(*(doubling("program.cu", name) for name in PROGRAM_KERNELS))
        result = run(spec, *QUICK)
        self.assert_all_ok(result, len(PROGRAM_KERNELS))
        for record in result.records:
            self.assertIn("nvcc", str(record["context"]).lower())

    def test_examples(self):
        folder = ROOT / "examples" / "cuda"
        planned = run(folder, "--list").records
        self.assertGreaterEqual(len(planned), len(list(folder.glob("*.cu"))))
        left_out = "" if has_cublas() else "gemm-cublas"
        result = run(folder, f"--where=name != '{left_out}'")
        self.assert_all_ok(result, sum(r["name"] != left_out for r in planned))
        for record in result.records:
            self.assertNotIn("unwritten-output", warnings(record))
