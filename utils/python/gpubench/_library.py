"""Loads the shared library, and declares the C interface to ctypes."""

from __future__ import annotations

import ctypes
import os
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import c_char_p, c_double, c_int, c_int64, c_size_t, c_uint64, c_void_p
from functools import cache
from pathlib import Path
from typing import Any, Union

from ._errors import Error

StrPath = Union[str, "os.PathLike[str]"]

CALLBACK = ctypes.CFUNCTYPE(c_int, c_void_p)
LOOP = ctypes.CFUNCTYPE(c_int, c_void_p, c_uint64)
LISTENER = ctypes.CFUNCTYPE(None, c_void_p, c_char_p)
VISITOR = ctypes.CFUNCTYPE(None, c_void_p, c_char_p, ctypes.c_uint, c_char_p, c_char_p)

#: Each function's result, and then its arguments.
_PROTOTYPES: dict[str, tuple[Any, ...]] = {
    "version": (c_char_p,),
    "error_message": (c_char_p, c_void_p),
    "error_kind": (c_char_p, c_void_p),
    "error_free": (None, c_void_p),
    "options_create": (c_void_p,),
    "options_free": (None, c_void_p),
    "options_restrict": (c_void_p, c_void_p, c_char_p),
    "options_set": (c_void_p, c_void_p, c_char_p, c_char_p),
    "options_set_listener": (None, c_void_p, LISTENER, c_void_p),
    "options_set_waiting": (None, c_void_p, CALLBACK, c_void_p),
    "records_create": (c_void_p,),
    "records_free": (None, c_void_p),
    "records_size": (c_size_t, c_void_p),
    "records_json": (c_char_p, c_void_p, c_size_t),
    "records_add_json": (c_void_p, c_void_p, c_char_p),
    "records_load": (c_void_p, c_void_p, c_char_p, c_void_p),
    "records_write": (c_void_p, c_void_p, c_char_p, c_char_p),
    "case_create": (c_void_p, c_char_p, CALLBACK, c_void_p),
    "case_free": (None, c_void_p),
    "case_set_setup": (None, c_void_p, CALLBACK),
    "case_set_loop": (None, c_void_p, LOOP),
    "case_set_bytes": (None, c_void_p, c_double),
    "case_set_flops": (None, c_void_p, c_double),
    "case_set_flops_type": (c_void_p, c_void_p, c_char_p),
    "case_set_int": (None, c_void_p, c_char_p, c_int64),
    "case_set_float": (None, c_void_p, c_char_p, c_double),
    "case_set_bool": (None, c_void_p, c_char_p, c_int),
    "case_set_string": (None, c_void_p, c_char_p, c_char_p),
    "measure": (c_void_p, c_void_p, c_size_t, c_void_p, c_void_p),
    "compare": (c_void_p, c_void_p, c_void_p, c_void_p, c_void_p),
    "report_free": (None, c_void_p),
    "report_json": (c_char_p, c_void_p),
    "report_status": (c_int, c_void_p),
    "report_write": (c_void_p, c_void_p, c_char_p, c_char_p),
    "tuner_create": (c_void_p, c_char_p, c_void_p, CALLBACK, c_void_p, c_void_p),
    "tuner_free": (None, c_void_p),
    "tuner_set_filter": (None, c_void_p, CALLBACK),
    "tuner_set_verify": (None, c_void_p, CALLBACK),
    "tuner_config": (c_char_p, c_void_p),
    "tuner_offer": (None, c_void_p, c_void_p),
    "tuner_reject": (None, c_void_p, c_char_p, c_char_p),
    "tuner_run": (c_void_p, c_void_p, c_void_p, c_void_p),
    "tuner_write": (c_void_p, c_void_p, c_char_p, c_char_p),
    "block_create": (c_void_p, c_uint64, c_void_p, c_void_p),
    "block_free": (None, c_void_p),
    "block_address": (c_void_p, c_void_p),
    "block_handle": (c_char_p, c_void_p),
    "replayer_create": (c_void_p, c_char_p, ctypes.c_uint, c_void_p),
    "replayer_free": (None, c_void_p),
    "replayer_request": (c_char_p, c_void_p),
    "replayer_answer": (None, c_void_p, c_char_p),
    "replayer_has_opened": (c_int, c_void_p),
    "replayer_tune": (c_void_p, c_void_p, c_char_p, CALLBACK, *[c_void_p] * 3),
    "search_free": (None, c_void_p),
    "search_write": (c_void_p, c_void_p, c_size_t, c_char_p),
    "list_devices": (c_void_p, c_char_p, c_char_p, c_char_p, VISITOR, c_void_p),
    "lease_acquire": (c_void_p, c_void_p, c_size_t, *[c_void_p] * 4),
    "lease_free": (None, c_void_p),
    "lease_index": (c_size_t, c_void_p),
    "lease_token": (c_char_p, c_void_p),
}


def _find_library() -> Path:
    """It is in a wheel's package, a build's lib/, or the lib/ above dist-packages."""
    package = Path(__file__).resolve().parent
    folders = package, package.parent.parent / "lib", package.parent.parent.parent
    for folder in folders:
        if (path := folder / "libgpubench.so").exists():
            return path
    raise Error(
        f"libgpubench.so is in neither '{folders[0]}' nor '{folders[1]}'; "
        "import gpubench from build/python, or install it with pip"
    )


def find_tools() -> bytes | None:
    """The folder of the tools that came with this package, which need not be in PATH.

    It is the nearest "bin" that has them, whichever way the package was installed.
    """
    for folder in _find_library().parents:
        if (folder / "bin" / "gpubench-run").exists():
            return encode_path(folder / "bin")
    return None


@cache
def library() -> ctypes.CDLL:
    loaded = ctypes.CDLL(str(_find_library()))
    for name, (result, *arguments) in _PROTOTYPES.items():
        function = getattr(loaded, f"gpubench_{name}")
        function.restype, function.argtypes = result, arguments
    return loaded


def version() -> str:
    """Such as "0.1.0"."""
    return decode(library().gpubench_version())


def encode(text: str) -> bytes:
    """Spells out what a C string in UTF-8 cannot hold."""
    return text.replace("\0", r"\x00").encode(errors="backslashreplace")


def decode(text: bytes) -> str:
    return text.decode(errors="replace")


def encode_path(path: StrPath) -> bytes:
    encoded = os.fsencode(path)
    if b"\0" in encoded:
        raise ValueError(f"the path {path!r} holds a null character")
    return encoded


def check(error: int | None, exception: type[Error] = Error) -> None:
    """Frees a gpubench_error and raises it, unless it is null."""
    if error:
        with owned("error", error):
            message = decode(library().gpubench_error_message(error))
            raise exception(message, decode(library().gpubench_error_kind(error)))


@contextmanager
def owned(kind: str, handle: int) -> Iterator[int]:
    """Frees an object of the type gpubench_KIND at the end of the block."""
    try:
        yield handle
    finally:
        getattr(library(), f"gpubench_{kind}_free")(handle)
