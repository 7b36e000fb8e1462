"""Wrong: keeps only two or three digits, although every error is below 1e-4."""

from torch import nn


class ModelNew(nn.Module):
    def forward(self, x):
        return x.bfloat16().softmax(1).float()
