"""Slips that the numbers name: a constant, a missing factor, a missing term.

A hole is put in the side, and solved for in each instance. Its values are then matched against
the values of the step's own symbols.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property, partial
from itertools import combinations, product, takewhile
from typing import NamedTuple

from flint import arb

from derive.evaluate.scope import TOP
from derive.read.fixes import pieces
from derive.read.fixes.bench import Bench
from derive.read.fixes.monomials import Monomial, multiplied
from derive.read.fixes.pieces import Edit, Expression, negated, number, signed
from derive.read.fixes.vocabulary import Vocabulary
from derive.read.meaning.trees import factors
from derive.read.syntax import Node
from derive.terms import Term, Variable, as_term

# The hole is read as a number that nobody writes, so it takes no part in what the letters mean.
_MARK = 7_919_104_729
_HOLE = Variable("hole")
_FIGURE, _CONSTANT, _MULTIPLE, _FACTOR, _TERM = 1.5, 2.05, 2.35, 2.5, 3.4
_MAX_MATCHES = 3
# In nodes. Nobody forgets a longer factor, and the ratio of the two sides mends any step.
_MAX_FACTOR_SIZE = 20


class Probe(NamedTuple):
    """Work that is put off until every likelier edit has failed. It yields edits."""

    cost: float
    run: Callable[[], Iterator[Edit]]


class Gaps:
    def __init__(self, bench: Bench, vocabulary: Vocabulary) -> None:
        self._bench, self._vocabulary = bench, vocabulary

    def probes(self, root: Node, side: int) -> Iterator[Probe]:
        for expression in pieces.expressions(root):
            if expression.role == "index":
                continue
            solve = partial(self._solve, root, side, expression.role == "exponent")
            is_root, count = expression.node is root, len(expression.terms)
            scaled = [(expression, at) for at in range(count)]
            if is_root and count > 1:
                scaled.append((replace(expression, is_one_term=True), 0))
            for whole, at in scaled if expression.role != "part" or count > 1 else ():
                cost = _CONSTANT if _has_coefficient(pieces.units(whole.terms[at])) else _MULTIPLE
                cost = _FIGURE if is_root and _is_figure(root) else cost
                yield Probe(cost, partial(self._factor, solve, whole, at, cost))
            is_worthless = is_root and self._bench.is_zero(side) and root != number(0)
            if (is_root or count > 1) and not is_worthless:
                yield Probe(_TERM, partial(self._term, solve, expression))

    def _factor(
        self, solve: Callable[..., list[float]], expression: Expression, at: int, cost: float
    ) -> Iterator[Edit]:
        term = expression.terms[at]
        row = pieces.units(term)
        if row == [number(0)]:
            return
        holed = expression.with_units(0, at, [number(_MARK), Node("operator", "*"), *row])
        for found in self._matches(solve(holed, 1)):
            is_plain = expression.role != "exponent" and abs(found.coefficient) == 1
            largest = _MAX_FACTOR_SIZE if is_plain else 2
            if any(pieces.size(factor) > largest for factor, _ in found.powers):
                continue
            if found.powers:
                own = _FACTOR + found.cost
            else:  # A figure that was worked out wrongly may be off by any factor.
                own = cost if _is_figure(expression.node) else cost + found.cost
            new = signed(term.text, multiplied(row, found))
            yield expression.with_term(own, at, negated(new) if found.coefficient < 0 else new)

    def _term(self, solve: Callable[..., list[float]], expression: Expression) -> Iterator[Edit]:
        own = expression.terms
        holed = expression.with_terms(0, [*own, signed("+", number(_MARK))])
        for found in self._matches(solve(holed, 0)):
            new = signed("-" if found.coefficient < 0 else "+", multiplied([], found))
            kept = [] if expression.node == number(0) else own
            if all(_letters(term) != _letters(new) for term in kept):
                cost = found._replace(coefficient=abs(found.coefficient)).cost
                yield expression.with_terms(_TERM + cost, [*kept, new])

    def _solve(
        self, root: Node, side: int, is_exponent: bool, holed: Edit, neutral: int
    ) -> list[float]:
        """In each instance, the hole's value that makes the sides equal. Empty if none does."""
        bench = self._bench
        term = bench.read(pieces.applied(root, holed), side)
        if term is None:
            return []
        term, found = _with_hole(term), []
        for at, values in enumerate(bench.values):
            target = values[1 - side]
            gap = partial(
                _log_ratio if is_exponent and values[side] * target > 0 else _difference, target
            )
            value = partial(self._value, term, at)
            root_at = _secant(value, gap, arb(neutral), gap(values[side]))
            if root_at is None:
                return []
            found.append(root_at)
        return found

    def _value(self, term: Term, at: int, hole: arb) -> arb | None:
        return self._bench.value(term, at, TOP.bind(_HOLE, hole))

    @cached_property
    def _known(self) -> list[tuple[Node, list[float]]]:
        """Each factor that has a value of its own in every instance."""
        bench, known = self._bench, []
        for factor in self._vocabulary.factors:
            is_reciprocal = factor.kind == "fraction" and factor.children[0] == number(1)
            term = None if is_reciprocal else bench.read(factor, 1)
            if term is not None and bench.is_closed(term):
                found = (float(bench.value(term, at) or 0) for at in range(len(bench.values)))
                if len(values := list(takewhile(_is_moderate, found))) == len(bench.values):
                    known.append((factor, values))
        # What has the value of a whole side would only copy that side.
        sides = [[abs(float(values[side])) for values in bench.values] for side in (0, 1)]
        return [
            (factor, values)
            for factor, values in known
            if not any(all(map(math.isclose, map(abs, values), side)) for side in sides)
        ]

    def _matches(self, wanted: Sequence[float]) -> list[Monomial]:
        """The simplest products of a small fraction and one or two factors with these values."""
        if not wanted or not all(map(_is_moderate, wanted)):
            return []
        singles = [
            ((known, power),)
            for known in self._known
            for power in ((1,) if known[0].kind == "fraction" else (1, -1, 2, -2))
        ]
        pairs = [
            ((one, first), (other, second))
            for one, other in combinations(self._known, 2)
            if "fraction" not in (one[0].kind, other[0].kind)
            for first, second in product((1, -1), repeat=2)
        ]
        self._bench.work += len(pairs) // 2
        found = []
        # A constant does not end the search, since a letter may have one value in every instance.
        for choice in [(), *singles, *pairs]:
            rest = (
                value / math.prod(values[at] ** power for (_, values), power in choice)
                for at, value in enumerate(wanted)
            )
            if (constant := _constant(list(rest), 4 if choice else 1000)) is not None:
                found.append(Monomial(constant, tuple((node, p) for (node, _), p in choice)))
        return sorted(found, key=lambda monomial: monomial.cost)[:_MAX_MATCHES]


