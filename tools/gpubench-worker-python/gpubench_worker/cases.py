"""Loads a function or a model, makes its arguments, and calls it."""

from __future__ import annotations

import copy
import functools
import inspect
import sys
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any, Callable

from . import arrays, frameworks
from .imports import ImportFailure, Revision, import_source
from .precompile import isolate_extensions

#: KernelBench's. lib/Python/Inputs.cpp has it too.
USUAL_SEED = 42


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


def _choose_params(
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
        self._params = _choose_params(function, definition["params"], given)
        self._inout = definition["inout"]
        if unknown := set(self._inout) - set(given):
            raise ImportFailure(
                f"'inout' names '{min(unknown)}', but the arguments of "
                f"'{definition['name']}' are: {', '.join(given)}"
            )
        #: Equal for cases of one source that come to the same calls.
        self.key = repr((definition["name"], self._params, self._inout))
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
        graph = sys.modules.get("torch.autograd.graph")
        for _, _, leaf in self._leaves(self.arguments):
            # Honest code may keep a packed copy of a tensor until its version changes.
            if arrays.is_array_of("torch", leaf) and hasattr(graph, "increment_version"):
                graph.increment_version(leaf)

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

        for (_, _, own), (_, _, widened) in zip(*map(self._leaves, (self.arguments, wide))):
            if widened is not own and arrays.describe_argument(own):
                getattr(own, "detach", lambda own=own: own)()[...] = widened
        types = iter(self.result_types)
        self.result = arrays.map_leaves(
            lambda leaf: _convert(leaf, next(types)) if arrays.describe_results(leaf, []) else leaf,
            result,
        )


def _replace_jax_array(leaf: Any) -> Any:
    """JAX takes its arrays for constant, and may have kept or donated one."""
    if not arrays.is_array_of("jax", leaf) or not hasattr(leaf.dtype, "kind"):
        return leaf
    numpy = sys.modules["jax"].numpy
    return numpy.zeros(leaf.shape, leaf.dtype, device=leaf.sharding).block_until_ready()


def _find(module: ModuleType, name: str) -> Any:
    try:
        return functools.reduce(getattr, name.split("."), module)
    except AttributeError:
        raise ImportFailure(f"'{module.__file__}' does not define '{name}'") from None


def _move_to_gpu(value: Any) -> Any:
    torch = sys.modules["torch"]
    is_movable = isinstance(value, (torch.Tensor, torch.nn.Module))
    return value.to("cuda") if is_movable and torch.cuda.is_available() else value


class Loader:
    """Keeps the modules, and the latest model and arguments, for later cases."""

    def __init__(self) -> None:
        self._modules: dict[str, ModuleType] = {}
        self._revision: Revision | None = None
        self._latest: dict[str, tuple[object, Any]] = {}

    def _reuse(self, what: str, key: object, make: Callable[[], Any]) -> Any:
        if what not in self._latest or self._latest[what][0] != key:
            self._latest.pop(what, None)
            self._latest[what] = key, make()
        return self._latest[what][1]

    def _import(self, source: str, in_task: bool, task: ModuleType | None = None) -> ModuleType:
        if source not in self._modules:
            # Globals that are drawn at random must be alike in every process.
            frameworks.seed(USUAL_SEED)
            self._modules[source] = import_source(Path(source), in_task, task)
        return self._modules[source]

    def check_imports(self) -> None:
        if self._revision:
            self._revision.check()

    def load(self, definition: dict[str, Any]) -> Case:
        if not self._latest:
            self._latest["setup"] = None, None
            isolate_extensions(definition["source"], definition["arch"])
            if definition["tree_copy"]:
                self._revision = Revision(definition["work_tree"], definition["tree_copy"])
        load = self._load_model if definition["is_model"] else self._load_function
        try:
            function, draw, key = load(definition)
        finally:
            self.check_imports()
        arguments = self._reuse("arguments", key, lambda: draw(USUAL_SEED))
        case = Case(function, arguments, draw, definition)
        case.key += key
        return case

    def _load_function(self, definition: dict[str, Any]) -> tuple[Any, Callable[[int], Arguments], str]:
        in_task, name = definition["in_task"], definition["args"]
        make = _find(self._import(definition["args_source"], in_task), name) if name else tuple
        function = _find(self._import(definition["source"], in_task), definition["name"])
        params = _choose_params(make, definition["args_params"])

        def draw(seed: int) -> Arguments:
            frameworks.seed(seed)
            return Arguments.of(make(**params))

        return function, draw, repr((name, params))

    def _load_model(self, definition: dict[str, Any]) -> tuple[Any, Callable[[int], Arguments], str]:
        """As KernelBench does it: in training mode, and without gradients."""
        source, name = definition["source"], definition["name"]
        task = self._import(definition["args_source"], True)
        import torch

        # A task may stand as its own candidate.
        if Path(source).read_bytes() == Path(definition["args_source"]).read_bytes():
            name = "Model"
        kind = _find(self._import(source, True, task), name)
        torch.set_grad_enabled(False)

        def build() -> object:
            settings = frameworks.make_on_gpu(_find(task, "get_init_inputs"), USUAL_SEED)
            settings = arrays.map_leaves(_move_to_gpu, settings)
            return _move_to_gpu(frameworks.make_on_gpu(lambda: kind(*settings), USUAL_SEED))

        def draw(seed: int) -> Arguments:
            made = frameworks.make_on_gpu(_find(task, definition["args"]), seed)
            return Arguments.of(made).map(_move_to_gpu)

        return self._reuse("model", kind, build), draw, ""
