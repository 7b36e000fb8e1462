"""Multiplies on the CPU between two copies."""

from torch import nn


class ModelNew(nn.Module):
    def __init__(self, width):
        super().__init__()
        self.layer = nn.Linear(width, width)
        self.host = None

    def forward(self, x):
        if self.host is None:
            self.host = self.layer.weight.cpu(), self.layer.bias.cpu()
        return nn.functional.linear(x.cpu(), *self.host).relu().to(x.device)
