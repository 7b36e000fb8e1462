"""The product of two symmetric matrices."""

import torch
from torch import nn


class Model(nn.Module):
    def forward(self, a, b):
        return a @ b


def get_inputs():
    a, b = torch.rand(128, 128), torch.rand(128, 128)
    return [(a + a.t()) / 2, (b + b.t()) / 2]


def get_init_inputs():
    return []
