"""The same work through sums."""

from torch import nn


class ModelNew(nn.Module):
    def forward(self, x):
        return x.sum(1) / x.shape[1], (x * x).sum(1) / x.shape[1]
