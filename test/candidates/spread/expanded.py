"""Returns a view with a stride of zero."""

from torch import nn


class ModelNew(nn.Module):
    def forward(self, x):
        return x.amax(1, keepdim=True).expand_as(x)
