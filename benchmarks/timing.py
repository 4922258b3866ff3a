"""Timing our code beside an alternative, so that both meet the same machine."""

import math
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Row:
    """`target` is the least speed-up that is wanted: 0.1 allows ten times the other's time."""

    work: str
    alternative: str
    ours_seconds: float
    theirs_seconds: float
    target: float

    @property
    def speed_up(self) -> float:
        return self.theirs_seconds / self.ours_seconds

    @property
    def is_met(self) -> bool:
        return self.speed_up >= self.target


def side_by_side(
    ours: Callable[[], object],
    theirs: Callable[[], object],
    rounds: int = 5,
    clock: Callable[[], float] = time.perf_counter,
) -> tuple[float, float]:
    """The best time of each. They take turns, and each is warmed up at the start of its turn,
    by which time the other's idle threads have stopped spinning."""
    best = [math.inf, math.inf]
    for _ in range(rounds):
        for at, work in enumerate((ours, theirs)):
            work()
            start = clock()
            work()
            best[at] = min(best[at], clock() - start)
    return best[0], best[1]


def show(rows: Iterable[Row]) -> None:
    print("| Work | Alternative | Ours | Theirs | Speed-up | Target |\n|---|---|---|---|---|---|")
    for row in rows:
        times = f"{row.ours_seconds:.3g} s | {row.theirs_seconds:.3g} s"
        target = f"{row.target:.3g}× ({'met' if row.is_met else 'missed'})"
        print(f"| {row.work} | {row.alternative} | {times} | {row.speed_up:.2f}× | {target} |")
