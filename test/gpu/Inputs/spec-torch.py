"""gpubench {
  "entry": "gate", "args": "make_inputs", "reference": {"entry": "gate_plainly"},
  "axes": {"n": [65536, 67108864], "how": ["eager", "compiled", "graph"]},
}"""

import functools

import torch


def make_inputs(n):
    return torch.randn(n, device="cuda"), torch.randn(n, device="cuda")


def gate_plainly(x, y):
    return x * x.sigmoid() * y


def eager(x, y):
    return torch.nn.functional.silu(x) * y


@functools.cache
def compiled():
    return torch.compile(eager, dynamic=False)


@functools.cache
def capture(n):
    inputs, graph = torch.zeros(2, n, device="cuda"), torch.cuda.CUDAGraph()
    eager(*inputs)
    with torch.cuda.graph(graph):
        output = eager(*inputs)
    return inputs, graph, output


def replay(x, y):
    inputs, graph, output = capture(len(x))
    torch.stack((x, y), out=inputs)
    graph.replay()
    return output


def gate(x, y, how):
    if how == "compiled":
        return compiled()(x, y)
    return {"eager": eager, "graph": replay}[how](x, y)
