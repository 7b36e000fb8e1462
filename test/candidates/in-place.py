"""Adds to its first argument in place, and returns the sums of its rows."""

import torch
from torch import nn


class Model(nn.Module):
    def forward(self, total, x):
        return total.add_(x, alpha=2).sum(1)


def get_inputs():
    return [torch.rand(128, 256), torch.rand(128, 256)]


def get_init_inputs():
    return []
