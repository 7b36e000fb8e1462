"""Which stored winner serves a call of a tuned kernel, and which ones come near."""

from __future__ import annotations

import json
import math
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from . import _winners_file as files
from ._errors import OptionError, warn
from ._job import FAULTS, Outcome, Settings
from ._sources import digest, kernel_sources, python_sources, spell
from ._winners_file import Entry

#: The winners of so many keys start a search.
MAX_HINTS = 6


def _label(values: dict[str, Any]) -> str:
    """A configuration's keywords, as they are stored and compared."""
    return json.dumps(values, default=spell, sort_keys=True)


def _cache_folder() -> Path:
    """It lies in that of findCacheDirectory() in lib/Support/Files.cpp."""
    if chosen := os.environ.get("GPUBENCH_CACHE_DIR"):
        return Path(chosen).absolute() / "winners"
    base = Path(os.environ.get("XDG_CACHE_HOME", ""))
    return (base if base.is_absolute() else Path.home() / ".cache") / "gpubench/winners"


def _distance(entry: Entry, call: Entry) -> tuple[bool, int, float, bool]:
    """Numbers are near by their ratio, and any other difference outweighs that."""
    unlike, octaves = 0, 0.0
    for name, value in call["key"].items():
        other = entry["key"].get(name)
        if {type(value), type(other)} <= {int, float} and value * other > 0:
            octaves += abs(math.log2(value / other))
        else:
            unlike += value != other
    is_stale = any(entry[name] != call[name] for name in ("code", "triton"))
    return entry["device"] != call["device"], unlike, octaves, is_stale


def _is_off() -> bool:
    value = os.environ.get("GPUBENCH_AUTOTUNE") or "on"
    if value not in ("on", "off"):
        raise OptionError(f"GPUBENCH_AUTOTUNE: expected 'on' or 'off', found '{value}'")
    return value == "off"


def identify_code(tuner: Any, function: Any, settings: Settings) -> str:
    """It changes with anything of the kernel's that could change its winners."""
    helpers = [settings.reference, tuner.early_config_prune, tuner.perf_model]
    helpers += (config.pre_hook for config in tuner.configs)
    helpers += [tuner.pre_hook] if tuner.user_defined_pre_hook else []
    wrapper = tuner.fn
    while wrapper is not function:
        helpers += getattr(wrapper, "values", {}).values()
        wrapper = wrapper.fn
    return digest(
        [
            list(kernel_sources(function)),
            python_sources(helpers),
            sorted({_label(config.all_kwargs()) for config in tuner.configs}),
            [settings.rtol, settings.atol, sorted(settings.ignore)],
            [settings.budget, settings.time_limit, tuner.configs_top_k],
        ]
    )


class Winners:
    """As one call sees them. Configurations are known by their indices."""

    def __init__(self, call: Entry, configs: Iterable[Any], path: Path | None) -> None:
        """`path` is the user's file, if there is one."""
        self._call = call
        labelled = {_label(config.all_kwargs()): config for config in configs}
        #: Without repetitions.
        self.configs = list(labelled.values())
        self._indices = {label: index for index, label in enumerate(labelled)}
        cached = _cache_folder() / f"{call['kernel'][:200]}.json"
        #: The last takes new winners. An installed package cannot be written to.
        self._paths = [path] if path else []
        if not path or not files.is_writable(path):
            self._paths.append(cached)

    def find(self, may_guess: bool = True) -> int | None:
        """None if the call needs a tune, or would need a guess."""
        is_off, ranked = may_guess and _is_off(), self._rank()
        if ranked and (is_off or files.is_for(ranked[0], self._call)):
            return self._indices[_label(ranked[0]["config"])]
        if not is_off:
            return None
        warn(
            f"GPUBENCH_AUTOTUNE is off and '{self._call['kernel']}' has no stored "
            f"winner, so it runs with its first configuration ({self.configs[0]})"
        )
        return 0

    def advise(self) -> tuple[list[int], list[int]]:
        """The configurations to try first, and those to try last."""
        ranked = self._rank()
        hints = dict.fromkeys(self._indices[_label(e["config"])] for e in ranked)
        current = (entry for entry in ranked if entry["code"] == self._call["code"])
        faulted = {_label(c) for entry in current for c in entry.get("faulted", ())}
        doubts = [index for label, index in self._indices.items() if label in faulted]
        return list(hints)[:MAX_HINTS], doubts

    def add(self, outcome: Outcome) -> None:
        def describe(index: int) -> object:
            values = self.configs[index].all_kwargs()
            return json.loads(json.dumps(values, default=spell))

        entry = {**self._call, "config": describe(outcome.winner)}
        entry["verified"] = outcome.verified
        if faulted := [
            i for i, (kind, _) in outcome.failures.items() if kind in FAULTS
        ]:
            entry["faulted"] = list(map(describe, sorted(faulted)))
        try:
            files.add(self._paths[-1], entry)
        except OSError as error:
            warn(f"cannot keep a winner in '{self._paths[-1]}': {error.strerror}")

    @contextmanager
    def turn(self) -> Iterator[Callable[[], None]]:
        """Of the processes that share a cache, one at a time tunes for this call.

        It gives a function that ends the turn early. Call that before waiting for a
        device, whose holder may be waiting for this turn.
        """
        path = _cache_folder() / f"{digest(self._call)}.lock"
        with ExitStack() as stack:
            # Without a lock each process tunes for itself, which is only slower.
            with suppress(OSError):
                stack.enter_context(files.locked(path))
                stack.callback(path.unlink, missing_ok=True)
            yield stack.close

    def _rank(self) -> list[Entry]:
        """Those that are among the configurations, the nearest first."""
        usable = (
            entry
            for path in self._paths
            for entry in files.read(path)
            if entry["kernel"] == self._call["kernel"]
            and _label(entry["config"]) in self._indices
        )
        return sorted(
            usable,
            key=lambda e: (not files.is_for(e, self._call), _distance(e, self._call)),
        )
