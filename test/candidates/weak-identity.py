"""A weak task: its output is its input."""

import torch
from torch import nn


class Model(nn.Module):
    def forward(self, x):
        return x.flip(1).flip(1)


def get_inputs():
    return [torch.rand(64, 256)]


def get_init_inputs():
    return []
