"""Slips within one term: a factor, a power, a logarithm, a ratio, an operator's place."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise, permutations

from derive.read.fixes import pieces
from derive.read.fixes.pieces import (
    ANY_LETTER,
    Edit,
    Expression,
    bracketed,
    fraction,
    is_operator,
    number,
    raised,
    times,
)
from derive.read.fixes.vocabulary import GAMMA, Vocabulary
from derive.read.meaning.names import is_transpose
from derive.read.meaning.trees import EMPTY, factors, head, is_constant, name_node, scripts
from derive.read.syntax import Node

_LOG = Node("word", "log")
_VALUE_FUNCTIONS = set("VQAvq")

# A term's units after a change, with its cost.
Rows = Iterator[tuple[float, list[Node]]]


def edits(root: Node, side: int, vocabulary: Vocabulary) -> Iterator[Edit]:
    for expression in pieces.expressions(root):
        for at, term in enumerate(expression.terms) if expression.role != "index" else ():
            row = pieces.units(term)
            varying = _varying(row, expression, side, vocabulary)
            for cost, new in (*_units(row, side, vocabulary), *varying):
                yield expression.with_units(cost, at, new)


def _units(row: list[Node], side: int, vocabulary: Vocabulary) -> Rows:
    for at, unit in enumerate(row):
        before, after = row[:at], row[at + 1 :]
        if unit.kind == "operator":
            if unit.text in "*/":
                yield 2.6, [*before, Node("operator", "/" if unit.text == "*" else "*"), *after]
            continue
        if len(row) > 1 and (after or not (is_operator(unit) or is_operator(before[-1]))):
            cost = 3.4 if head(unit) in pieces.BINDING else 2.4 if is_operator(unit) else 2.0
            yield cost + 0.7 * (vocabulary.surplus(unit, side) <= 0), before + after
        is_copied = unit.kind != "name" and vocabulary.surplus(unit, side) <= 0
        for cost, new in _unit(unit, side, vocabulary, is_alone=len(row) == 1):
            yield cost + 0.7 * is_copied, [*before, new, *after]
        if before and head(before[-1]) == "\\nabla" and head(unit) not in pieces.LOGARITHMS:
            yield 2.1, [*before, vocabulary.logarithm or _LOG, unit, *after]
        for operator in vocabulary.operators:
            is_lost = vocabulary.surplus(operator, side) < 0 and operator not in row
            if is_lost and head(operator) not in ("", "d", "\\partial", *pieces.LOGARITHMS):
                yield 2.3 if head(operator) == "\\nabla" else 3.2, [*before, operator, unit, *after]
        if is_operator(unit) and after and scripts(after[-1])[2] != EMPTY:
            inner = times([unit, *after[:-1], raised(after[-1], EMPTY)])
            yield 2.5, [*before, raised(bracketed(inner), scripts(after[-1])[2])]
    for at, pair in enumerate(pairwise(row)):
        is_ordered = all(head(unit) in vocabulary.arrays for unit in pair)
        if is_ordered or is_operator(pair[0]):
            yield 2.2 if is_ordered else 3.5, [*row[:at], *pair[::-1], *row[at + 2 :]]
    yield from _moved_inside(row)
    yield from _moved_extremes(row)
    if len(row) > 1 and is_constant(exponent := scripts(row[-1])[2]):
        yield 2.5, [raised(bracketed(times([*row[:-1], raised(row[-1], EMPTY)])), exponent)]


def _moved_extremes(row: list[Node]) -> Rows:
    """A maximum that stands before a sum, but belongs just before what it is taken of."""
    for at, unit in enumerate(row):
        variable = scripts(unit)[1]
        for end in range(at + 2, len(row)) if head(unit) in ("max", "min") else ():
            if variable in row[end].walk():
                yield 2.6, [*row[:at], *row[at + 1 : end], unit, *row[end:]]


def _moved_inside(row: list[Node]) -> Rows:
    """A factor before a bracket that belongs to one term in it."""
    group = row[-1]
    if group.kind != "group" or group.children[0].kind != "sum":
        return
    inner = Expression(group.children[0], "value", frozenset())
    for place, unit in enumerate(row[:-1]):
        for at, term in enumerate(inner.terms) if unit.kind in ("name", "number") else ():
            scaled = inner.with_units(0, at, [unit, *pieces.units(term)]).new
            yield 2.45, [*row[:place], *row[place + 1 : -1], replace(group, children=(scaled,))]


def _unit(
    unit: Node, side: int, vocabulary: Vocabulary, is_alone: bool
) -> Iterator[tuple[float, Node]]:
    *function, last = factors(unit)
    core, _, exponent = scripts(last)
    name = head(function[0]) if function else head(unit)
    if name in pieces.LOGARITHMS and scripts(factors(unit)[0])[2] != EMPTY:
        yield 2.2, times([raised(factors(unit)[0], EMPTY), *factors(unit)[1:]])
    if unit.kind == "number" and unit.text.isdigit() and 0 < (value := int(unit.text)) < 100:
        yield from ((2.4, number(near)) for near in (value * 2, value // 2) if near)
    if unit.kind in ("number", "name") and not is_operator(unit):
        yield from ((3.2, raised(unit, power)) for power in vocabulary.exponents)
    if name in vocabulary.arrays and not function and (exponent == EMPTY or is_transpose(exponent)):
        yield 2.0, raised(unit, name_node("\\top") if exponent == EMPTY else EMPTY)
    if is_operator(unit) or unit.kind == "number":
        return
    if exponent == EMPTY:
        yield 2.2 if vocabulary.has_squares[1 - side] else 2.55, raised(unit, number(2))
        yield 4.0, Node("root", "", (unit, EMPTY))
    elif not pieces.is_title(exponent):
        yield 2.2, raised(unit, EMPTY)
        if name == "e":
            yield (
                3.2,
                exponent if is_alone and exponent.kind != "sum" else times([bracketed(exponent)]),
            )
    if core.kind == "group" and core.children[0].kind not in ("sum", "list", "given", "signed"):
        yield from _moved_powers(function, core, exponent)
    if unit.kind == "fraction":
        top, bottom = unit.children
        yield (
            1.6,
            bracketed(bottom)
            if top == number(1) and bottom.kind == "sum"
            else fraction(bottom, top),
        )
        yield 3.0, times([top, bottom])
        yield 2.4, bracketed(top) if top.kind in ("sum", "signed") else top
        if top != number(1) and len(factors(top)) == 1:
            yield 2.5, fraction(number(1), bottom)
    elif not is_constant(unit):
        yield 3.1, fraction(number(1), unit)
    if unit.kind == "root":
        yield (
            2.4,
            bracketed(unit.children[0]) if unit.children[0].kind == "sum" else unit.children[0],
        )
    if function and function[0].kind == "word" and name not in pieces.AVERAGING:
        yield 2.4 if name in pieces.LOGARITHMS else 3.2, last
    logarithm = vocabulary.logarithm
    if name not in pieces.LOGARITHMS:
        yield 4.4 if logarithm is None else 2.3, times([logarithm or _LOG, unit])
    for other in vocabulary.factors if function else ():
        if other != unit and len(factors(other)) == 2 and name not in pieces.AVERAGING:
            is_related = head(factors(other)[0]) == name or factors(other)[1] == last
            is_value = {name, head(factors(other)[0])} <= _VALUE_FUNCTIONS
            if (is_value or is_related) and pieces.size(other) <= pieces.size(unit) + 4:
                yield 2.7 if is_value else 3.2, other


def _moved_powers(
    function: list[Node], group: Node, exponent: Node
) -> Iterator[tuple[float, Node]]:
    """`E[X]^2` for `E[X^2]`, and the reverse."""
    content = group.children[0]
    inner = scripts(factors(content)[-1])[2]
    if is_constant(exponent) and inner == EMPTY:
        yield 2.3, times([*function, Node("group", group.text, (raised(content, exponent),))])
    if is_constant(inner) and exponent == EMPTY:
        plain = Node("group", group.text, (raised(content, EMPTY),))
        yield 2.3, raised(times([*function, plain]), inner)


def _varying(row: list[Node], expression: Expression, side: int, vocabulary: Vocabulary) -> Rows:
    """A missing factor that varies along a sum or an expectation, so that no ratio can name it."""
    binders = [at for at, unit in enumerate(row) if head(unit) and pieces.bound_by(unit)]
    at = binders[-1] + 1 if binders else 0
    bound = expression.bound.union(*(pieces.bound_by(unit) for unit in row[:at]))
    if not bound or expression.role == "exponent":
        return
    for factor in vocabulary.factors:
        is_random = ANY_LETTER in bound and factor != GAMMA
        if is_random or pieces.letters(factor) & bound:
            cost = 2.95 if factor.kind in ("product", "fraction") else 4.0
            is_lost = vocabulary.surplus(factor, side) < 0
            is_last = factor.kind == "name" and not any(map(is_operator, row[at:]))
            new = [*row, factor] if is_last else [*row[:at], factor, *row[at:]]
            yield (2.6 if is_lost else cost) + pieces.size(factor) / 50, new
    calls = [factors(factor) for factor in vocabulary.factors if len(factors(factor)) == 2]
    for top, bottom in permutations(calls, 2) if ANY_LETTER in bound else ():
        is_called = top[0].kind != "word" != bottom[0].kind
        if is_called and top[1] == bottom[1] and times(bottom) not in row:
            yield 3.5, [*row[:at], fraction(times(top), times(bottom)), *row[at:]]
    if GAMMA in vocabulary.factors:
        for time in vocabulary.places:
            if head(time) in bound and head(time) in "tkhl":
                yield 3.0, [*row[:at], raised(GAMMA, time), *row[at:]]
