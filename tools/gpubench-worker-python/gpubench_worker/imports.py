"""Imports users' files, and keeps a revision's modules apart from today's."""

from __future__ import annotations

import importlib
import importlib.util
import sys
from collections.abc import Iterator
from importlib.machinery import ModuleSpec, SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Any

STANDARD_LIBRARY = Path(importlib.__file__).parent.parent


class ImportFailure(Exception):
    """A file did not load, for the reason that is its cause, or lacks a name."""


class SharedCopyError(Exception):
    """Both sides of a comparison would run one copy of the code."""


def _run_module(path: Path, preset: dict[str, object]) -> ModuleType:
    # Triton and pickle find a function's module by its name.
    name = path.stem
    while name in sys.modules:
        name += "_"
    loader = SourceFileLoader(name, str(path))
    spec = importlib.util.spec_from_file_location(name, path, loader=loader)
    assert spec
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    vars(module).update(preset)
    # A cached copy would pass for a file that was rewritten within a second.
    exec(loader.source_to_code(path.read_bytes(), str(path)), vars(module))
    return module


def import_source(path: Path, is_in_task: bool, task: ModuleType | None) -> ModuleType:
    """Imports a file as `python` would run it, or as a module of its package.

    A candidate's folder comes last in the search, as its neighbours are other
    candidates with any names. It starts with the globals of `task`, if given.
    """
    root, parts = path.parent, [path.stem]
    while not is_in_task and (root / "__init__.py").exists():
        root, parts = root.parent, [root.name, *parts]
    for folder in path.parent, root:
        if str(folder) not in sys.path:
            is_first = folder == root and not is_in_task
            sys.path.insert(0 if is_first else len(sys.path), str(folder))
    sys.argv = [str(path)]
    try:
        if len(parts) > 1 and all(part.isidentifier() for part in parts):
            return importlib.import_module(".".join(parts).removesuffix(".__init__"))
        preset = vars(task) if task else {}
        return _run_module(path, {k: v for k, v in preset.items() if k[:2] != "__"})
    except BaseException as error:
        raise ImportFailure from error


def _are_alike(own: Path, other: Path) -> bool:
    """Whether `other` has a third of the lines of `own`, apart from imports."""
    lines = {line.strip() for line in own.read_bytes().splitlines()}
    lines = {line for line in lines if line and b"import " not in line}
    shared = lines & {line.strip() for line in other.read_bytes().splitlines()}
    return 3 * len(shared) >= len(lines) > 0


class Revision:
    """Turns each import from the work tree into one from a copy of a revision.

    That covers PYTHONPATH and the hooks of editable installations alike.
    """

    def __init__(self, work_tree: str, copy: str) -> None:
        self._tree, self._copy = Path(work_tree), Path(copy)
        self._own_names = set(self._list_names())
        self._files: dict[str, list[Path]] = {}
        for file in self._copy.rglob("*.py"):
            self._files.setdefault(file.name, []).append(file)
        self._checked: set[str] = set()
        sys.path[:] = [str(self._counterpart(entry) or entry) for entry in sys.path]
        sys.meta_path.insert(0, self)

    def _counterpart(self, path: str) -> Path | None:
        real = Path(path).resolve()
        if not real.is_relative_to(self._tree) or real.is_relative_to(self._copy):
            return None
        other = self._copy / real.relative_to(self._tree)
        return other if other.exists() else None

    def _list_names(self) -> Iterator[str]:
        """The modules that installing a project of the revision may provide."""
        projects = {self._copy} | {
            path.parent
            for depth in ("*", "*/*")
            for name in ("pyproject.toml", "setup.py")
            for path in self._copy.glob(f"{depth}/{name}")
        }
        for project in projects:
            for root in project, *(project / name for name in ("lib", "python", "src")):
                yield from (path.stem for path in root.glob("*.py"))
                yield from (path.parent.name for path in root.glob("*/__init__.py"))

    def find_spec(self, name: str, path: Any, target: Any = None) -> ModuleSpec | None:
        for finder in sys.meta_path[sys.meta_path.index(self) + 1 :]:
            if spec := finder.find_spec(name, path, target):
                other = (
                    spec.origin and spec.has_location and self._counterpart(spec.origin)
                )
                return (
                    importlib.util.spec_from_file_location(name, other)
                    if other
                    else spec
                )
        return None

    def _is_own(self, name: str, file: Path) -> bool:
        """Whether a module is, or is much like, one of the revision's."""
        if name in self._own_names:
            return True
        ending = file.parts[-1 - name.count(".") - (file.stem == "__init__") :]
        namesakes = self._files.get(file.name, [])
        return any(
            other.parts[-len(ending) :] == ending and _are_alike(other, file)
            for other in namesakes
        )

    def check(self) -> None:
        """Fails if a module of the revision's has come from somewhere else."""
        if len(sys.modules) == len(self._checked):
            return
        for name in sorted(sys.modules.keys() - self._checked):
            self._checked.add(name)
            # Some modules import others when they are asked for an attribute.
            text = getattr(sys.modules[name], "__dict__", {}).get("__file__")
            if not isinstance(text, str) or not self._is_own(name, file := Path(text)):
                continue
            is_standard = (
                file.is_relative_to(STANDARD_LIBRARY) and "-packages" not in text
            )
            if not is_standard and not file.resolve().is_relative_to(self._copy):
                raise SharedCopyError(
                    f"both sides would import '{name}' from '{file}', and not each "
                    "from its own revision; uninstall that copy, install it with 'pip "
                    "install -e', or put the work tree's on PYTHONPATH"
                )
