"""Two linear layers of the same shape."""

import torch
from torch import nn


class Model(nn.Module):
    def __init__(self, width):
        super().__init__()
        self.first = nn.Linear(width, width)
        self.second = nn.Linear(width, width)

    def forward(self, x):
        return self.second(self.first(x).tanh())


def get_inputs():
    return [torch.rand(64, 128)]


def get_init_inputs():
    return [128]
