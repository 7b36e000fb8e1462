"""The same work, with the dropout kept."""

from torch import nn


class ModelNew(nn.Module):
    def __init__(self, words, width):
        super().__init__()
        self.table = nn.Embedding(words, width)
        self.drop = nn.Dropout(0.2)

    def forward(self, ids, scale):
        rows = self.drop(self.table.weight[ids]) * scale
        return rows, rows.sum(1)
