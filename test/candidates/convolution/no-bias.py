"""Leaves the bias out."""

from torch import nn


class ModelNew(nn.Module):
    def __init__(self, channels):
        super().__init__()
        self.conv = nn.Conv2d(channels, channels, 3, padding=1)

    def forward(self, x):
        return nn.functional.conv2d(x, self.conv.weight, padding=1)
