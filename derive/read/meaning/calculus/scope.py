"""How far a sum, a maximum or an integral reaches past a plus sign."""

from __future__ import annotations

from typing import TYPE_CHECKING

from derive.read.meaning.calculus import derivatives
from derive.read.meaning.trees import bare, factors, head, inside, items, product, scripts
from derive.read.syntax import Node

if TYPE_CHECKING:
    from derive.read.meaning.reader import Reader

BINDING = frozenset({"\\sum", "\\prod", "\\int", "max", "min", "argmax", "argmin", "lim"})


def regroup(reader: Reader, terms: list[Node]) -> list[Node]:
    """Move later terms under an operator whose variable they mention."""
    for at, term in enumerate(terms[:-1]):
        parts = factors(term.children[0])
        if head(parts[-1]) in BINDING | {"\\nabla", "\\mathbb{E}"} or derivatives.is_bare(
            parts[-1]
        ):
            whole = product([*parts, Node("group", "", (terms[at + 1],))])
            moved = Node("signed", term.text, (whole,), term.start, terms[at + 1].end)
            return regroup(reader, [*terms[:at], moved, *terms[at + 2 :]])
        for place, part in enumerate(parts[:-1]):
            bound = [v for v in _variables(part) if reader.name(v).key not in reader.bound]
            needing = [
                later
                for later in range(at + 1, len(terms))
                if any(_is_free(variable, terms[later]) for variable in bound)
            ]
            question = f"the reach of the operator at {part.start}"
            if needing and reader.choose(question, "far", "near", local=True) == "far":
                first = Node("signed", "+", (product(parts[place + 1 :]),))
                body = Node("sum", "", (first, *terms[at + 1 : needing[-1] + 1]))
                whole = product([*parts[: place + 1], Node("group", "", (body,))])
                moved = Node("signed", term.text, (whole,), term.start, terms[needing[-1]].end)
                return [*terms[:at], moved, *regroup(reader, terms[needing[-1] + 1 :])]
    return terms


def _variables(operator: Node) -> list[Node]:
    is_expectation = head(operator) in ("\\mathbb{E}", "E")
    if head(operator) not in BINDING and not is_expectation:
        return []
    found = []
    for item in items(scripts(operator)[1]):
        if item.kind == "relation":
            found += items(inside(item.children[0]))
        elif not is_expectation and (
            head(operator) != "\\int" or scripts(operator)[2].kind == "empty"
        ):
            found.append(item)
    return [node for node in found if head(node)]


def _is_free(variable: Node, node: Node) -> bool:
    node = bare(node)
    if node == variable:
        return True
    if node.kind == "prime" and head(node) == head(variable):
        return False
    for child in node.children:
        if node.kind == "product" and variable in _variables(child):
            return False
        if _is_free(variable, child):
            return True
    return False
