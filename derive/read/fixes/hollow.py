"""Edits that make a step hold only by emptying it, and so are no fixes."""

from __future__ import annotations

from collections import Counter
from itertools import combinations

from derive.read.fixes import pieces
from derive.read.fixes.vocabulary import occurrences
from derive.read.meaning.trees import head, inside, is_constant, mentions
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
    is_copied |= _without_spare_brackets(new) == _without_spare_brackets(other)
    is_reordered = _is_reordering(new, other) and not _is_reordering(old, other)
    return is_copied or is_reordered or _repetitions(new) > _repetitions(old)


def _without_spare_brackets(node: Node) -> Node:
    if head(content := inside(node)):
        return content
    return Node(node.kind, node.text, tuple(map(_without_spare_brackets, node.children)))


def _is_reordering(side: Node, other: Node) -> bool:
    """Whether two products and quotients have the same numbers and letters, and no operator."""
    leaves = [
        Counter(part for part in each.walk() if not part.children and part.kind != "operator")
        for each in (side, other)
    ]
    is_product = "sum" not in (side.kind, other.kind)
    return is_product and leaves[0] == leaves[1] and not any(map(pieces.is_operator, leaves[0]))


def _symbols(side: Node) -> Counter[Node]:
    """A side's letters, counting each time that one is called as a function."""
    found = list(occurrences(side))
    return Counter([node for node, place in found if place == "function"] + list(dict(found)))


def _holds(side: Node, part: Node) -> bool:
    terms = (term for expression in pieces.expressions(side) for term in expression.terms)
    return any(part == term.children[0] or part in pieces.units(term) for term in terms)


def _repetitions(side: Node) -> int:
    """How often something is taken from itself, divided by itself or conditioned on itself."""
    return sum(
        one == (pieces.negated(other) if part.kind == "sum" else other)
        for part in side.walk()
        if part.kind in ("sum", "fraction", "list", "given")
        for one, other in combinations(part.children, 2)
    )
