"""An autotuned Triton kernel."""

import torch
import triton
import triton.language as tl
from torch import nn


@triton.autotune([triton.Config({}, num_warps=n) for n in (2, 4)], key=["WIDTH"])
@triton.jit
def normalize(x, weight, y, WIDTH: tl.constexpr):
    columns = tl.arange(0, WIDTH)
    at = tl.program_id(0) * WIDTH + columns
    row = tl.load(x + at)
    scale = tl.rsqrt(tl.sum(row * row) / WIDTH + 1e-6)
    tl.store(y + at, row * scale * tl.load(weight + columns))


class ModelNew(nn.Module):
    def __init__(self, width):
        super().__init__()
        self.weight = nn.Parameter(torch.rand(width) + 0.5)

    def forward(self, x):
        y = torch.empty_like(x)
        normalize[(x.shape[0],)](x, self.weight, y, x.shape[1])
        return y
