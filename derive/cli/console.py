"""Standard output and error, with a progress bar that keeps out of their way."""

from __future__ import annotations

import os
import sys
import time

from derive.report.tally import counted

_DELAY_SECONDS, _REDRAW_SECONDS, _WIDTH = 0.7, 0.1, 24


class Console:
    """The bar shows only on a terminal, and only once a run has turned out to be long."""

    def __init__(self, total: int, unit: str) -> None:
        self.total, self.unit = total, unit
        capable = os.environ.get("TERM") != "dumb"
        self.colour = capable and sys.stdout.isatty() and not os.environ.get("NO_COLOR")
        self._animated = capable and sys.stderr.isatty()
        self._start = time.monotonic()
        self._next_draw = self._start + _DELAY_SECONDS
        self._drawn = False

    def write(self, line: str) -> None:
        if sys.stdout.isatty():
            self.clear()
        print(line, flush=True)

    def warn(self, line: str) -> None:
        self.clear()
        print(line, file=sys.stderr)

    def progress(self, finished: int, steps: int) -> None:
        if self._animated and time.monotonic() >= self._next_draw:
            bar = ("#" * (_WIDTH * finished // self.total)).ljust(_WIDTH, "-")
            text = f"{finished}/{counted(self.total, self.unit)}, {counted(steps, 'step')}"
            seconds = time.monotonic() - self._start
            print(f"\r[{bar}] {text}, {seconds:.0f} s\x1b[K", end="", file=sys.stderr, flush=True)
            self._drawn, self._next_draw = True, time.monotonic() + _REDRAW_SECONDS

    def clear(self) -> None:
        if self._drawn:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
            self._drawn = False
