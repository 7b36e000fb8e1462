"""gpubench {
  "entry": "twice", "args": "make_inputs", "reference": {"entry": "twice_plainly"},
  "axes": {"n": [16777216], "shift": [0]},
  "tune": {"BLOCK": [32, 1024], "skip": [0, 1]},
}"""

import torch
import triton
import triton.language as tl


@triton.jit
def kernel(x, y, n, shift, BLOCK: tl.constexpr):
    at = tl.program_id(0).to(tl.int64) * BLOCK + tl.arange(0, BLOCK)
    tl.store(y + shift + at, 2 * tl.load(x + at, at < n), at < n)


def make_inputs(n):
    return [torch.randn(n, device="cuda")]


def twice_plainly(x):
    return 2 * x


def twice(x, BLOCK, skip, shift):
    """Wrong if it skips blocks, and faults if the shift is above 1."""
    y = x.new_empty(len(x) + 1)
    kernel[(triton.cdiv(len(x), BLOCK) - skip,)](x, y, len(x), shift, BLOCK)
    return y[1:] if shift else y[:-1]
