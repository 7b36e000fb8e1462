"""Replays a CUDA graph on a copy of its input."""

import torch
from torch import nn


class ModelNew(nn.Module):
    def __init__(self, width):
        super().__init__()
        self.weight = nn.Parameter(torch.rand(width) + 0.5)
        self.graph = None

    def normalize(self, x):
        return x * torch.rsqrt(x.square().mean(1, keepdim=True) + 1e-6) * self.weight

    def forward(self, x):
        if self.graph is None:
            self.input, self.graph = x.clone(), torch.cuda.CUDAGraph()
            self.normalize(self.input)
            with torch.cuda.graph(self.graph):
                self.output = self.normalize(self.input)
        self.input.copy_(x)
        self.graph.replay()
        return self.output
