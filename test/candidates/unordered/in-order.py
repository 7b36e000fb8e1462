"""Sums in a fixed order."""

from torch import nn


class ModelNew(nn.Module):
    def forward(self, x):
        return x.sum(1)
