"""Copies of a call's tensors, in memory that a worker can map."""

from __future__ import annotations

import ctypes
import dataclasses
from collections.abc import Iterable
from types import SimpleNamespace
from typing import Any

from ._call import Call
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
    #: PyTorch's count of the changes to the first copy, when it was last restored.
    version: int = -1

    def is_changed(self) -> bool:
        return bool(self.first.data._version != self.version)

    def restore(self) -> None:
        self.first.data.copy_(self.source)
        self.version = self.first.data._version


class Copies:
    """They last as long as `call`. Use them outside PyTorch's inference mode."""

    def __init__(
        self, call: Call, options: int, device: Any, leaves: Iterable[tuple[str, Any]]
    ) -> None:
        self._call, self._options, self._device = call, options, device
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

        out = ctypes.c_void_p()
        create = library().gpubench_block_create
        if error := create(size, self._options, ctypes.byref(out)):
            library().gpubench_error_free(error)
            torch.cuda.empty_cache()
            try:
                check(create(size, self._options, ctypes.byref(out)))
            except Error as cause:
                raise CopyError(f"'{name}' cannot be copied ({cause})") from None
        block = self._call.own("block", out.value or 0)
        address = library().gpubench_block_address(block)
        if self._device.type == "cpu":
            memory = (ctypes.c_char * size).from_address(address)
            data = torch.frombuffer(memory, dtype=torch.uint8)
        else:
            array = {"shape": (size,), "typestr": "|u1", "data": (address, False)}
            exporter = SimpleNamespace(__cuda_array_interface__={**array, "version": 2})
            data = torch.as_tensor(exporter, device=self._device)
        return Block(decode(library().gpubench_block_handle(block)), data)

    def keep_change(self, buffer: Buffer) -> Block:
        """A block with what a hook has left in the first copy."""
        for variant in buffer.variants:
            if variant.data.equal(buffer.first.data):
                return variant
        buffer.variants.append(self.allocate(buffer.name, buffer.source.numel()))
        buffer.variants[-1].data.copy_(buffer.first.data)
        return buffer.variants[-1]

    def undo_changes(self) -> None:
        for buffer in filter(Buffer.is_changed, self.buffers):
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
