# An RMS norm in Triton, checked against PyTorch's operations.
#
#   gpubench-run examples/python/rmsnorm.py
#   gpubench-tune examples/python/rmsnorm.py
"""gpubench {
  "entry": "rmsnorm", "args": "make_inputs", "reference": {"entry": "rmsnorm_torch"},
  "axes": {"rows": [1024, 16384]},
  "tune": {"BLOCK": [1024, 4096], "num_warps": [4, 8]},
  "bytes": "4 * rows * 4096",
}"""

import torch
import triton
import triton.language as tl

WIDTH = 4096
EPSILON = 1e-6


@triton.jit
def rmsnorm_kernel(x, weight, y, epsilon, WIDTH: tl.constexpr, BLOCK: tl.constexpr):
    """One program for each row, whose width is a multiple of BLOCK."""
    start = tl.program_id(0).to(tl.int64) * WIDTH
    squares = tl.zeros((BLOCK,), tl.float32)
    for first in range(0, WIDTH, BLOCK):
        values = tl.load(x + start + first + tl.arange(0, BLOCK)).to(tl.float32)
        squares += values * values
    scale = tl.rsqrt(tl.sum(squares) / WIDTH + epsilon)
    for first in range(0, WIDTH, BLOCK):
        columns = first + tl.arange(0, BLOCK)
        values = tl.load(x + start + columns).to(tl.float32)
        tl.store(y + start + columns, values * scale * tl.load(weight + columns))


def make_inputs(rows):
    x = torch.randn(rows, WIDTH, device="cuda", dtype=torch.float16)
    return x, torch.randn(WIDTH, device="cuda", dtype=torch.float16)


def rmsnorm(x, weight, BLOCK, num_warps):
    y = torch.empty_like(x)
    rmsnorm_kernel[(len(x),)](x, weight, y, EPSILON, WIDTH, BLOCK, num_warps=num_warps)
    return y


def rmsnorm_torch(x, weight):
    wide = x.float()
    scale = torch.rsqrt(wide.square().mean(1, keepdim=True) + EPSILON)
    return (wide * scale * weight).to(x.dtype)
