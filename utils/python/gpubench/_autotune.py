"""A drop-in for triton.autotune. docs/Triton.md is the guide."""

from __future__ import annotations

import math
import numbers
import operator
import sys
import time
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ._errors import Error, OptionError, warn
from ._job import CopyError, Job, NoWorkError, Outcome, Settings
from ._library import StrPath
from ._measure import check_callable
from ._progress import Progress
from ._results import Results
from ._sources import spell_all
from ._winners import Winners, identify_code

# What only a tune needs is imported then, so that stored winners start sooner.
if TYPE_CHECKING:
    from ._compilers import Compiled
    from ._worker import Search

OLDEST_TRITON = 3, 6

Key = tuple[Any, ...]


def _is_tracing() -> bool:
    """Whether torch.compile is reading this code, and not running it."""
    torch = sys.modules.get("torch")
    return torch is not None and bool(torch.compiler.is_compiling())


def _pin(value: Any) -> Any:
    """torch.compile may take a size for a symbol. This has it make a graph for each."""
    return operator.index(value) if type(value) is int else value


def _type_of(value: Any) -> str:
    """That of a tensor's or a descriptor's elements. Empty for anything else."""
    if isinstance(value, (int, float)):
        return ""
    if hasattr(value, "dtype"):
        return str(value.dtype)
    if isinstance(value, tuple):
        return " ".join([kind for kind in map(_type_of, value) if kind])
    return str(value.base.dtype) if hasattr(value, "block_shape") else ""