def rounded(side: Node, value: arb) -> Node | None:
    """The value to the digits of a side that is a lone decimal, or to its own first digit."""
    digits = pieces.terms(side)[0].children[0]
    size = abs(float(value))
    if side.kind == "sum" or digits.kind != "number" or "." not in digits.text or size > 1e15:
        return None
    first = -math.floor(math.log10(size) + 1e-9) if size > 1e-30 else 0
    written = f"{size:.{max(first, len(digits.text.partition('.')[2]))}f}"
    return pieces.total([signed("-" if value < 0 else "+", Node("number", written))])


def _is_figure(node: Node) -> bool:
    """A number, or a fraction of two."""
    return all(part.kind in ("number", "fraction", "signed") for part in node.walk())


def _is_moderate(value: float) -> bool:
    return 1e-60 < abs(value) < 1e60


def _letters(node: Node) -> list[Node]:
    return [unit for unit in pieces.units(node) if unit.kind != "number"]


def _with_hole(term: Term) -> Term:
    if term == as_term(_MARK):
        return _HOLE()
    return term.with_args(tuple(map(_with_hole, term.args))) if term.args else term


def _difference(target: arb, value: arb) -> arb:
    return value - target


def _log_ratio(target: arb, value: arb) -> arb:
    return (value / target).log()


def _secant(
    value: Callable[[arb], arb | None], gap: Callable[[arb], arb], x: arb, y: arb
) -> float | None:
    """Where the value's gap closes, starting from x with gap y. A linear gap takes two steps."""
    guess = x + arb(1) / 2
    for _ in range(9):
        found = value(guess)
        if found is None or not (error := gap(found)).is_finite() or (error - y).contains(0):
            return None
        step = (error * (guess - x) / (error - y)).mid()
        if abs(step) < 1e-8 * abs(guess) or abs(guess) < 1e-40:
            return float(guess - step)
        if abs(step) > 1e9:
            return None
        x, y, guess = guess, error, (guess - step).mid()
    return None


def _constant(values: Sequence[float], largest: int) -> Fraction | None:
    if not all(math.isclose(value, values[0], rel_tol=1e-7) for value in values):
        return None
    found = Fraction(values[0]).limit_denominator(largest)
    is_small = 0 < abs(found.numerator) <= largest
    return found if is_small and math.isclose(found, values[0], rel_tol=1e-8) else None


def _has_coefficient(row: list[Node]) -> bool:
    parts = row[0].children if row[0].kind == "fraction" else row[:1]
    return any(
        factors(part)[0].kind == "number" and part != number(1) for part in parts
    ) or row == [number(1)]
