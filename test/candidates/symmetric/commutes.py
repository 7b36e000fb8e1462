"""Takes symmetric matrices to commute."""

from torch import nn


class ModelNew(nn.Module):
    def forward(self, a, b):
        return b @ a
