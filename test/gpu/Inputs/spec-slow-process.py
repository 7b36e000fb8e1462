"""gpubench {"entry": "double", "args": "make", "reference": {"entry": "right"}}"""

import functools
import os
from pathlib import Path

import torch


@functools.cache
def is_first():
    """True in the one process that finds the file."""
    try:
        Path(os.environ["SLOW_TOKEN"]).unlink()
    except FileNotFoundError:
        return False
    return True


def make():
    return (torch.rand(4096, device="cuda"),)


def right(x, cycles=4_000_000):
    torch.cuda._sleep(cycles)
    return 2 * x


def double(x):
    return right(x, 5_000_000) if is_first() else right(x)
