"""Deciding whether an answer is right."""

from dataclasses import dataclass

import numpy as np

from derive.oracle.calling import Fault

WRONG_VALUE = "wrong value"
# The tolerance, in epsilons times the sum of absolute terms.
_ROUNDINGS = 16
# What a named check forgives: nothing that a learner would notice.
_NEGLIGIBLE = 1e-5


@dataclass(frozen=True)
class Expected:
    """`terms` is the sum of the absolute terms in each value, and infinite under a mask.

    No format is held to a finer epsilon than `least_eps`.
    """

    values: np.ndarray
    terms: np.ndarray
    check: str = WRONG_VALUE
    least_eps: float = 0.0

    def tolerance(self, eps: float) -> np.ndarray:
        if self.check == WRONG_VALUE:
            return np.asarray(_ROUNDINGS * max(eps, self.least_eps) * self.terms)
        return self.terms + max(_NEGLIGIBLE, _ROUNDINGS * eps)


def judge(actual: np.ndarray, expected: np.ndarray, tolerance: np.ndarray, check: str) -> None:
    """Raise the first fault of an answer. `check` is the name for a value out of tolerance."""
    if actual.shape != expected.shape:
        shapes = f"{list(actual.shape)}, not {list(expected.shape)}"
        raise Fault("wrong shape", f"the result has shape {shapes}", actual)
    for kind, is_wrong in (
        ("NaN", np.isnan(actual)),
        ("infinity", np.isinf(actual)),
        (check, abs(actual - expected) > tolerance),
    ):
        if is_wrong.any():
            at = tuple(np.argwhere(is_wrong)[0].tolist())
            right = f"{expected[at].item()!r} ± {tolerance[at]:.2g}"
            right = right if np.isfinite(tolerance[at]) else "a finite number"
            place = f"entry {list(at)}" if at else "the result"
            raise Fault(kind, f"{place} is {actual[at].item()!r}, not {right}", actual)
