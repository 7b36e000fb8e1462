"""gpubench {
  "entry": "square", "args": "make_inputs", "reference": {"entry": "square_plainly"},
  "axes": {"n": [1024, 4194304], "offset": [0]},
}"""

import numpy as np


def make_inputs(n):
    return [np.linspace(-1, 1, n, dtype=np.float32)]


def square_plainly(x):
    return x * x


def square(x, offset):
    return np.square(x) + np.float32(offset)
