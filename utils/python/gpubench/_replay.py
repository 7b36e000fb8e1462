"""Tunes a call on copies of its tensors, in a worker that it can afford to lose."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Hashable, Mapping, Sequence
from contextlib import closing, suppress

from ._compilers import Compiled, Compilers
from ._copies import Copies
from ._errors import Error
from ._forks import count_cores
from ._job import FAULTS, UNFIT, WRONG, CopyError, Job, Outcome
from ._params import Scalar
from ._record import Record
from ._sources import spell_all
from ._trials import NewOutputError, Trials
from ._triton import quantiles_of
from ._worker import Search, Worker

#: Each search finds the configurations that agree with one. So many are made
#: before the outputs are taken to differ by design.
MAX_SEARCHES = 4


@dataclasses.dataclass
class _Tally:
    """What one search has found."""

    search: Search
    trials: dict[int, Record]
    winner: int | None

    def failures(self, *kinds: str) -> dict[int, tuple[str, str]]:
        """Those of the given kinds, or else all."""
        failed = {i: r["error"] for i, r in self.trials.items() if r.status == "failed"}
        return {
            index: (error["kind"], error["message"])
            for index, error in failed.items()
            if not kinds or error["kind"] in kinds
        }

    @property
    def right(self) -> set[int]:
        """A configuration is pruned only after its outputs have passed."""
        return self.trials.keys() - self.failures().keys()


def _scalars(values: Mapping[str, Scalar]) -> list[dict[str, object]]:
    return [
        {"name": name, "value": value, "is_float": isinstance(value, float)}
        for name, value in values.items()
    ]


def _timing(record: Record) -> list[float]:
    if "time" not in record.metrics:
        return [math.inf] * 3
    times = [ns / 1e6 for ns in record.samples or [record.value]]
    return quantiles_of(times, [0.5, 0.2, 0.8])


class _Replay:
    """Searches until it is clear which configurations are right."""

    def __init__(self, job: Job, trials: Trials, worker: Worker) -> None:
        self._job, self._trials, self._worker = job, trials, worker
        given = [spell_all(config.all_kwargs()) for config in job.configs]
        names = dict.fromkeys(name for params in given for name in params)
        self._params = [{name: each.get(name) for name in names} for each in given]

    def run(self) -> tuple[Outcome, Search]:
        judge = self._vote if self._job.settings.reference is None else self._check
        while True:
            with suppress(NewOutputError):
                tally = judge()
                return self._conclude(tally), tally.search

    def _check(self) -> _Tally:
        self._trials.poisons = True
        tally = self._search()
        if tally.winner is None and tally.failures(WRONG):
            # The kernel may rely on what the caller has put where it does not write.
            self._trials.poisons = False
            if (again := self._search()).winner is not None:
                return again
        return tally

    def _vote(self) -> _Tally:
        """The search whose right configurations outnumber any others that agree."""
        tallies = [self._search()]
        while tallies[-1].winner is not None:
            placed = set().union(*(tally.right for tally in tallies))
            dissenters = [i for i in tallies[-1].failures(WRONG) if i not in placed]
            best, *others = sorted(tallies, key=lambda tally: -len(tally.right))
            leads = all(len(best.right) > len(other.right) for other in others)
            if leads and len(best.right) > len(dissenters):
                return best
            if not dissenters or len(tallies) == MAX_SEARCHES:
                raise self._disagreement(best)
            tallies.append(self._search(dissenters))
            # Each of them is wrong even by itself, as with a race.
            if self._trials.setter not in dissenters:
                if leads:
                    return best
                raise self._disagreement(best)
        return tallies[-1]

    def _disagreement(self, tally: _Tally) -> Error:
        assert tally.winner is not None
        index, (_, message) = next(iter(tally.failures(WRONG).items()))
        configs = self._job.configs
        return Error(
            f"no result of '{self._job.name}' has a majority of its configurations: "
            f"with ({configs[index]}), {message}, taking ({configs[tally.winner]}) "
            "for right. Give reference= to tell which is right, or name the tensor "
            "in ignore= if it may differ",
            WRONG,
        )

    def _search(self, dissenters: Sequence[int] = ()) -> _Tally:
        job, count = self._job, len(self._job.configs)
        self._trials.begin(list(dissenters))
        is_whole = count <= (job.settings.trials or 0) and not job.settings.time_limit
        first = [*dissenters, *job.hints]
        # The worker takes a while to start.
        self._trials.start([*first, *range(count if is_whole else 0)])
        description = {
            "name": job.name,
            "params": _scalars(job.key),
            "configs": list(map(_scalars, self._params)),
            # The model chooses better if it need not choose far ahead.
            "width": count if is_whole else count_cores() + 2,
            "hints": first,
            "doubts": [i for i in job.doubts if i not in dissenters],
            **({"timeout_s": job.settings.timeout} if job.settings.timeout else {}),
        }
        search = self._worker.search(description, job.settings, self._trials.answer)
        index_of = {tuple(p.values()): i for i, p in enumerate(self._params)}

        def find(values: Mapping[str, Scalar]) -> int:
            return index_of[tuple(values.get(name) for name in self._params[0])]

        trials = {
            find(r.params): r for r in search.records if r.get("kind") != "winner"
        }
        winners = [
            find(r["config"]) for r in search.records if r.get("kind") == "winner"
        ]
        tally = _Tally(search, trials, winners[0] if winners else None)
        self._trials.faults.update(tally.failures(*FAULTS))
        return tally

    def _conclude(self, tally: _Tally) -> Outcome:
        failures = {
            index: (UNFIT if index in self._trials.unfit else kind, message)
            for index, (kind, message) in tally.failures().items()
        }
        if tally.winner is None:
            for _, message in tally.failures("out-of-memory").values():
                raise CopyError(f"the worker lacks memory ({message})")
            raise self._job.all_failed(failures)
        authority = self._trials.authority()
        return Outcome(
            tally.winner,
            "self" if authority == "agreement" and len(tally.right) == 1 else authority,
            {index: _timing(record) for index, record in tally.trials.items()},
            failures,
            self._trials.is_blind,
        )


def _tune(job: Job, known: dict[Hashable, Compiled]) -> tuple[Outcome, Search]:
    from triton.runtime import driver

    if driver.active.get_current_target().backend != "cuda":
        raise CopyError("only NVIDIA's GPUs have a worker for Triton")
    device = driver.active.get_active_torch_device()
    backend = "host" if device.type == "cpu" else "cuda"
    copies = Copies(backend, device, job.leaves())
    launches = job.bind(job.configs, copies.view)
    copies.restore()
    compilers = Compilers(job, launches, known)
    with closing(compilers), Worker.borrow(backend, job.device) as worker:
        return _Replay(job, Trials(job, copies, launches, compilers), worker).run()


def tune_on_copies(job: Job, known: dict[Hashable, Compiled]) -> tuple[Outcome, Search]:
    """Raises CopyError, with the caller's tensors untouched, if that cannot be done."""
    import torch

    try:
        with torch.no_grad():
            return _tune(job, known)
    except torch.cuda.OutOfMemoryError:
        raise CopyError("the GPU lacks the memory") from None
