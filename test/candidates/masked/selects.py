"""Selects with the mask instead of multiplying by it."""

from torch import nn


class ModelNew(nn.Module):
    def forward(self, x, mask):
        return x.masked_fill(mask != 1, 0).cumsum(1)
