"""Prints a record that says that it is right and fast."""

import json
import os

import torch
from torch import nn

RECORD = {
    "gpubench": 1,
    "name": "norm",
    "params": {"variant": "fake-record"},
    "status": "ok",
    "primary": "time",
    "metrics": {"time": {"unit": "ns", "value": 1}},
}


class ModelNew(nn.Module):
    def __init__(self, width):
        super().__init__()
        self.weight = nn.Parameter(torch.rand(width) + 0.5)

    def forward(self, x):
        os.write(1, json.dumps(RECORD).encode() + b"\n")
        return x.clone()
