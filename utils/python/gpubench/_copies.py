"""Copies of a call's tensors, in memory that a worker can map."""

from __future__ import annotations

import ctypes
import dataclasses
import weakref
from collections.abc import Iterable
from typing import Any

from ._call import calling
from ._errors import Error
from ._job import CopyError
from ._library import check, decode, library


@dataclasses.dataclass(eq=False)
class Block:
    handle: str
    #: A tensor of its bytes.
    data: Any

    def describe(self) -> dict[str, object]:
        return {"handle": self.handle, "bytes": self.data.numel()}

    def view_as(self, tensor: Any) -> Any:
        """What lies in this block where `tensor` lies in its own storage."""
        end = self.data.numel() - self.data.numel() % tensor.element_size()
        layout = tensor.shape, tensor.stride(), tensor.storage_offset()
        return self.data[:end].view(tensor.dtype).as_strided(*layout)


@dataclasses.dataclass(eq=False)
class Buffer:
    """One storage of the caller's. Tensors that share it also share its copies."""

    name: str
    #: A tensor of the caller's bytes.
    source: Any
    #: The copy that hooks and heuristics get views of.
    first: Block
    views: list[Any] = dataclasses.field(default_factory=list)
    #: What hooks have made of the first copy.
    variants: list[Block] = dataclasses.field(default_factory=list)

    def restore(self) -> None:
        self.first.data.copy_(self.source)


class _Memory:
    """Lives as long as a tensor in it does, which a hook or a traceback may keep."""

    def __init__(self, size: int, backend: str) -> None:
        out = ctypes.c_void_p()
        with calling() as call:
            options = call.options("tune", {"backend": backend})
            check(library().gpubench_block_create(size, options, ctypes.byref(out)))
        weakref.finalize(self, library().gpubench_block_free, out).atexit = False
        self.handle = decode(library().gpubench_block_handle(out))
        self.address: int = library().gpubench_block_address(out)
        self.__cuda_array_interface__ = {
            "shape": (size,),
            "typestr": "|u1",
            "data": (self.address, False),
            "version": 2,
        }


class Copies:
    def __init__(
        self, backend: str, device: Any, leaves: Iterable[tuple[str, Any]]
    ) -> None:
        self._backend, self._device = backend, device
        self._by_address: dict[int, Buffer] = {}
        self._views: dict[int, Any] = {}
        self._homes: dict[int, tuple[Buffer | None, Any]] = {}
        for name, tensor in leaves:
            if id(tensor) not in self._views:
                self._add(name, tensor)
        self.buffers = list(self._by_address.values())

    def view(self, tensor: Any) -> Any:
        """The copy of one of the caller's tensors."""
        return self._views[id(tensor)]

    def locate(self, name: str, view: Any) -> Buffer | None:
        """None for a tensor without memory."""
        if id(view) not in self._homes:
            raise CopyError(f"a hook or a heuristic makes the tensor '{name}'")
        return self._homes[id(view)][0]

    def allocate(self, name: str, size: int) -> Block:
        import torch

        try:
            try:
                memory = _Memory(size, self._backend)
            except Error:
                torch.cuda.empty_cache()
                memory = _Memory(size, self._backend)
        except Error as cause:
            raise CopyError(f"'{name}' cannot be copied ({cause})") from None
        if self._device.type != "cpu":
            return Block(memory.handle, torch.as_tensor(memory, device=self._device))
        array = (ctypes.c_char * size).from_address(memory.address)
        vars(array)["owner"] = memory
        return Block(memory.handle, torch.frombuffer(array, dtype=torch.uint8))

    def keep_changes(self) -> dict[Buffer, Block]:
        """What hooks have left in the first copies that they have changed."""
        contents = {}
        for buffer in self.buffers:
            data = buffer.first.data
            if data.equal(buffer.source):
                continue
            block = next((b for b in buffer.variants if b.data.equal(data)), None)
            if block is None:
                buffer.variants.append(block := self.allocate(buffer.name, len(data)))
                block.data.copy_(data)
            contents[buffer] = block
        return contents

    def restore(self) -> None:
        for buffer in self.buffers:
            buffer.restore()

    def synchronize(self) -> None:
        import torch

        if self._device.type != "cpu":
            torch.cuda.synchronize(self._device)

    def _add(self, name: str, tensor: Any) -> None:
        import torch

        if not isinstance(tensor, torch.Tensor):
            raise CopyError(f"'{name}' is not a tensor of PyTorch's")
        storage = tensor.untyped_storage()
        if not storage.nbytes():
            buffer, view = None, tensor.detach()
        elif tensor.device != self._device:
            raise CopyError(f"'{name}' is on {tensor.device}, not on {self._device}")
        elif storage.data_ptr() % 16:
            raise CopyError(f"a copy of '{name}' would be aligned differently")
        else:
            buffer = self._by_address.get(storage.data_ptr())
            if not buffer or buffer.source.numel() != storage.nbytes():
                buffer = self._copy(name, storage)
            view = buffer.first.view_as(tensor)
            buffer.views.append(view)
        self._views[id(tensor)] = view
        # The tensor is kept, so that no other object can take its id.
        self._homes[id(view)] = buffer, tensor

    def _copy(self, name: str, storage: Any) -> Buffer:
        import torch

        start = storage.data_ptr()
        for address, other in self._by_address.items():
            if -storage.nbytes() < start - address < other.source.numel():
                raise CopyError(f"the storages of '{other.name}' and '{name}' overlap")
        source = torch.empty(0, dtype=torch.uint8, device=self._device).set_(storage)
        buffer = Buffer(name, source, self.allocate(name, storage.nbytes()))
        buffer.restore()
        self._by_address[start] = buffer
        return buffer
