"""A weak task: a softmax over one element is always one."""

import torch
from torch import nn


class Model(nn.Module):
    def forward(self, x):
        return x.sum(1, keepdim=True).softmax(1)


def get_inputs():
    return [torch.rand(64, 256)]


def get_init_inputs():
    return []
