"""The pieces between tokens and trees: a command with its arguments is one atom.

number name word dots      as in the syntax tree
text                       the content of `\\text`, spaces and all
sign plus times join lead  what stands between operands; `lead` joins statements
open close pipe            brackets and upright bars, not yet matched
group given bar            what they become: a matched pair, conditioning, evaluated-at
_ ^ prime !                what follows an operand
fraction binomial root     with their two parts
matrix cases               with their cells and rows as one part
, ; : . & row gap          punctuation and layout
unreadable                 with the cause as its text
"""

from __future__ import annotations

from collections.abc import Container, Sequence
from dataclasses import dataclass

OPERANDS = frozenset(
    "number name word text dots group fraction binomial root matrix cases unreadable".split()
)
POSTFIXES = frozenset({"_", "^", "prime", "!"})
OPERAND_ENDS = OPERANDS | POSTFIXES | {"bar"}
OPERATORS = frozenset({"plus", "times", "join"})
LAYOUT = frozenset({"&", "row", "gap"})


@dataclass(slots=True)
class Atom:
    kind: str
    text: str
    start: int
    end: int
    parts: tuple[list[Atom], ...] = ()
    written: str = ""  # for a bracket or bar: its size command, or else its own spelling


def split(atoms: Sequence[Atom], kinds: Container[str]) -> tuple[list[list[Atom]], list[Atom]]:
    """The runs between atoms of these kinds, and those atoms."""
    runs: list[list[Atom]] = [[]]
    marks = []
    for atom in atoms:
        if atom.kind in kinds:
            marks.append(atom)
            runs.append([])
        else:
            runs[-1].append(atom)
    return runs, marks


def has(atoms: Sequence[Atom], kind: str) -> bool:
    return any(atom.kind == kind for atom in atoms)


def strip(atoms: list[Atom], kinds: Container[str]) -> list[Atom]:
    """Without atoms of these kinds at either end."""
    first, last = 0, len(atoms)
    while first < last and atoms[first].kind in kinds:
        first += 1
    while first < last and atoms[last - 1].kind in kinds:
        last -= 1
    return atoms[first:last]
