"""Timing our code beside an alternative, so that both meet the same machine."""

import math
import os
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

HEADER = "| Work | Alternative | Ours | Theirs | Ratio | Target |\n|---|---|---|---|---|---|"


@dataclass(frozen=True)
class Row:
    """Ours is to be at least `faster` times as fast as theirs, or else `within` times theirs."""

    work: str
    alternative: str
    ours: float
    theirs: float
    faster: float | None = None
    within: float = 1
    unit: str = "s"

    @property
    def is_met(self) -> bool:
        return self.ours <= self.theirs * (1 / self.faster if self.faster else self.within)

    def __str__(self) -> str:
        if self.faster:
            ratio, target = f"{self.theirs / self.ours:.1f}× faster", f"{self.faster:g}× faster"
        else:
            ratio, target = f"{self.ours / self.theirs:.2g}×", f"at most {self.within:g}×"
        figures = f"{self.ours:.3g} {self.unit} | {self.theirs:.3g} {self.unit} | {ratio}"
        outcome = "met" if self.is_met else "**missed**"
        return f"| {self.work} | {self.alternative} | {figures} | {target}: {outcome} |"


class Process(NamedTuple):
    """CPU time includes the workers', and memory is the peak of the largest process."""

    output: str
    seconds: float
    cpu_seconds: float
    megabytes: float


def python(*arguments: object, statuses: tuple[int, ...] = (0,)) -> Process:
    command, start = [sys.executable, *map(str, arguments)], time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    seconds, status = time.perf_counter() - start, os.waitstatus_to_exitcode(status)
    if status not in statuses:
        raise subprocess.CalledProcessError(status, command)
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Process(output, seconds, usage.ru_utime + usage.ru_stime, peak / 1e6)


def side_by_side(
    ours: Callable[[], object], theirs: Callable[[], object], rounds: int = 5
) -> tuple[float, float]:
    """The best time of each. They take turns, and each is warmed up at the start of its turn,
    by which time the other's idle threads have stopped spinning."""
    best = [math.inf, math.inf]
    for _ in range(rounds):
        for at, work in enumerate((ours, theirs)):
            work()
            start = time.perf_counter()
            work()
            best[at] = min(best[at], time.perf_counter() - start)
    return best[0], best[1]
