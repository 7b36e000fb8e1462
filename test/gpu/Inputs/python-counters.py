"""Prints the records of some callables that are measured with counters."""

import json
import warnings

import torch

import gpubench

warnings.simplefilter("ignore", gpubench.GpubenchWarning)
N = 4096
a = torch.randn(N, N, device="cuda", dtype=torch.bfloat16)
x = torch.randn(1 << 26, device="cuda")
graph = torch.cuda.CUDAGraph()
with torch.cuda.graph(graph):
    x.neg()


def measure(fn, **options):
    record = gpubench.measure(fn, samples=10, counters=True, **options)
    return dict(record)


results = {
    "product": measure(lambda: a @ a, flops=2 * N**3, flops_type="bf16"),
    "graph": measure(graph.replay),
    "twice": measure(lambda: x.neg().neg(), bytes=4 * x.nbytes),
}
with torch.profiler.profile() as profile:
    x.neg()
    torch.cuda.synchronize()
results["profiled"] = sum(e.device_time_total > 0 for e in profile.key_averages())
print(json.dumps(results))
