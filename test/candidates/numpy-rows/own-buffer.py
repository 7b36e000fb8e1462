"""Returns the same buffer from every call, filled anew."""

import numpy as np

out = np.empty((32, 4096), np.float32)


def compute(x):
    x = np.maximum(x, x / 8)
    powers = np.exp(x - x.max(1, keepdims=True))
    return powers / powers.sum(1, keepdims=True)


def rows(x):
    out[:] = compute(x)
    return out
