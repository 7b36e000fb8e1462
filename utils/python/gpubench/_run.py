"""Runs gpubench-run, which verifies and times each case in another process."""

from __future__ import annotations

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping
from typing import IO

from ._call import spell
from ._errors import Error, OptionError
from ._library import StrPath, find_tools
from ._results import Results

_TOOL = "gpubench-run"
#: The tool's statuses for a job that was done, with or without failed cases.
_DONE = 0, 2
#: With these the tool would not write its records to standard output.
_REFUSED = "o", "format", "exec", "list_devices", "help", "version"


def find_tool() -> str:
    for folder in find_tools(), None:
        if found := shutil.which(_TOOL, path=os.fsdecode(folder) if folder else None):
            return found
    raise Error(f"cannot find {_TOOL}; add its folder to PATH")


def _assignments(option: str, name: str, values: object) -> Iterator[str]:
    if not isinstance(values, Mapping):
        raise OptionError(f"{name}: expected a dict, found '{type(values).__name__}'")
    for key, value in values.items():
        yield from (option, f"{key}={spell(value)}")


def _arguments(options: Mapping[str, object]) -> Iterator[str]:
    for name, value in options.items():
        if name in _REFUSED:
            raise OptionError(f"'{name}' is not an option of run()")
        if value is None or value is False:
            continue
        option = "--" + name.replace("_", "-")
        if name in ("axes", "context"):
            yield from _assignments("-a" if name == "axes" else "--set", name, value)
        else:
            yield option if value is True else f"{option}={spell(value)}"


def _positional(path: StrPath) -> str:
    """The tool would take some names for options, or for files of them."""
    text = os.fspath(path)
    return f"./{text}" if text.startswith(("-", "@")) else text


def _execute(command: list[str], output: IO[str]) -> tuple[int, str]:
    """The status and the messages, which are also passed on as they come."""
    lines = []
    with subprocess.Popen(
        command,
        stdin=subprocess.DEVNULL,
        stdout=output,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        errors="replace",
    ) as tool:
        try:
            for line in tool.stderr or ():
                lines.append(line)
                sys.stderr.write(line)
        except BaseException:
            # A notebook interrupts only this process.
            tool.terminate()
            tool.communicate()
            raise
    return tool.returncode, "".join(lines)


def _to_error(status: int, messages: str, output: str) -> Error:
    if status < 0:
        return Error(f"{_TOOL} was ended by signal {-status}", "crash")
    # Earlier errors are those of single cases.
    _, is_own, message = messages.rpartition(f"{_TOOL}: error: ")
    message = re.sub(f"(?m)^{_TOOL}: ", "", message).strip()
    if not is_own or message.startswith("-"):
        return OptionError(message)
    # What is not a record is the draft of a spec.
    return Error(message if output.startswith("{") else f"{message}\n{output}".strip())


def run(
    *paths: StrPath,
    task: StrPath | None = None,
    axes: Mapping[str, object] | None = None,
    against: StrPath | None = None,
    python: StrPath | None = None,
    vary_inputs: bool = True,
    **options: object,
) -> Results:
    """Verifies and times the specs at `paths`, or the candidates there of `task`.

    `axes` replaces the values of parameters. `against` is a base to interleave with,
    such as "git:main". `python` is by default this interpreter. `options` are
    `context` and those of gpubench-run, such as `samples`, `max_time` and `rtol`.
    A case that fails is a record. If the job cannot be done, Error is raised.
    """
    options.update(
        task=task,
        axes=axes,
        against=against,
        python=python or sys.executable or None,
        no_vary_inputs=not vary_inputs or options.get("no_vary_inputs"),
    )
    words = [*_arguments(options), *map(_positional, paths)]
    with tempfile.TemporaryFile("w+", encoding="utf-8") as output:
        status, messages = _execute([find_tool(), "--format=jsonl", *words], output)
        output.seek(0)
        if status not in _DONE:
            raise _to_error(status, messages, output.read())
        return Results(map(json.loads, output))
