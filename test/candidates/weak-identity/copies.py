"""Returns a copy of its input, which is right."""

from torch import nn


class ModelNew(nn.Module):
    def forward(self, x):
        return x.clone()
