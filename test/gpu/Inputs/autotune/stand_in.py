"""Stands in for an H100. Triton compiles for one, and the host runs doubling.c."""

import ctypes
import dataclasses
import functools
import os
import subprocess
import time
from pathlib import Path
from types import SimpleNamespace

import torch
import torch.utils._triton
import triton
from triton.backends.compiler import GPUTarget

from gpubench import _call, _compilers

SHARED_BYTES = 227 << 10


def build_twin(source):
    constants = {source.fn.arg_names[i]: v for (i, *_), v in source.constants.items()}
    how, work = constants.get("HOW", "nothing"), constants.get("WORK", 0)
    path = Path(triton.knobs.cache.dir, f"twin-{how}-{work}.so")
    if not path.exists():
        draft = path.with_suffix(f".{os.getpid()}")
        options = "-shared", "-fPIC", f'-DHOW="{how}"', f"-DWORK={work}"
        twin = Path(__file__).with_name("doubling.c")
        environment = {k: v for k, v in os.environ.items() if k != "LD_PRELOAD"}
        subprocess.check_call(["cc", *options, twin, "-o", draft], env=environment)
        draft.replace(path)
    return str(path)


def make_launcher(source, metadata):
    twin = ctypes.CDLL(build_twin(source)).twin

    def launch(*arguments):
        # The grid, the stream, the function and its metadata and hooks come first.
        x, y, n = arguments[9:12]
        values = (ctypes.c_uint64 * 3)(x.data_ptr(), y.data_ptr(), n)
        places = (ctypes.addressof(values) + 8 * i for i in range(3))
        twin((ctypes.c_void_p * 3)(*places), ctypes.c_uint64(1))

    return launch


def benchmark(call, quantiles):
    times = []
    for _ in range(5):
        start = time.thread_time()
        call()
        times.append(1000 * (time.thread_time() - start))
    return [min(times)] * len(quantiles)


def install():
    """Returns the device of its tensors."""
    triton.runtime.driver.set_active(
        SimpleNamespace(
            get_active_torch_device=lambda: torch.device("cpu"),
            get_benchmarker=lambda: benchmark,
            get_current_device=lambda: 0,
            get_current_stream=lambda device=None: 0,
            get_current_target=lambda: GPUTarget("cuda", 90, 32),
            get_device_interface=lambda: SimpleNamespace(
                get_device_name=lambda device: "Stand-in"
            ),
            launcher_cls=make_launcher,
            utils=SimpleNamespace(
                get_device_properties=lambda device: {"max_shared_mem": SHARED_BYTES},
                load_binary=lambda *_: (1, 1, 0, 0, 1024),
            ),
        )
    )
    # Otherwise torch.compile would take a kernel for any other object.
    torch.utils._triton.has_triton = lambda: True
    # A host's times would take seconds to settle, and the tests' differ severalfold.
    options = _call.Call.options
    _call.Call.options = lambda call, purpose, values: options(
        call, purpose, {**values, "samples": 5, "warmup_ms": 0}
    )
    describe = _compilers._Compiler._describe

    @functools.wraps(describe)
    def describe_twin(self, kernel):
        binary = describe(self, kernel)
        metadata = {**binary.metadata, "name": "twin"}
        return dataclasses.replace(
            binary, path=build_twin(kernel.src), metadata=metadata
        )

    _compilers._Compiler._describe = describe_twin
    return "cpu"
