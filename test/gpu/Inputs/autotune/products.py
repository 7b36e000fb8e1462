"""Kernels with the arguments that real ones have."""

import triton
import triton.language as tl


@triton.jit
def product(a, b, c, strides, K, scale, BLOCK: tl.constexpr, SPLIT: tl.constexpr):
    """`strides` are those of `a`. The product is square, and `b` and `c` dense."""
    rows = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    columns = tl.program_id(1) * BLOCK + tl.arange(0, BLOCK)
    steps = tl.program_id(2) * BLOCK + tl.arange(0, BLOCK)
    width = tl.num_programs(1) * BLOCK
    left = a + rows[:, None] * strides[0] + steps[None, :] * strides[1]
    right = b + steps[:, None] * width + columns[None, :]
    total = tl.zeros((BLOCK, BLOCK), tl.float32)
    for _ in range(0, K, BLOCK * SPLIT):
        total = tl.dot(tl.load(left), tl.load(right), total)
        left += BLOCK * SPLIT * strides[1]
        right += BLOCK * SPLIT * width
    places = c + rows[:, None] * width + columns[None, :]
    if SPLIT == 1:
        tl.store(places, scale * total)
    else:
        tl.atomic_add(places, scale * total)


@triton.jit
def described(a, b, c, K, BLOCK: tl.constexpr, STEP: tl.constexpr):
    row, column = tl.program_id(0) * BLOCK, tl.program_id(1) * BLOCK
    total = tl.zeros((BLOCK, BLOCK), tl.float32)
    for k in range(0, K, STEP):
        total = tl.dot(a.load([row, k]), b.load([k, column]), total)
    c.store([row, column], total.to(c.dtype))


@triton.jit
def negate(x, y, unused, n, is_on, BLOCK: tl.constexpr):
    """It makes its own descriptors, in scratch memory."""
    source = tl.make_tensor_descriptor(x, [n, n], [n, 1], [BLOCK, BLOCK])
    target = tl.make_tensor_descriptor(y, [n, n], [n, 1], [BLOCK, BLOCK])
    corner = [tl.program_id(0) * BLOCK, tl.program_id(1) * BLOCK]
    if is_on:
        target.store(corner, -source.load(corner))


@triton.jit
def gather(addresses, y, BLOCK: tl.constexpr):
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    x = tl.load(addresses).to(tl.pointer_type(tl.float32))
    tl.store(y + at, tl.load(y + at) + tl.load(x + at))


def fit_descriptors(args):
    block, step = args["BLOCK"], args["STEP"]
    args["a"].block_shape, args["b"].block_shape = [block, step], [step, block]
    args["c"].block_shape = [block, block]
