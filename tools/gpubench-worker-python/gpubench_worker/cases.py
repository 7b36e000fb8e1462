"""A function or a model with its arguments, and the ways of calling it."""

from __future__ import annotations

import copy
import inspect
import sys
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any, Callable

from . import arrays, frameworks
from .imports import ImportFailure
from .state import State


@dataclass
class Arguments:
    """Cases that have the same ones share this, and so the arrays' places."""

    positional: list[Any]
    named: dict[str, Any]

    @classmethod
    def of(cls, made: Any) -> Arguments:
        if isinstance(made, dict):
            return cls([], made)
        return cls(list(made) if isinstance(made, (tuple, list)) else [made], {})

    def map(self, change: Callable[[Any], object]) -> Arguments:
        return Arguments(*arrays.map_leaves(change, (self.positional, self.named)))


def _parameters(function: Any) -> list[inspect.Parameter]:
    try:
        signature = inspect.signature(getattr(function, "forward", function))
    except (TypeError, ValueError):
        return []
    return list(signature.parameters.values())


def _positional_names(function: Any, count: int) -> list[str]:
    kinds = inspect.Parameter.POSITIONAL_ONLY, inspect.Parameter.POSITIONAL_OR_KEYWORD
    names = [p.name for p in _parameters(function) if p.kind in kinds][:count]
    return names + [f"args[{index}]" for index in range(len(names), count)]


def choose_params(
    function: Any, entries: list[dict[str, Any]], given: Collection[str] = ()
) -> dict[str, Any]:
    """The parameters that `function` names, apart from the arguments `given`."""
    wanted = _parameters(function)
    kinds = {p.kind for p in wanted}
    # With *args too it is a wrapper, which does not tell what it can pass on.
    takes_all = inspect.Parameter.VAR_KEYWORD in kinds and (
        inspect.Parameter.VAR_POSITIONAL not in kinds
    )
    return {
        e["name"]: float(e["value"]) if e["is_float"] else e["value"]
        for e in entries
        if e["name"] not in given
        and (takes_all or any(p.name == e["name"] for p in wanted))
    }


def _convert(value: Any, type_name: str) -> Any:
    """An array of floats in another type of float. Anything else stays."""
    if arrays.is_array_of("torch", value) and value.is_floating_point():
        return value.detach().to(getattr(sys.modules["torch"], type_name))
    is_plain = arrays.is_array_of("numpy", value) or arrays.is_array_of("cupy", value)
    is_number = isinstance(value, getattr(sys.modules.get("numpy"), "floating", ()))
    if is_number or (is_plain and value.dtype.kind == "f"):
        return value.astype(type_name)
    return value


class Case:
    def __init__(
        self,
        function: Any,
        arguments: Arguments,
        draw: Callable[[int], Arguments],
        definition: dict[str, Any],
    ) -> None:
        self.function, self.arguments, self.draw = function, arguments, draw
        self._names = _positional_names(function, len(arguments.positional))
        given = [*self._names, *arguments.named]
        self._params = choose_params(function, definition["params"], given)
        self._inout = definition["inout"]
        if unknown := set(self._inout) - set(given):
            raise ImportFailure(
                f"'inout' names '{min(unknown)}', but the arguments of "
                f"'{definition['name']}' are: {', '.join(given)}"
            )
        #: Equal for cases of one source that come to the same calls.
        self.key = repr((definition["name"], self._params, self._inout))
        leaves = (leaf for _, _, leaf in self._leaves(arguments))
        self.first_state = State([function, *leaves])
        self.result: object = None
        self.result_types: list[str] = []

    def _call(self, function: Any, arguments: Arguments) -> object:
        result = function(*arguments.positional, **arguments.named, **self._params)
        # JAX starts its work from other threads.
        jax = sys.modules.get("jax")
        return jax.block_until_ready(result) if jax else result

    def run(self) -> object:
        return self._call(self.function, self.arguments)

    def _leaves(self, arguments: Arguments) -> Iterator[tuple[str, str, Any]]:
        """Each with the name of its argument, and its own."""
        named = sorted(arguments.named.items(), key=lambda pair: pair[0])
        for argument, value in *zip(self._names, arguments.positional), *named:
            for name, leaf in arrays.leaves(value, argument):
                yield argument, name, leaf

    def describe(self, arguments: Arguments) -> dict[str, object]:
        """Its arrays, and text for all else."""
        inputs, settings = [], [str(len(arguments.positional))]
        for argument, name, leaf in self._leaves(arguments):
            if found := arrays.describe_argument(leaf):
                inputs.append({**found, "name": name, "inout": argument in self._inout})
            else:
                is_plain = isinstance(leaf, (int, float, str))
                settings.append(repr(leaf) if is_plain else type(leaf).__name__)
        return {"inputs": inputs, "settings": ascii(settings)}

    def expect_new_values(self) -> None:
        """Readies the arrays to be written behind their framework's back."""
        if "jax" in sys.modules:
            vars(self.arguments).update(vars(self.arguments.map(_replace_jax_array)))
        # Honest code may keep a packed copy of a tensor until its version changes.
        graph = sys.modules.get("torch.autograd.graph")
        if increment := getattr(graph, "increment_version", None):
            for _, _, leaf in self._leaves(self.arguments):
                if arrays.is_array_of("torch", leaf):
                    increment(leaf)

    def call_without_tf32(self) -> None:
        with frameworks.without_tf32():
            self.result = self.run()

    def call_in_doubles(self) -> None:
        """Leaves the outputs as the usual call does, but rounded only once."""
        function = self.function
        if hasattr(function, "double"):
            function = copy.deepcopy(function).double()
        wide = self.arguments.map(lambda leaf: _convert(leaf, "float64"))
        with frameworks.without_tf32(), frameworks.doubles_by_default():
            result = self._call(function, wide)

        for (_, _, own), (_, _, widened) in zip(
            *map(self._leaves, (self.arguments, wide))
        ):
            if widened is not own and arrays.describe_argument(own):
                getattr(own, "detach", lambda own=own: own)()[...] = widened
        types = iter(self.result_types)
        self.result = arrays.map_leaves(
            lambda leaf: (
                _convert(leaf, next(types))
                if arrays.describe_output(leaf, [])
                else leaf
            ),
            result,
        )


def _replace_jax_array(leaf: Any) -> Any:
    """JAX takes its arrays for constant, and may have kept or donated one."""
    if not arrays.is_array_of("jax", leaf) or not hasattr(leaf.dtype, "kind"):
        return leaf
    numpy = sys.modules["jax"].numpy
    return numpy.zeros(leaf.shape, leaf.dtype, device=leaf.sharding).block_until_ready()
