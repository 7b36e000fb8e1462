"""Compiles the configurations of a Triton kernel on every core, without the GPU."""

from __future__ import annotations

import dataclasses
import traceback
from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace
from typing import Any, Union

from ._accesses import Accesses, find_accesses
from ._forks import Forks, Lost
from ._job import UNFIT, Job, Launch


@dataclasses.dataclass(frozen=True)
class Binary:
    #: In Triton's cache.
    path: str
    #: As Triton has them.
    signature: dict[str, Any]
    metadata: dict[str, Any]
    accesses: Accesses


@dataclasses.dataclass(frozen=True)
class Refusal:
    kind: str
    message: str


Compiled = Union[Binary, Refusal]


def _refuse(error: BaseException) -> Refusal:
    from triton.compiler.errors import CompileTimeAssertionFailure
    from triton.runtime.errors import OutOfResources

    # An error in a function that the kernel calls is the cause of another.
    chain = [error]
    while chain[-1].__cause__:
        chain.append(chain[-1].__cause__)
    is_unfit = isinstance(chain[-1], (CompileTimeAssertionFailure, OutOfResources))
    text = "".join(
        line for e in chain for line in traceback.format_exception_only(type(e), e)
    )
    return Refusal(UNFIT if is_unfit else "compile", text.strip()[:4000])


class _Compiler:
    """Is made in the caller's process, and called in forks of it."""

    def __init__(self, job: Job, launches: Sequence[Launch], first: int) -> None:
        from triton.runtime import cache, driver

        self._job, self._launches, self._first = job, launches, first
        self._driver = driver.active
        self._target = driver.active.get_current_target()
        properties = driver.active.utils.get_device_properties(job.device)
        self._shared_bytes = properties["max_shared_mem"]
        self._is_prepared = False
        # Each fork would otherwise spend most of a second on these.
        cache.triton_key()
        job.function.device_caches[job.device][-2].hash()
        hash(job.function)

    def __call__(self, index: int) -> Iterator[Compiled]:
        self._prepare()
        launch = self._launches[index]
        try:
            kernel = self._job.function.run(
                *launch.args, grid=launch.grid, warmup=True, **launch.kwargs
            )
            self._check_fit(kernel.metadata.shared)
            yield self._describe(kernel)
        except Exception as error:
            yield _refuse(error)
            return
        # All configurations usually share the C module that launches them.
        if index == self._first:
            with suppress(Exception):
                self._driver.launcher_cls(kernel.src, kernel.metadata)

    def _prepare(self) -> None:
        """Keeps Triton from the GPU, which a fork cannot use."""
        from triton._C.libtriton import llvm
        from triton.runtime import driver

        if self._is_prepared:
            return
        self._is_prepared = True
        stand_in = SimpleNamespace(
            get_current_device=lambda: self._job.device,
            get_current_stream=lambda device=None: 0,
            get_current_target=lambda: self._target,
        )
        driver.set_active(stand_in)
        self._job.function.pre_run_hooks = []
        translate = llvm.to_module

        # What does not fit is also the slowest to optimise and to assemble.
        def translate_if_fit(module: Any, context: Any) -> Any:
            self._check_fit(module.get_int_attr("ttg.shared") or 0)
            return translate(module, context)

        llvm.to_module = translate_if_fit

    def _check_fit(self, shared_bytes: int) -> None:
        from triton.runtime.errors import OutOfResources

        if shared_bytes > self._shared_bytes:
            raise OutOfResources(shared_bytes, self._shared_bytes, "shared memory")

    def _describe(self, kernel: Any) -> Binary:
        paths = {Path(n).suffix[1:]: p for n, p in kernel.metadata_group.items()}
        backend = self._job.function.device_caches[self._job.device][-2]
        return Binary(
            paths[backend.binary_ext],
            kernel.src.signature,
            kernel.metadata._asdict(),
            find_accesses(paths["ttir"]) if "ttir" in paths else Accesses(),
        )


class Compilers:
    """Launches are known by their indices."""

    def __init__(
        self, job: Job, launches: Sequence[Launch], known: dict[Hashable, Compiled]
    ) -> None:
        """`known` holds what earlier jobs have compiled, and gets what this does."""
        self._job, self._launches, self._known = job, launches, known
        self._started: set[Hashable] = set()
        self._forks: Forks | None = None
        # Triton's cache may have been emptied.
        for key, compiled in list(known.items()):
            if isinstance(compiled, Binary) and not Path(compiled.path).exists():
                del known[key]

    def start(self, indices: Iterable[int]) -> None:
        new = []
        for index in indices:
            key = self._launches[index].specialisation
            if key not in self._known and key not in self._started:
                self._started.add(key)
                new.append(index)
        if new:
            if not self._forks:
                self._forks = Forks(_Compiler(self._job, self._launches, new[0]))
            self._forks.start(new)

    def take(self, indices: Sequence[int]) -> tuple[int, Compiled]:
        """The first of `indices` that is ready. They must have been started."""
        seconds = 0.0
        while True:
            for index, result in self._forks.collect(seconds) if self._forks else ():
                if isinstance(result, Lost):
                    result = Refusal("compile", f"the compiler {result.how}")
                self._known[self._launches[index].specialisation] = result
            for index in indices:
                if compiled := self._known.get(self._launches[index].specialisation):
                    return index, compiled
            self._job.progress.show()
            seconds = 0.25

    def close(self) -> None:
        if self._forks:
            self._forks.close()
