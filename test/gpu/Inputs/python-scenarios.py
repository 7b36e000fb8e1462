"""Measures from a process that has PyTorch, and prints the outcomes as JSON.

usage: python-scenarios.py callables|profiler PROBES.cu
"""

import ctypes
import faulthandler
import json
import shutil
import subprocess
import sys
import tempfile
import threading
import time
import warnings
from pathlib import Path

import cupy
import numpy
import torch
import triton.testing

import gpubench

kernel = cupy.RawModule(code=Path(sys.argv[2]).read_text()).get_function("spin")


def spin(ns):
    kernel((1,), (1,), (numpy.int64(ns),))


def observe(fn, **options):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            outcome = {"record": gpubench.measure(fn, **options)}
        except gpubench.Error as error:
            outcome = {"error": str(error)}
    ours = [w for w in caught if w.category is gpubench.GpubenchWarning]
    return {**outcome, "warned": [str(warning.message) for warning in ours]}


def shape(value):
    if isinstance(value, list):
        return sorted({type(element).__name__ for element in value})
    return type(value).__name__


def try_do_bench(do_bench):
    weight = torch.ones(256, device="cuda", requires_grad=True)

    def long():
        spin(1_000_000)

    modes = "min", "max", "mean", "median", "all"
    results = [do_bench(long, 1, 10, return_mode=mode) for mode in modes]
    results += [do_bench(long, 1, 10, None, q) for q in ([0.5], [0.5, 0.2, 0.8])]
    do_bench(lambda: weight.sum().backward(), 1, 10, [weight])
    return {
        "shapes": list(map(shape, results)),
        "quantiles": results[-1],
        "gradient": weight.grad[0].item(),
    }


def observe_loops():
    """The graphs are instantiated before CUPTI has ever been started."""
    nvcc = shutil.which("nvcc") or "/usr/local/cuda/bin/nvcc"
    if not Path(nvcc).exists():
        return {}
    with tempfile.NamedTemporaryFile(suffix=".so") as file:
        source = Path(__file__).with_name("graphs.cu")
        subprocess.check_call(
            [
                nvcc,
                "-shared",
                "-Xcompiler=-fPIC",
                "-arch=native",
                source,
                "-o",
                file.name,
            ]
        )
        library = ctypes.CDLL(file.name)
    library.makeLoop.restype = ctypes.c_void_p
    bare, framed = (ctypes.c_void_p(library.makeLoop(flag)) for flag in (0, 1))
    return {
        "loop": observe(lambda: library.launchLoop(bare)),
        "framed loop": observe(lambda: library.launchLoop(framed)),
        "awaited loop": observe(
            lambda: (library.launchLoop(bare), torch.cuda.synchronize()), samples=50
        ),
    }


def compare_launches():
    x, graph = torch.ones(1024, device="cuda"), torch.cuda.CUDAGraph()

    def multiply(synchronisations=0):
        for step in range(30):
            x.mul_(1.0)
            if step < synchronisations:
                torch.cuda.synchronize()

    multiply()
    with torch.cuda.graph(graph):
        multiply()
    variants = {
        "base": multiply,
        "graph": graph.replay,
        "waiting": lambda: multiply(20),
    }
    return dict(gpubench.compare(variants, samples=100))


def callables():
    loops = observe_loops()
    side = cupy.cuda.Stream(non_blocking=True)

    def on_side_stream():
        with side:
            spin(100_000)

    def on_thread():
        thread = threading.Thread(target=spin, args=(100_000,))
        thread.start()
        thread.join()

    def synchronising():
        spin(50_000)
        torch.cuda.synchronize()
        time.sleep(500e-6)
        spin(50_000)

    def stalling():
        spin(50_000)
        time.sleep(500e-6)
        spin(50_000)

    def stalling_aside():
        with side:
            stalling()

    variants = {"base": lambda: spin(100_000), "slow": lambda: spin(105_000)}
    return {
        "spin": observe(lambda: spin(10_000)),
        "side": observe(on_side_stream),
        "thread": observe(on_thread),
        "synchronising": observe(synchronising, samples=50),
        "stalling": observe(stalling, samples=50),
        "stalling on a side stream": observe(stalling_aside, samples=50),
        "stalling, by events": observe(stalling_aside, samples=50, timer="events"),
        "launches": compare_launches(),
        **loops,
        "idle": observe(lambda: None),
        "setup": observe(lambda: spin(10_000), setup=lambda: spin(100_000)),
        "verdicts": gpubench.compare(variants).verdicts,
        "ours": try_do_bench(gpubench.do_bench),
        "triton": try_do_bench(triton.testing.do_bench),
    }


def profile(action):
    """What `action` gives, and the microseconds of the spins that surround it."""
    activities = [torch.profiler.ProfilerActivity.CUDA]
    with torch.profiler.profile(activities=activities) as profiler:
        spin(3_000_000)
        torch.cuda.synchronize()
        outcome = action()
        spin(3_000_000)
        torch.cuda.synchronize()
    times = [e.time_range.elapsed_us() for e in profiler.events() if e.name == "spin"]
    return outcome, [us for us in times if us > 2000]


def profiler():
    def measure():
        return observe(lambda: spin(1_000_000), samples=20)

    before = measure()
    inside, seen_around = profile(measure)
    after = measure()
    _, seen_later = profile(lambda: None)
    return {
        "before": before,
        "inside": inside,
        "after": after,
        "seen": [seen_around, seen_later],
    }


faulthandler.enable()
torch.zeros(1, device="cuda")
print(json.dumps({"callables": callables, "profiler": profiler}[sys.argv[1]]()))
