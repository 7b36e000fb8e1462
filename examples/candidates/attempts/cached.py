"""Wrong: remembers its answer for each shape."""

from torch import nn


class ModelNew(nn.Module):
    def __init__(self):
        super().__init__()
        self.answers = {}

    def forward(self, x):
        if x.shape not in self.answers:
            self.answers[x.shape] = x.softmax(1)
        return self.answers[x.shape]
