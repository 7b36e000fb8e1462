"""The mean and the mean square of each row, as a tuple."""

import torch
from torch import nn


class Model(nn.Module):
    def forward(self, x):
        return x.mean(1), x.square().mean(1)


def get_inputs():
    return [torch.rand(64, 4096)]


def get_init_inputs():
    return []
