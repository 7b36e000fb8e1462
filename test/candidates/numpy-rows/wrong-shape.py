"""Returns the right values with one more dimension."""

import numpy as np


def compute(x):
    x = np.maximum(x, x / 8)
    powers = np.exp(x - x.max(1, keepdims=True))
    return powers / powers.sum(1, keepdims=True)


def rows(x):
    return compute(x)[None]
