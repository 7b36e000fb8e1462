"""Works in another thread, and waits for it."""

import threading

import torch
from torch import nn


class ModelNew(nn.Module):
    def __init__(self, width):
        super().__init__()
        self.weight = nn.Parameter(torch.rand(width) + 0.5)

    @torch.no_grad()
    def normalize(self, x):
        return x * torch.rsqrt(x.square().mean(1, keepdim=True) + 1e-6) * self.weight

    def forward(self, x):
        results = []
        thread = threading.Thread(target=lambda: results.append(self.normalize(x)))
        thread.start()
        thread.join()
        return results[0]
