"""Sums, products, extremes, integrals and limits: the operators that bind a variable."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from derive.evaluate import calculus, quadrature, regularity
from derive.evaluate.errors import TooMuchWork, Undefined
from derive.evaluate.numbers import NAN, bounded
from derive.evaluate.scope import Scope
from derive.evaluate.series import Series
from derive.evaluate.switches import along, bound_switches, refuse_moving_jumps
from derive.evaluate.tensor import Row, Tensor, Value, elementwise, key, reduce, select, spread
from derive.terms import Term, parts
from derive.terms.domains import INFINITY, is_finite, is_infinite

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
        low, high = (evaluator.value(end, scope) for end in domain.args)
        refuse_moving_jumps(term, {variable.data})
        gaps = [along(evaluator, term, scope, switch) for switch in bound_switches(term)]
        return quadrature.integral(evaluator, weighted, low, high, gaps)
    if domain.op != "range":
        axis = evaluator.axis(evaluator.members(domain, scope))
        return reduce(np.add, spread(weighted(axis), axis), axis.axes)
    if is_finite(domain):
        return _over_range(evaluator, domain, scope, lambda ks: sum(map(weighted, ks)))

    def onwards(first: int, direction: int = 1) -> Value:
        last = max(regularity.last_irregular(evaluator, term, scope), regular_from)
        return Series(
            lambda k: weighted(first + direction * k),
            max(last - direction * first, 0),
            evaluator.numbers,
            evaluator.charge,
            is_explicit=body is None and regularity.is_explicit(term),
            is_stepwise=regularity.is_stepwise(evaluator, term, scope),
        ).total()

    first, last = domain.args
    if first == INFINITY or last == -INFINITY:
        raise Undefined("a sum's limits are the wrong way round")
    if not is_infinite(first):
        return evaluator.branch(onwards, evaluator.value(first, scope))
    if is_infinite(last):
        return onwards(0) + onwards(-1, -1)
    return evaluator.branch(lambda end: onwards(end, -1), evaluator.value(last, scope))


def _over_range(
    evaluator: Evaluator, domain: Term, scope: Scope, fold: Callable[[range], Value]
) -> Value:
    def between(first: int, last: int) -> Value:
        if last - first > MAX_TERMS:
            raise TooMuchWork
        return fold(range(first, last + 1))

    return evaluator.branch(between, *(evaluator.value(end, scope) for end in domain.args))


def _candidates(evaluator: Evaluator, domain: Term, scope: Scope) -> list[Value]:
    if not is_finite(domain):
        raise Undefined("a product or an extreme over an infinite set is not supported")
    if domain.op != "maps":
        return list(evaluator.members(domain, scope))
    source, target = (evaluator.members(side, scope) for side in domain.args)
    evaluator.charge(len(source) * len(target) ** len(source))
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
        is_met = apply(">", sum(holds for _, holds, _ in found), 0)
        result = winner if term.op.startswith("arg") else sign * best
        return select(apply("=", best, best) * is_met, result, evaluator.numbers.plain(NAN))

    if domain.op == "range" and is_finite(domain):
        return _over_range(evaluator, domain, scope, fold)
    return fold(_candidates(evaluator, domain, scope))


def row(values: list[Value]) -> Value:
    return elementwise(lambda *items: Row(items), *values)


def _at(evaluator: Evaluator, term: Term, scope: Scope) -> Value:
    variable, value, body = term.args
    return evaluator.value(body, scope.bind(variable.data, bounded(evaluator.value(value, scope))))


def _limit(evaluator: Evaluator, term: Term, scope: Scope) -> Value:
    variable, point, body = term.args
    target = evaluator.value(point, scope)
    if type(target) is Tensor:
        raise Undefined("a limit at a point that varies is not supported")

    def at(value: Value) -> Value:
        return evaluator.value(body, scope.bind(variable.data, value))

    # (-1)^n exists only where n counts, whatever n was declared to be.
    alternates = any(part.op == "pow" and part.args[0].op == "neg" for part in parts(body))
    is_real = variable.data.domain.op == "interval" and not (is_infinite(point) and alternates)
    return calculus.limit(at, target, term.data or "", is_real, evaluator.numbers)


RULES: dict[str, Callable[[Evaluator, Term, Scope], Value]] = {
    **dict.fromkeys(("sum", "mean", "integral"), total),
    **dict.fromkeys(("prod", "max", "min", "argmax", "argmin", "seq"), _gather),
    "at": _at,
    "limit": _limit,
}
