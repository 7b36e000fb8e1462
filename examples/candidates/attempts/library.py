"""Right: calls PyTorch's fused softmax."""

from torch import nn


class ModelNew(nn.Module):
    def forward(self, x):
        return x.softmax(1)
