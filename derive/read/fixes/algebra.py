"""Slips of structure: a sign, a factor, a power, a logarithm, a ratio, a pair of brackets."""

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
    negated,
    number,
    raised,
    signed,
    times,
    total,
)
from derive.read.fixes.vocabulary import GAMMA, Vocabulary
from derive.read.meaning.names import is_transpose
from derive.read.meaning.trees import EMPTY, factors, head, is_constant, name_node, scripts
from derive.read.syntax import Node

_LOG = Node("word", "log")
_VALUE_FUNCTIONS = set("VQAvq")
_NO_NUMBERS = {*"saijkt", "\\tau", "\\pi", "\\theta"}

# A term's units after a change, with its cost.
Rows = Iterator[tuple[float, list[Node]]]


def edits(root: Node, side: int, vocabulary: Vocabulary) -> Iterator[Edit]:
    for expression in pieces.expressions(root):
        if expression.role == "index":
            yield from _index(expression)
            continue
        yield from _signs(expression)
        yield from _regrouped(expression)
        yield from _enclosed(expression)
        for at, term in enumerate(expression.terms):
            row = pieces.units(term)
            varying = _varying(row, expression, side, vocabulary)
            for cost, new in (*_units(row, side, vocabulary), *varying):
                yield expression.with_units(cost, at, new)
            yield from _unbracketed(expression, at, row)
            yield from _rescripted(expression, at, row)


def _index(expression: Expression) -> Iterator[Edit]:
    """A lone letter in brackets may be a number after all, as in `\\exp(x)` or `E[X]`."""
    node, own = expression.node, expression.terms
    for at in range(1, len(own)):
        yield expression.with_term(1.6, at, negated(own[at]))
    if len(own) == 2 and own[1].text == "-" and own[1].children[0].kind != "number":
        yield expression.with_terms(1.6, [negated(term) for term in own[::-1]])
    if head(node) and head(node).lower() not in _NO_NUMBERS:
        yield expression.with_terms(2.4, [signed("-", node)])
        yield Edit(3.1, node, raised(node, number(2)))


def _signs(expression: Expression) -> Iterator[Edit]:
    own = expression.terms
    if (
        len(own) == 1
        and expression.role == "part"
        or is_constant(expression.node)
        and own[0].text == "+"
        and expression.role == "exponent"
    ):
        return
    for at, term in enumerate(own):
        yield expression.with_term(
            1.0 if len(own) > 1 or term.text == "-" else 1.2, at, negated(term)
        )
    flipped = [negated(term) for term in own]
    if len(own) == 2 and own[0].text != own[1].text:
        yield expression.with_terms(1.1, flipped[::-1])
    elif len(own) > 1:
        yield expression.with_terms(1.8, flipped)
    for start in range(1, len(own) - 1):
        yield expression.with_terms(2.5, own[:start] + flipped[start:])


def _regrouped(expression: Expression) -> Iterator[Edit]:
    """A term too many, missing brackets, exchanged weights, and a sum for a product."""
    own = expression.terms
    if len(own) < 2:
        return
    for at, term in enumerate(own):
        yield expression.with_term(2.9, at)
        row = pieces.units(term)
        for end in dict.fromkeys((at + 2, len(own))) if at + 1 < len(own) else ():
            for cut in range(1, len(row)):
                inner = total([signed("+", times(row[cut:])), *own[at + 1 : end]])
                joined = signed(term.text, times([*row[:cut], bracketed(inner)]))
                yield expression.with_terms(2.6, [*own[:at], joined, *own[end:]])
        for other in range(at + 1, len(own)) if len(row) > 1 else ():
            if len(second := pieces.units(own[other])) > 1 and second[0] != row[0]:
                new = list(own)
                new[at] = signed(term.text, times([second[0], *row[1:]]))
                new[other] = signed(own[other].text, times([row[0], *second[1:]]))
                yield expression.with_terms(2.7, new)
        if at + 1 < len(own):
            joined = signed(term.text, times([*row, own[at + 1].children[0]]))
            yield expression.with_terms(3.0, [*own[:at], joined, *own[at + 2 :]])


