"""Slips in how terms are put together: a sign, a pair of brackets, the reach of a script."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from derive.read.fixes import pieces
from derive.read.fixes.pieces import (
    Edit,
    Expression,
    bracketed,
    negated,
    number,
    raised,
    signed,
    times,
    total,
)
from derive.read.meaning.trees import EMPTY, factors, head, is_constant, scripts
from derive.read.syntax import Node

_NO_NUMBERS = {*"saijkt", "\\tau", "\\pi", "\\theta"}


def edits(root: Node) -> Iterator[Edit]:
    for expression in pieces.expressions(root):
        if expression.role == "index":
            yield from _index(expression)
            continue
        yield from _signs(expression)
        yield from _regrouped(expression)
        yield from _enclosed(expression)
        for at, row in enumerate(map(pieces.units, expression.terms)):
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
        yield Edit(3.2, node, pieces.fraction(node, number(2)))
        yield Edit(3.2, node, times([number(2), node]))


def _signs(expression: Expression) -> Iterator[Edit]:
    own = expression.terms
    is_power = expression.role == "exponent" and is_constant(expression.node) and own[0].text == "+"
    if is_power or (len(own) == 1 and expression.role == "part"):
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
