"""Has the extension name of inline-cuda, and CUDA that does not compile."""

import torch
from torch import nn
from torch.utils.cpp_extension import load_inline

extension = load_inline("norm", "", "__global__ void normalize() { undeclared(); }")


class ModelNew(nn.Module):
    def __init__(self, width):
        super().__init__()
        self.weight = nn.Parameter(torch.rand(width) + 0.5)

    def forward(self, x):
        return extension.normalize(x, self.weight)
