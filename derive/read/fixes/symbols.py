"""Slips of one symbol: a prime, a letter, an index, a name, the order of arguments."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations, pairwise

from derive.read.fixes import pieces
from derive.read.fixes.pieces import Edit, Expression, bracketed, exchanged, number, signed
from derive.read.fixes.vocabulary import Place, Vocabulary, occurrences
from derive.read.meaning.names import INDEX_LETTERS, MAIN, WEIGHTS
from derive.read.meaning.trees import EMPTY, factors, head, items, letter, name_node, scripts
from derive.read.syntax import Node

_COUNTING = INDEX_LETTERS | set("NTHKM")
_CONDITIONAL = MAIN | pieces.AVERAGING | {"H"}
_LOOKALIKES = {
    one: other
    for pair in (("max", "min"), ("sin", "cos"), ("sinh", "cosh"), ("\\sum", "\\prod"), ("∪", "∩"))
    for one, other in (pair, pair[::-1])
}


def edits(side: Node, vocabulary: Vocabulary) -> Iterator[Edit]:
    for node, place in occurrences(side):
        yield from (Edit(cost, node, other) for cost, other in _siblings(node, place, vocabulary))
    for node in side.walk():
        yield from _names(node, vocabulary)
        yield from _arguments(node)
    yield from _conditions(side, vocabulary)
    yield from _complements(side)
    yield from _limits(side)
    yield from _calls(side)
    for expression in pieces.expressions(side):
        yield from _throughout(expression, vocabulary)
        if expression.role in ("index", "exponent"):
            yield from _shifts(expression, vocabulary)


def _siblings(written: Node, place: Place, vocabulary: Vocabulary) -> Iterator[tuple[float, Node]]:
    """The letters that may have been meant, each with how unlikely that is."""
    for meant, places in vocabulary.places.items():
        one, other = letter(written), letter(meant)
        if written == meant or {one, other} & {"e", "\\infty", "\\top"}:
            continue
        if place == "binder" and "binder" in places:
            continue
        if one == other:
            yield 1.7 if place == "binder" else 0.8, meant
        elif {one, other} <= _COUNTING or _stem(one) == _stem(other):
            is_size = place == "plain" and "binder" in places - vocabulary.places[written]
            yield 2.9 if place == "binder" else 2.6 if is_size else 1.9, meant
        elif place in places and place != "binder" and not {one, other} & _COUNTING:
            if place != "script":
                yield 2.8 if _is_alike(one, other) else 3.8, meant
            elif (one in WEIGHTS) == (other in WEIGHTS):
                yield 2.6, meant


def _is_alike(one: str, other: str) -> bool:
    return one.startswith("\\") == other.startswith("\\") and one.isupper() == other.isupper()


def _stem(text: str) -> str:
    return text.rstrip("}").rpartition("{")[2].lower()


def _names(node: Node, vocabulary: Vocabulary) -> Iterator[Edit]:
    if node.text in _LOOKALIKES:
        yield Edit(2.2, node, Node(node.kind, _LOOKALIKES[node.text], node.children))
    if not head(node) or node.kind != "script" or pieces.is_operator(node):
        return
    base, sub, sup = node.children
    for other in vocabulary.scripted:
        if other != node and head(other) == head(node):
            yield Edit(2.1, node, other)
    if sub != EMPTY and sup != EMPTY:
        yield Edit(2.7, node, Node("script", "", (base, EMPTY, sup)))
    if sub.kind == "product" and len(sub.children) == 2:
        yield Edit(2.0, sub, Node("product", "", sub.children[::-1]))


def _arguments(node: Node) -> Iterator[Edit]:
    if node.kind in ("given", "binomial"):
        yield Edit(1.7, node, Node(node.kind, node.text, node.children[::-1]))
        yield Edit(3.0, node, node.children[0])
    if node.kind == "given" and node.text == "|":
        yield Edit(
            2.8, node, Node("list", ",", (*items(node.children[0]), *items(node.children[1])))
        )
    if node.kind != "list" or len(node.children) > 4:
        return
    for first, second in combinations(range(len(node.children)), 2) if node.text == "," else ():
        row = list(node.children)
        row[first], row[second] = row[second], row[first]
        yield Edit(2.4, node, Node("list", node.text, (*row,)))
    if len(node.children) == 2:
        yield Edit(2.8, node, Node("given", "|", node.children))
    for dropped in node.children:
        rest = [child for child in node.children if child is not dropped]
        yield Edit(3.0, node, Node("list", node.text, (*rest,)) if len(rest) > 1 else rest[0])


def _conditions(side: Node, vocabulary: Vocabulary) -> Iterator[Edit]:
    """A condition that is missing in one place, or in every place that lacks it."""
    contents = [
        group.children[0]
        for node in side.walk()
        for function, group in (pairwise(node.children) if node.kind == "product" else ())
        if group.kind == "group"
        and pieces.is_call(function, group)
        and (head(function) in _CONDITIONAL or group.children[0].text == "|")
    ]
    for argument in vocabulary.arguments:
        lacking = [old for old in contents if argument not in old.walk() and old.text != "‖"]
        for old in lacking:
            yield Edit(2.8, old, _conditioned(old, argument))
        if len(lacking) > 1:
            swaps = {bracketed(old): bracketed(_conditioned(old, argument)) for old in lacking}
            yield Edit(2.95, side, exchanged(side, swaps))


def _conditioned(content: Node, condition: Node) -> Node:
    if content.kind != "given":
        return Node("given", "|", (content, condition))
    event, known = content.children
    return Node("given", "|", (event, Node("list", ",", (*items(known), condition))))


def _throughout(expression: Expression, vocabulary: Vocabulary) -> Iterator[Edit]:
    """One slip made several times over: t for t' in a whole call, or y_1 and y_2 exchanged."""
    if expression.role == "index":
        return
    for at, term in enumerate(expression.terms):
        row = pieces.units(term)
        calls = [(place, place + 1) for place in range(len(row)) if len(row) > 1]
        for start, end in [*calls, (0, len(row))]:
            found = Counter(pair for unit in row[start:end] for pair in occurrences(unit))
            for node, place in (pair for pair, count in found.items() if count > 1):
                for cost, other in _siblings(node, place, vocabulary):
                    new = [exchanged(unit, {node: other}) for unit in row[start:end]]
                    yield expression.with_units(cost + 0.9, at, [*row[:start], *new, *row[end:]])
    if expression.role != "value":
        return
    own = dict(occurrences(expression.node))
    scripted = [part for part in expression.node.walk() if part in vocabulary.scripted]
    for one, other in combinations(list(dict.fromkeys([*scripted, *own]))[:16], 2):
        is_namesake = head(one) == head(other) and (one in own) == (other in own)
        is_peer = own.get(one) == own.get(other) is not None and _is_alike(head(one), head(other))
        are_functions = own.get(one) == own.get(other) == "function"
        if is_namesake or are_functions or is_peer:
            swapped = exchanged(expression.node, {one: other, other: one})
            yield Edit(
                2.6 if is_namesake else 3.2 if are_functions else 4.0, expression.node, swapped
            )


