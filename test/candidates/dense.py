"""A linear layer and a ReLU."""

import torch
from torch import nn


class Model(nn.Module):
    def __init__(self, width):
        super().__init__()
        self.layer = nn.Linear(width, width)

    def forward(self, x):
        return self.layer(x).relu()


def get_inputs():
    return [torch.rand(512, 2048)]


def get_init_inputs():
    return [2048]
