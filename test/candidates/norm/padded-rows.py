"""Returns a slice of a wider buffer, at an offset."""

import torch
from torch import nn


class ModelNew(nn.Module):
    def __init__(self, width):
        super().__init__()
        self.weight = nn.Parameter(torch.rand(width) + 0.5)

    def forward(self, x):
        out = x.new_empty(x.shape[0], x.shape[1] + 3)[:, 1:-2]
        return out.copy_(
            x * torch.rsqrt(x.square().mean(1, keepdim=True) + 1e-6) * self.weight
        )
