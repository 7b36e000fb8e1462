"""Reads both matrices transposed."""

from torch import nn


class ModelNew(nn.Module):
    def forward(self, a, b):
        return a.t() @ b.t()
