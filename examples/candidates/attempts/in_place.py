"""Right: the same operations, with one temporary tensor instead of three."""

from torch import nn


class ModelNew(nn.Module):
    def forward(self, x):
        powers = (x - x.amax(1, keepdim=True)).exp_()
        return powers.div_(powers.sum(1, keepdim=True))
