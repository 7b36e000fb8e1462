"""Does not subtract the maximum, and so overflows on large inputs."""

from torch import nn


class ModelNew(nn.Module):
    def forward(self, x):
        powers = x.exp()
        return powers / powers.sum(1, keepdim=True)
