"""The files in which `autotune` keeps its winners. docs/Triton.md has their format."""

from __future__ import annotations

import fcntl
import json
import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from ._errors import Error

VERSION = 1

#: A winner as a file has it. Without the keys after these, it describes a call.
Entry = dict[str, Any]
_PLACE = {"kernel": str, "device": str, "triton": str, "code": str, "key": dict}


def is_for(entry: Entry, call: Entry) -> bool:
    return all(entry[name] == call[name] for name in _PLACE)


def _check(path: Path, number: int, entry: object) -> None:
    where = f"{path}: winner {number}"
    if not isinstance(entry, dict):
        raise Error(f"{where}: expected an object")
    for name, kind in {**_PLACE, "config": dict, "faulted": list}.items():
        if not isinstance(entry.get(name, [] if kind is list else None), kind):
            noun = {str: "a string", dict: "an object", list: "a list"}[kind]
            raise Error(f"{where}: expected {noun} for '{name}'")


def _parse(path: Path, content: bytes) -> dict[str, Any]:
    """A file is empty until its first winner has been written."""
    try:
        top = (
            json.loads(content)
            if content.strip()
            else {"version": VERSION, "winners": []}
        )
    except json.JSONDecodeError as error:
        problem = error.msg[0].lower() + error.msg[1:]
        raise Error(f"{path}:{error.lineno}:{error.colno}: {problem}") from None
    except UnicodeDecodeError as error:
        raise Error(f"{path}: byte {error.start} is not UTF-8") from None
    if not isinstance(top, dict) or not isinstance(top.get("winners"), list):
        raise Error(f"{path}: expected an object with a list of 'winners'")
    if top.get("version") != VERSION:
        found = json.dumps(top.get("version"))
        raise Error(f"{path}: this gpubench reads version {VERSION}, not {found}")
    for number, entry in enumerate(top["winners"], 1):
        _check(path, number, entry)
    return top


def is_writable(path: Path) -> bool:
    path = path.resolve()
    folder = next(parent for parent in path.parents if parent.exists())
    return all(os.access(p, os.W_OK) for p in (folder, path) if p.exists())


def read(path: Path) -> list[Entry]:
    try:
        return list(_parse(path, path.read_bytes())["winners"])
    except (FileNotFoundError, NotADirectoryError):
        return []
    except OSError as error:
        raise Error(f"cannot read '{path}': {error.strerror}") from None


def _order(entry: Entry) -> list[object]:
    values = (
        (name, (0, value) if type(value) in (int, float) else (1, str(value)))
        for name, value in entry["key"].items()
    )
    return [*(entry[name] for name in _PLACE if name != "key"), list(values)]


def _format(top: Mapping[str, Any]) -> str:
    """With a line for each winner, in a fixed order, changes to it read well."""
    winners = sorted(top["winners"], key=_order)
    lines = ",\n".join(f"    {json.dumps(entry)}" for entry in winners)
    others = (
        f"  {json.dumps(k)}: {json.dumps(v)},\n"
        for k, v in top.items()
        if k != "winners"
    )
    return f'{{\n{"".join(others)}  "winners": [\n{lines}\n  ]\n}}\n'


@contextmanager
def locked(path: Path) -> Iterator[IO[bytes]]:
    path.parent.mkdir(parents=True, exist_ok=True)
    while True:
        with path.open("a+b") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            try:
                # The holder before may have replaced or removed the file.
                if path.exists() and os.path.samestat(
                    os.fstat(file.fileno()), path.stat()
                ):
                    yield file
                    return
            finally:
                # To close it is not enough, as a fork may have it open too.
                fcntl.flock(file, fcntl.LOCK_UN)


def add(path: Path, entry: Entry) -> None:
    """Keeps what other processes add meanwhile. Raises OSError if it cannot write."""
    path = path.resolve()
    with locked(path) as file:
        file.seek(0)
        top = _parse(path, file.read())
        top["winners"] = [*(e for e in top["winners"] if not is_for(e, entry)), entry]
        draft = path.with_name(f".{path.name}.new")
        try:
            draft.write_text(_format(top), encoding="utf-8")
            shutil.copymode(path, draft)
            draft.replace(path)
        except OSError:
            draft.unlink(missing_ok=True)
            raise
