"""Fills each row with its maximum."""

import torch
from torch import nn


class Model(nn.Module):
    def forward(self, x):
        return x.amax(1, keepdim=True).repeat(1, x.shape[1])


def get_inputs():
    return [torch.randn(256, 512)]


def get_init_inputs():
    return []
