"""One expectation in one instance, estimated from draws, with an interval."""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from derive.evaluate import Evaluator, Scope, TooMuchWork, Undefined
from derive.evaluate.expectation import observed
from derive.evaluate.tensor import Value
from derive.sample.chunks import in_chunks
from derive.sample.formula import Builder, Formula, tabulated
from derive.sample.moments import Moments
from derive.sample.network import Chain, Variables
from derive.terms import Definition, Term, lower

# Grids for continuous variables. The coarser ones leave room for tables over several of them.
_FINENESS = (256, 40, 5)
# The draws of the first chunk after which the trace has a point.
_EARLY = (100, 300, 1000, 3000, 10_000, 30_000)


@dataclass(frozen=True)
class Plan:
    """How to sample. The interval misses the true value with probability at most `error_rate`."""

    samples: int
    seed: tuple[int, ...]
    error_rate: float
    workers: int | None = None


@dataclass(frozen=True)
class Estimate:
    """Each row of `trace` is (draws so far, estimate, standard error); the last is the result."""

    trace: Sequence[tuple[int, float, float]]
    low: float
    high: float

    def logarithm(self) -> Estimate:
        if not self.low > 0:
            raise Undefined("too few draws to bound a logarithm")
        trace = [(n, math.log(mean), error / mean) for n, mean, error in self.trace if mean > 0]
        return Estimate(trace, math.log(self.low), math.log(self.high))


def enter(evaluator: Evaluator, term: Term, scope: Scope) -> tuple[Term, Scope]:
    """What is inside any `at` nodes and names, and the scope there."""
    if term.op == "at":
        variable, point, body = term.args
        return enter(evaluator, body, scope.bind(variable.data, evaluator.value(point, scope)))
    if isinstance(term.data, Definition):
        values = [evaluator.value(arg, scope) for arg in term.args]
        return enter(evaluator, term.data.body, scope.bind_all(term.data.params, values))
    return term, scope


class Average:
    """The outermost expectation is drawn. All that is inside it is computed exactly."""

    def __init__(self, evaluator: Evaluator, term: Term, scope: Scope, plan: Plan) -> None:
        self._plan = plan
        # A twentieth of the standard error, if the series varies as much as its largest term.
        builder = Builder(evaluator, 0.05 / math.sqrt(plan.samples))
        term, scope = enter(evaluator, term, scope)
        for fineness in _FINENESS:
            law = () if term.op == "mean" else term.data
            self._variables = Variables(evaluator, law, scope, fineness)
            try:
                self._formula, evidence = _integrand(builder, self._variables, term, scope)
                self._chain = Chain(self._variables, self._formula.axes, evidence)
                return
            except TooMuchWork:
                if not self._variables.coarseness:
                    break
        raise TooMuchWork

    @property
    def clarity(self) -> float:
        """Zero if all draws are alike, for then they would show nothing."""
        formula = self._formula
        return math.inf if formula.high - formula.low > 1e-8 * formula.size else 0.0

    def estimate(self) -> Estimate:
        plan, total, marks = self._plan, Moments(), [Moments()]
        for pieces in in_chunks(self._pieces, plan.samples, plan.seed, plan.workers):
            for piece in pieces:
                total += piece
                if total.samples == plan.samples or total.samples > 1.4 * marks[-1].samples:
                    marks.append(total)
        if not math.isfinite(total.variance):
            raise Undefined("the averaged term is undefined for some draws")
        formula, variables = self._formula, self._variables
        misplaced = variables.lost * formula.size + variables.coarseness * math.sqrt(total.variance)
        bias = formula.error + 2 * misplaced / self._chain.chance + 1e-8 * formula.size
        margin = total.margin(formula.high - formula.low, plan.error_rate) + bias
        trace = [(m.samples, float(m.mean), float(m.standard_error)) for m in marks[1:]]
        return Estimate(trace, float(total.mean - margin), float(total.mean + margin))

    def _pieces(self, rng: np.random.Generator, size: int) -> list[Moments]:
        with np.errstate(all="ignore"):
            values = np.broadcast_to(self._formula.read(self._chain.draw(rng, size)), size)
            cuts = [0, *(cut for cut in _EARLY if cut < size), size]
            return [Moments.of(values[start:end]) for start, end in itertools.pairwise(cuts)]


def _integrand(
    builder: Builder, variables: Variables, term: Term, scope: Scope
) -> tuple[Formula, Value]:
    """What is averaged, and the indicator of the conditions."""
    evaluator, inner = builder.evaluator, variables.scope
    if term.op == "mean":
        outcomes, total = variables.choose(term, scope)
        body = builder.formula(term.args[2], scope.bind(term.args[0].data, outcomes))
        return body * tabulated(total), 1
    if term.op in ("variance", "covariance"):
        pair = term.args[: 1 if term.op == "variance" else 2]
        conditions, deviations = term.args[len(pair) :], []
        for part in pair:
            centre = evaluator.value(Term("expect", (part, *conditions), term.data), scope)
            deviations.append(builder.formula(part, inner) + tabulated(-centre))
        formula = deviations[0] * deviations[-1]
    else:
        body, *rest = lower(term).args
        formula, conditions = builder.formula(body, inner), tuple(rest)
    return formula, math.prod(observed(evaluator, c, inner, scope) for c in conditions)
