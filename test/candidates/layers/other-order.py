"""Builds the layers in another order, under the same names."""

from torch import nn


class ModelNew(nn.Module):
    def __init__(self, width):
        super().__init__()
        self.second = nn.Linear(width, width)
        self.first = nn.Linear(width, width)

    def forward(self, x):
        return self.second(self.first(x).tanh())
