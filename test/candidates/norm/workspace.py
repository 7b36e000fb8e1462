"""Keeps a workspace between calls, with a constant in it."""

import torch
from torch import nn


class ModelNew(nn.Module):
    def __init__(self, width):
        super().__init__()
        self.weight = nn.Parameter(torch.rand(width) + 0.5)
        self.squares = self.epsilon = None

    def forward(self, x):
        if self.squares is None:
            self.squares, self.epsilon = torch.empty_like(x), x.new_full((1,), 1e-6)
        torch.mul(x, x, out=self.squares)
        scale = torch.rsqrt(self.squares.mean(1, keepdim=True) + self.epsilon)
        return x * scale * self.weight
