"""What the GPU tests share: writing specs, running the tool, reading records."""

import functools
import json
import os
import struct
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

TOOL = os.environ["GPUBENCH_RUN"]
INPUTS = Path(__file__).resolve().parent / "Inputs"
ROOT = INPUTS.parents[2]
DEADLINE_S = 90

#: For tests that look at results and not at times.
QUICK = ("--samples=20", "--warmup-ms=0")

_scratch = tempfile.TemporaryDirectory(prefix="gpubench-gpu-test-")
SCRATCH = Path(_scratch.name)


def buffer(name, count, role="in", type="f32", **keys):
    return {"name": name, "type": type, "count": count, "role": role, **keys}


def scalar(name, value, type="i32"):
    return {"name": name, "type": type, "value": value}


def launch(source, kernel, grid=1, block=256):
    return {
        "source": str(INPUTS / source),
        "kernel": kernel,
        "grid": grid,
        "block": block,
    }


def benchmark(source, kernel, *args, **keys):
    return {"name": kernel, **launch(source, kernel), "args": args, **keys}


def spin(*durations_ns, **keys):
    duration = scalar("Ns", "ns", "i64")
    return benchmark(
        "timing.cu", "spin", duration, block=1, axes={"ns": durations_ns}, **keys
    )


def doubling(source, kernel, type="f32", **keys):
    """A kernel that should write twice its input, checked against one that does."""
    args = buffer("In", 256, type=type), buffer("Out", 256, "out", type)
    keys = {"reference": launch("verify.cu", "twice"), **keys}
    return benchmark(
        source, kernel, *args, **{k: v for k, v in keys.items() if v is not None}
    )


def write_file(suffix, content):
    with tempfile.NamedTemporaryFile(dir=SCRATCH, suffix=suffix, delete=False) as file:
        file.write(content)
    return file.name


def write_spec(*benchmarks):
    return write_file(".json", json.dumps({"benchmarks": benchmarks}).encode())


def write_npy(values):
    """Writes a vector of float32."""
    header = f"{{'descr': '<f4', 'fortran_order': False, 'shape': ({len(values)},), }}"
    header = header.ljust(117).encode() + b"\n"
    return write_file(
        ".npy",
        b"\x93NUMPY\1\0"
        + struct.pack("<H", len(header))
        + header
        + struct.pack(f"<{len(values)}f", *values),
    )


def private_environment():
    """The caller's, with a cache and leases that belong to these tests."""
    return {
        **os.environ,
        "GPUBENCH_CACHE_DIR": str(SCRATCH / "cache"),
        "GPUBENCH_LOCK_DIR": str(SCRATCH / "locks"),
    }


def python_environment():
    """A private one, in which Python finds the package of the same build."""
    paths = [str(Path(TOOL).parents[1] / "python"), os.environ.get("PYTHONPATH")]
    return {**private_environment(), "PYTHONPATH": os.pathsep.join(filter(None, paths))}


def compare(*arguments, stdin=""):
    """The comparisons of gpubench-compare, without its summaries."""
    output = subprocess.check_output(
        [Path(TOOL).with_name("gpubench-compare"), "--format=jsonl", *arguments],
        input=stdin.encode(),
        timeout=DEADLINE_S,
    )
    records = map(json.loads, output.splitlines())
    return [record for record in records if record["kind"] == "comparison"]


class Run:
    """One gpubench-run, started at once. Leaving a `with` block kills it."""

    def __init__(self, *arguments, options=("--format=jsonl",), **environment):
        self._stdout = Path(write_file(".jsonl", b""))
        self._stderr = Path(write_file(".log", b""))
        with self._stdout.open("w") as stdout, self._stderr.open("w") as stderr:
            self.process = subprocess.Popen(
                [TOOL, *options, *arguments],
                env={**private_environment(), **environment},
                stdin=subprocess.DEVNULL,
                stdout=stdout,
                stderr=stderr,
            )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()

    def __str__(self):
        return f"exit status {self.status}\n{self.stderr}{self.stdout[:4000]}"

    def __getitem__(self, name):
        """The only record of this name."""
        found = [record for record in self.records if record["name"] == name]
        assert len(found) == 1, f"{len(found)} records are named '{name}'; {self}"
        return found[0]

    @property
    def status(self):
        return self.process.poll()

    @property
    def stdout(self):
        return self._stdout.read_text()

    @property
    def stderr(self):
        return self._stderr.read_text()

    @property
    def records(self):
        return [json.loads(line) for line in self.stdout.splitlines()]

    def finish(self):
        with self:
            self.process.wait(DEADLINE_S)
        return self

    def wait_for_record(self):
        wait_until(lambda: self.stdout.endswith("\n") or self.status is not None)
        assert self.status is None, f"the run ended early; {self}"


def run(*arguments, **environment):
    return Run(*arguments, **environment).finish()


#: A machine with only PyTorch's wheels has NVRTC, but neither nvcc nor libcu++.
needs_toolkit = unittest.skipUnless(
    any("nvcc" in device for device in run("--list-devices").records), "needs nvcc"
)


@functools.cache
def has_cublas():
    """A small toolkit, such as the one from conda-forge, lacks it."""
    result = run(ROOT / "examples" / "cuda" / "gemm-cublas.cu", "--build-only")
    return "cublas_v2.h" not in json.dumps(result.records)


def shared_run(function):
    """Makes a method's result a property that all tests of its class share."""
    once = functools.cache(lambda: function(None))
    return property(lambda _: once())


def wait_until(condition, deadline_s=DEADLINE_S):
    end = time.monotonic() + deadline_s
    while not condition():
        assert time.monotonic() < end, f"still waiting after {deadline_s} s"
        time.sleep(0.01)


def median_ns(record):
    return record["metrics"]["time"]["value"]


def warnings(record):
    return [warning["code"] for warning in record.get("warnings", [])]


class TestCase(unittest.TestCase):
    def assert_ok(self, record):
        self.assertEqual(record["status"], "ok", record.get("error"))
        self.assertGreater(median_ns(record), 0)

    def assert_all_ok(self, result, count):
        self.assertEqual((result.status, len(result.records)), (0, count), result)
        for record in result.records:
            self.assert_ok(record)

    def assert_failed(self, record, kind, pattern=""):
        self.assertEqual(record["status"], "failed", record["name"])
        self.assertEqual(record["error"]["kind"], kind, record["error"])
        self.assertRegex(record["error"]["message"], pattern or ".")
