"""A cumulative sum under a mask of floats that are 0 or 1."""

import torch
from torch import nn


class Model(nn.Module):
    def forward(self, x, mask):
        return (x * mask).cumsum(1)


def get_inputs():
    return [torch.rand(128, 256), (torch.rand(128, 256) < 0.5).float()]


def get_init_inputs():
    return []
