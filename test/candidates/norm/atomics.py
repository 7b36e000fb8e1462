"""Sums with index_add_, which uses atomics on a GPU."""

import torch
from torch import nn


class ModelNew(nn.Module):
    def __init__(self, width):
        super().__init__()
        self.weight = nn.Parameter(torch.rand(width) + 0.5)

    def forward(self, x):
        first = x.new_zeros(x.shape[1], dtype=torch.long)
        sums = x.new_zeros(x.shape[0], 1).index_add_(1, first, x.square())
        return x * torch.rsqrt(sums / x.shape[1] + 1e-6) * self.weight
