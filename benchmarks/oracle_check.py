"""A default `oracle.check` of every quantity, beside its budget of one second.

The function under test looks its answers up, so all the time is the oracle's own.
"""

import time
from collections.abc import Iterator
from typing import Any

from benchmarks.timing import Row
from derive import oracle
from derive.oracle.precision import precision
from derive.oracle.quantities import QUANTITIES
from derive.oracle.trial import Trial

BUDGET_SECONDS = 1.0


def answers(name: str) -> list[Any]:
    trial = Trial.of(QUANTITIES[name], precision("float64"), {}, ())
    return [expected.values for case in trial.cases(0) if (expected := trial.expected(case))]


def seconds(name: str) -> float:
    remaining = iter(answers(name))
    start = time.perf_counter()
    oracle.check(lambda **inputs: next(remaining), name)
    return time.perf_counter() - start


def measure() -> Iterator[Row]:
    best = {name: min(seconds(name) for _ in range(2)) for name in QUANTITIES}
    slowest = max(best, key=best.__getitem__)
    work = f"`oracle.check`, the slowest of {len(best)} quantities (`{slowest}`)"
    yield Row(work, "a budget", best[slowest], BUDGET_SECONDS)
