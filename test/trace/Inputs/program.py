"""A CUDA program on the stand-in CUPTI: program.py LIBRARY STATEMENTS."""

import ctypes
import os
import sys
import time
from pathlib import Path

cupti = ctypes.CDLL(sys.argv[1])
strdup = ctypes.CDLL(None).strdup
strdup.restype = ctypes.c_void_p


def lasting(text):
    """A copy that outlives Python, as the last records are read at exit."""
    return ctypes.c_void_p(strdup(text.encode()))


def init(device="Fake GPU"):
    cupti.fakeInit(lasting(device))


def load(path):
    cubin = Path(path).read_bytes()
    cupti.fakeLoad(cubin, len(cubin))


def launch(name, ns=1000, count=1, grid=1, registers=0):
    cupti.fakeLaunch(lasting(name), grid, ns, count, registers)


def files():
    return list(Path(os.environ["GPUBENCH_TRACE_DIR"]).glob("*.trace"))


def saved(text):
    """Waits until the timer thread has written this text."""
    while not any(text.encode() in file.read_bytes() for file in files()):
        time.sleep(0.01)


def fork(action):
    if os.fork() == 0:
        action()
        sys.exit()
    os.wait()


exec(sys.argv[2])
