"""What a wrong function may be computing instead: another convention, or a known mistake."""

import itertools
from collections.abc import Collection, Iterator
from dataclasses import replace

import numpy as np

from derive.oracle.formula import Formula
from derive.oracle.precision import FLOAT32
from derive.oracle.quantities import QUANTITIES
from derive.oracle.trial import Trial


def rivals(trial: Trial, wanted: Collection[str]) -> Iterator[tuple[str, Trial]]:
    """Each with its description, the likelier first."""
    quantity = trial.quantity
    if trial.precision.bits > FLOAT32.bits:
        yield (
            "the formula to single precision: pass dtype='float32'",
            replace(trial, precision=FLOAT32),
        )
    yield from _conventions(trial)
    varied = [
        n for n, x in quantity.inputs.items() if x.neutral is not None and n not in trial.pins
    ]
    for name in (name for name in varied if name not in wanted):
        advice = f"if it never varies, pass {name}={quantity.inputs[name].neutral}"
        yield f"a known mistake: `{name}` is ignored ({advice})", _ignoring(trial, name)
    for reason in quantity.misreadings:
        yield f"a known mistake: {reason}", replace(trial, misreading=reason)
    for name in (name for name in varied if name in wanted):
        yield f"a known mistake: `{name}` is ignored", _ignoring(trial, name)
    for reason, wrong in trial.formula.mistakes():
        yield f"a known mistake: {reason}", replace(trial, wrong=wrong)
    yield (
        "a known mistake: the sign is reversed",
        replace(trial, wrong=Formula(-trial.formula.term)),
    )
    for other in QUANTITIES.values():
        is_sibling = other.reference is quantity.reference and other is not quantity
        if is_sibling and other.inputs.keys() <= quantity.inputs.keys() and not other.fixed:
            defaults = {name: each.choices[0] for name, each in other.conventions.items()}
            conventions = {**defaults, **trial.conventions}
            wrong = other.formula(conventions)
            yield (
                f"another quantity: {other.name!r}",
                replace(trial, wrong=wrong, conventions=conventions),
            )


def _conventions(trial: Trial) -> Iterator[tuple[str, Trial]]:
    current = trial.conventions
    others = {
        name: [(name, choice) for choice in convention.choices if choice != current[name]]
        for name, convention in trial.quantity.conventions.items()
    }
    for count in (1, 2):
        for names in itertools.combinations(others, count):
            for changes in itertools.product(*(others[name] for name in names)):
                text = ", ".join(f"{name}={choice!r}" for name, choice in changes)
                rival = replace(trial, conventions={**current, **dict(changes)})
                yield f"another convention: {text}", rival


def _ignoring(trial: Trial, name: str) -> Trial:
    """The function gets the input as before, but the reference sees its neutral value."""
    quantity, neutral = trial.quantity, trial.quantity.inputs[name].neutral
    misreadings = {name: lambda case: {name: np.full_like(case[name], neutral)[()]}}
    return replace(trial, quantity=replace(quantity, misreadings=misreadings), misreading=name)
