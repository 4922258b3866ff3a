"""A random term as sums and products of small tables, which can be read off drawn outcomes."""

from __future__ import annotations

import functools
import math
import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from derive.evaluate import Evaluator, Scope, Tensor, TooMuchWork, Undefined
from derive.evaluate.expectation import is_endless
from derive.evaluate.numbers import as_integer
from derive.evaluate.regularity import last_irregular
from derive.evaluate.tensor import Row, Value, elements
from derive.sample.alias import Outcomes
from derive.terms import Definition, Term, lower
from derive.terms.domains import is_finite

# For each random variable's axis, the position of its outcome in every draw.
Draws = Mapping[int, Outcomes]

MAX_STEPS = 80


@dataclass(frozen=True)
class Formula:
    """Its values lie from `low` to `high`, and within `error` of those of the uncut series."""

    read: Callable[[Draws], Any]
    axes: frozenset[int]
    low: float
    high: float
    error: float = 0.0

    @property
    def size(self) -> float:
        return max(-self.low, self.high)

    def __add__(self, other: Formula) -> Formula:
        return Formula(
            lambda draws: self.read(draws) + other.read(draws),
            self.axes | other.axes,
            self.low + other.low,
            self.high + other.high,
            self.error + other.error,
        )

    def __mul__(self, other: Formula) -> Formula:
        corners = [x * y for x in (self.low, self.high) for y in (other.low, other.high)]
        return Formula(
            lambda draws: self.read(draws) * other.read(draws),
            self.axes | other.axes,
            min(corners),
            max(corners),
            self.error * (other.size + other.error) + other.error * self.size,
        )


def position(table: Tensor, draws: Draws, axes: tuple[int, ...]) -> Outcomes:
    """Where each draw falls among the table's entries along these axes, counted in C order."""
    index = draws[axes[0]]
    for axis in axes[1:]:
        index = index * np.uint32(table.data.shape[table.axes.index(axis)])
        index += draws[axis]
    return index


def tabulated(value: Value, error: float = 0.0) -> Formula:
    if type(next(iter(elements(value)))) is Row:
        raise Undefined("only numbers are sampled")
    if type(value) is not Tensor:
        number = float(value)
        return Formula(lambda _: number, frozenset(), number, number, error)
    entries = value.data.astype(float).ravel()
    # An entry may be undefined where no draw can land, as the logarithm of probability 0 is.
    defined = entries[np.isfinite(entries)]
    if not len(defined):
        raise Undefined("the averaged term is undefined")
    return Formula(
        lambda draws: entries.take(position(value, draws, value.axes), mode="wrap"),
        frozenset(value.axes),
        float(defined.min()),
        float(defined.max()),
        error,
    )


@dataclass(frozen=True)
class Builder:
    """Series are cut where what remains is at most `precision` times their largest term."""

    evaluator: Evaluator
    precision: float

    def formula(self, term: Term, scope: Scope) -> Formula:
        if not is_endless(term):
            try:
                return tabulated(self.evaluator.value(term, scope))
            except TooMuchWork:
                if self.evaluator.work > self.evaluator.budget:
                    raise
        return self._in_pieces(lower(term), scope)

    def _in_pieces(self, term: Term, scope: Scope) -> Formula:
        value = self.evaluator.value
        match term:
            case Term("add" | "mul", parts):
                join = operator.add if term.op == "add" else operator.mul
                return functools.reduce(join, (self.formula(part, scope) for part in parts))
            case Term("neg", (part,)):
                return self.formula(part, scope) * tabulated(-1)
            case Term("div", (top, bottom)):
                return self.formula(top, scope) * self.formula(bottom**-1, scope)
            case Term("pow", (base, Term("num", _, 2))):
                factor = self.formula(base, scope)
                return factor * factor
            case Term("at", (variable, point, body)):
                return self.formula(body, scope.bind(variable.data, value(point, scope)))
            case Term("sym", args, Definition() as symbol) if not symbol.is_recursive:
                values = [value(arg, scope) for arg in args]
                return self.formula(symbol.body, scope.bind_all(symbol.params, values))
            case Term("sum", (_, domain, *_)) if domain.op != "interval" and not domain.randoms:
                return self._sum(term, scope)
        raise TooMuchWork

    def _sum(self, term: Term, scope: Scope) -> Formula:
        variable, domain, body, *condition = term.args

        def summand(index: Value) -> Formula:
            whole = body * condition[0] if condition else body
            return self.formula(whole, scope.bind(variable.data, index))

        if is_finite(domain):
            return sum(map(summand, self.evaluator.members(domain, scope)), tabulated(0))
        first = as_integer(self.evaluator.value(domain.args[0], scope))
        irregular = last_irregular(self.evaluator, term, scope)
        parts: list[Formula] = []
        for index in range(first, first + MAX_STEPS):
            parts.append(summand(index))
            sizes = [part.size + part.error for part in parts]
            if index >= irregular and (tail := _tail(sizes)) <= self.precision * max(sizes):
                return sum(parts, tabulated(0, error=tail))
        raise Undefined("a series of random terms converges too slowly to be sampled")


def _tail(sizes: list[float]) -> float:
    """What follows these sizes, if they go on shrinking as slowly as the last two did."""
    if len(sizes) < 4:
        return math.inf
    older, old, last = sizes[-3:]
    if not any(sizes[-4:]):
        return 0.0
    ratio = max(last / old, old / older) if older and old else math.inf
    return old * ratio**2 / (1 - ratio) if ratio < 1 else math.inf
