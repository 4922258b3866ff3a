"""Edits that make a step hold only by emptying it, and so are no fixes."""

from __future__ import annotations

from collections import Counter
from itertools import combinations

from derive.read.fixes import pieces
from derive.read.fixes.vocabulary import occurrences
from derive.read.meaning.trees import factors, head, is_constant, mentions
from derive.read.syntax import Node


def is_hollow(old: Node, new: Node, other: Node, is_zero: bool) -> bool:
    """`is_zero` says that the other side is 0, which many a meaningless edit achieves."""
    if is_zero and not is_constant(new):
        known = {*old.walk(), *other.walk()}
        names = (part for part in new.walk() if head(part) and not pieces.is_operator(part))
        is_flattened = mentions(new, "\\nabla") and not mentions(old, "\\nabla")
        before, after = (Counter(node for node, _ in occurrences(side)) for side in (old, new))
        is_exchange = before - after and after - before
        is_lost = _symbols(old) - _symbols(new)
        if is_flattened or is_exchange or is_lost or not known.issuperset(names):
            return True
    is_copied = other.kind == "product" and _holds(new, other) and not _holds(old, other)
    return is_copied or _is_reordering(new, other) or _repetitions(new) > _repetitions(old)


def _is_reordering(new: Node, other: Node) -> bool:
    """Whether two products of plain numbers differ only in the order of their factors."""
    rows = [
        [unit for unit in factors(side) if unit != Node("operator", "*")] for side in (new, other)
    ]
    return Counter(rows[0]) == Counter(rows[1]) and not any(map(pieces.is_operator, rows[0]))


def _symbols(side: Node) -> Counter[Node]:
    """A side's letters, counting each time that one is called as a function."""
    found = list(occurrences(side))
    return Counter([node for node, place in found if place == "function"] + list(dict(found)))


def _holds(side: Node, part: Node) -> bool:
    return any(expression.node == part for expression in pieces.expressions(side))


def _repetitions(side: Node) -> int:
    """How often something is taken from itself, divided by itself or conditioned on itself."""
    return sum(
        one == (pieces.negated(other) if part.kind == "sum" else other)
        for part in side.walk()
        if part.kind in ("sum", "fraction", "list", "given")
        for one, other in combinations(part.children, 2)
    )
