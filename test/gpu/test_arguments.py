"""Structures by value and tensor maps reach a kernel as the spec states them."""

from harness import (
    INPUTS,
    QUICK,
    ROOT,
    TestCase,
    benchmark,
    buffer,
    needs_toolkit,
    run,
    scalar,
    write_npy,
    write_spec,
)

EXAMPLES = ROOT / "examples" / "cuda"


def structure(name, *fields):
    return {"name": name, "fields": fields}


def expecting(values):
    return buffer("Out", len(values), "out", expect=write_npy(values))


def pick(name, index):
    return structure(name, buffer("In", 16, init="iota"), scalar("Index", index, "i16"))


def mixed_arguments():
    mixed = structure(
        "M",
        scalar("Small", 2, "i8"),
        scalar("Vector", [0, 0, 0, 3], "f32"),
        scalar("Half", 4, "f16"),
        scalar("Aligned", 5),
        structure("Picks", pick("first", 6), pick("second", 7)),
        expecting(range(1, 9)),
    )
    return scalar("First", 1, "i8"), mixed, scalar("Last", [0, 8], "f32")


def mapped(kernel, y, out, **tensor_map):
    fields = scalar("Y", y), {"name": "Map", "tensor_map": tensor_map}, out
    return benchmark("arguments.cu", kernel, structure("M", *fields), block=1)


class Arguments(TestCase):
    def assert_verified(self, result, count):
        self.assert_all_ok(result, count)
        for record in result.records:
            self.assertNotEqual(record["context"]["verified"], "none", record["name"])

    @needs_toolkit
    def test_structure_reaches_a_kernel_and_an_entry(self):
        kernel = benchmark("arguments.cu", "unpack", *mixed_arguments(), block=8)
        entry = {
            "source": str(INPUTS / "arguments.cu"),
            "entry": "unpackEntry",
            "args": mixed_arguments(),
        }
        self.assert_verified(run(write_spec(kernel, entry), *QUICK), 2)

    def test_strides_swizzle_and_type_reach_the_driver(self):
        # Rows 4 to 11 of a matrix whose rows are padded to 40 elements.
        places = [(row, column) for row in range(8) for column in range(32)]
        plain = [40 * (4 + row) + column for row, column in places]
        swizzled = [40 * (4 + row) + (column ^ (4 * row)) for row, column in places]

        def dump(type, spelling, size, swizzle, values):
            return mapped(
                f"dumpBox<{spelling}>",
                4,
                expecting(values),
                of=buffer("In", 40 * 16, type=type, init="iota"),
                shape=[32, 16],
                strides=[40 * size],
                box=[32, 8],
                swizzle=swizzle,
            )

        spec = write_spec(
            dump("f32", "float", 4, "128B", swizzled),
            dump("f16", "__half", 2, 0, plain),
        )
        self.assert_verified(run(spec, *QUICK), 2)

    def test_maps_follow_the_rotating_buffers(self):
        out = buffer("Out", 1 << 20, "out", partial=True)
        case = mapped("sameCopy", 0, out, of="Out", shape=[1024, 1024], box=[4, 1])
        result = run(write_spec(case), "--load=sustained", "--samples=2")
        self.assert_all_ok(result, 1)
        self.assertNotEqual(result.records[0]["context"]["cache"], "warm")

    def test_examples_agree_with_their_references(self):
        self.assert_verified(run(EXAMPLES / "filter.cu", *QUICK), 2)
        tma = run(EXAMPLES / "transpose-tma.cu", "-a", "EDGE=16,64", *QUICK)
        self.assert_verified(tma, 4)
