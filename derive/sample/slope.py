"""The gradient of an expectation, or of its logarithm, from a difference of two estimates.

Differentiating through the draws would give 0, and the score function would assume the theorem.
"""

import functools
import math
from dataclasses import replace

from derive.evaluate import Evaluator, Scope, Undefined
from derive.sample.average import Average, Estimate, Plan, enter
from derive.terms import Term

_WIDEST, _NARROWEST, _PILOT = 1.0, 2.0**-14, 3000


class Slope:
    """The step is the widest whose bias is below a quarter of the standard error."""

    def __init__(self, evaluator: Evaluator, term: Term, scope: Scope, plan: Plan) -> None:
        self._evaluator, self._plan = evaluator, plan
        self._body, target = term.args
        self._moved = functools.cache(functools.partial(evaluator.nudged, target, scope))
        step = min(_WIDEST, _room(evaluator, target, scope) / 2)
        narrow = step * _NARROWEST
        # The bias is measured against a far narrower difference, not against the derivative that
        # is being checked.
        slope, noise = self._difference(narrow), self._noise(self._moved(narrow))
        if not math.isfinite(slope):
            raise Undefined("the expectation is undefined nearby")
        rounding = 1e-6 * abs(slope) + 1e-9 / step
        while not (bias := abs(self._difference(step) - slope)) <= max(noise / step / 4, rounding):
            step /= 2
        self._step, self._bias = step, bias + rounding
        # How many standard errors the gradient is from zero.
        self.clarity = abs(slope) * step / noise if noise else 0.0

    def estimate(self) -> Estimate:
        """Each of the two points gets all the plan's draws."""
        above, below, width = self._at(self._step), self._at(-self._step), 2 * self._step
        pairs = zip(reversed(above.trace), reversed(below.trace), strict=False)
        trace = [
            (n, (x - y) / width, math.hypot(dx, dy) / width) for (n, x, dx), (_, y, dy) in pairs
        ]
        low, high = (above.low - below.high) / width, (above.high - below.low) / width
        return Estimate(trace[::-1], low - self._bias, high + self._bias)

    def _difference(self, step: float) -> float:
        above, below = (self._evaluator.value(self._body, self._moved(h)) for h in (step, -step))
        return float(above - below) / (2 * step)

    def _average(self, scope: Scope, plan: Plan) -> tuple[Estimate, bool]:
        """The estimate of the expectation, and whether its logarithm is what is wanted."""
        inside, scope = enter(self._evaluator, self._body, scope)
        is_log = inside.op == "fn"
        return Average(
            self._evaluator, inside.args[0] if is_log else inside, scope, plan
        ).estimate(), is_log

    def _noise(self, scope: Scope) -> float:
        """The standard error to expect from a step of 1, going by a few draws."""
        pilot, is_log = self._average(scope, replace(self._plan, samples=_PILOT))
        _, mean, error = pilot.trace[-1]
        if is_log and not mean > 0:
            raise Undefined("too few draws to bound a logarithm")
        return error / (mean if is_log else 1) * math.sqrt(_PILOT / self._plan.samples / 2)

    def _at(self, step: float) -> Estimate:
        plan = self._plan
        plan = replace(plan, seed=(*plan.seed, 1 + (step > 0)), error_rate=plan.error_rate / 2)
        estimate, is_log = self._average(self._moved(step), plan)
        return estimate.logarithm() if is_log else estimate


def _room(evaluator: Evaluator, target: Term, scope: Scope) -> float:
    """How far the target can move either way and stay in its domain."""
    here, domain = float(evaluator.value(target, scope)), target.data.domain
    if domain.op == "interval":
        low, high = (float(evaluator.value(end, scope)) for end in domain.args)
        if low < here < high:
            return min(here - low, high - here)
    raise Undefined("the variable cannot move both ways")
