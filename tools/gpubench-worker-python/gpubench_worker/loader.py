"""Makes cases of the definitions that the judge sends."""

from __future__ import annotations

import functools
import sys
from pathlib import Path
from types import ModuleType
from typing import Any, Callable

from . import arrays, frameworks
from .cases import Arguments, Case, choose_params
from .frameworks import USUAL_SEED
from .imports import ImportFailure, Revision, import_source
from .precompile import isolate_extensions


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

    def _import(
        self, source: str, in_task: bool, task: ModuleType | None = None
    ) -> ModuleType:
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
                self._revision = Revision(
                    definition["work_tree"], definition["tree_copy"]
                )
        load = self._load_model if definition["is_model"] else self._load_function
        try:
            function, draw, key = load(definition)
        finally:
            self.check_imports()
        arguments = self._reuse("arguments", key, lambda: draw(USUAL_SEED))
        case = Case(function, arguments, draw, definition)
        case.key += key
        return case

    def _load_function(
        self, definition: dict[str, Any]
    ) -> tuple[Any, Callable[[int], Arguments], str]:
        in_task, name = definition["in_task"], definition["args"]
        make = (
            _find(self._import(definition["args_source"], in_task), name)
            if name
            else tuple
        )
        function = _find(
            self._import(definition["source"], in_task), definition["name"]
        )
        params = choose_params(make, definition["args_params"])

        def draw(seed: int) -> Arguments:
            frameworks.seed(seed)
            return Arguments.of(make(**params))

        return function, draw, repr((name, params))

    def _load_model(
        self, definition: dict[str, Any]
    ) -> tuple[Any, Callable[[int], Arguments], str]:
        """As KernelBench does it: in training mode, and without gradients."""
        source, name = definition["source"], definition["name"]
        task = self._import(definition["args_source"], True)
        import torch

        # A task may stand as its own candidate.
        if Path(source).read_bytes() == Path(definition["args_source"]).read_bytes():
            name = "Model"
        kind = _find(self._import(source, True, task), name)
        torch.set_grad_enabled(False)

        def build() -> Any:
            made = frameworks.make_on_gpu(_find(task, "get_init_inputs"), USUAL_SEED)
            make = functools.partial(kind, *arrays.map_leaves(_move_to_gpu, made))
            return _move_to_gpu(frameworks.make_on_gpu(make, USUAL_SEED))

        def draw(seed: int) -> Arguments:
            made = frameworks.make_on_gpu(_find(task, definition["args"]), seed)
            return Arguments.of(made).map(_move_to_gpu)

        return self._reuse("model", kind, build), draw, ""
