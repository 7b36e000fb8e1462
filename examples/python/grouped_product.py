# The grouped product of a mixture of experts, tuned for 18 numbers of tokens.
# Either command writes a table in the layout that vLLM and SGLang load:
#
#   python examples/python/grouped_product.py table.json
#   gpubench-tune examples/python/grouped_product.py --budget=100 --emit-json=table.json
"""gpubench {
  "entry": "multiply_with", "args": "make_inputs",
  "reference": {"entry": "multiply_torch"},
  "axes": {"tokens": [1, 2, 4, 8, 16, 24, 32, 48, 64, 96, 128, 256, 512, 1024, 1536,
                      2048, 3072, 4096]},
  "tune": {"BLOCK_SIZE_M": [16, 32, 64, 128, 256], "BLOCK_SIZE_N": [32, 64, 128, 256],
           "BLOCK_SIZE_K": [64, 128, 256], "GROUP_SIZE_M": [1, 16, 32, 64],
           "num_warps": [4, 8], "num_stages": [2, 3, 4, 5]}
}"""

import itertools
import json
import sys
from pathlib import Path

import torch
import triton
import triton.language as tl

SPEC = json.loads(str(__doc__).removeprefix("gpubench"))
EXPERTS, CHOSEN, DEPTH, WIDTH = 8, 2, 4096, 7168


@triton.jit
def grouped_product(
    x,
    weights,
    y,
    routes,
    counts,
    tokens,
    EXPERTS: tl.constexpr,
    CHOSEN: tl.constexpr,
    DEPTH: tl.constexpr,
    WIDTH: tl.constexpr,
    BLOCK_SIZE_M: tl.constexpr,
    BLOCK_SIZE_N: tl.constexpr,
    BLOCK_SIZE_K: tl.constexpr,
    GROUP_SIZE_M: tl.constexpr,
):
    """`routes` lists the rows of `y` by expert, and `counts` how many each has."""
    experts = tl.arange(0, EXPERTS)
    sizes = tl.load(counts + experts)
    bands = tl.cdiv(sizes, BLOCK_SIZE_M)

    # Neighbouring programs take a few bands of rows together, to share weights in L2.
    in_group = GROUP_SIZE_M * (WIDTH // BLOCK_SIZE_N)
    top = tl.program_id(0) // in_group * GROUP_SIZE_M
    height = min(tl.sum(bands) - top, GROUP_SIZE_M)
    place = tl.program_id(0) % in_group
    if place >= height * (WIDTH // BLOCK_SIZE_N):
        return
    band = top + place % height
    columns = place // height * BLOCK_SIZE_N + tl.arange(0, BLOCK_SIZE_N)

    expert = tl.sum((tl.cumsum(bands) <= band).to(tl.int32))
    band -= tl.sum(tl.where(experts < expert, bands, 0))
    start = tl.sum(tl.where(experts < expert, sizes, 0))
    members = band * BLOCK_SIZE_M + tl.arange(0, BLOCK_SIZE_M)
    inside = members < tl.sum(tl.where(experts == expert, sizes, 0))
    rows = tl.load(routes + start + members, inside, other=0)

    steps = tl.arange(0, BLOCK_SIZE_K)
    left = x + (rows // CHOSEN)[:, None] * DEPTH + steps[None, :]
    right = weights + (expert * WIDTH + columns)[None, :] * DEPTH + steps[:, None]
    total = tl.zeros((BLOCK_SIZE_M, BLOCK_SIZE_N), tl.float32)
    for k in range(0, DEPTH, BLOCK_SIZE_K):
        values = tl.load(left + k, inside[:, None], other=0.0)
        total = tl.dot(values, tl.load(right + k), total)
    tl.store(y + rows[:, None] * WIDTH + columns[None, :], total, inside[:, None])


def make_inputs(tokens):
    x = torch.randn(tokens, DEPTH, device="cuda", dtype=torch.bfloat16)
    weights = torch.randn(EXPERTS, WIDTH, DEPTH, device="cuda", dtype=torch.bfloat16)
    choices = torch.rand(tokens, EXPERTS, device="cuda").topk(CHOSEN).indices.flatten()
    counts = (choices[:, None] == torch.arange(EXPERTS, device="cuda")).sum(0)
    return x, weights, choices.argsort().int(), counts.int()


def multiply(kernel, x, weights, routes, counts, **config):
    def grid(meta):
        # Each expert may leave one band partly empty.
        bands = len(routes) // meta["BLOCK_SIZE_M"] + min(EXPERTS, len(routes))
        return (bands * (WIDTH // meta["BLOCK_SIZE_N"]),)

    y = x.new_empty(len(routes), WIDTH)
    sizes = len(x), EXPERTS, CHOSEN, DEPTH, WIDTH
    kernel[grid](x, weights, y, routes, counts, *sizes, **config)
    return y


def multiply_with(x, weights, routes, counts, tokens, **config):
    return multiply(grouped_product, x, weights, routes, counts, **config)


def multiply_torch(x, weights, routes, counts):
    y = x.new_empty(len(routes), WIDTH)
    for weight, rows in zip(weights, routes.long().split(counts.tolist())):
        y[rows] = x[rows // CHOSEN] @ weight.T
    return y


def list_configs():
    for values in itertools.product(*SPEC["tune"].values()):
        *blocks, warps, stages = values
        yield triton.Config(dict(zip(SPEC["tune"], blocks)), warps, stages)


def reference(x, weights, y, routes, counts, *sizes):
    return multiply_torch(x, weights, routes, counts)


def main(path):
    import gpubench

    tune = gpubench.autotune(list(list_configs()), ["tokens"], reference=reference)
    kernel, table = tune(grouped_product), {}
    for tokens in SPEC["axes"]["tokens"]:
        multiply(kernel, *make_inputs(tokens))
        winner = kernel.best_config.all_kwargs()
        table[tokens] = {name: winner[name] for name in SPEC["tune"]}
        print(f"{tokens:4} tokens: {kernel.best_config}", flush=True)
    Path(path).write_text(json.dumps(table, indent=2) + "\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
