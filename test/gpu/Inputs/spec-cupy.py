"""gpubench {
  "entry": "square", "args": "make_inputs", "reference": {"entry": "square_plainly"},
  "axes": {"n": [65536, 67108864], "offset": [0]},
}"""

import cupy

kernel = cupy.ElementwiseKernel("T x, T offset", "T y", "y = x * x + offset")


def make_inputs(n):
    return [cupy.linspace(-1, 1, n, dtype=cupy.float32)]


def square_plainly(x):
    return x * x


def square(x, offset):
    return kernel(x, cupy.float32(offset))
