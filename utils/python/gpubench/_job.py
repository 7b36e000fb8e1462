"""One call of a Triton kernel that needs a winner, and what its tune comes to."""

from __future__ import annotations

import copy
import dataclasses
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from typing import Any

from ._errors import Error
from ._params import Scalar
from ._progress import Progress

#: Spaces up to this size are searched whole. On the recorded spaces of
#: utils/bench/search.py, the model finds the best configuration in fewer trials.
DEFAULT_BUDGET = 256

#: The kind of a failure that says nothing against the kernel: the configuration
#: does not fit the device, or a `static_assert` rules it out.
UNFIT = "unfit"
WRONG = "wrong-result"
FAULTS = "crash", "timeout"

#: A warning names so many configurations.
MAX_NAMED = 5


class NoWorkError(Exception):
    """The call runs nothing, so it cannot tell one configuration from another."""


class CopyError(Exception):
    """Why a call cannot be tuned on copies, as the end of a sentence."""


@dataclasses.dataclass(frozen=True)
class Settings:
    """The arguments of `autotune` that Triton's lacks, but for `winners`."""

    reference: Callable[..., object] | None
    ignore: frozenset[str]
    budget: int | None
    time_limit: float | None
    timeout: float | None
    rtol: float | None
    atol: float | None

    @property
    def trials(self) -> int | None:
        """The most that a tune may take."""
        return self.budget or (None if self.time_limit else DEFAULT_BUDGET)


@dataclasses.dataclass(frozen=True)
class Launch:
    """A configuration, as the function under all decorators is called for it."""

    args: tuple[Any, ...]
    kwargs: dict[str, Any]
    #: Every parameter by its name.
    bound: dict[str, Any]
    grid: tuple[int, ...]
    #: Launches with equal ones share a binary.
    specialisation: Hashable


@dataclasses.dataclass
class Outcome:
    """Configurations are known by their indices in the job."""

    winner: int
    #: What the outputs were checked against, as a record's context.verified.
    verified: str
    #: The median, the 20th and the 80th percentile, in milliseconds.
    timings: dict[int, list[float]]
    #: The kind and the message of each failure.
    failures: dict[int, tuple[str, str]]
    #: Whether the outputs were such that a wrong configuration would have passed.
    is_blind: bool = False


def find_leaves(name: str, value: Any) -> Iterator[tuple[str, Any]]:
    """The things with an address in an argument, each with the argument's name."""
    if isinstance(value, tuple):
        for member in value:
            yield from find_leaves(name, member)
    elif hasattr(getattr(value, "base", None), "data_ptr"):
        yield name, value.base
    elif hasattr(value, "data_ptr"):
        yield name, value


def replace_leaves(value: Any, replace: Callable[[Any], Any]) -> Any:
    """A descriptor is copied, since hooks change its block shape."""
    if isinstance(value, tuple):
        members = [replace_leaves(member, replace) for member in value]
        return getattr(value, "_make", type(value))(members)
    if hasattr(getattr(value, "base", None), "data_ptr"):
        value = copy.copy(value)
        value.base = replace(value.base)
        return value
    return replace(value) if hasattr(value, "data_ptr") else value


class _Recorder:
    """Takes the place of the compiled function, under the other decorators."""

    def __init__(self, function: Any, device: int) -> None:
        self._device = device
        self._bind = function.device_caches[device][-1]

    def run(self, *args: Any, grid: Any, warmup: bool, **kwargs: Any) -> Launch:
        bound, types, options = self._bind(*args, **kwargs)
        sizes = map(int, (*(grid(bound) if callable(grid) else grid), 1, 1)[:3])
        key = self._device, tuple(types), str(options)
        return Launch(args, kwargs, bound, tuple(sizes), key)


