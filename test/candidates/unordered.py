"""Sums in an order that no seed fixes, as atomics do."""

import secrets

import torch
from torch import nn


class Model(nn.Module):
    def forward(self, x):
        generator = torch.Generator().manual_seed(secrets.randbits(63))
        order = torch.randperm(x.shape[1], generator=generator, device="cpu")
        return x[:, order.to(x.device)].sum(1)


def get_inputs():
    return [torch.randn(64, 2048)]


def get_init_inputs():
    return []
