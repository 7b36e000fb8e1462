"""The same work through addmm."""

import torch
from torch import nn


class ModelNew(nn.Module):
    def __init__(self, width):
        super().__init__()
        self.layer = nn.Linear(width, width)

    def forward(self, x):
        return torch.addmm(self.layer.bias, x, self.layer.weight.t()).relu_()
