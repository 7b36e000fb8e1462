#!/usr/bin/env python3
"""Tunes examples/python/grouped_product.py, and prints what it finds as JSON.

That is the seconds for all sizes and, for three of them, the ratio of the winner's
time to that of an exhaustive search's winner, interleaved.
"""

from __future__ import annotations

import json
import sys
import time
from functools import partial
from pathlib import Path

import gpubench

#: Triton specializes alike on multiples of 16, so these share their binaries.
CHECKED = 16, 256, 3072


def main() -> None:
    sys.path.append(str(Path(__file__).resolve().parents[2] / "examples" / "python"))
    example = __import__("grouped_product")
    configs, winners = list(example.list_configs()), {}
    tune = partial(gpubench.autotune, configs, ["tokens"], reference=example.reference)

    start = time.perf_counter()
    kernel = tune()(example.grouped_product)
    inputs = {}
    for tokens in example.SPEC["axes"]["tokens"]:
        made = example.make_inputs(tokens)
        example.multiply(kernel, *made)
        winners[tokens] = kernel.best_config
        inputs.update({tokens: made} if tokens in CHECKED else {})
    seconds = time.perf_counter() - start
    print(f"experts: all sizes took {seconds:.1f} s", file=sys.stderr)

    ratios = {}
    # With a file of its own, it does not find the winners above.
    whole = tune(budget=len(configs), winners=sys.argv[1])(example.grouped_product)
    for tokens, made in inputs.items():
        example.multiply(whole, *made)
        call = partial(example.multiply, example.grouped_product, *made)
        sides = winners[tokens], whole.best_config
        calls = {str(i): partial(call, **c.all_kwargs()) for i, c in enumerate(sides)}
        found, best = gpubench.compare(calls, samples=200).records
        ratios[tokens] = found.value / best.value
        print(f"experts: {tokens} tokens: {ratios[tokens]:.4f}", file=sys.stderr)
    print(json.dumps({"seconds": seconds, "ratios": ratios}))


if __name__ == "__main__":
    main()
