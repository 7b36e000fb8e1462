"""gpubench {"entry": "tail", "args": "make", "axes": {"unwritten": [0]}}"""

import torch


def make():
    return (torch.rand(1 << 23, device="cuda"),)


def tail(x, unwritten):
    """Takes twice as long at half of all addresses."""
    y = torch.empty_like(x)
    torch.cuda._sleep(400_000 if y.data_ptr() & 1 << 13 else 200_000)
    y[unwritten:] = x[unwritten:]
    return y