@dataclasses.dataclass
class Job:
    #: The tuned kernel, which has Triton's hooks, and the function that it compiles.
    tuner: Any
    function: Any
    settings: Settings
    device: int
    key: dict[str, Scalar]
    args: tuple[Any, ...]
    #: With `grid` and `warmup`.
    kwargs: dict[str, Any]
    configs: list[Any]
    progress: Progress
    #: The indices of the configurations to try first, and of those to try last.
    hints: list[int] = dataclasses.field(default_factory=list)
    doubts: list[int] = dataclasses.field(default_factory=list)
    #: Called before a wait for the device.
    on_wait: Callable[[], None] = lambda: None

    @property
    def name(self) -> str:
        return str(self.function.__name__)

    def leaves(self) -> Iterator[tuple[str, Any]]:
        for name, value in self.name_all(self.args, self.kwargs).items():
            yield from find_leaves(name, value)

    def name_all(
        self, args: tuple[Any, ...], kwargs: Mapping[str, Any]
    ) -> dict[str, Any]:
        return {**dict(zip(self.function.arg_names, args)), **kwargs}

    def arguments(
        self, replace: Callable[[Any], Any]
    ) -> tuple[tuple[Any, ...], dict[str, Any]]:
        """Those of the call, with other tensors."""
        kwargs = {k: replace_leaves(v, replace) for k, v in self.kwargs.items()}
        return replace_leaves(self.args, replace), kwargs

    def bind(
        self, configs: Iterable[Any], replace: Callable[[Any], Any]
    ) -> list[Launch]:
        """Runs each configuration's hook and the heuristics, but not the kernel."""
        launches = [self._bind(config, replace) for config in configs]
        if not any(all(launch.grid) for launch in launches):
            raise NoWorkError
        return launches

    def _bind(self, config: Any, replace: Callable[[Any], Any]) -> Launch:
        args, kwargs = self.arguments(replace)
        if twice := sorted(kwargs.keys() & config.kwargs.keys()):
            raise ValueError(f"'{twice[0]}' is tuned, so a call cannot give it too")
        kwargs.update(config.all_kwargs())
        if config.pre_hook:
            config.pre_hook(self.name_all(args, kwargs))
        launch: Launch = self._rewrap(self.tuner.fn).run(*args, **kwargs)
        return launch

    def describe_key(self) -> str:
        return " ".join(f"{name}={value}" for name, value in self.key.items())

    def describe_failures(self, outcome: Outcome) -> str:
        """Empty unless some speak of a bug. The wrong configurations come first."""
        failures = sorted(
            (kind != WRONG, kind not in FAULTS, index, kind, message)
            for index, (kind, message) in outcome.failures.items()
            if kind != UNFIT
        )
        lines = [
            f"{len(failures)} of {len(outcome.timings)} configurations of "
            f"'{self.name}' failed for {self.describe_key()}, and were left out:"
        ]
        for *_, index, kind, message in failures[:MAX_NAMED]:
            lines.append(f"  {self.configs[index]}: {kind}: {message.splitlines()[-1]}")
        if len(failures) > MAX_NAMED:
            lines.append(f"  and {len(failures) - MAX_NAMED} more; see its `trials`")
        return "\n".join(lines) if failures else ""

    def all_failed(self, failures: Mapping[int, tuple[str, str]]) -> Error:
        """Quotes the first failure of each kind."""
        firsts = {kind: i for i, (kind, _) in sorted(failures.items(), reverse=True)}
        lines = [f"no configuration of '{self.name}' works:"]
        for kind, index in firsts.items():
            count = sum(other == kind for other, _ in failures.values())
            more = f" (and {count - 1} more)" if count > 1 else ""
            lines.append(f"  {self.configs[index]}{more}: {kind}: {failures[index][1]}")
        return Error("\n".join(lines))

    def _rewrap(self, outer: Any) -> Any:
        if outer is self.function:
            return _Recorder(outer, self.device)
        twin = copy.copy(outer)
        twin.fn = self._rewrap(outer.fn)
        return twin
