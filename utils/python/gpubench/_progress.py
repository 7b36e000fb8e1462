"""What a long tune shows meanwhile."""

from __future__ import annotations

import sys
import time


class Progress:
    """A line on a terminal, once a tune has lasted for long enough to need one."""

    AFTER_SECONDS = 2.0
    EVERY_SECONDS = 0.1

    def __init__(self, title: str) -> None:
        self._title, self._text = title, "compiling"
        self._start = time.monotonic()
        self._due = self.AFTER_SECONDS
        self._is_shown = False

    def show(self, text: str | None = None) -> None:
        self._text = text or self._text
        seconds = time.monotonic() - self._start
        if seconds >= self._due and sys.stderr and sys.stderr.isatty():
            self._due, self._is_shown = seconds + self.EVERY_SECONDS, True
            # A line that wrapped could not be written over.
            line = f"{self._text}, {seconds:.0f} s: {self._title}"
            self._write(f"\033[?7l{line}\033[?7h")

    def close(self) -> None:
        if self._is_shown:
            self._is_shown = False
            self._write("")

    @staticmethod
    def _write(text: str) -> None:
        print(f"\r\033[K{text}", end="", file=sys.stderr, flush=True)
