"""Searches for the fastest configuration of a callable."""

from __future__ import annotations

import ctypes
import dataclasses
import inspect
import json
import os
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, Callable

from ._call import Call, calling
from ._errors import Error, OptionError, describe
from ._identity import identify
from ._library import CALLBACK, StrPath, encode, encode_path, library
from ._library import check as check_error
from ._measure import Case, Function, check_callable, create_case, warn_of
from ._params import Scalar, name_of, to_scalar
from ._record import Record, from_library, to_library
from ._results import Results, capture
from ._verifier import BlindCheckError, Verifier, WrongResultError

Tunable = Callable[..., object]


@dataclasses.dataclass(repr=False)
class Tuning:
    """The outcome of `tune`. It prints as a table."""

    #: The best configuration, to be passed as keywords.
    config: dict[str, Any]
    #: The `winner` record, with fresh figures.
    winner: Record
    #: In the order in which they were tried.
    trials: Results
    _table: str

    def __repr__(self) -> str:
        doubts = "".join(f", {w['code']}" for w in self.winner.get("warnings", ()))
        return f"<Tuning of {len(self.trials)} trials: {self.config}{doubts}>"

    def __str__(self) -> str:
        return self._table


class _Values:
    """Maps the caller's objects to the scalars of a record, and back."""

    def __init__(self) -> None:
        self._objects: dict[tuple[str, bool, Scalar], object] = {}

    def add(self, name: str, value: object) -> Scalar:
        scalar = to_scalar(value)
        known = self._objects.setdefault(self._key(name, scalar), value)
        if known is not value and known != value:
            raise OptionError(f"two values of '{name}' are both written '{scalar}'")
        return scalar

    def add_all(self, name: str, values: Iterable[object]) -> list[Scalar]:
        if isinstance(values, (str, bytes)) or not isinstance(values, Iterable):
            found = type(values).__name__
            raise TypeError(f"expected a list of values for '{name}', found '{found}'")
        return [self.add(name, value) for value in values]

    def restore(self, config: Mapping[str, Scalar]) -> dict[str, Any]:
        return {k: self._objects[self._key(k, v)] for k, v in config.items()}

    def opaque(self) -> list[object]:
        """Those that a record does not fully describe, such as functions."""
        plain = bool, int, float, str, type(None)
        return [v for v in self._objects.values() if not isinstance(v, plain)]

    @staticmethod
    def _key(name: str, scalar: Scalar) -> tuple[str, bool, Scalar]:
        return name, isinstance(scalar, bool), scalar


class _ExcludedError(Exception):
    pass


def _kind_of(error: Exception) -> str:
    """The error.kind for an exception of Python, PyTorch, CuPy or Triton."""
    names = " ".join(kind.__name__ for kind in type(error).__mro__)
    if "MemoryError" in names:
        return "out-of-memory"
    if any(word in names for word in ("Compil", "OutOfResources", "PTXAS")):
        return "compile"
    return "launch"


def _taking_config(
    rule: Tunable, tuned: Collection[str], fixed: Mapping[str, object]
) -> Tunable:
    """Passes a constraint just the parameters that it names."""
    wanted = inspect.signature(rule).parameters
    if len(wanted) == 1 and not any(
        name in tuned or p.kind is p.VAR_KEYWORD for name, p in wanted.items()
    ):
        return rule
    required = [
        name
        for name, p in wanted.items()
        if p.default is p.empty
        and p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)
        and name not in tuned
    ]
    for name in required:
        if name not in fixed:
            raise OptionError(f"a constraint takes the unknown parameter '{name}'")
    bound = partial(rule, **{name: fixed[name] for name in required})
    takes_all = any(p.kind is p.VAR_KEYWORD for p in wanted.values())
    used = [name for name in tuned if takes_all or name in wanted]
    return lambda config: bound(**{name: config[name] for name in used})


