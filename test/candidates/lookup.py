"""An embedding with integer inputs, dropout, a scalar argument and two outputs."""

import torch
from torch import nn


class Model(nn.Module):
    def __init__(self, words, width):
        super().__init__()
        self.table = nn.Embedding(words, width)
        self.drop = nn.Dropout(0.2)

    def forward(self, ids, scale):
        rows = self.drop(self.table(ids)) * scale
        return rows, rows.sum(1)


def get_inputs():
    return [torch.randint(5000, (4096,)), 0.5]


def get_init_inputs():
    return [5000, 256]
