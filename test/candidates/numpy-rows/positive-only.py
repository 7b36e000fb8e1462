"""Right only where no input is negative."""

import numpy as np


def rows(x):
    powers = np.exp(x - x.max(1, keepdims=True))
    return powers / powers.sum(1, keepdims=True)
