"""Whether a comparison may have hinged on something too small for the arithmetic to see.

1 - σ(900) is positive, but 320 bits cannot tell it from 0, so that tie must not refute it.
"""

from collections.abc import Callable
from dataclasses import replace

from flint import arb

from derive.evaluate.evaluator import Evaluator
from derive.evaluate.instance import Instance
from derive.evaluate.numbers import BALLS
from derive.evaluate.scope import TOP, Scope
from derive.evaluate.tensor import Value, elements
from derive.terms import Step, Term
from derive.terms.term import SIGNS

# Functions that jump where their arguments tie, or where the one argument is 0 or whole.
JUMPS = frozenset({*SIGNS, "sign", "floor", "ceiling"})
# These come close to ±1 without any tiny or huge number on the way.
_SATURATING = ("tanh", "erf")


class _Gauge(Evaluator):
    def __init__(self, instance: Instance, error: Value) -> None:
        watched = {name: self._watched(name) for name in JUMPS}
        super().__init__(instance, replace(BALLS, functions={**BALLS.functions, **watched}))
        # The largest relative error in anything taken for a tie.
        self.error = arb(error).upper()
        self._seen: list[tuple[Term, Value]] = []

    def _watched(self, name: str) -> Callable[..., Value]:
        def jump(*args: Value) -> Value:
            result = BALLS.functions[name](*args)
            x, y = args[0], args[1] if name in SIGNS else 0 if name == "sign" else result
            if {type(x), type(y)} <= {int, arb} and (gap := arb(x) - y).contains(0):
                is_same = arb(x).mid() == arb(y).mid() and arb(x).rad() == arb(y).rad()
                if not is_same:
                    self.error = max(self.error, (gap.rad() / (1 + abs(x))).upper())
            return result

        return jump

    def value(self, term: Term, scope: Scope = TOP) -> Value:
        result = super().value(term, scope)
        self._seen.append((term, result))
        return result

    def finest(self) -> arb:
        """The smallest size, or reciprocal of a size, among all values computed."""
        finest = arb(1)
        for term, value in self._seen:
            sizes = (abs(arb(x)) for x in elements(value) if type(x) in (int, arb))
            for size in (size for size in sizes if size.is_finite() and size > 0):
                small = abs(1 - size) if term.data in _SATURATING else size.min(1 / size)
                finest = min(finest, small.upper())
        return finest


def could_hide(step: Step, instance: Instance, error: Value) -> bool:
    """Whether the step has numbers so far apart that a tie could cover one.

    `error` is the relative error of the tie between the two sides, or 0 if they differ.
    """
    gauge = _Gauge(instance, error)
    for side in (step.left, step.right):
        gauge.value(side)
    # A derivative can be far smaller than any value, as 1/x³ is for the root of 1 + x².
    return bool(gauge.error > 0 and not gauge.finest() ** 2 > 1000 * gauge.error)


class _Ledger(Evaluator):
    """Notes whether rounding cost a sum one of its terms, or a function its gap to 1."""

    def __init__(self, instance: Instance) -> None:
        super().__init__(instance)
        self._latest: dict[Term, Value] = {}
        self.has_lost = False

    def value(self, term: Term, scope: Scope = TOP) -> Value:
        result = self._latest[term] = super().value(term, scope)
        if type(result) is arb and term.op == "add":
            self.has_lost |= any(0 < abs(self._latest[x]) < result.rad() for x in term.args)
        if type(result) is arb and term.data in _SATURATING:
            self.has_lost |= abs(result).contains(1)
        return result


def loses_a_term(step: Step, instance: Instance) -> bool:
    """Whether the sides agree only as 1 + exp(-1000) agrees with 1."""
    ledger = _Ledger(instance)
    for side in (step.left, step.right):
        ledger.value(side)
    return ledger.has_lost
