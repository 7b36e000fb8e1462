"""Another logarithm, rescaled."""

from torch import nn


class ModelNew(nn.Module):
    def forward(self, x):
        return x.log2().sum(1) * 0.6931471805599453
