"""Making an instance meet a step's hypotheses."""

from collections.abc import Callable, Sequence
from functools import partial

from flint import arb

from derive.evaluate.curve import Curve
from derive.evaluate.errors import Undefined
from derive.evaluate.evaluator import Evaluator
from derive.evaluate.instance import Entry, Instance
from derive.terms import Function, Term


def meet(instance: Instance, facts: Sequence[Term], budget: float) -> bool:
    return Solver(budget).meet(instance, facts)


class Solver:
    """Makes instances meet facts, until the `budget` for all of them is used up."""

    def __init__(self, budget: float) -> None:
        self.budget = budget

    def meet(self, instance: Instance, facts: Sequence[Term]) -> bool:
        """Solve each equation for one number that no earlier one mentions, then test all facts."""
        for fact in facts:
            if fact.op == "rel" and fact.data == "=":
                _solve(instance, partial(self._value, instance, fact.args[0] - fact.args[1]))
        return all(self._value(instance, fact) == 1 for fact in facts)

    def _value(self, instance: Instance, term: Term) -> arb:
        evaluator = Evaluator(instance, budget=self.budget)
        try:
            return arb(evaluator.value(term))
        finally:
            self.budget -= evaluator.work


def _solve(instance: Instance, residual: Callable[[], arb]) -> None:
    taken = set(instance.entries)
    if residual().contains(0):
        return
    unknowns = [entry for entry in instance.entries if entry not in taken]
    for entry in [entry for entry in unknowns if _is_free(instance, entry)][:3]:
        original = instance.entries[entry]
        x, y = arb(original), residual()
        guess = x + arb(1) / 16
        for _ in range(14):
            instance.entries[entry] = guess
            error = residual()
            if not error.is_finite() or abs(error) < 1e-80:
                break
            x, y, guess = guess, error, (guess - error * (guess - x) / (error - y)).mid()
        instance.entries[entry] = arb(guess, 1e-75)
        low, high = (Evaluator(instance).value(end) for end in entry[0].domain.args)
        if abs(error) < 1e-80 and low < guess < high:
            return
        instance.entries[entry] = original
    raise Undefined("no instance was found that meets the assumptions")


def _is_free(instance: Instance, entry: Entry) -> bool:
    symbol = entry[0]
    is_weight = isinstance(symbol, Function) and symbol.outcomes > 0
    is_curve = type(instance.entries[entry]) is Curve
    return symbol.domain.op == "interval" and not is_weight and not is_curve
