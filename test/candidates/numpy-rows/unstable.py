"""Does not subtract the maximum, and so overflows on large inputs."""

import numpy as np


def rows(x):
    powers = np.exp(np.maximum(x, x / 8))
    return powers / powers.sum(1, keepdims=True)
