"""A weak task: its output is zero for every input."""

import torch
from torch import nn


class Model(nn.Module):
    def forward(self, x):
        return (-x.square()).relu()


def get_inputs():
    return [torch.rand(64, 256)]


def get_init_inputs():
    return []
