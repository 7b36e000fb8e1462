"""Draws its own dropout mask, which is as likely as the reference's."""

import torch
from torch import nn


class ModelNew(nn.Module):
    def __init__(self, words, width):
        super().__init__()
        self.table = nn.Embedding(words, width)

    def forward(self, ids, scale):
        rows = self.table(ids)
        rows = rows * (torch.randn_like(rows) > -0.8416) / 0.8 * scale
        return rows, rows.sum(1)
