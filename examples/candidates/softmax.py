"""A task in KernelBench's form: a softmax, one operation at a time.

Two of the five attempts are right. They run on a GPU, or else on the CPU:

    cd examples/candidates
    gpubench-run --task=softmax.py attempts | gpubench-compare
"""

import torch
from torch import nn


class Model(nn.Module):
    def forward(self, x):
        powers = (x - x.amax(1, keepdim=True)).exp()
        return powers / powers.sum(1, keepdim=True)


def get_inputs():
    return [torch.rand(512, 4096)]


def get_init_inputs():
    return []
