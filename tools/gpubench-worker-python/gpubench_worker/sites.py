"""Other addresses, for each sample, for what a call allocates through PyTorch.

One kernel of cuDNN's takes a third longer if its workspace lies a few KiB further
on, and the allocator would give each call of a process the same place.
"""

from __future__ import annotations

import contextlib
import random
from typing import Any

from . import frameworks

STEP_BYTES, NUM_SITES = 4 << 10, 8192
#: PyTorch serves requests of up to 1 MiB from another pool.
LEAST_PAD_BYTES = 2 << 20


def _allocate(torch: Any, size: int) -> object:
    return torch.empty(size, dtype=torch.uint8, device="cuda")


def _leave_one_block(torch: Any) -> list[object]:
    """Takes the cache's free blocks, and puts one with room for a pad in their place.

    Nothing goes back to the driver, which would clear it during the next samples.
    """
    stream = torch.cuda.current_stream().cuda_stream
    sizes = [
        size
        for segment, _, size in frameworks.free_blocks()
        if segment["segment_type"] == "large" and segment["stream"] == stream
    ]
    total = sum(sizes) + LEAST_PAD_BYTES + NUM_SITES * STEP_BYTES
    # The judge and the other sides need memory too.
    if sizes and total <= torch.cuda.mem_get_info()[0] // 4:
        with contextlib.suppress(torch.cuda.OutOfMemoryError):
            _allocate(torch, total)
            return [_allocate(torch, size) for size in sizes]
    return []


class Sites:
    """Holds a pad at the start of the only free block, so that the rest moves."""

    def __init__(self) -> None:
        self._taken: list[object] | None = None
        self._pad: object = None
        self._has_grown_cache = False
        # The module's own generator belongs to the user's code.
        self._random = random.Random()

    def move(self) -> None:
        """An earlier call must have filled the cache, and its result be gone."""
        if not (torch := frameworks.torch_on_gpu()):
            return
        if self._taken is None:
            self._taken = _leave_one_block(torch)
        if self._taken:
            self._has_grown_cache = True
            self._pad = None
            offset = self._random.randrange(NUM_SITES) * STEP_BYTES
            self._pad = _allocate(torch, LEAST_PAD_BYTES + offset)

    def leave(self) -> None:
        self._taken = self._pad = None

    def release(self) -> None:
        """Keeps the next case from counting the large block as its calls' need."""
        self.leave()
        if self._has_grown_cache:
            self._has_grown_cache = False
            frameworks.torch_on_gpu().cuda.empty_cache()