class Autotuner:
    """A tuned kernel. It has the attributes of Triton's `Autotuner`.

    It is no subclass of that, since torch.compile would then tune it all over again.
    """

    fn: Any
    arg_names: list[str]
    keys: list[str]
    configs: list[Any]
    cache: dict[Key, Any]

    def __init__(self, tuner: Any, settings: Settings, path: Path | None) -> None:
        vars(self).update(vars(tuner))
        self._settings, self._path = settings, path
        self._function = tuner.fn
        while self._function.fn is not tuner.base_fn:
            self._function = self._function.fn
        # torch.compile cannot look into the function.
        self._name = str(tuner.base_fn.__name__)
        parameters = getattr(self._function, "params", ())
        self._constants = [p.name for p in parameters if p.is_constexpr]
        self._compiled: dict[Hashable, Compiled] = {}
        self._searches: list[Search] = []

    def __getattr__(self, name: str) -> Any:
        """Triton's methods, such as `warmup` and `prune_configs`, act on this one."""
        from triton.runtime import Autotuner as Original

        if name.startswith("__") or name not in vars(Original):
            raise AttributeError(f"a tuned kernel has no attribute '{name}'")
        return vars(Original)[name].__get__(self, Original)

    def __getitem__(self, grid: Any) -> Callable[..., Any]:
        return partial(self.run, grid=grid, warmup=False)

    def run(self, *args: Any, **kwargs: Any) -> Any:
        named = dict(zip(self.arg_names, args), **kwargs)
        parts = [named[name] for name in self.keys if name in named]
        if is_tracing := _is_tracing():
            parts = [_pin(part) for part in parts]
        for name, value in named.items():
            # Most arguments are integers, and this runs for every launch.
            if (
                not isinstance(value, int)
                and name != "grid"
                and (kind := _type_of(value))
            ):
                parts.append(kind)
        key = tuple(parts)
        if len(self.configs) == 1 and self._settings.reference is None:
            config = self.configs[0]
        elif key in self.cache:
            config = self.cache[key]
        else:
            config = self._miss(key, named, args, kwargs)
        self.best_config = config
        values = config.all_kwargs()
        if config.pre_hook is not None:
            config.pre_hook({**named, **values})
        # torch.compile refuses this keyword, whatever its value.
        if is_tracing and config.num_ctas == 1:
            del values["num_ctas"]
        return self.fn.run(*args, **kwargs, **values)

    @property
    def trials(self) -> Results:
        """The records of every tune in this process, each ending with its winner."""
        return Results(record for search in self._searches for record in search.records)

    def write_report(self, path: StrPath) -> None:
        """Writes the tunes of this process in the format that `path` ends with."""
        from ._worker import Search

        if not self._searches:
            raise Error(
                f"this process has no trials of '{self._name}': it was not called, its "
                "winners were stored, or it was tuned without copies"
            )
        Search.write(self._searches, path)

    def _miss(
        self, key: Key, named: dict[str, Any], args: Key, kwargs: dict[str, Any]
    ) -> Any:
        choose = self._choose
        if "torch._dynamo" in sys.modules:
            import torch

            if _is_tracing():
                index = self._find_while_tracing(tuple(self._describe(named)))
                if index >= 0:
                    return self.configs[index]
                torch._dynamo.graph_break(msg=self._advise("under torch.compile"))
            choose = torch.compiler.disable(choose)
        return choose(key, named, args, kwargs)

    def _advise(self, circumstance: str) -> str:
        return (
            f"gpubench.autotune has no winner for this call of '{self._name}', and "
            f"cannot tune {circumstance}; call it once before, with the same sizes and "
            "types, or set GPUBENCH_AUTOTUNE=off to take the winner of the nearest key"
        )

    def _describe(self, named: dict[str, Any]) -> Iterator[tuple[str, Any]]:
        """A stored winner outlives this caller, so its constants count too."""
        for name in [name for name in self.arg_names if name in named]:
            is_keyed = name in self.keys or name in self._constants
            if is_keyed and not hasattr(value := _pin(named[name]), "data_ptr"):
                yield name, value
            elif kind := _type_of(named[name]):
                yield name, kind.replace("torch.", "")

    def _open_winners(self, key: dict[str, Any], configs: Iterable[Any]) -> Winners:
        import triton

        driver = triton.runtime.driver.active
        device = driver.get_current_device()
        call = {
            "kernel": self._name,
            "device": driver.get_device_interface().get_device_name(device),
            "triton": triton.__version__,
            "code": identify_code(self, self._function, self._settings),
            "key": key,
        }
        return Winners(call, configs, self._path)

    def _find_while_tracing(self, key: tuple[tuple[str, Any], ...]) -> int:
        """The index of a stored winner, or -1. torch.compile runs this as it is."""
        winners = self._open_winners(spell_all(dict(key)), self.configs)
        # A pruner needs the real arguments.
        found = winners.find(may_guess=self.early_config_prune is None)
        return -1 if found is None else self.configs.index(winners.configs[found])

    # This is all that torch.compiler.assume_constant_result does.
    vars(_find_while_tracing)["_dynamo_marked_constant"] = True

    def _choose(
        self, key: Key, named: dict[str, Any], args: Key, kwargs: dict[str, Any]
    ) -> Any:
        from triton.runtime import JITFunction, driver

        self.nargs = dict(zip(self.arg_names, args))
        try:
            configs = self.prune_configs(kwargs)
            # Triton's interpreter has no speed to tune.
            if not isinstance(self._function, JITFunction):
                return configs[0]
            described = spell_all(dict(self._describe(named)))
            winners = self._open_winners(described, configs)
            if (found := winners.find()) is None:
                job = Job(
                    self,
                    self._function,
                    self._settings,
                    driver.active.get_current_device(),
                    described,
                    args,
                    kwargs,
                    winners.configs,
                    Progress(f"tuning {self._name}"),
                )
                found = self._tune(job, winners)
        except NoWorkError:
            return configs[0]
        finally:
            # It would keep the tensors alive.
            self.nargs = {}
        config = self.cache[key] = winners.configs[found]
        # Triton zeroes these after each tune, which a caller may rely on.
        if not kwargs.get("warmup"):
            self.pre_hook({**named, **config.all_kwargs()}, reset_only=True)
        return config

    def _check_runnable(self, job: Job) -> None:
        import torch

        if job.kwargs.get("warmup"):
            raise NoWorkError
        tensors = (t for _, t in job.leaves() if isinstance(t, torch.Tensor))
        if any(t.untyped_storage().device.type == "meta" for t in tensors):
            raise Error(self._advise("on tensors without data"))
        if torch.cuda.is_available() and torch.cuda.is_current_stream_capturing():
            raise Error(self._advise("while a graph is being captured"))

    def _tune(self, job: Job, winners: Winners) -> int:
        from triton import knobs

        from ._in_place import tune_in_place

        if len(job.configs) == 1 and self._settings.reference is None:
            return 0
        self._check_runnable(job)
        start = time.perf_counter()
        with winners.turn() as job.on_wait:
            if (found := winners.find()) is not None:
                return found
            job.hints, job.doubts = winners.advise()
            outcome = self._tune_on_copies(job)
            if outcome and not outcome.is_blind:
                winners.add(outcome)
        if not outcome:
            # Ranks that talk to each other must all launch, so none may wait its turn.
            with closing(job.progress):
                outcome = tune_in_place(job, self._compiled)
            winners.add(outcome)

        self.bench_time = time.perf_counter() - start
        self.configs_timings = {job.configs[i]: t for i, t in outcome.timings.items()}
        if knobs.autotuning.print:
            print(
                f"gpubench tuned {job.name} for {job.describe_key()} in "
                f"{self.bench_time:.2f} s: {job.configs[outcome.winner]}"
            )
        if outcome.is_blind:
            warn(
                f"'{job.name}' wrote nothing but zeros, infinities and NaNs for "
                f"{job.describe_key()}, so its winner is not verified and not stored; "
                "make the first call with real data"
            )
        if failures := job.describe_failures(outcome):
            warn(failures)
        return outcome.winner

    def _tune_on_copies(self, job: Job) -> Outcome | None:
        from ._replay import tune_on_copies

        try:
            with closing(job.progress):
                outcome, search = tune_on_copies(job, self._compiled)
        except CopyError as reason:
            warn(
                f"'{job.name}' cannot be tuned on copies, since {reason}. It is tuned "
                "in this process, as Triton would: nothing is verified, a fault ends "
                "the process, and memory that is no argument needs hooks to restore it"
            )
            return None
        self._searches.append(search)
        return outcome