def _complements(side: Node) -> Iterator[Edit]:
    """`p` and `(1 - p)` exchanged, or one of them for the other."""
    for group in dict.fromkeys(part for part in side.walk() if part.text == "()"):
        own = pieces.terms(group.children[0])
        if len(own) == 2 and own[0].children[0] == number(1) and own[1].text == "-":
            share = own[1].children[0]
            if head(share):
                yield Edit(2.3, side, exchanged(side, {share: group, group: share}))
                yield from (Edit(2.9, part, share) for part in side.walk() if part == group)


def _limits(side: Node) -> Iterator[Edit]:
    """A sum over the times before another's index, where those after it belong, or the reverse."""
    sums = (part for part in side.walk() if head(part) in ("\\sum", "\\prod"))
    ranged = [part for part in sums if part.kind == "script" and part.children[1].text == "="]
    for outer, inner in combinations(ranged, 2):
        (index, first), last = outer.children[1].children, outer.children[2]
        operator, start, end = inner.children
        variable = start.children[0]
        if index in (start.children[1], end):
            low, high = (index, last) if end == index else (first, index)
            limits = Node("relation", "=", (variable, low)), high
            yield Edit(2.5, inner, Node("script", "", (operator, *limits)))


def _calls(side: Node) -> Iterator[Edit]:
    """Two calls of one function that have each other's arguments."""
    rows = (pieces.units(term) for found in pieces.expressions(side) for term in found.terms)
    calls = [unit.children for row in rows for unit in row if unit.kind == "product"]
    for (function, one), (namesake, other) in combinations(calls[:12], 2):
        if function == namesake and one != other:
            half = pieces.applied(side, Edit(0, one, replace(other)))
            yield Edit(2.8, side, pieces.applied(half, Edit(0, other, one)))


def _shifts(expression: Expression, vocabulary: Vocabulary) -> Iterator[Edit]:
    """An index, a limit or an exponent that is off by one, or by another index."""
    node, own = expression.node, expression.terms
    counters = [other for other in vocabulary.places if letter(other) in _COUNTING]
    if node.text == "\\infty":
        yield from (Edit(3.0, node, other) for other in counters)
        return
    is_counted = any(head(part) in _COUNTING for part in node.walk()) or node.kind == "number"
    if not is_counted or any(scripts(part)[1] != EMPTY for part in factors(own[0].children[0])):
        return
    last = own[-1].children[0]
    has_offset = last.kind == "number" and last.text.isdigit()
    offset = int(own[-1].text.replace("±", "+").replace("∓", "-") + last.text) if has_offset else 0
    rest = own[:-1] if has_offset else own
    for step in (1, -1):
        if expression.role == "exponent" and offset + step < 1 and not rest:
            continue
        moved = signed("-" if offset + step < 0 else "+", number(abs(offset + step)))
        yield expression.with_terms(1.4, [*rest, moved] if offset + step or not rest else rest)
    if len(own) > 1:
        yield from (expression.with_term(2.3, at) for at in range(len(own)))
    for other in counters:
        if node.kind == "number":
            yield Edit(2.8, node, other)
        elif other not in node.walk():
            yield from (expression.with_terms(3.3, [*own, signed(s, other)]) for s in "-+")
    if node.kind != "number" and expression.role == "index" and letter(node).isupper():
        yield Edit(3.6, node, name_node("\\infty"))
