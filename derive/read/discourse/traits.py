"""What the reading of a claim shows about it."""

from __future__ import annotations

from derive.read.discourse import trust
from derive.read.discourse.trials import Trial
from derive.read.meaning.trees import (
    is_constant,
)
from derive.terms import Function, Term, Variable


def sides_of(trial: Trial) -> tuple[Term, Term] | None:
    step = (trial.failure or trial.attempts[0]).reading.step
    return None if step is None else (step.left, step.right)


def is_closed(trial: Trial) -> bool:
    """Whether it is plain arithmetic, once definitions and values are filled in."""
    sides, result = sides_of(trial), trial.failure and trial.failure.result
    if result:
        return trust.is_arithmetic(result)
    return sides is not None and not any(
        isinstance(s, Variable | Function) for side in sides for s in side.free
    )


def is_lopsided(trial: Trial) -> bool:
    sides = sides_of(trial)
    return sides is None or sides[0].free != sides[1].free or not sides[1].free


def is_algebra(trial: Trial) -> bool:
    """Whether it only relates unknowns, and works nothing out."""
    sides = sides_of(trial)
    if sides is None:
        claim = trial.claim
        is_legible = "unreadable" not in (claim.left.kind, claim.right.kind)
        return is_legible and (claim.relation != "=" or is_constant(claim.right))
    is_defined = any(not isinstance(s, Variable | Function) for side in sides for s in side.free)
    return not is_defined and not any(
        part.op in ("diff", "integral", "limit") for side in sides for part in side.walk()
    )


def is_understood(trial: Trial) -> bool:
    return trial.failure is not None and not trust.one_sided(trial.failure)
