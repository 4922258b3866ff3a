"""Making a failing case smaller for as long as it still fails."""

from collections.abc import Callable, Iterator

import numpy as np

from derive.oracle.quantity import Case
from derive.oracle.trial import Trial, axis_sizes, size

# Attempts are counted by the size of their case, since long sequences are slow to evaluate.
_BUDGET = 12_000


def shrink(trial: Trial, case: Case, still_fails: Callable[[Case], bool]) -> Case:
    budget = _BUDGET if trial.quantity.shrinks else 0
    best = _complexity(trial, case)
    while budget > 0:
        for changed in _smaller(trial, case):
            candidate = trial.settle(changed)
            if candidate is None or (complexity := _complexity(trial, candidate)) >= best:
                continue
            budget -= 4 + size(candidate)
            if still_fails(candidate):
                case, best = candidate, complexity
                break
            if budget <= 0:
                break
        else:
            break
    return case


def _complexity(trial: Trial, case: Case) -> tuple[int, int]:
    """The one order of simplicity: fewer entries, then plainer ones."""
    ranks = [
        spec.simple.index(x) if x in spec.simple else len(spec.simple) + len(repr(x))
        for name, spec in trial.quantity.inputs.items()
        for x in np.ravel(case[name]).tolist()
    ]
    return len(ranks), sum(ranks)


def _smaller(trial: Trial, case: Case) -> Iterator[Case]:
    for axis, length in axis_sizes(trial.quantity, case).items():
        width = length // 2
        while width:
            for start in range(0, length, width):
                yield _without(trial, case, axis, np.arange(start, min(start + width, length)))
            width //= 2
    free = {name: spec for name, spec in trial.quantity.inputs.items() if name not in trial.pins}
    for name, spec in free.items():
        yield from (case | {name: np.full_like(case[name], simple)} for simple in spec.simple)
    for name, spec in free.items():
        values = np.asarray(case[name])
        for at in np.ndindex(values.shape):
            for simple in (*spec.simple, np.round(values[at].astype(float))):
                if simple != values[at]:
                    changed = values.copy()
                    changed[at] = simple
                    yield case | {name: changed}


def _without(trial: Trial, case: Case, axis: str, gone: np.ndarray) -> Case:
    smaller = dict(case)
    for name, spec in trial.quantity.inputs.items():
        for position in (at for at, letter in enumerate(spec.axes) if letter == axis):
            smaller[name] = np.delete(smaller[name], gone, position)
        if spec.indexes == axis:
            smaller[name] = np.maximum(
                smaller[name] - np.searchsorted(gone, smaller[name], "right"), 0
            )
    return smaller
