"""Exact expectations. Each random variable is an axis; those a term does not mention are summed
out of the joint law, so the cost grows with the term and not with the horizon."""

from __future__ import annotations

import functools
import math
from typing import TYPE_CHECKING

import numpy as np

from derive.evaluate import analysis, binders
from derive.evaluate.errors import Undefined
from derive.evaluate.numbers import as_integer
from derive.evaluate.scope import Scope
from derive.evaluate.tensor import Tensor, Value, elements, reduce, spread
from derive.terms import Definition, Law, Random, Term, lower
from derive.terms.domains import is_finite
from derive.terms.term import EVENTS

if TYPE_CHECKING:
    from derive.evaluate.evaluator import Evaluator

# Two resolutions for a variable with infinitely many values; their difference bounds the error.
COARSE, FINE = 8, 16
Factors = tuple[tuple[Term, Scope], ...]


class Network:
    """The joint law of the random variables, built as they are asked for."""

    def __init__(self, evaluator: Evaluator, law: Law, scope: Scope, depth: int, fineness: int):
        self.evaluator, self.law, self.depth, self.fineness = evaluator, law, depth, fineness
        self.scope = Scope(scope.bound, self)
        self.is_approximate = False
        self._outcomes: dict[tuple[Random, tuple[int, ...]], Tensor] = {}
        # For each axis: its probabilities given its parents. Parents always have lower ranks.
        self.tables: dict[int, Tensor] = {}
        self._densities: dict[Random, list[Term]] = {}
        self._ranks: dict[int, int] = {}
        self._joints: dict[frozenset[int], Value] = {frozenset(): 1}

    def outcome(self, random: Random, index: tuple[int, ...]) -> Tensor:
        if (random, index) not in self._outcomes:
            self._outcomes[random, index] = self._add(random, index)
        return self._outcomes[random, index]

    def _add(self, random: Random, index: tuple[int, ...]) -> Tensor:
        evaluator, scope = self.evaluator, self.scope.bind_all(random.params, index)
        if random not in self._densities:
            self._densities[random] = random.densities(self.law)
        densities = self._densities[random]
        density = densities[0]
        if index and random.params[0].domain.op == "range":
            start = evaluator.value(random.params[0].domain.args[0], scope)
            if index[0] < start:
                raise Undefined(f"{random.name} does not exist at index {index[0]}")
            density = densities[-1] if index[0] == start else density
        outcomes, weights = self._support(random, scope)
        table = spread(evaluator.value(density, scope.bind(random.value, outcomes)), outcomes)
        table = table if weights is None else table * weights
        if not is_finite(random.domain) and self.fineness == FINE:
            # Far out on a parent's grid the total may be lost, but such parents weigh nothing.
            lost = evaluator.numbers.apply("abs", reduce(np.add, table, outcomes.axes) - 1)
            if not all(mass < 1e-6 for mass in elements(self.mean(lost))):
                raise Undefined(
                    f"the distribution of {random.name} could not be computed accurately"
                )
        self.declare(outcomes, table)
        return outcomes

    def declare(self, outcomes: Tensor, table: Tensor) -> None:
        (axis,) = outcomes.axes
        self.tables[axis] = table
        self._ranks[axis] = len(self._ranks)

    def _support(self, random: Random, scope: Scope) -> tuple[Tensor, Tensor | None]:
        evaluator, domain = self.evaluator, random.domain
        if is_finite(domain):
            return evaluator.axis(evaluator.members(domain, scope)), None
        self.is_approximate = True
        low, high = (evaluator.value(end, scope) for end in domain.args)
        if domain.op == "range":
            first = as_integer(low)
            return evaluator.axis(range(first, first + self.fineness**2 * 2)), None
        nodes, weights = zip(*analysis.quadrature(low, high, self.fineness), strict=True)
        outcomes = evaluator.axis(nodes)
        return outcomes, Tensor(outcomes.axes, evaluator.axis(weights).data)

    def _joint(self, axes: frozenset[int]) -> Value:
        if axes not in self._joints:
            last = max(axes, key=self._ranks.__getitem__)
            table = self.tables[last]
            earlier = (axes | {axis for axis in table.axes if axis in self.tables}) - {last}
            joint = self._joint(earlier) * table
            self.evaluator.work += 6 + joint.data.size // 12
            self._joints[axes] = reduce(np.add, joint, sorted(earlier - axes))
        return self._joints[axes]

    def _latest(self, value: Value) -> int:
        """The largest index of any random variable that the value depends on."""
        axes = value.axes if type(value) is Tensor else ()
        indices = (at for (_, at), outcomes in self._outcomes.items() if outcomes.axes[0] in axes)
        return max((i for at in indices for i in at), default=-1)

    def mean(self, value: Value) -> Value:
        own = [axis for axis in value.axes if axis in self.tables] if type(value) is Tensor else []
        if not own:
            return value
        weighted = value * self._joint(frozenset(own))
        self.evaluator.work += 6 + weighted.data.size // 6
        return reduce(np.add, weighted, own)

    def average(self, known: Value, factors: Factors) -> Value:
        """The mean of a product. Sums are taken apart, so that each piece has few axes."""
        if not factors:
            return self.mean(known)
        (term, scope), rest = factors[0], factors[1:]
        term, evaluator = lower(term), self.evaluator

        def then(*parts: Term, inner: Scope = scope, factor: Value = known) -> Value:
            return self.average(factor, (*((part, inner) for part in parts), *rest))

        if is_endless(term) or (not rest and term.randoms):
            match term:
                case Term("add", parts):
                    return sum(map(then, parts))
                case Term("neg", (part,)):
                    return -then(part)
                case Term("mul", parts):
                    return then(*sorted(parts, key=is_endless))
                case Term("div", (top, bottom)) if not is_endless(bottom):
                    return then(bottom**-1, top)
                case Term("pow", (base, Term("num", _, 2))) if is_endless(base):
                    return then(base, base)
                case Term("sum", (_, domain, body, *condition)) if not any(
                    part.randoms for part in (domain, *condition)
                ):
                    after = self._latest(known) + 1
                    return binders.total(
                        evaluator, term, scope, lambda s: then(body, inner=s), after
                    )
                case Term("at", (variable, value, body)):
                    return then(
                        body, inner=scope.bind(variable.data, evaluator.value(value, scope))
                    )
                case Term("sym", args, Definition() as symbol) if symbol not in scope.bound:
                    values = [evaluator.value(arg, scope) for arg in args]
                    return then(symbol.body, inner=scope.bind_all(symbol.params, values))
            if is_endless(term):
                raise Undefined("only sums and products of an endless return can be averaged")
        return then(factor=known * evaluator.value(term, scope))


