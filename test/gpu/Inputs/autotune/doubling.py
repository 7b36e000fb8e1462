"""A kernel that writes twice its input, in right and wrong ways, and its tuner.

Without a GPU, stand_in.py runs doubling.c in its place.
"""

import os
import tempfile
import unittest
import warnings
from pathlib import Path
from unittest import mock

import stand_in
import torch
import triton
import triton.language as tl

import gpubench

DEVICE = "cuda" if torch.cuda.is_available() else stand_in.install()
N = 4000


@triton.jit
def double(x, y, n, HOW: tl.constexpr, WORK: tl.constexpr, BLOCK: tl.constexpr = 256):
    """The result does not depend on WORK, but the time does."""
    tl.static_assert(HOW != "refused")
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    inside = at < n
    values = tl.load(x + at, inside, other=1)
    idle = values
    for _ in range(WORK):
        idle = tl.cos(idle)
    values = tl.where(idle > 2, 0, 2 * values)
    if HOW == "off":
        values += WORK + 1
    if HOW == "masked" or HOW == "blank":
        values = tl.where(at < 8, -1e9, values * (HOW == "masked"))
    if HOW == "padded":
        values = tl.where(at < n // 2, values, 0)
    if HOW == "quantised":
        values = (20 * values).to(tl.int32) + (at < WORK).to(tl.int32)
    if HOW == "drifting":
        values *= 1.0005
    if HOW == "half":
        inside = at < n // 2
    if HOW == "overrun":
        inside = at >= 0
    if HOW == "fault":
        at = at.to(tl.int64) + (1 << 44)
    if HOW == "hang":
        while tl.load(x, volatile=True) != 12345:
            values += 1
    if HOW == "add":
        values += tl.load(y + at, inside)
    if HOW == "atomic" or HOW == "drifting":
        tl.atomic_add(y + at, values, inside)
    elif HOW != "nothing":
        tl.store(y + at, values, inside)


def config(how="right", work=0, **options):
    return triton.Config({"HOW": how, "WORK": work}, **options)


#: The second is by far the fastest.
RIGHT = [config(work=900), config(work=50), config(work=600)]
BEST = RIGHT[1]


def tuned(configs=RIGHT, **options):
    return gpubench.autotune(configs, ["n"], **options)(double)


def operands(n=N):
    return torch.rand(n, device=DEVICE) + 1, torch.zeros(n, device=DEVICE)


def launch(kernel, x, y, **keywords):
    n = len(x)
    kernel[lambda meta: (triton.cdiv(n, meta["BLOCK"]),)](x, y, n, **keywords)


class TestCase(unittest.TestCase):
    """Each test has an empty store, and fails on a warning that it does not expect."""

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.set_variable("GPUBENCH_CACHE_DIR", str(self.folder / "cache"))
        self.enterContext(warnings.catch_warnings())
        warnings.simplefilter("error", gpubench.GpubenchWarning)

    def set_variable(self, name, value):
        self.enterContext(mock.patch.dict(os.environ, {name: value}))

    def warns(self, pattern):
        return self.assertWarnsRegex(gpubench.GpubenchWarning, pattern)

    def doubles(self, kernel, n=N):
        """Gives the winner."""
        x, y = operands(n)
        before = x.clone()
        launch(kernel, x, y)
        self.assertTrue(x.equal(before))
        self.assertTrue(y.equal(2 * x))
        return kernel.best_config

    def failures(self, kernel):
        failed = (trial for trial in kernel.trials if trial.status == "failed")
        return {trial.params["HOW"]: trial.error for trial in failed}
