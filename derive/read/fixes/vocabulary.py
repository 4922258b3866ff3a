"""What an edit may bring in: only the step's own symbols, and those of its definitions."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from derive.read.fixes import pieces
from derive.read.fixes.pieces import bracketed, number, signed, times, total
from derive.read.meaning.steps import Claim
from derive.read.meaning.trees import factors, head, inside, is_constant, name_node, scripts
from derive.read.syntax import Node

MAX_FACTORS = 28
GAMMA = name_node("\\gamma")


@dataclass(frozen=True)
class Vocabulary:
    # Things with a value, such as `n`, `(1-p)` and `\pi(a|s)`, and things that act, such as `\log`.
    factors: tuple[Node, ...]
    operators: tuple[Node, ...]
    # Letters with their primes, and names with their scripts.
    letters: tuple[Node, ...]
    scripted: tuple[Node, ...]

    @classmethod
    def of(cls, claim: Claim) -> Vocabulary:
        sides = [claim.left, claim.right]
        mentioned = {head(part) for side in sides for part in side.walk()}
        clauses = [
            clause
            for own in claim.context.definitions.values()
            for clause in own[-1:]
            if head(factors(clause.name.node)[0]) in mentioned
        ]
        written = [unit for side in sides for unit in _units(side)]
        implied = [unit for clause in clauses for unit in _units(clause.body)]
        if claim.usage.is_rl and GAMMA.text in claim.usage.letters:
            written += GAMMA, bracketed(total([signed("+", number(1)), signed("-", GAMMA)]))
        known = list(dict.fromkeys(written + implied))
        values = [
            unit
            for unit in known
            if not pieces.is_operator(unit) and unit.kind != "number" and inside(unit) not in sides
        ]
        parts = [part for side in sides for part in side.walk()]
        parts += [factors(clause.name.node)[0] for clause in clauses]
        names = [
            part for part in dict.fromkeys(parts) if head(part) and not pieces.is_operator(part)
        ]
        return cls(
            tuple(values[:MAX_FACTORS]),
            tuple(unit for unit in dict.fromkeys(written) if pieces.is_operator(unit)),
            tuple(part for part in names if part.kind in ("name", "prime")),
            tuple(part for part in names if part.kind == "script"),
        )


def _units(side: Node) -> Iterator[Node]:
    for expression in pieces.expressions(side):
        if expression.role == "part" and expression.node.kind == "sum":
            yield bracketed(expression.node)
        for term in expression.terms:
            row = pieces.units(term)
            for unit, following in zip(row, [*row[1:], None], strict=True):
                base, _, exponent = scripts(factors(unit)[-1])
                if base.kind != "group" or base.text:
                    yield pieces.raised(unit, pieces.EMPTY) if is_constant(exponent) else unit
                if head(unit) in pieces.LOGARITHMS and following is not None:
                    yield times([unit, following])
