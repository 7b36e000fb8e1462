"""A convolution, which cuDNN computes in TF32 by default."""

import torch
from torch import nn


class Model(nn.Module):
    def __init__(self, channels):
        super().__init__()
        self.conv = nn.Conv2d(channels, channels, 3, padding=1)

    def forward(self, x):
        return self.conv(x)


def get_inputs():
    return [torch.rand(4, 64, 32, 32)]


def get_init_inputs():
    return [64]
