"""A wide softmax, whose every output is below 1e-4."""

import torch
from torch import nn


class Model(nn.Module):
    def forward(self, x):
        return x.softmax(1)


def get_inputs():
    return [torch.rand(256, 32768)]


def get_init_inputs():
    return []
