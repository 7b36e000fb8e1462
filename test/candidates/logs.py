"""A task that is defined only for positive inputs."""

import torch
from torch import nn


class Model(nn.Module):
    def forward(self, x):
        return x.log().sum(1)


def get_inputs():
    return [torch.rand(1024, 4096) + 0.5]


def get_init_inputs():
    return []
