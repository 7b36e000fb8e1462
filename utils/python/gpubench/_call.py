"""The lifetime of one call into the library, and of the callbacks out of it."""

from __future__ import annotations

import sys
import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import repeat
from typing import Any, Callable

from ._errors import OptionError, warn
from ._library import CALLBACK, LISTENER, check, decode, encode, library, owned

Blame = Callable[[Exception], None]


def spell(value: object) -> str:
    """A value as it is written on the command line."""
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, Iterable) and not isinstance(value, str):
        return ",".join(map(spell, value))
    return str(value)


class Call:
    """Owns C objects and callbacks, and carries exceptions around the C frames."""

    def __init__(self, stack: ExitStack) -> None:
        self._stack = stack
        self._callbacks: list[object] = []
        self.exception: BaseException | None = None

    def own(self, kind: str, handle: int) -> int:
        return self._stack.enter_context(owned(kind, handle))

    def callback(
        self, prototype: Any, function: Callable[[], object], blame: Blame | None = None
    ) -> object:
        """A CALLBACK or a LOOP that calls `function`.

        `blame` takes its errors, which are then not raised. Interrupts still are.
        """
        return self._keep(prototype(partial(self._repeat, function, blame)))

    def options(self, purpose: str, values: Mapping[str, object]) -> int:
        """A gpubench_options. None is the default, and `context` sets its keys.

        An option that has no use for `purpose`, such as "measure", is refused.
        """
        handle = self.own("options", library().gpubench_options_create())
        check(library().gpubench_options_restrict(handle, encode(purpose)))
        for name, value in values.items():
            if name != "context":
                text = None if value is None else spell(value)
                self._set(handle, name, text)
            elif value is not None:
                if not isinstance(value, Mapping):
                    found = type(value).__name__
                    raise OptionError(f"context: expected a dict, found '{found}'")
                for key, entry in value.items():
                    self._set(handle, "set", f"{key}={spell(entry)}")
        listener = self._keep(LISTENER(self._listen))
        library().gpubench_options_set_listener(handle, listener, None)
        library().gpubench_options_set_waiting(handle, self.waiting(), None)
        return handle

    def waiting(self) -> object:
        """A CALLBACK that lets Python run its signal handlers during a wait."""
        return self.callback(CALLBACK, lambda: None)

    @staticmethod
    def _set(options: int, name: str, value: str | None) -> None:
        text = None if value is None else encode(value)
        check(library().gpubench_options_set(options, encode(name), text), OptionError)

    def _keep(self, callback: object) -> object:
        self._callbacks.append(callback)
        return callback

    def _repeat(
        self,
        function: Callable[[], object],
        blame: Blame | None,
        _data: object,
        calls: int = 1,
    ) -> bool:
        try:
            if self.exception is None:
                for _ in repeat(None, calls):
                    function()
        except BaseException as exception:
            if blame and isinstance(exception, Exception):
                blame(exception)
                return True
            self.exception = exception
        return self.exception is not None

    def _listen(self, data: object, message: bytes) -> None:
        # A filter may turn the warning into an exception.
        self._repeat(partial(warn, decode(message)), None, data)

    def catch_signals(self) -> None:
        """Keeps the exception of a signal that arrives while C code runs.

        Python runs the handler on entry to the next callback, before its `try`,
        and ctypes would print the KeyboardInterrupt and carry on.
        """
        if threading.current_thread() is not threading.main_thread():
            return
        previous = sys.unraisablehook
        entries = Call._repeat.__code__, Call._listen.__code__

        def hook(unraisable: Any) -> None:
            traceback = unraisable.exc_traceback
            if traceback and traceback.tb_frame.f_code in entries:
                self.exception = unraisable.exc_value
            else:
                previous(unraisable)

        self._stack.callback(setattr, sys, "unraisablehook", previous)
        sys.unraisablehook = hook

    def check(self, error: int | None) -> None:
        """Raises a callback's exception, or else the library's error."""
        if self.exception is None:
            check(error)
            return
        library().gpubench_error_free(error)
        try:
            raise self.exception
        finally:
            self.exception = None

    def release(self) -> None:
        """Breaks the cycle that would keep callables, and their tensors, alive."""
        self._callbacks.clear()


@contextmanager
def calling() -> Iterator[Call]:
    with ExitStack() as stack:
        call = Call(stack)
        stack.callback(call.release)
        call.catch_signals()
        yield call
