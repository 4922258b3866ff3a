"""Exact expectations. Each random variable is an axis; those a term does not mention are summed
out of the joint law, so the cost grows with the term and not with the horizon."""

from __future__ import annotations

import functools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from flint import arb

from derive.evaluate import binders, quadrature
from derive.evaluate.errors import Undefined
from derive.evaluate.numbers import as_integer, widen
from derive.evaluate.scope import Scope
from derive.evaluate.switches import Gap, Switch, refuse_moving_jumps, switches
from derive.evaluate.tensor import Tensor, Value, elements, reduce, spread
from derive.terms import Definition, Law, Random, Symbol, Term, lower
from derive.terms.domains import is_finite, is_unbounded
from derive.terms.term import EVENTS

if TYPE_CHECKING:
    from derive.evaluate.evaluator import Evaluator

# Resolutions for a variable with infinitely many values. Two in a row bound the error.
_FINENESS = (4, 8, 16, 32)
Factors = tuple[tuple[Term, Scope], ...]


@dataclass(eq=False)
class _Trial:
    """A world with one more outcome than is known so far, and no others."""

    outcomes: dict[tuple[Random, tuple[int, ...]], Value]
    depth: int

    def outcome(self, random: Random, index: tuple[int, ...]) -> Value:
        if (random, index) not in self.outcomes:
            raise Undefined(f"{random.name} has no value yet")
        return self.outcomes[random, index]


class Network:
    """The joint law of the random variables, built as they are asked for.

    The grid of a continuous variable is cut at the `switches` of the term that is averaged.
    """

    def __init__(
        self,
        evaluator: Evaluator,
        law: Law,
        scope: Scope,
        fineness: int = 0,
        switches: Sequence[Switch] = (),
    ) -> None:
        self.evaluator, self.law, self.fineness, self._switches = evaluator, law, fineness, switches
        self.depth: int = 0 if scope.world is None else scope.world.depth + 1
        self._bound = scope.bound
        # The probability that the tables miss or exceed.
        self.lost: Value = 0
        self._outcomes: dict[tuple[Random, tuple[int, ...]], Tensor] = {}
        # For each axis: its probabilities given its parents. Parents always have lower ranks.
        self.tables: dict[int, Tensor] = {}
        self._densities: dict[Random, list[Term]] = {}
        self._ranks: dict[int, int] = {}
        self._joints: dict[frozenset[int], Value] = {frozenset(): 1}

    @property
    def scope(self) -> Scope:
        return Scope(self._bound, self)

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
        gaps = () if is_finite(random.domain) else self._gaps(random, index, density)
        outcomes, table = self.weighted(random.domain, random.value, density, scope, gaps)
        self.declare(outcomes, table)
        return outcomes

    def weighted(
        self, domain: Term, value: Symbol, density: Term, scope: Scope, gaps: Sequence[Gap]
    ) -> tuple[Tensor, Tensor]:
        """The outcomes of a variable along a new axis, and their probabilities."""
        evaluator = self.evaluator
        if is_finite(domain):
            outcomes = evaluator.axis(evaluator.members(domain, scope))
            return outcomes, spread(evaluator.value(density, scope.bind(value, outcomes)), outcomes)
        outcomes, widths = self.grid(domain, scope, gaps)
        table = evaluator.value(density, scope.bind(value, outcomes)) * widths
        return outcomes, spread(table, outcomes)

    def declare(self, outcomes: Tensor, table: Tensor) -> None:
        axis = outcomes.axes[-1]
        self.tables[axis], self._ranks[axis] = table, len(self._ranks)
        if self.fineness:
            # Far out on a parent's grid the total may be lost, but such parents weigh nothing.
            misses = self.evaluator.numbers.apply("abs", reduce(np.add, table, [axis]) - 1)
            self.lost += self.mean(misses)

    def grid(self, domain: Term, scope: Scope, gaps: Sequence[Gap]) -> tuple[Tensor, Value]:
        """Some of the infinitely many values of a domain, and the width that each stands for."""
        low, high = (self.evaluator.value(end, scope) for end in domain.args)
        if domain.op == "range":
            return quadrature.counts(self.evaluator, as_integer(low), 2 * self.fineness**2)
        return quadrature.Interval(self.evaluator, low, high, gaps).rule(self.fineness)

    def _gaps(self, random: Random, index: tuple[int, ...], density: Term) -> list[Gap]:
        def gap(switch: Switch, scope: Scope) -> Gap:
            def at(x: Value) -> Value:
                world = _Trial({**self._outcomes, (random, index): x}, self.depth)
                return self.evaluator.value(
                    switch.gap, Scope({**scope.bound, random.value: x}, world)
                )

            return at, switch.is_peak

        own = self.scope.bind_all(random.params, index)
        return [
            *(gap(s, own) for s in switches(density) if random.value in s.gap.free),
            *(gap(s, self.scope) for s in self._switches if random in s.gap.randoms),
        ]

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
        indices = (at for (_, at), outcomes in self._outcomes.items() if outcomes.axes[-1] in axes)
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
    if term.op == "sum" and is_unbounded(term.args[1]):
        return True
    if isinstance(term.data, Definition) and not term.data.is_recursive:
        return any(map(is_endless, (term.data.body, *term.args)))
    return any(map(is_endless, term.args))


