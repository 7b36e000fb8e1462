"""The process that measures for `autotune`, and the searches that it serves."""

from __future__ import annotations

import ctypes
import json
import os
import threading
import weakref
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, ClassVar

from ._call import calling
from ._errors import Error
from ._job import CopyError, Settings
from ._library import CALLBACK, StrPath, check, encode, encode_path, library
from ._record import Record, from_library, to_library
from ._run import find_tool


class Search:
    """One that has ended. The last of its records is the winner, if there is one."""

    def __init__(self, handle: int, records: list[Record]) -> None:
        self._handle, self.records = handle, records
        weakref.finalize(self, library().gpubench_search_free, handle)

    @staticmethod
    def write(searches: Sequence[Search], path: StrPath) -> None:
        handles = (ctypes.c_void_p * len(searches))(*(s._handle for s in searches))
        check(library().gpubench_search_write(handles, len(handles), encode_path(path)))


class Worker:
    """It is slow to start, but holds memory of the GPU, so it is kept for a while."""

    IDLE_SECONDS = 5.0

    #: The idle ones. A reference may start a search within another.
    _idle: ClassVar[dict[tuple[int, str, int], list[Worker]]] = {}

    def __init__(self, backend: str, device: int) -> None:
        self._backend, self._device = backend, device
        self._handle: int | None = None
        self._timer: threading.Timer | None = None

    @classmethod
    @contextmanager
    def borrow(cls, backend: str, device: int) -> Iterator[Worker]:
        idle = cls._idle.setdefault((os.getpid(), backend, device), [])
        try:
            worker = idle.pop()
        except IndexError:
            worker = cls(backend, device)
        if worker._timer:
            worker._timer.cancel()
            worker._timer.join()
        try:
            yield worker
        finally:
            worker._timer = threading.Timer(cls.IDLE_SECONDS, worker._stop)
            worker._timer.daemon = True
            worker._timer.start()
            idle.append(worker)

    def _stop(self) -> None:
        library().gpubench_replayer_free(self._handle)
        self._handle = None

    def search(
        self,
        job: Mapping[str, object],
        settings: Settings,
        answer: Callable[[dict[str, Any]], str],
    ) -> Search:
        """Raises what `answer` raises, and CopyError if there can be no worker."""

        def serve() -> None:
            request = library().gpubench_replayer_request(self._handle)
            text = encode(answer(json.loads(request)))
            library().gpubench_replayer_answer(self._handle, text)

        limits = {"budget": settings.trials, "time_limit": settings.time_limit}
        with calling() as call:
            options = call.options("tune", {"backend": self._backend, **limits})
            try:
                if not self._handle:
                    tools = encode_path(Path(find_tool()).resolve().parent)
                    create = library().gpubench_replayer_create
                    self._handle = create(tools, self._device, options)
            except Error as cause:
                raise CopyError(f"there is no worker ({cause})") from None
            out, records = ctypes.c_void_p(), to_library(call)
            error = library().gpubench_replayer_tune(
                self._handle,
                json.dumps(job).encode(),
                call.callback(CALLBACK, serve),
                options,
                records,
                ctypes.byref(out),
            )
            try:
                call.check(error)
            except Error as cause:
                if library().gpubench_replayer_has_opened(self._handle):
                    raise
                raise CopyError(f"its worker cannot start ({cause})") from None
            return Search(out.value or 0, from_library(records))
