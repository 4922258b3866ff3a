"""What the form of a series says about its terms, before any is computed."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING

from flint import arb

from derive.evaluate.instance import SETTLED
from derive.evaluate.numbers import as_integer
from derive.evaluate.scope import Scope
from derive.evaluate.switches import Gap, along, bound_switches, linear_root
from derive.evaluate.tensor import Value, elements
from derive.terms import Definition, Function, Term, Variable, parts
from derive.terms.domains import is_finite, is_unbounded
from derive.terms.term import AVERAGES, BINDERS

if TYPE_CHECKING:
    from derive.evaluate.evaluator import Evaluator

_SWITCHING = ("max", "min", "abs", "sign", "binomial")


@lru_cache(maxsize=1024)
def is_explicit(series: Term) -> bool:
    return not series.randoms and not any(
        part.op in BINDERS
        or part.op in AVERAGES
        or (isinstance(part.data, Definition) and part.data.is_recursive)
        for part in parts(series)[1:]
    )


def last_irregular(evaluator: Evaluator, term: Term, scope: Scope) -> int:
    """An index beyond which, either way, the terms of a series follow one law."""
    sizes = (abs(arb(mark)).mid() for mark in _marks(evaluator, term, scope))
    marks = [as_integer(size.floor()) + 1 for size in sizes]
    has_sequence = any(
        isinstance(symbol, Function) and any(is_unbounded(p.domain) for p in symbol.params)
        for symbol in term.free
    )
    is_one_path = scope.world is None and bool(term.randoms)
    return max([*marks, SETTLED + 1 if has_sequence or is_one_path else 0])


def _marks(evaluator: Evaluator, series: Term, scope: Scope) -> Iterator[Value]:
    """The numbers that the index may be compared with."""
    index = series.args[0].data
    for symbol in sorted(series.free):
        if symbol.domain.op == "range" and not symbol.params and not symbol.randoms:
            yield from elements(evaluator.value(symbol(), scope))
    conditions = [p for p in parts(series) if p.op == "rel" or p.data in _SWITCHING]
    for part in conditions:
        most = math.inf if part.data == "binomial" else 100
        yield from (int(x.data) for x in part.walk() if x.op == "num" and x.data < most)
        if any(index in side.free and not side.randoms for side in part.args):
            domains = [random.domain for random in part.randoms if is_finite(random.domain)]
            yield sum(max(map(abs, evaluator.members(d, scope)), default=0) for d in domains)
    for gap, _ in _explicit_gaps(evaluator, series, scope):
        roots = elements(linear_root(gap, evaluator.numbers))
        yield from (root for root in roots if root is not None and arb(root).is_finite())


def _explicit_gaps(evaluator: Evaluator, series: Term, scope: Scope) -> Iterator[Gap]:
    """The switches that are formulas in the index, with no table to look up."""
    has_any = is_explicit(series) or any(
        p.op == "rel" or p.data in _SWITCHING for p in parts(series)
    )
    for switch in bound_switches(series) if has_any else ():
        if all(isinstance(symbol, Variable) for symbol in switch.gap.free):
            yield along(evaluator, series, scope, switch)


def is_stepwise(evaluator: Evaluator, series: Term, scope: Scope) -> bool:
    """Whether the terms change their law at places that are not known."""
    return any(part.data in ("floor", "ceiling") for part in parts(series)) or any(
        any(x < 0 for x in elements(gap(1) * gap(2**60 + 1)))
        and linear_root(gap, evaluator.numbers) is None
        for gap, is_peak in _explicit_gaps(evaluator, series, scope)
        if not is_peak
    )
