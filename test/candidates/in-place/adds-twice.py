"""Changes the argument as the reference does."""

from torch import nn


class ModelNew(nn.Module):
    def forward(self, total, x):
        return total.add_(x).add_(x).sum(1)
