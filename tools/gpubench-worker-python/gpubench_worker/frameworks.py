"""The global state of whichever frameworks the user's code has imported."""

from __future__ import annotations

import contextlib
import functools
import random
import sys
from collections.abc import Iterator
from typing import Any, Callable, TypeVar

from .arrays import Description, make_description

T = TypeVar("T")


#: KernelBench's. lib/Python/Inputs.cpp has it too.
USUAL_SEED = 42

#: What is added to the seeds that the user's code states, while it draws inputs.
_salt = 0


@functools.cache
def _salt_seeds(module: Any, name: str) -> None:
    """Makes a function that takes a seed follow ours, as far as it should."""
    original = getattr(module, name)

    @functools.wraps(original)
    def salted(seed: object = None) -> object:
        if seed is None and name == "default_rng":
            return original(random.getrandbits(32))
        if _salt and isinstance(seed, int):
            return original((seed + _salt) % (1 << 32))
        return original(seed)

    setattr(module, name, salted)


def seed(value: int) -> None:
    random.seed(value)
    if numpy := sys.modules.get("numpy"):
        _salt_seeds(numpy.random, "default_rng")
        _salt_seeds(numpy.random, "seed")
        numpy.random.seed.__wrapped__(value)
    if torch := sys.modules.get("torch"):
        _salt_seeds(torch, "manual_seed")
        # manual_seed() would also note the stack for each backend that is unused.
        torch.default_generator.manual_seed(value)
        if torch.cuda.is_available():
            torch.cuda.manual_seed_all(value)
    if cupy := sys.modules.get("cupy"):
        cupy.random.seed(value)


@contextlib.contextmanager
def drawing(value: int) -> Iterator[None]:
    """Gives new values also to code that seeds a generator of its own."""
    global _salt
    _salt = value - USUAL_SEED
    try:
        yield
    finally:
        _salt = 0


def make_on_gpu(make: Callable[[], T], value: int) -> T:
    """Calls `make` after seeding, with the GPU as PyTorch's default device.

    That saves seconds for large tensors. Code that needs its tensors on the host,
    to hand them to NumPy for instance, is called again as it is.
    """
    import torch

    if torch.cuda.is_available():
        seed(value)
        try:
            with torch.device("cuda"):
                return make()
        except Exception as error:
            if isinstance(error, torch.cuda.OutOfMemoryError):
                raise
    seed(value)
    return make()


def torch_on_gpu() -> Any:
    torch = sys.modules.get("torch")
    return torch if torch and torch.cuda.is_initialized() else None


@functools.cache
def _side_stream(torch: Any) -> Any:
    return torch.cuda.Stream()


@contextlib.contextmanager
def allocating_apart() -> Iterator[None]:
    """Allocates from another pool of PyTorch's than calls do: another stream's.

    Otherwise a small tensor that lives on would split the block of a huge input,
    and the next draw would need a second one. The caller must await the device.
    """
    torch = torch_on_gpu()
    with torch.cuda.stream(_side_stream(torch)) if torch else contextlib.nullcontext():
        yield


def free_blocks() -> Iterator[tuple[dict[str, Any], int, int]]:
    """The segment, address and size of each free block in PyTorch's GPU cache.

    Those of a CUDA graph's pool are left out, as the graph still uses them.
    """
    torch = torch_on_gpu()
    if not torch or torch.cuda.get_allocator_backend() != "native":
        return
    for segment in torch.cuda.memory_snapshot():
        address = segment["address"]
        for block in segment["blocks"]:
            if block["state"] == "inactive" and not any(segment["segment_pool_id"]):
                yield segment, address, block["size"]
            address += block["size"]


def list_free_memory() -> list[Description]:
    """The blocks from which PyTorch would serve the next allocations on the GPU.

    CuPy gives its blocks back to the driver instead, which clears them.
    """
    if cupy := sys.modules.get("cupy"):
        cupy.get_default_memory_pool().free_all_blocks()
    return [
        make_description("uint8", 1, address, True, [size], [1])
        for _, address, size in free_blocks()
    ]


def release_memory() -> None:
    """Gives back a large cache of GPU memory, which other processes may need."""
    torch = torch_on_gpu()
    if torch and torch.cuda.memory_reserved() - torch.cuda.memory_allocated() > 1 << 30:
        torch.cuda.empty_cache()
    if cupy := sys.modules.get("cupy"):
        cupy.get_default_memory_pool().free_all_blocks()


@contextlib.contextmanager
def without_tf32() -> Iterator[None]:
    with contextlib.ExitStack() as stack:
        if torch := sys.modules.get("torch"):
            for backend in torch.backends.cudnn, torch.backends.cuda.matmul:
                stack.callback(setattr, backend, "allow_tf32", backend.allow_tf32)
                backend.allow_tf32 = False
        if jax := sys.modules.get("jax"):
            stack.enter_context(jax.default_matmul_precision("highest"))
        yield


@contextlib.contextmanager
def doubles_by_default() -> Iterator[None]:
    with contextlib.ExitStack() as stack:
        if torch := sys.modules.get("torch"):
            stack.callback(torch.set_default_dtype, torch.get_default_dtype())
            torch.set_default_dtype(torch.float64)
        yield
