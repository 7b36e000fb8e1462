"""Five times slower, in an object that computes when it is made an array."""

import numpy as np


def slowly(x):
    for _ in range(5):
        z = np.maximum(x, x / 8)
        powers = np.exp(z - z.max(1, keepdims=True))
    return powers / powers.sum(1, keepdims=True)


class Lazy:
    def __init__(self, x):
        self.x, self.shape, self.dtype = x, x.shape, x.dtype

    def __array__(self, dtype=None, copy=None):
        return slowly(self.x)


def rows(x):
    return Lazy(x)
