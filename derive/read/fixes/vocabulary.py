"""What an edit may bring in: only the step's own symbols, and those of the lines around it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Literal

from derive.read.fixes import pieces
from derive.read.fixes.pieces import bracketed, is_operator, number, signed, times, total
from derive.read.meaning.calculus.derivatives import is_derivative
from derive.read.meaning.steps import Claim
from derive.read.meaning.trees import (
    EMPTY,
    factors,
    head,
    inside,
    is_constant,
    items,
    name_node,
    scripts,
)
from derive.read.syntax import Node
from derive.terms import Step, Variable

MAX_FACTORS = 28
GAMMA = name_node("\\gamma")

# A `binder` is the letter that a sum introduces.
Place = Literal["function", "script", "binder", "plain"]


class Vocabulary:
    def __init__(self, claim: Claim, step: Step, nearby: Sequence[Node]) -> None:
        sides = [claim.left, claim.right]
        parts = [part for side in sides for part in side.walk()]
        mentioned = set(map(head, parts))
        clauses = [
            clause
            for own in claim.context.definitions.values()
            for clause in own[-1:]
            if head(factors(clause.name.node)[0]) in mentioned
        ]
        self._tallies = [Counter(_units(side)) for side in sides]
        written = [*self._tallies[0], *self._tallies[1]]
        free = step.left.free | step.right.free
        hidden = sorted(symbol.name for symbol in free if isinstance(symbol, Variable))
        written += [name_node(name) for name in hidden if name in claim.usage.letters]
        if claim.usage.is_rl and (GAMMA.text in hidden or GAMMA.text in claim.usage.letters):
            written += GAMMA, _shifted(number(1), "-", GAMMA)
        implied = [unit for clause in clauses for unit in _units(clause.body)]
        limits = (scripts(part)[2] for part in parts if head(part) in ("\\sum", "\\prod"))
        counts = [limit for limit in limits if limit.kind == "name" and limit.text != "\\infty"]
        written += [_shifted(count, sign, number(1)) for count in counts for sign in "-+"]
        implied += [unit for side in nearby for unit in _units(side)]
        self.logarithm = next((part for part in parts if part.text in pieces.LOGARITHMS), None)
        if self.logarithm is not None:
            implied += [times([self.logarithm, unit]) for unit in implied if unit.kind == "product"]
        known = dict.fromkeys(written + implied)
        # Things with a value, such as `n`, `(1-p)` and `\pi(a|s)`, and those that act, as ∇ does.
        self.factors = [
            unit
            for unit in known
            if not is_operator(unit) and unit.kind != "number" and inside(unit) not in sides
        ][:MAX_FACTORS]
        self.operators = [unit for unit in dict.fromkeys(written) if is_operator(unit)]
        # What stands in the brackets of a probability or an expectation.
        lists = (part for part in parts if part.kind in ("list", "given"))
        listed = (item for part in lists for child in part.children for item in items(child))
        self.arguments = [item for item in dict.fromkeys(listed) if head(item) or item.text == "="]
        self.has_squares = [
            any(scripts(part)[2] == number(2) for part in side.walk()) for side in sides
        ]
        # What a factor may have to be raised to: a sum's length, or its neighbours' exponent.
        raised = (scripts(part)[2] for part in parts if scripts(part)[0].kind == "group")
        self.exponents = list(dict.fromkeys([*counts, *filter(head, raised)]))
        self.arrays = claim.usage.arrays | {head(p) for p in parts if p.text.startswith("\\mathbf")}
        self.places: dict[Node, set[Place]] = {}
        for node, place in (found for side in sides for found in occurrences(side)):
            self.places.setdefault(node, set()).add(place)
        parts += [factors(clause.name.node)[0] for clause in clauses]
        self.scripted = [
            part
            for part in dict.fromkeys(parts)
            if part.kind == "script" and head(part) and not is_operator(part)
        ]

    def surplus(self, unit: Node, side: int) -> int:
        """How much more often this side has the unit than the other side does."""
        plain = _plain(unit)
        return self._tallies[side][plain] - self._tallies[1 - side][plain]

    def trusted(self, root: Node, side: int) -> set[int]:
        """The ids of nodes that are seldom at fault: what the other side has too, and laws."""
        rows = (pieces.units(term) for found in pieces.expressions(root) for term in found.terms)
        copied = (u for row in rows for u in row if u.children and self._tallies[1 - side][u])
        laws = (scripts(part)[1] for part in root.walk() if head(part) in pieces.AVERAGING)
        return {id(part) for unit in (*copied, *laws) for part in unit.walk()}


def occurrences(node: Node, place: Place = "plain") -> Iterator[tuple[Node, Place]]:
    """Each letter with its primes, apart from those of a derivative."""
    if node.kind in ("name", "prime"):
        if not is_operator(node):
            yield node, place
    elif node.kind == "script" and head(node) in pieces.BINDING:
        _, sub, sup = node.children
        variable, start = sub.children if sub.kind == "relation" else (sub, EMPTY)
        yield from occurrences(variable, "binder")
        yield from (found for limit in (start, sup) for found in occurrences(limit))
    elif node.kind == "script" and head(node) not in ("\\nabla", "\\partial"):
        base, sub, sup = node.children
        yield from occurrences(base, place)
        yield from occurrences(sub, "script")
        yield from occurrences(sup, "script" if pieces.is_title(sup) else "plain")
    elif node.kind != "script" and not (node.kind == "fraction" and is_derivative(node)):
        inner: Place = "plain" if node.kind == "group" else place
        for child, following in zip(node.children, [*node.children[1:], EMPTY], strict=False):
            is_called = node.kind == "product" and pieces.is_call(child, following)
            yield from occurrences(child, "function" if is_called else inner)


def _shifted(node: Node, sign: str, by: Node) -> Node:
    return bracketed(total([signed("+", node), signed(sign, by)]))


def _plain(unit: Node) -> Node:
    return pieces.raised(unit, EMPTY) if is_constant(scripts(factors(unit)[-1])[2]) else unit


def _units(side: Node) -> Iterator[Node]:
    for expression in pieces.expressions(side):
        if expression.role == "part" and expression.node.kind == "sum":
            yield bracketed(expression.node)
        for term in expression.terms:
            row = pieces.units(term)
            if expression.node is side and head(row[0]) == "\\sum":
                yield bracketed(times(row))
            for unit, following in zip(row, [*row[1:], None], strict=True):
                yield _plain(unit)
                if unit.text in pieces.LOGARITHMS and following is not None:
                    yield times([unit, following])
