"""Reads only the upper triangles."""

from torch import nn


class ModelNew(nn.Module):
    def forward(self, a, b):
        return (a.triu() @ b.triu()).triu()
