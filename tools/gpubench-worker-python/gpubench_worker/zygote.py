"""Imports the frameworks once, and forks a clean process for each request.

It never uses a GPU, since a process that has cannot fork.
"""

from __future__ import annotations

import contextlib
import ctypes
import faulthandler
import gc
import importlib
import json
import os
import re
import signal
import socket
import struct
import sys
import traceback
from pathlib import Path
from typing import Callable, NoReturn

from . import guest

CONTROL_DESCRIPTOR = 3
PR_SET_PDEATHSIG = 1

#: By the word in a source that calls for them, the modules that are slow to import
#: and known to start no thread and no driver.
MODULES = {
    b"numpy": "numpy.random",
    b"torch": "torch",
    b"triton": "triton.language",
    b"cpp_extension": "setuptools",
}


def _import_frameworks(sources: list[str], compiles: bool) -> None:
    """The child reports whatever cannot be read or imported."""
    words: set[bytes] = set()
    for source in sources:
        with contextlib.suppress(OSError):
            words.update(re.findall(rb"\w+", Path(source).read_bytes()))
    names = [name for word, name in MODULES.items() if word in words]
    if compiles and "torch" in names:
        names.append("torch._dynamo")  # Tensors without data need it.
    for name in names:
        with contextlib.suppress(Exception):
            importlib.import_module(name)
    # Triton hashes its own library, of some hundred megabytes, before it compiles.
    with contextlib.suppress(Exception):
        sys.modules["triton.runtime.cache"].triton_key()
    # Otherwise a child's first collection copies every page of them.
    gc.freeze()


def _report_stacks(descriptor: int) -> None:
    """Writes the stack there at a crash, at os._exit() and at SIGUSR1."""
    faulthandler.enable(descriptor)
    faulthandler.register(signal.SIGUSR1, descriptor)
    exit_at_once, process = os._exit, os.getpid()

    def exit_with_stack(status: int) -> NoReturn:
        if os.getpid() == process:
            faulthandler.dump_traceback(descriptor)
        exit_at_once(status)

    os._exit = exit_with_stack


def _become_child(serve: Callable[[int], None], channel: int, stacks: int) -> NoReturn:
    exit_at_once = os._exit
    try:
        os.setpgid(0, 0)
        ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
        # The judge learns of a crash from the end of the channel, so no process
        # that the user's code starts may hold it open.
        os.set_inheritable(channel, False)
        null = os.open(os.devnull, os.O_RDWR)
        os.register_at_fork(after_in_child=lambda: os.dup2(null, channel))
        _report_stacks(stacks)
        serve(channel)
    except BaseException:
        traceback.print_exc()
    exit_at_once(1)


def main() -> None:
    compiles = sys.argv[1] == "compile"
    serve = guest.compile_ahead if compiles else guest.serve
    # JAX would take three quarters of a GPU that several processes share.
    os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    control = socket.socket(fileno=CONTROL_DESCRIPTOR)
    children: set[int] = set()
    with contextlib.suppress(ConnectionError):
        while True:
            packet, descriptors, _, _ = socket.recv_fds(control, 1 << 16, 2)
            if not packet:
                break
            request = json.loads(packet)
            if "wait" in request:
                answer = os.waitpid(request["wait"], 0)[1]
                children.remove(request["wait"])
            else:
                _import_frameworks(request["fork"], compiles)
                if not (answer := os.fork()):
                    control.close()
                    _become_child(serve, *descriptors)
                os.setpgid(answer, answer)
                children.add(answer)
            for descriptor in descriptors:
                os.close(descriptor)
            control.send(struct.pack("i", answer))
    for child in children:
        os.killpg(child, signal.SIGKILL)
    os._exit(0)
