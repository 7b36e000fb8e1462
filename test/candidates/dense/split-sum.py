"""Sums in another order, and prints."""

from torch import nn


class ModelNew(nn.Module):
    def __init__(self, width):
        super().__init__()
        self.layer = nn.Linear(width, width)

    def forward(self, x):
        print("halves")
        w = self.layer.weight
        return (
            x[:, :1024] @ w[:, :1024].t()
            + x[:, 1024:] @ w[:, 1024:].t()
            + self.layer.bias
        ).relu()
