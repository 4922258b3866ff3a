"""Sums, products, extremes, integrals and limits: the operators that bind a variable."""

from __future__ import annotations

import functools
import itertools
import math
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

import numpy as np
from flint import arb

from derive.evaluate import analysis
from derive.evaluate.errors import TooMuchWork, Undefined
from derive.evaluate.instance import SETTLED
from derive.evaluate.numbers import NAN, as_integer, blur, key
from derive.evaluate.scope import Scope
from derive.evaluate.tensor import Row, Tensor, Value, elements, elementwise, reduce, select, spread
from derive.terms import Definition, Function, Term
from derive.terms.domains import is_finite, is_infinite

if TYPE_CHECKING:
    from derive.evaluate.evaluator import Evaluator

MAX_TERMS = 20_000
Body = Callable[[Scope], Value]


def total(
    evaluator: Evaluator, term: Term, scope: Scope, body: Body | None = None, regular_from: int = 0
) -> Value:
    """A sum, integral or mean.

    `body` replaces the evaluation of the term's own body, and may be irregular up to an index.
    """
    variable, domain, summand, *weight = term.args

    def weighted(value: Value) -> Value:
        inner = scope.bind(variable.data, value)
        factor = evaluator.value(weight[0], inner) if weight else 1
        if type(factor) is int and factor == 0:
            return 0
        result = body(inner) if body else evaluator.value(summand, inner)
        if not weight:
            return result
        return factor * result if term.op == "mean" else select(factor, result, 0)

    if domain.op == "interval":
        return _integral(evaluator, term, scope, weighted)
    if domain.op != "range":
        axis = evaluator.axis(evaluator.members(domain, scope))
        return reduce(np.add, spread(weighted(axis), axis), axis.axes)
    if is_finite(domain):
        return _over_range(evaluator, domain, scope, lambda ks: sum(map(weighted, ks)))
    if is_infinite(domain.args[0]):
        raise Undefined("a sum over all integers is not supported")

    def from_index(first: int) -> Value:
        irregular = max(last_irregular(evaluator, term, scope) - first, regular_from - first, 0)
        return analysis.series(
            lambda k: weighted(first + k), irregular, evaluator.numbers, evaluator.charge
        )

    return evaluator.branch(from_index, evaluator.value(domain.args[0], scope))


def _over_range(
    evaluator: Evaluator, domain: Term, scope: Scope, fold: Callable[[range], Value]
) -> Value:
    def between(first: int, last: int) -> Value:
        if last - first > MAX_TERMS:
            raise TooMuchWork
        return fold(range(first, last + 1))

    return evaluator.branch(between, *(evaluator.value(end, scope) for end in domain.args))


def last_irregular(evaluator: Evaluator, term: Term, scope: Scope) -> int:
    """An index after which the terms of a series follow one law."""
    bodies = [term, *(s.body for s in term.free if isinstance(s, Definition))]
    marks = [0]
    for part in itertools.chain.from_iterable(body.walk() for body in bodies):
        if part.op == "rel" or (part.op == "fn" and part.data in ("max", "min", "binomial")):
            marks += [int(x.data) + 1 for x in part.walk() if x.op == "num" and x.data < 100]
    for symbol in sorted(term.free, key=repr):
        if symbol.domain.op == "range" and not symbol.params and not symbol.randoms:
            marks += [as_integer(x) + 1 for x in elements(evaluator.value(symbol(), scope))]
    has_sequence = any(
        isinstance(symbol, Function) and any(_is_unbounded(p.domain) for p in symbol.params)
        for symbol in term.free
    )
    is_one_path = scope.world is None and bool(term.randoms)
    return max(*marks, SETTLED + 1 if has_sequence or is_one_path else 0)


def _is_unbounded(domain: Term) -> bool:
    return domain.op == "range" and not is_finite(domain)


def _integral(
    evaluator: Evaluator, term: Term, scope: Scope, integrand: Callable[[Value], Value]
) -> Value:
    numbers = evaluator.numbers
    low, high = (evaluator.value(end, scope) for end in term.args[1].args)
    ends = [low, high]
    if Tensor not in (type(low), type(high)):
        inside = [x for x in _corners(evaluator, term, scope) if low < x < high]
        ends = [low, *sorted({key(x): x for x in inside}.values(), key=float), high]

    def piece(start: Value, end: Value, fineness: int, accuracy: float) -> Value:
        count = len(analysis.quadrature(0, math.inf, fineness))
        evaluator.charge(4 * count * max(len(list(elements(x))) for x in (start, end)))
        rule = elementwise(lambda a, b: Row(tuple(analysis.quadrature(a, b, fineness))), start, end)
        index = evaluator.axis(range(count))
        nodes, weights = (numbers.each(functools.partial(_part, i), rule, index) for i in (0, 1))
        terms = weights * integrand(nodes)
        evaluator.charge(terms.data.size)
        # What the coarser rule misses, and what is left at the ends, bound the error.
        swing = numbers.each(lambda i: (-1) ** i, index)
        edges = numbers.each(lambda i: 100 * (i in (0, count - 1)), index)
        sizes = numbers.apply("abs", terms)

        def bounded(value: Value, missed: Value, left: Value, scale: Value) -> arb:
            ball = analysis.refined(value + blur(0, left), missed, scale)
            allowed = accuracy * arb(scale).mid() + 10 * arb(value).rad()
            return ball if numbers.dtype is not object or not ball.rad() > allowed else NAN

        parts = terms, terms * swing, sizes * edges, sizes
        return numbers.each(bounded, *(reduce(np.add, part, index.axes) for part in parts))

    for rule in ((16, 1e-18), (48, 1e-10))[numbers.dtype is not object :]:
        result = sum(piece(start, end, *rule) for start, end in itertools.pairwise(ends))
        if all(arb(x).is_finite() for x in elements(result)):
            return result
    raise Undefined("an integral diverges, or could not be computed accurately")