def expect(evaluator: Evaluator, term: Term, scope: Scope) -> Value:
    what = term, scope.world if term.randoms else None
    return evaluator.remember(what, term.free, scope, lambda: _expect(evaluator, term, scope))


def _expect(evaluator: Evaluator, term: Term, scope: Scope) -> Value:
    hidden = evaluator.remember(("law of", term), frozenset(), scope, lambda: term.hidden)
    randoms = [symbol for symbol in term.free if isinstance(symbol, Random)]
    if all(is_finite(random.domain) for random in randoms):
        build = functools.partial(
            Network, evaluator, term.data, Scope(scope.only(hidden), scope.world)
        )
        what = "network", term.data, None if scope.world is None else scope.world.depth
        return _mean(evaluator.remember(what, hidden, scope, build), term, scope)
    refuse_moving_jumps(term, {s for s in randoms if s.domain.op == "interval"})
    each, found = evaluator.numbers.each, [s for part in term.args for s in switches(part)]
    means = (_mean(Network(evaluator, term.data, scope, n, found), term, scope) for n in _FINENESS)
    coarse = next(means)
    for fineness, fine in zip(_FINENESS[1:], means, strict=True):
        error = each(lambda x, y: quadrature.error(x - y, abs(y) + 1e-4), coarse, fine)
        mean, coarse = each(widen, fine, error), fine
        relative = each(lambda x, e: (arb(x).rad() + e) / (abs(arb(x).mid()) + 1e-3), fine, error)
        if all(x < (1e-11 if fineness < 16 else 1e-8) for x in elements(relative)):
            return mean
    raise Undefined("an expectation diverges, or could not be computed accurately")


def _mean(network: Network, term: Term, scope: Scope) -> Value:
    body, *conditions = term.args
    evaluator, inner = network.evaluator, Scope(scope.bound, network)
    evidence = math.prod(observed(evaluator, c, inner, scope) for c in conditions)
    mean, numbers = network.average(evidence, ((body, inner),)), evaluator.numbers
    if type(network.lost) is not int:
        mean = numbers.each(widen, mean, network.lost)
    return numbers.apply("div", mean, network.mean(evidence)) if conditions else mean


def observed(evaluator: Evaluator, condition: Term, inner: Scope, outer: Scope) -> Value:
    value = evaluator.value(condition, inner)
    if condition.op in EVENTS:
        return value
    return evaluator.numbers.apply("=", value, evaluator.value(condition, outer))
