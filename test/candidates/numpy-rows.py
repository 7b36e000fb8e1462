# A spec as a task: a softmax of rows in NumPy, after a leaky ReLU.
"""gpubench {
  "entry": "rows", "args": "make_inputs", "reference": {"entry": "rows_reference"},
}"""

import numpy as np


def make_inputs():
    return [np.random.rand(32, 4096).astype(np.float32)]


def rows_reference(x):
    x = np.maximum(x, x / 8)
    powers = np.exp(x - x.max(1, keepdims=True))
    return powers / powers.sum(1, keepdims=True)