def _part(which: int, rule: Row, index: int) -> Value:
    return rule.items[index][which]


def _corners(evaluator: Evaluator, term: Term, scope: Scope) -> Iterator[Value]:
    """Where an absolute value, an extreme or a condition switches, if it is linear there."""
    variable = term.args[0].data
    bodies = [term, *(s.body for s in sorted(term.free, key=repr) if isinstance(s, Definition))]
    for part in itertools.chain.from_iterable(body.walk() for body in bodies):
        if part.op == "rel" or (part.op == "fn" and part.data in ("abs", "sign", "max", "min")):
            gap = part.args[0] - part.args[1] if len(part.args) == 2 else part.args[0]
            at_zero, at_one = (evaluator.value(gap, scope.bind(variable, x)) for x in (0, 1))
            if variable not in gap.free:
                yield 0
            elif Tensor not in (type(at_zero), type(at_one)):
                yield evaluator.numbers.apply("div", at_zero, at_zero - at_one)


def _candidates(evaluator: Evaluator, domain: Term, scope: Scope) -> list[Value]:
    if not is_finite(domain):
        raise Undefined("a product or an extreme over an infinite set is not supported")
    if domain.op != "maps":
        return list(evaluator.members(domain, scope))
    source, target = (evaluator.members(side, scope) for side in domain.args)
    images = itertools.product(target, repeat=len(source))
    tables = (dict(zip(map(key, source), image, strict=True)) for image in images)
    return [lambda x, table=table: table.get(key(x), NAN) for table in tables]


def _gather(evaluator: Evaluator, term: Term, scope: Scope) -> Value:
    """A product, an extreme or a tuple, one element of the domain at a time."""
    variable, domain, body, *condition = term.args
    apply = evaluator.numbers.apply

    def fold(members: list[Value] | range) -> Value:
        found = []
        for member in members:
            inner = scope.bind(variable.data, member)
            holds = evaluator.value(condition[0], inner) if condition else 1
            if type(holds) is not int or holds:
                found.append((member, holds, evaluator.value(body, inner)))
        if term.op == "seq":
            return row([value for _, _, value in found])
        if term.op == "prod":
            values = (select(holds, value, 1) for _, holds, value in found)
            return math.prod(values, start=evaluator.numbers.real(1))
        if not found:
            raise Undefined("an extreme is taken over nothing")
        sign = 1 if term.op.endswith("max") else -1
        best, winner = evaluator.numbers.real(-math.inf), found[0][0]
        for member, holds, value in found:
            value = select(holds, sign * value, best)
            if term.op.startswith("arg"):
                winner = select(apply(">", value, best), member, winner)
            best = apply("max", best, value)
        is_defined = apply("=", best, best)
        return select(is_defined, winner, best) if term.op.startswith("arg") else sign * best

    if domain.op == "range" and is_finite(domain):
        return _over_range(evaluator, domain, scope, fold)
    return fold(_candidates(evaluator, domain, scope))


def row(values: list[Value]) -> Value:
    return elementwise(lambda *items: Row(items), *values)


def _at(evaluator: Evaluator, term: Term, scope: Scope) -> Value:
    variable, value, body = term.args
    return evaluator.value(body, scope.bind(variable.data, evaluator.value(value, scope)))


def _limit(evaluator: Evaluator, term: Term, scope: Scope) -> Value:
    variable, point, body = term.args
    target = evaluator.value(point, scope)
    if type(target) is Tensor:
        raise Undefined("a limit at a point that varies is not supported")

    def at(value: Value) -> Value:
        return evaluator.value(body, scope.bind(variable.data, value))

    return analysis.limit(at, target, term.data or "", evaluator.numbers)


RULES: dict[str, Callable[[Evaluator, Term, Scope], Value]] = {
    **dict.fromkeys(("sum", "mean", "integral"), total),
    **dict.fromkeys(("prod", "max", "min", "argmax", "argmin", "seq"), _gather),
    "at": _at,
    "limit": _limit,
}
