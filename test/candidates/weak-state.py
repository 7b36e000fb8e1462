"""A recurrent cell, whose state goes on from call to call."""

import torch
from torch import nn


class Model(nn.Module):
    def __init__(self, width):
        super().__init__()
        self.layer = nn.Linear(width, width)
        self.register_buffer("hidden", torch.rand(8, width))

    def forward(self, x):
        self.hidden = torch.tanh(self.layer(x) + self.hidden)
        return self.hidden


def get_inputs():
    return [torch.rand(8, 64)]


def get_init_inputs():
    return [64]
