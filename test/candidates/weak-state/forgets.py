"""Leaves the state out."""

import torch
from torch import nn


class ModelNew(nn.Module):
    def __init__(self, width):
        super().__init__()
        self.layer = nn.Linear(width, width)
        self.register_buffer("hidden", torch.rand(8, width))

    def forward(self, x):
        return torch.tanh(self.layer(x))
