"""gpubench {
  "entry": "square", "args": "make_inputs", "reference": {"entry": "square_plainly"},
  "axes": {"n": [65536, 67108864], "offset": [0]},
}"""

import jax

kernel = jax.jit(lambda x, offset: x * x + offset, static_argnums=1)


def make_inputs(n):
    return [jax.random.normal(jax.random.key(0), (n,))]


def square_plainly(x):
    return x * x


def square(x, offset):
    return kernel(x, offset)
