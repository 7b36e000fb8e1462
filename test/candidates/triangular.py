"""The product of two upper triangular matrices."""

import torch
from torch import nn


class Model(nn.Module):
    def forward(self, a, b):
        return a @ b


def get_inputs():
    return [torch.rand(128, 128).triu(), torch.rand(128, 128).triu()]


def get_init_inputs():
    return []
