"""Stands in for a ROCm framework, with as much of CuPy as gpubench looks at.

Like PyTorch's wheels, it loads a copy of the runtime that lies in a folder of its
own, which FAKE_HIP_BUNDLE names.
"""

import ctypes
import os
from ctypes import byref, c_float, c_int, c_size_t, c_uint, c_void_p
from random import random as draw
from types import SimpleNamespace

hip = ctypes.CDLL(f"{os.environ['FAKE_HIP_BUNDLE']}/libamdhip64.so")
random = SimpleNamespace(seed=lambda value: None)


class Dim3(ctypes.Structure):
    _fields_ = [(axis, c_uint) for axis in "xyz"]


class ndarray:
    dtype, itemsize, strides = "float32", 4, (4,)

    def __init__(self, count):
        address = c_void_p()
        assert hip.hipMalloc(byref(address), c_size_t(4 * count)) == 0
        self.shape, self.data = (count,), SimpleNamespace(ptr=address.value)

    def __del__(self):
        hip.hipFree(c_void_p(self.data.ptr))


def get_default_memory_pool():
    return SimpleNamespace(free_all_blocks=lambda: None)


def rand(count):
    array = ndarray(count)
    (c_float * count).from_address(array.data.ptr)[:] = [draw() for _ in range(count)]
    return array


def launch(name, *args):
    """Runs one of the kernels of kernels.hip."""
    hip["__hipRegisterFunction"](None, None, name.encode())
    places = (c_void_p * len(args))(*map(ctypes.addressof, args))
    one = Dim3(1, 1, 1)
    assert hip.hipLaunchKernel(None, one, one, places, c_size_t(0), None) == 0


def scale(x, factor):
    y = ndarray(*x.shape)
    addresses = c_void_p(y.data.ptr), c_void_p(x.data.ptr)
    launch("scale", *addresses, c_float(factor), c_int(*x.shape))
    return y