class _Tuner:
    """A gpubench_tuner and its callbacks."""

    def __init__(self, call: Call, like: Case, values: _Values, space: object) -> None:
        self._call, self._like, self._values = call, like, values
        out = ctypes.c_void_p()
        error = library().gpubench_tuner_create(
            json.dumps(space).encode(),
            create_case(call, like),
            call.callback(CALLBACK, self._bind),
            None,
            ctypes.byref(out),
        )
        self._handle = call.own("tuner", out.value or 0)
        check_error(error, OptionError)

    def set_filter(self, rules: Sequence[Tunable]) -> None:
        def apply() -> None:
            config = self._config()
            if not all(rule(config) for rule in rules):
                raise _ExcludedError

        def exclude(error: Exception) -> None:
            if isinstance(error, _ExcludedError):
                self._reject("other", "")
            else:
                self._call.exception = error

        callback = self._call.callback(CALLBACK, apply, exclude)
        library().gpubench_tuner_set_filter(self._handle, callback)

    def set_verify(self, check: Tunable, reset: Function | None) -> None:
        verifier = Verifier(check, reset)

        def verify() -> None:
            verifier.run(self._bound())

        def blame(error: Exception) -> None:
            if isinstance(error, BlindCheckError):
                self._call.exception = OptionError(str(error))
            else:
                self._blame(error)

        callback = self._call.callback(CALLBACK, verify, blame)
        library().gpubench_tuner_set_verify(self._handle, callback)

    def run(self, settings: int) -> list[Record]:
        out = to_library(self._call)
        self._call.check(library().gpubench_tuner_run(self._handle, settings, out))
        return from_library(out)

    def write(self, path: StrPath) -> None:
        error = library().gpubench_tuner_write(self._handle, encode_path(path), None)
        self._call.check(error)

    def _config(self) -> dict[str, Any]:
        text = library().gpubench_tuner_config(self._handle)
        return self._values.restore(json.loads(text))

    def _bound(self) -> Function:
        return partial(self._like.fn, **self._config())

    def _bind(self) -> None:
        case = dataclasses.replace(self._like, fn=self._bound())
        handle = create_case(self._call, case, self._blame)
        library().gpubench_tuner_offer(self._handle, handle)

    def _blame(self, error: Exception) -> None:
        if isinstance(error, WrongResultError):
            self._reject("wrong-result", str(error))
        else:
            self._reject(_kind_of(error), describe(error))

    def _reject(self, kind: str, message: str) -> None:
        library().gpubench_tuner_reject(self._handle, encode(kind), encode(message))


def _conclude(records: list[Record], values: _Values, table: str) -> Tuning:
    *trials, last = records
    if last.get("kind") != "winner":
        raise Error(f"no configuration worked\n{table}")
    warn_of(next(trial for trial in trials if trial.ok), "timer-fallback")
    return Tuning(values.restore(last["config"]), last, Results(trials), table)


def _check_space(tune: object) -> None:
    if not isinstance(tune, Mapping):
        found = type(tune).__name__
        raise TypeError(f"expected a dict of lists for 'tune', found '{found}'")
    for name in tune:
        if not isinstance(name, str):
            raise TypeError(f"expected keywords as the keys of 'tune', found {name!r}")


def _check_writable(path: Path) -> None:
    """Finds out before the search what would spoil its end."""
    if path.is_dir() or not os.access(path if path.exists() else path.parent, os.W_OK):
        raise OptionError(f"output: cannot write to '{path}'")


def tune(
    fn: Tunable,
    tune: Mapping[str, Iterable[object]],
    *,
    constraints: Iterable[str | Tunable] = (),
    defaults: Mapping[str, object] | None = None,
    check: Tunable | None = None,
    reset: Function | None = None,
    metric: str | None = None,
    budget: int | None = None,
    strategy: str | None = None,
    seed: int | None = None,
    time_limit: float | str | None = None,
    journal: StrPath | None = None,
    fresh: bool = False,
    output: StrPath | None = None,
    name: str | None = None,
    params: Mapping[str, object] | None = None,
    bytes: float | None = None,
    flops: float | None = None,
    flops_type: str | None = None,
    setup: Function | None = None,
    **options: object,
) -> Tuning:
    """Finds the values in `tune` for which `fn(**config)` is best, by default in time.

    A constraint is an expression, or a callable that takes parameters by name.
    Each configuration runs once between `reset()` and `check(result)`, and is wrong
    if that raises or returns false. An exception from `fn` fails its configuration.
    A tune that was cut short resumes unless `fresh`. `output` gets a
    report. The other arguments are those of `measure` and of gpubench-tune.
    """
    like = Case(fn, name or name_of(fn), params, bytes, flops, setup, flops_type)
    _check_space(tune)
    for function in check, reset:
        if function is not None:
            check_callable(function)
    if output is not None and os.fspath(output) != "-":
        _check_writable(Path(output))
    if reset and not check:
        raise OptionError("'reset' has no use without 'check'")
    is_single = isinstance(constraints, str) or callable(constraints)
    rules: list[Any] = [constraints] if is_single else list(constraints)
    values = _Values()
    space = {
        "tune": {key: values.add_all(key, choices) for key, choices in tune.items()},
        "defaults": {key: values.add(key, v) for key, v in (defaults or {}).items()},
        "constraints": [rule for rule in rules if isinstance(rule, str)],
        "identity": identify(fn, setup, check, reset, values.opaque()),
        "partial_identity": True,
    }
    filters = [
        _taking_config(rule, tune, params or {})
        for rule in rules
        if not isinstance(rule, str)
    ]
    options.update(budget=budget, strategy=strategy, seed=seed, time_limit=time_limit)
    options.update(journal=journal and os.fspath(journal), fresh=fresh, metric=metric)
    with calling() as call:
        settings = call.options("tune", options)
        tuner = _Tuner(call, like, values, space)
        if filters:
            tuner.set_filter(filters)
        if check:
            tuner.set_verify(check, reset)
        records = tuner.run(settings)
        if output is not None:
            tuner.write(output)
        return _conclude(records, values, capture(tuner.write))
