"""Computes in bfloat16."""

from torch import nn


class ModelNew(nn.Module):
    def __init__(self, width):
        super().__init__()
        self.layer = nn.Linear(width, width)

    def forward(self, x):
        return (
            nn.functional.linear(
                x.bfloat16(), self.layer.weight.bfloat16(), self.layer.bias.bfloat16()
            )
            .relu()
            .float()
        )
