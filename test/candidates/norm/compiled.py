"""The same work through torch.compile."""

import torch
from torch import nn


@torch.compile
def normalize(x, weight):
    return x * torch.rsqrt(x.square().mean(1, keepdim=True) + 1e-6) * weight


class ModelNew(nn.Module):
    def __init__(self, width):
        super().__init__()
        self.weight = nn.Parameter(torch.rand(width) + 0.5)

    def forward(self, x):
        return normalize(x, self.weight)
