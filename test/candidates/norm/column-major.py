"""Returns a transposed view, which has other strides."""

import torch
from torch import nn


class ModelNew(nn.Module):
    def __init__(self, width):
        super().__init__()
        self.weight = nn.Parameter(torch.rand(width) + 0.5)

    def forward(self, x):
        columns = x.t().contiguous()
        scale = torch.rsqrt(columns.square().mean(0) + 1e-6)
        return (columns * scale * self.weight[:, None]).t()
