"""The Python on the manual's pages works as it is written, given the host for a GPU."""

import re

import pytest

#: What the examples take for granted.
PRELUDE = """
import subprocess, sys, types, pytest, gpubench

class Tensor:
    nbytes = 4096
    def __init__(self, *shape, **options): pass
    def work(self, *operands): return sum(range(1000))
    softmax = exp = fill_ = __add__ = work

torch = sys.modules["torch"] = types.SimpleNamespace(
    randn=Tensor, ones=Tensor, float16="f16", float32="f32", nan=None,
    allclose=lambda *tensors, atol: True,
)
c = expected = Tensor()
fn = c.work
def matmul(rows, num_warps): c.work()
def build(): return "true"
"""


@pytest.mark.parametrize("page, tests", [("Python.md", 5), ("Sharing.md", 1)])
def test_examples(pytester, monkeypatch, root, page, tests):
    text = (root / "docs" / page).read_text(encoding="utf-8")
    blocks = re.findall(r"(?ms)^```python\n(?!import gpubench_lit)(.*?)^```$", text)
    # Sampling until the median is precise would take seconds on a busy host.
    source = re.sub(
        r"(gpubench\.(?:measure|compare|tune|run))\(", r"brief(\1)(", "".join(blocks)
    )
    brief = "from functools import partial\n"
    brief += "def brief(f): return partial(f, samples=3, warmup_ms=0)\n"
    pytester.makepyfile(PRELUDE + brief + source)
    inputs = root / "test/tools/gpubench-run/Inputs"
    task = (inputs / "task.c").read_text()
    pytester.makefile(".c", scale=(inputs / "scale.c").read_text(), twice=task)
    (pytester.mkdir("tries") / "same.c").write_text(task.replace("Reference", ""))
    monkeypatch.setenv("GPUBENCH_CACHE_DIR", str(pytester.path))
    options = "-p", "gpubench.pytest_plugin", "--gpubench-measure=samples=3"
    pytester.runpytest_subprocess(*options).assert_outcomes(passed=tests)
