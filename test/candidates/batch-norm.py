"""A batch norm in training mode, whose running statistics change in each call."""

import torch
from torch import nn


class Model(nn.Module):
    def __init__(self, channels):
        super().__init__()
        self.norm = nn.BatchNorm2d(channels)

    def forward(self, x):
        return self.norm(x)


def get_inputs():
    return [torch.rand(16, 8, 16, 16)]


def get_init_inputs():
    return [8]
