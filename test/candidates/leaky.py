"""A leaky ReLU, on inputs that happen never to be negative."""

import torch
from torch import nn


class Model(nn.Module):
    def forward(self, x):
        return nn.functional.leaky_relu(x, 0.1) * 3


def get_inputs():
    return [torch.rand(2048, 4096)]


def get_init_inputs():
    return []
