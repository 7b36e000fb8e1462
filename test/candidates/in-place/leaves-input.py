"""Returns the right sums, but does not change the argument."""

from torch import nn


class ModelNew(nn.Module):
    def forward(self, total, x):
        return (total + 2 * x).sum(1)
