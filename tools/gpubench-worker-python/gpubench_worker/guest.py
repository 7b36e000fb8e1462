"""Answers the native half, whose requests include/gpubench/Guest/Messages.h lists."""

from __future__ import annotations

import ctypes
import gc
import json
import os
import traceback
from itertools import repeat
from pathlib import Path
from typing import Any

from . import arrays, frameworks, weights
from .cases import Case
from .imports import ImportFailure, SharedCopyError
from .loader import Loader
from .precompile import precompile
from .sites import Sites

Message = dict[str, Any]

ASK = ctypes.CFUNCTYPE(ctypes.c_void_p, ctypes.c_char_p)
CALL = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_uint64, ctypes.c_uint64)

HERE = Path(__file__).parent
BUILD_FAILURE = "Error building extension"


def _shorten(text: str) -> str:
    """Keeps both ends of a long message, as valid text."""
    kept = 4000
    if len(text) > 2 * kept:
        text = f"{text[:kept]}\n...\n{text[-kept:]}"
    return text.strip().encode(errors="backslashreplace").decode()


def _kind_of(error: BaseException) -> str:
    names = " ".join(kind.__name__ for kind in type(error).__mro__)
    if not isinstance(error, Exception):
        return "crash"
    if "MemoryError" in names:
        return "out-of-memory"
    if any(word in names for word in ("Compil", "OutOfResources", "PTXAS")):
        return "compile"
    return "compile" if str(error).startswith(BUILD_FAILURE) else "launch"


def describe_failure(error: BaseException) -> Message:
    """The exception's first line, and then its traceback without our frames."""
    if isinstance(error, SharedCopyError):
        return {"message": _shorten(str(error))}
    kind = _kind_of(error)
    if isinstance(error, ImportFailure):
        error = error.__cause__ or error
        kind = "compile" if _kind_of(error) == "launch" else _kind_of(error)
    if isinstance(error, ImportFailure):
        return {"kind": kind, "message": _shorten(str(error))}

    report = traceback.TracebackException.from_exception(error)
    report.stack[:] = [
        frame
        for frame in report.stack
        if Path(frame.filename).parent != HERE and "<frozen " not in frame.filename
    ]
    text = "".join(report.format())
    summary = f"{type(error).__name__}: {error}".partition("\n")[0].rstrip(": ")
    if text.strip() != summary:
        text = f"{summary}\n{text}"
    return {"kind": kind, "message": _shorten(text)}


class Guest:
    """Each public method but `ask` and `call` answers the request of its name."""

    def __init__(self) -> None:
        self._loader = Loader()
        self._cases: dict[int, Case] = {}
        self._failure: Message = {}
        self._sites = Sites()
        #: What the native half is still reading.
        self._reply = ctypes.c_char_p()
        self._lent: list[object] = []

    def ask(self, text: bytes) -> int | None:
        request = json.loads(text)
        try:
            if (operation := request.pop("op")) == "explain":
                reply = {"failure": self._failure}
            else:
                reply = {"answer": getattr(self, operation)(**request) or {}}
        except BaseException as error:
            reply = {"failure": describe_failure(error)}
        self._reply = ctypes.c_char_p(json.dumps(reply).encode())
        return ctypes.cast(self._reply, ctypes.c_void_p).value

    def call(self, slot: int, calls: int) -> bool:
        try:
            case = self._cases[slot]
            for _ in repeat(None, calls):
                # As in a plain loop, a result's memory serves the next.
                case.result = None
                case.result = case.run()
        except BaseException as error:
            self._failure = describe_failure(error)
            return True
        return False

    def load(self, slot: int, definition: Message) -> Message:
        case = self._cases[slot] = self._loader.load(definition)
        frameworks.release_memory()
        return {**case.describe(case.arguments), "key": case.key}

    def draw(self, slot: int, seed: int | None = None) -> Message:
        case = self._cases[slot]
        self._lent = []
        drawn = case.arguments
        if seed is not None:
            with frameworks.allocating_apart(), frameworks.drawing(seed):
                drawn = case.draw(seed)
        self._lent = [drawn]
        return case.describe(drawn)

    def prepare(
        self, slot: int, poison: bool, restore: bool, seed: int | None = None
    ) -> Message:
        case = self._cases[slot]
        case.result, self._lent = None, []
        if restore:
            case.first_state.restore()
        if seed is not None:
            case.expect_new_values()
            frameworks.seed(seed)
        free = frameworks.list_free_memory() if poison else []
        return {**case.describe(case.arguments), "free": free}

    def move(self, slot: int) -> None:
        self._cases[slot].result, self._lent = None, []
        self._sites.move()

    def stop_moving(self) -> None:
        self._sites.leave()

    def results(self, slot: int) -> Message:
        case = self._cases[slot]
        self._loader.check_imports()
        self._lent = []
        described = arrays.describe_results(case.result, self._lent)
        case.result_types = [array["type"] for array in described["results"]]
        described["changes_state"] = case.first_state.changes
        return {**case.describe(case.arguments), **described}

    def call_without_tf32(self, slot: int) -> None:
        self._cases[slot].call_without_tf32()

    def call_in_doubles(self, slot: int) -> None:
        self._sites.leave()  # It may need all the memory.
        try:
            self._cases[slot].call_in_doubles()
        finally:
            frameworks.release_memory()

    def weights(self, slot: int, step: str, text: str, path: str) -> Message:
        model = self._cases[slot].function
        if step == "load":
            weights.load(model, path)
            return {}
        if step == "save":
            return {"text": weights.save_differing(model, text, path)}
        return {"text": weights.digest(model)}

    def forget(self, kept: list[int]) -> None:
        self._lent = []
        dropped = [self._cases.pop(slot) for slot in set(self._cases) - set(kept)]
        if dropped:
            dropped.clear()
            gc.collect()
        for case in self._cases.values():
            case.result = None
        self._sites.release()
        frameworks.release_memory()


def serve(channel: int) -> None:
    guest = Guest()
    native = ctypes.CDLL(str(HERE / "libgpubench-guest.so"))
    native.gpubench_serve_judge(channel, ASK(guest.ask), CALL(guest.call))


def compile_ahead(channel: int) -> None:
    """Answers one definition with why its extension does not build, or with ""."""
    with os.fdopen(channel, "rb", closefd=False) as requests:
        definition = json.loads(requests.readline())
    message = ""
    try:
        precompile(lambda: Loader().load(definition).run, definition["arch"])
    except BaseException as error:
        if str(error.__cause__ or error).startswith(BUILD_FAILURE):
            message = describe_failure(error)["message"]
    os.write(channel, json.dumps(message).encode() + b"\n")
