"""Tunes a call on the caller's own tensors, as Triton does."""

from __future__ import annotations

import math
import random
import time
from collections.abc import Hashable, Iterator
from contextlib import closing, contextmanager
from typing import Any

from ._compilers import Binary, Compiled, Compilers
from ._job import UNFIT, CopyError, Job, Launch, Outcome
from ._parameters import Pointer, lay_out


def _choose(job: Job) -> list[int]:
    """A fault would end the process, so what has faulted elsewhere is left out."""
    rest = list(range(len(job.configs)))
    if len(rest) > (job.settings.trials or 0):
        random.Random(0).shuffle(rest)
    order = list(dict.fromkeys([*job.hints, *rest]))
    return ([i for i in order if i not in job.doubts] or order)[: job.settings.trials]


def _find_updated(job: Job, launch: Launch, binary: Binary) -> list[Any]:
    """The tensors that a second launch would leave otherwise than the first."""
    try:
        parameters = list(enumerate(lay_out(launch, binary)))
    except CopyError:
        return [tensor for _, tensor in job.leaves()]
    tensors = {i: p.tensor for i, p in parameters if isinstance(p, Pointer)}

    def storage(tensor: Any) -> int:
        return int(getattr(tensor, "untyped_storage", lambda: tensor)().data_ptr())

    read = {storage(t) for i, t in tensors.items() if binary.accesses.reads(i)}
    written = (t for i, t in tensors.items() if binary.accesses.writes(i))
    return [tensor for tensor in written if storage(tensor) in read]


@contextmanager
def _restoring() -> Iterator[dict[int, tuple[Any, Any]]]:
    saved: dict[int, tuple[Any, Any]] = {}
    try:
        yield saved
    finally:
        for tensor, values in saved.values():
            tensor.data.copy_(values)


def tune_in_place(job: Job, known: dict[Hashable, Compiled]) -> Outcome:
    import torch

    start, pending = time.monotonic(), _choose(job)
    total = len(pending)
    launches = job.bind([job.configs[i] for i in pending], lambda tensor: tensor)
    timings: dict[int, list[float]] = {}
    failures: dict[int, tuple[str, str]] = {}
    left = list(range(total))
    with closing(Compilers(job, launches, known)) as compilers, _restoring() as saved:
        compilers.start(left)
        while left and not (
            len(timings) > len(failures)
            and time.monotonic() - start >= (job.settings.time_limit or math.inf)
        ):
            place, compiled = compilers.take(left)
            left.remove(place)
            index, timing = pending[place], [math.inf] * 3
            if not isinstance(compiled, Binary):
                failures[index] = compiled.kind, compiled.message
            elif not all(launches[place].grid):
                failures[index] = UNFIT, "its grid is empty"
            else:
                for tensor in _find_updated(job, launches[place], compiled):
                    if isinstance(tensor, torch.Tensor) and id(tensor) not in saved:
                        # The GPU may have no room for it.
                        saved[id(tensor)] = tensor, tensor.detach().to("cpu", copy=True)
                job.tuner.nargs = job.name_all(job.args, {})
                config = job.configs[index]
                timing = job.tuner._bench(*job.args, config=config, **job.kwargs)
                if timing == [math.inf] * 3:
                    failures[index] = UNFIT, "it needs more than the device has"
            timings[index] = timing
            job.progress.show(f"{len(timings)} of {total} trials")
    if len(failures) == len(timings):
        raise job.all_failed(failures)
    winner = min(timings.keys() - failures.keys(), key=timings.__getitem__)
    return Outcome(winner, "none", timings, failures)
