#!/usr/bin/env python3
"""Tunes a bfloat16 matrix product of 144 configurations for four shapes.

Prints, as JSON, what the mode finds. The modes "triton", "gpubench" and "faulty"
give the seconds from the first call to the last result, and the winners; the last
adds a faulting, a hanging and a wrong configuration. "stored" does the same after
CUDA and Triton have started, which takes an uneven second, and "fixed WINNERS" does
that without a tuner. "compare OURS THEIRS" interleaves two lists of winners, and "call"
gives the host's microseconds for a tuned call.
"""

from __future__ import annotations

import itertools
import json
import sys
import time
import timeit
from functools import partial
from typing import Any

import torch
import triton
import triton.language as tl

SHAPES = [(16, 4096, 4096), (256, 4096, 4096), (1024, 2048, 2048), (2048, 4096, 4096)]
CONFIGS = [
    triton.Config({"BM": bm, "BN": bn, "BK": bk, "FLAW": ""}, warps, stages)
    for bm, bn, bk, warps, stages in itertools.product(
        [16, 32, 64, 128], [64, 128, 256], [64, 128], [4, 8], [2, 3, 4]
    )
]
FLAWED = [
    triton.Config({"BM": 64, "BN": 128, "BK": 64, "FLAW": flaw})
    for flaw in ("wrong", "fault", "hang")
]


@triton.jit
def product(
    a,
    b,
    c,
    M,
    N,
    K,
    BM: tl.constexpr,
    BN: tl.constexpr,
    BK: tl.constexpr,
    FLAW: tl.constexpr,
):
    rows = tl.program_id(0) * BM + tl.arange(0, BM)
    cols = tl.program_id(1) * BN + tl.arange(0, BN)
    steps = tl.arange(0, BK)
    inside = rows[:, None] < M
    total = tl.zeros((BM, BN), tl.float32)
    for k in range(BK if FLAW == "wrong" else 0, K, BK):
        left = tl.load(a + rows[:, None] * K + (k + steps)[None, :], inside, other=0.0)
        right = tl.load(b + (k + steps)[:, None] * N + cols[None, :])
        total = tl.dot(left, right, total)
    if FLAW == "fault":
        c += 1 << 44
    if FLAW == "hang":
        while tl.load(a, volatile=True) < 1e9:
            total += 1
    tl.store(c + rows[:, None] * N + cols[None, :], total.to(tl.bfloat16), inside)


def operands(m: int, n: int, k: int) -> list[Any]:
    shapes = (m, k), (k, n), (m, n)
    return [torch.randn(s, device="cuda", dtype=torch.bfloat16) for s in shapes]


def bind(kernel: Any, tensors: list[Any], **config: object) -> Any:
    (m, k), n = tensors[0].shape, tensors[1].shape[1]
    launch = kernel[lambda meta: (triton.cdiv(m, meta["BM"]), n // meta["BN"])]
    return partial(launch, *tensors, m, n, k, **config)


def decorate(mode: str) -> Any:
    configs = FLAWED + CONFIGS if mode == "faulty" else CONFIGS
    tuner = __import__("triton" if mode == "triton" else "gpubench")
    return tuner.autotune(configs, ["M", "N", "K"])(product)


def start_libraries() -> None:
    a, b, c = operands(16, 64, 64)
    bind(product, [a, b, c], BM=16, BN=16, BK=16, FLAW="")()
    torch.testing.assert_close(c, a @ b, atol=1.0, rtol=0.02)
    for shape in SHAPES:
        torch.mm(*operands(*shape)[:2])
    torch.cuda.synchronize()


def run(mode: str, fixed: Any = ()) -> object:
    if mode in ("stored", "fixed"):
        start_libraries()
    start = time.perf_counter()
    kernel, winners = product if mode == "fixed" else decorate(mode), []
    for shape, config in zip(SHAPES, fixed or [{}] * len(SHAPES)):
        a, b, c = operands(*shape)
        bind(kernel, [a, b, c], **config)()
        torch.testing.assert_close(c, a @ b, atol=1.0, rtol=0.02)
        winners.append(config or kernel.best_config.all_kwargs())
    return {"seconds": time.perf_counter() - start, "winners": winners}


def compare(ours: Any, theirs: Any) -> object:
    """The ratio of our winner's time to theirs, for each shape."""
    import gpubench

    ratios = []
    for shape, *configs in zip(SHAPES, ours, theirs):
        tensors = operands(*shape)
        calls = {str(i): bind(product, tensors, **c) for i, c in enumerate(configs)}
        first, second = gpubench.compare(calls, samples=300).records
        ratios.append(first.value / second.value)
    return ratios


def time_calls() -> object:
    """The least of many rounds, which are too short to fill the GPU's queue."""
    calls = {}
    for mode in "triton", "gpubench":
        kernel = decorate(mode)
        kernel.configs = CONFIGS[:2]
        calls[mode] = bind(kernel, operands(16, 64, 64))
        calls[mode]()
    seconds = dict.fromkeys(calls, float("inf"))
    for _, (mode, call) in itertools.product(range(100), calls.items()):
        torch.cuda.synchronize()
        seconds[mode] = min(seconds[mode], timeit.timeit(call, number=100) / 100)
    return {mode: 1e6 * value for mode, value in seconds.items()}


def main(mode: str, *words: str) -> object:
    values = map(json.loads, words)
    if mode == "compare":
        return compare(*values)
    return time_calls() if mode == "call" else run(mode, *values)


if __name__ == "__main__":
    print(json.dumps(main(*sys.argv[1:])))