def _check_number(name: str, value: Any, kind: type, may_be_zero: bool) -> None:
    is_number = isinstance(value, kind) and not isinstance(value, bool)
    is_good = is_number and (0 < value < math.inf or (may_be_zero and value == 0))
    if value is not None and not is_good:
        noun = "whole number" if kind is numbers.Integral else "number"
        bound = "of at least 0" if may_be_zero else "above 0"
        raise OptionError(f"{name}: expected a {noun} {bound}, found {value!r}")


def autotune(
    configs: Sequence[Any],
    key: Sequence[str],
    *args: Any,
    reference: Callable[..., object] | None = None,
    ignore: str | Iterable[str] = (),
    rtol: float | None = None,
    atol: float | None = None,
    budget: int | None = None,
    time_limit: float | None = None,
    timeout: float | None = None,
    winners: StrPath | None = None,
    **kwargs: Any,
) -> Callable[[Any], Autotuner]:
    """A decorator like `triton.autotune`, whose other arguments it takes too.

    `reference` takes the kernel's arguments, and writes or returns the right outputs.
    Without it, they are those on which most configurations agree. `ignore` names the
    arguments whose contents may differ. A search takes at most `budget` trials and
    `time_limit` seconds, and a launch `timeout` seconds. `winners` is the file that
    keeps them, in place of the cache.
    """
    import triton

    if tuple(map(int, triton.__version__.split(".")[:2])) < OLDEST_TRITON:
        oldest = ".".join(map(str, OLDEST_TRITON))
        raise Error(
            f"autotune needs Triton {oldest} or later, not {triton.__version__}"
        )
    if reference is not None:
        check_callable(reference)
    _check_number("budget", budget, numbers.Integral, may_be_zero=False)
    for name, value in ("time_limit", time_limit), ("timeout", timeout):
        _check_number(name, value, numbers.Real, may_be_zero=False)
    for name, value in ("rtol", rtol), ("atol", atol):
        _check_number(name, value, numbers.Real, may_be_zero=True)
    ignored = frozenset([ignore] if isinstance(ignore, str) else ignore)
    settings = Settings(reference, ignored, budget, time_limit, timeout, rtol, atol)
    path = None if winners is None else Path(winners).absolute()
    decorate = triton.autotune(configs, key, *args, **kwargs)

    def wrap(fn: Any) -> Autotuner:
        tuner = decorate(fn)
        for name in sorted(ignored.difference(tuner.arg_names)):
            raise OptionError(
                f"ignore: '{tuner.base_fn.__name__}' has no argument '{name}'"
            )
        return Autotuner(tuner, settings, path)

    return wrap
