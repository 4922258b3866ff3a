"""The pieces between tokens and trees: a command with its arguments is one atom.

number name word dots      as in the syntax tree
text                       the content of `\\text`, spaces and all
sign plus times join lead  what stands between operands; `lead` joins statements
open close pipe blank      brackets, upright bars and `\\left.`, not yet matched
group given versus bar     what they become: a pair, `|` and `‖` between two things, evaluated-at
_ ^ prime !                what follows an operand
fraction binomial root     with their two parts
matrix cases               with their cells and rows as one part
, ; : . & row gap          punctuation and layout
unreadable                 with the cause as its text
"""

from __future__ import annotations

from collections.abc import Container, Sequence
from dataclasses import dataclass

from derive.read.parse.spans import extent

OPERANDS = frozenset(
    [
        "number",
        "name",
        "word",
        "text",
        "dots",
        "group",
        "fraction",
        "binomial",
        "root",
        "matrix",
        "cases",
        "unreadable",
    ]
)
POSTFIXES = frozenset({"_", "^", "prime", "!"})
OPERAND_ENDS = OPERANDS | POSTFIXES | {"bar"}
OPERATORS = frozenset({"plus", "times", "join"})
LAYOUT = frozenset({"&", "row", "gap"})
BIG_OPERATORS = frozenset({r"\sum", r"\prod", r"\int", r"\nabla", r"\mathbb{E}"})


@dataclass(slots=True)
class Atom:
    kind: str
    text: str
    start: int
    end: int
    parts: tuple[list[Atom], ...] = ()
    written: str = ""  # its command; for a sized bracket or bar, the size; for a stray, its text
    aligned: bool = False  # a sign at the start of a row or at an `&`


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


def base_of(atoms: Sequence[Atom]) -> Atom | None:
    """The last atom, not counting its scripts and prime."""
    return next((atom for atom in reversed(atoms[-4:]) if atom.kind not in POSTFIXES), None)


def grouped(opener: Atom, content: list[Atom], closer: Atom) -> Atom:
    return Atom("group", opener.text + closer.text, *extent((opener, closer)), (content,))


def stray(bracket: Atom) -> Atom:
    """A bracket or bar that has no partner."""
    fate = "opened" if bracket.kind == "close" else "closed"
    cause = f"the bracket {bracket.text} is never {fate}"
    return Atom("unreadable", cause, bracket.start, bracket.end, (), bracket.text)
