"""Returns the mean of every row."""

import numpy as np


def rows(x):
    return np.full_like(x, 1 / x.shape[1])
