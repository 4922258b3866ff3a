"""A default `oracle.check` of every quantity, beside its budget of one second.

The function under test looks its answers up, so all the time is the oracle's own.
"""

import time
from typing import Any

from timing import Row, show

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


def measure() -> list[Row]:
    best = {name: min(seconds(name) for _ in range(3)) for name in QUANTITIES}
    return [
        Row(f"`oracle.check` of `{name}`", "a budget of one second", taken, BUDGET_SECONDS, 1)
        for name, taken in best.items()
    ]


if __name__ == "__main__":
    show(measure())
