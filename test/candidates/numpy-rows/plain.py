"""The same work through np.where."""

import numpy as np


def rows(x):
    x = np.where(x > 0, x, x / 8)
    powers = np.exp(x - x.max(1, keepdims=True))
    return powers * (1 / powers.sum(1, keepdims=True))