@functools.lru_cache(maxsize=20_000)
def is_endless(term: Term) -> bool:
    """Whether the term mentions infinitely many random variables."""
    if not term.randoms or term.op == "expect":
        return False
    if term.op == "sum" and term.args[1].op == "range" and not is_finite(term.args[1]):
        return True
    if isinstance(term.data, Definition) and not term.data.is_recursive:
        return any(map(is_endless, (term.data.body, *term.args)))
    return any(map(is_endless, term.args))


def expect(evaluator: Evaluator, term: Term, scope: Scope) -> Value:
    what = term, scope.world if term.randoms else None
    return evaluator.remember(what, term.free, scope, lambda: _expect(evaluator, term, scope))


def _expect(evaluator: Evaluator, term: Term, scope: Scope) -> Value:
    body, *conditions = term.args
    numbers = evaluator.numbers
    depth = 0 if scope.world is None else scope.world.depth + 1

    def compute(fineness: int) -> tuple[Value, bool]:
        hidden = evaluator.remember(("law of", term), frozenset(), scope, lambda: term.hidden)
        build = functools.partial(Network, evaluator, term.data, Scope(scope.only(hidden)))
        what = "network", term.data, depth, fineness
        network = evaluator.remember(what, hidden, scope, lambda: build(depth, fineness))
        inner = Scope(scope.bound, network)
        evidence = math.prod(observed(evaluator, c, inner, scope) for c in conditions)
        mean = network.average(evidence, ((body, inner),))
        if conditions:
            mean = numbers.apply("div", mean, network.mean(evidence))
        return mean, network.is_approximate

    coarse, is_approximate = compute(COARSE)
    if not is_approximate:
        return coarse
    return numbers.each(
        lambda x, y: analysis.refined(y, x - y, abs(y) + 1e-4), coarse, compute(FINE)[0]
    )


def observed(evaluator: Evaluator, condition: Term, inner: Scope, outer: Scope) -> Value:
    value = evaluator.value(condition, inner)
    if condition.op in EVENTS:
        return value
    return evaluator.numbers.apply("=", value, evaluator.value(condition, outer))