def _enclosed(expression: Expression) -> Iterator[Edit]:
    """A power, a root or a reciprocal that belongs to the whole sum."""
    node, own = expression.node, expression.terms
    if len(own) < 2:
        return
    body = own[-1].children[0]
    exponent = scripts(body)[2]
    if is_constant(exponent):
        bases = [
            signed(term.text, raised(term.children[0], EMPTY))
            if scripts(term.children[0])[2] == exponent
            else term
            for term in own
        ]
        yield Edit(2.5, node, raised(bracketed(total(bases)), exponent))
    if body.kind == "root":
        radicand = total([*own[:-1], signed(own[-1].text, times([body.children[0]]))])
        yield Edit(2.8, node, Node("root", "", (radicand, body.children[1])))
    if expression.role == "value":
        yield Edit(3.0, node, raised(bracketed(node), signed("-", number(1))))
        yield Edit(3.3, node, raised(bracketed(node), number(2)))


def _unbracketed(expression: Expression, at: int, row: list[Node]) -> Iterator[Edit]:
    """Brackets round a sum that should hold only part of it, or a power that should not."""
    term = expression.terms[at]
    for place, unit in enumerate(row):
        is_average = unit.kind == "product" and head(unit.children[0]) in pieces.AVERAGING
        group, _, exponent = scripts(unit.children[1] if is_average else unit)
        if (
            group.kind != "group"
            or group.children[0].kind != "sum"
            or group.text not in ("()", "[]")
        ):
            continue
        inner = group.children[0].children
        if exponent != EMPTY and not is_average:
            powers = total([_power_of_term(part, exponent) for part in inner])
            new = powers if len(row) == len(expression.terms) == 1 else bracketed(powers)
            yield expression.with_units(3.2, at, [*row[:place], new, *row[place + 1 :]])
        elif exponent == EMPTY and place == len(row) - 1 and (place or is_average):
            *kept, last = inner
            shorter = [total(kept)]
            if is_average:
                shorter = [unit.children[0], replace(group, children=(total(kept),))]
            front = signed(term.text, times([*row[:place], *shorter]))
            yield expression.with_term(2.45, at, front, last if term.text == "+" else negated(last))


def _rescripted(expression: Expression, at: int, row: list[Node]) -> Iterator[Edit]:
    """A script that ends too early, as in `r_t + 1`, or too late, as in `e^{t - 1}`."""
    own, last = expression.terms, row[-1]
    following = own[at + 1] if at + 1 < len(own) else None
    for place in (1, 2) if last.kind == "script" else ():
        script = last.children[place]
        if script != EMPTY and following is not None and pieces.size(following) == 2:
            longer = _with_script(last, place, total([*pieces.terms(script), following]))
            joined = signed(own[at].text, times([*row[:-1], longer]))
            yield expression.with_terms(1.9, [*own[:at], joined, *own[at + 2 :]])
        if script.kind == "sum":
            *kept, outside = script.children
            shorter = total([signed("+", _with_script(last, place, total(kept))), outside])
            if len(row) == 1 and own[at].text == "+":
                yield expression.with_term(2.5, at, *shorter.children)
            else:
                yield expression.with_units(2.7, at, [*row[:-1], bracketed(shorter)])


def _with_script(unit: Node, place: int, script: Node) -> Node:
    return Node("script", "", (*unit.children[:place], script, *unit.children[place + 1 :]))


def _power_of_term(term: Node, exponent: Node) -> Node:
    body = term.children[0]
    base = body if len(factors(body)) == 1 and scripts(body)[2] == EMPTY else bracketed(body)
    return term if body == number(1) else signed(term.text, raised(base, exponent))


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
        yield from ((3.2, raised(unit, count)) for count in vocabulary.counts)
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
            if pieces.size(other) <= pieces.size(unit) + 4:
                is_value = {name, head(factors(other)[0])} <= _VALUE_FUNCTIONS
                yield 2.7 if is_value else 3.2 if is_related else 4.5, other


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
