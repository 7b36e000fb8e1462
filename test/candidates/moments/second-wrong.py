"""Gets only its first output right."""

from torch import nn


class ModelNew(nn.Module):
    def forward(self, x):
        return x.mean(1), x.mean(1).square()
