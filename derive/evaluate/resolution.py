"""Whether a comparison may have hinged on something too small for the arithmetic to see.

1 - σ(900) is positive, but 320 bits cannot tell it from 0, so that tie must not refute it.
"""

from flint import arb

from derive.evaluate.evaluator import Evaluator
from derive.evaluate.instance import Instance
from derive.evaluate.scope import TOP, Scope
from derive.evaluate.tensor import Value, elements
from derive.terms import Step, Term

# These come close to ±1 without any tiny or huge number on the way.
_SATURATING = ("tanh", "erf")


class _Gauge(Evaluator):
    """`finest` is the smallest size, or reciprocal of a size, among all values computed."""

    finest = arb(1)

    def value(self, term: Term, scope: Scope = TOP) -> Value:
        result = super().value(term, scope)
        for number in elements(result):
            if type(number) in (int, arb) and (size := abs(arb(number))).is_finite() and size > 0:
                small = abs(1 - size) if term.data in _SATURATING else size.min(1 / size)
                self.finest = min(self.finest, small.upper())
        return result


def could_hide(step: Step, instance: Instance, error: Value) -> bool:
    """Whether the step involves numbers so far apart that this relative error could cover one."""
    gauge = _Gauge(instance)
    gauge.value(step.left), gauge.value(step.right)
    return not gauge.finest > 1000 * error
