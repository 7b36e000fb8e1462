"""Runs numbered tasks in forks of this process, on every core.

A fork has the caller's objects, so a kernel need not be importable or picklable.
The caller forks only once. Its child, the foreman, has no other threads, keeps
the workers busy while the caller measures, and replaces one that dies or hangs.
"""

from __future__ import annotations

import dataclasses
import gc
import os
import signal
import sys
import time
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from multiprocessing.connection import Connection, Pipe, wait
from pathlib import Path
from typing import Any

from ._errors import Error

#: A task may last so long until one has ended. After that, the limit is a multiple
#: of the longest, since a compiler that slow is making code that spills.
FIRST_SECONDS = 300.0
LEAST_SECONDS = 60.0
FACTOR = 5

#: Yields its result, and may then go on with work that nobody waits for.
Task = Callable[[int], Iterator[object]]


@dataclasses.dataclass(frozen=True)
class Lost:
    """Takes the place of a result. It reads as the end of a sentence."""

    how: str


def count_cores() -> int:
    return len(os.sched_getaffinity(0))


def _silence_files(kept: int) -> None:
    """A lock or a pipe stays open while any fork has it, and compilers print."""
    null = os.open(os.devnull, os.O_RDWR)
    for entry in list(Path("/proc/self/fd").iterdir()):
        if int(entry.name) not in (kept, null):
            os.dup2(null, int(entry.name), inheritable=int(entry.name) <= 2)
    # A notebook's streams would wait for threads that a fork does not have.
    sys.stdout = sys.stderr = os.fdopen(null, "w")


def _fork(serve: Callable[[Connection], None]) -> tuple[int, Connection]:
    ours, theirs = Pipe()
    with warnings.catch_warnings():
        # Python and JAX warn of threads, none of whose locks a compiler needs.
        warnings.simplefilter("ignore")
        pid = os.fork()
    if pid:
        theirs.close()
        return pid, ours
    try:
        # The caller's garbage may hold memory of a GPU, which a fork cannot free.
        gc.freeze()
        os.setpgid(0, 0)
        for number in signal.SIGCHLD, signal.SIGINT, signal.SIGTERM:
            signal.signal(number, signal.SIG_DFL)
        _silence_files(theirs.fileno())
        serve(theirs)
    finally:
        os._exit(0)


def _describe_end(status: int) -> str:
    code = os.waitstatus_to_exitcode(status)
    return f"crashed ({signal.strsignal(-code) if code < 0 else f'status {code}'})"


class _Foreman:
    def __init__(self, task: Task, caller: Connection) -> None:
        self._task, self._caller = task, caller
        self._queue: deque[int] = deque()
        self._pids: dict[Connection, int] = {}
        #: When each worker that is not idle began, and its task until it has
        #: given the result.
        self._busy: dict[Connection, tuple[float, int | None]] = {}
        self._seconds: list[float] = []

    def run(self) -> None:
        """Ends with an EOFError, once the caller is done or has died."""
        # What is being measured must not wait for a core.
        os.nice(5)
        try:
            while True:
                has_more = self._assign()
                for ready in wait([self._caller, *self._busy], 0 if has_more else 0.25):
                    assert isinstance(ready, Connection)
                    self._receive(ready)
                self._end_hangs()
        finally:
            for worker in self._pids:
                self._kill(worker)

    def _work(self, foreman: Connection) -> None:
        while True:
            for result in self._task(foreman.recv()):
                foreman.send((result,))
            foreman.send(())

    def _assign(self) -> bool:
        """Starts one task if it can."""
        if not self._queue or len(self._busy) >= count_cores():
            return False
        worker = next((w for w in self._pids if w not in self._busy), None)
        if worker is None:
            pid, worker = _fork(self._work)
            self._pids[worker] = pid
        number = self._queue.popleft()
        self._busy[worker] = time.monotonic(), number
        # If it has died meanwhile, that shows when its answer is read.
        with suppress(ConnectionError):
            worker.send(number)
        return True

    def _receive(self, source: Connection) -> None:
        if source is self._caller:
            if (numbers := source.recv()) is None:
                raise EOFError
            self._queue += numbers
            return
        start, number = self._busy[source]
        try:
            message = source.recv()
        except (EOFError, ConnectionError):
            self._dismiss(source, None)
            return
        if message:
            self._seconds.append(time.monotonic() - start)
            self._caller.send((number, *message))
            self._busy[source] = time.monotonic(), None
        else:
            del self._busy[source]

    def _end_hangs(self) -> None:
        limit = FIRST_SECONDS
        if self._seconds:
            limit = max(LEAST_SECONDS, FACTOR * max(self._seconds))
        for worker, (start, _) in list(self._busy.items()):
            if time.monotonic() - start > limit:
                self._dismiss(worker, f"did not finish in {limit:.3g} s")

    def _kill(self, worker: Connection) -> None:
        with suppress(ProcessLookupError):
            os.kill(self._pids[worker], signal.SIGKILL)
            os.killpg(self._pids[worker], signal.SIGKILL)

    def _dismiss(self, worker: Connection, how: str | None) -> None:
        self._kill(worker)
        _, status = os.waitpid(self._pids.pop(worker), 0)
        _, number = self._busy.pop(worker)
        worker.close()
        if number is not None:
            self._caller.send((number, Lost(how or _describe_end(status))))


class Forks:
    """The tasks see this process as it was when this object was made."""

    def __init__(self, task: Task) -> None:
        self._pid, self._foreman = _fork(lambda caller: _Foreman(task, caller).run())

    def start(self, numbers: Iterable[int]) -> None:
        self._foreman.send(list(numbers))

    def collect(self, seconds: float) -> Iterator[tuple[int, Any]]:
        """The results that have arrived. It waits so long for the first."""
        try:
            while self._foreman.poll(seconds):
                yield self._foreman.recv()
                seconds = 0
        except (EOFError, ConnectionError):
            raise Error("the process that starts the compilers has died") from None

    def close(self) -> None:
        """Ends the tasks that are left."""
        # To close the pipe is not enough, as another fork of the caller may hold it.
        with suppress(ConnectionError):
            self._foreman.send(None)
        self._foreman.close()
        with suppress(ChildProcessError):
            os.waitpid(self._pid, 0)
