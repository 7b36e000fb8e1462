"""An RMS norm with random weights."""

import torch
from torch import nn


class Model(nn.Module):
    def __init__(self, width):
        super().__init__()
        self.weight = nn.Parameter(torch.rand(width) + 0.5)

    def forward(self, x):
        return x * torch.rsqrt(x.square().mean(1, keepdim=True) + 1e-6) * self.weight


def get_inputs():
    return [torch.rand(256, 1024)]


def get_init_inputs():
    return [1024]
