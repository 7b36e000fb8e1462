"""Returns the same buffer from every call, filled anew."""

import torch
from torch import nn


class ModelNew(nn.Module):
    def __init__(self, width):
        super().__init__()
        self.layer = nn.Linear(width, width)
        self.out = None

    def forward(self, x):
        if self.out is None:
            self.out = torch.empty_like(x)
        return torch.addmm(
            self.layer.bias, x, self.layer.weight.t(), out=self.out
        ).relu_()
