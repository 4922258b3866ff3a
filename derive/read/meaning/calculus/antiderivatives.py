"""Indefinite integrals, which are checked by differentiating both sides."""

from __future__ import annotations

from derive.read.meaning.trees import bare, factors, is_constant, name_node, product
from derive.read.syntax import Node

_D, _INTEGRAL = name_node("d"), name_node("\\int")


def _terms(side: Node) -> list[Node]:
    side = bare(side)
    if side.kind == "sum":
        return list(side.children)
    return [side if side.kind == "signed" else Node("signed", "+", (side,))]


def _integrated(term: Node) -> Node | None:
    """The x, if the term is a number times `∫ f dx`."""
    parts = factors(term.children[0])
    if parts.count(_INTEGRAL) != 1 or len(parts) < 3 or parts[-2] != _D:
        return None
    return parts[-1] if all(map(is_constant, parts[: parts.index(_INTEGRAL)])) else None


def variable(left: Node, right: Node) -> Node | None:
    """The variable of integration, if it also stands outside the integrals."""
    terms = [*_terms(left), *_terms(right)]
    found = {_integrated(term) for term in terms} - {None}
    others = [part for term in terms if not _integrated(term) for part in term.walk()]
    x = found.pop() if len(found) == 1 else None
    return (
        x
        if x in others
        and not {_INTEGRAL, name_node("\\sum"), name_node("\\mathbb{E}"), name_node("E")}
        & {*others}
        else None
    )


def differentiated(side: Node, x: Node) -> Node:
    by_x = Node("fraction", "", (_D, product([_D, x])))
    terms = []
    for term in _terms(side):
        parts = factors(term.children[0])
        if _integrated(term):
            slope = product(
                [part for part in parts[:-2] if part != _INTEGRAL] or [Node("number", "1")]
            )
        elif x in term.walk():
            slope = product([by_x, Node("group", "[]", term.children)])
        else:
            slope = Node("number", "0")
        terms.append(Node("signed", term.text, (slope,)))
    return Node("sum", "", tuple(terms))
