"""Assemble the rows of a display into chains."""

from __future__ import annotations

from dataclasses import dataclass

from derive.read.parse.atoms import LAYOUT, OPERATORS, Atom, has, split, strip
from derive.read.parse.brackets import NEVER_CLOSED
from derive.read.parse.grammar import expression
from derive.read.parse.phrases import lead_of
from derive.read.parse.printing import show
from derive.read.parse.rows import Piece, pieces
from derive.read.syntax import Chain, Node

_QUALIFYING = frozenset("where,with,for,for all,exists,if,as,s.t.,because".split(","))
_EQUALITIES = frozenset({"=", ":=", "=:", "approx", "propto", "gets"})


@dataclass
class _Statement:
    atoms: list[Atom]
    lead: str = ""
    aside: bool = False
    closed: bool = False
    hanging: bool = False  # its first side stands left of the alignment point


class Layout:
    """Takes rows in order. `words` collects the text of their remarks."""

    def __init__(self, atoms: list[Atom]) -> None:
        self.words: list[str] = []
        self._statements: list[_Statement] = []
        self._columns: dict[int, _Statement] = {}  # the statement that each column may continue
        self._lead = ""  # from the end of a row, for the start of the next
        for row in split(atoms, {"row"})[0]:
            kinds = {atom.kind for atom in row} - LAYOUT
            if kinds != {"dots"} or len(row) == len(atoms):
                self._add_row(pieces(row))

    def chains(self) -> tuple[Chain, ...]:
        return tuple(_chain(statement) for statement in self._statements)

    def _add_row(self, row: list[Piece]) -> None:
        previous: _Statement | None = None
        for piece in row:
            piece.lead, self._lead = piece.lead or self._lead, ""
            if not piece.atoms:
                self._lead = piece.lead
            elif piece.remark:
                self._add_remark(piece.atoms, piece.lead)
            else:
                previous = self._add(piece, previous)

    def _add(self, piece: Piece, previous: _Statement | None) -> _Statement:
        """`previous` is the statement before this piece in its row."""
        column = piece.column if previous else 0
        above = self._columns.get(column)
        if previous and piece.atoms[0].kind == "sign":
            above = above if column and above else previous
        elif previous:
            above = None
        if above and _continues(above, piece):
            last, first = above.atoms[-1], piece.atoms[0]
            if last.kind in ("sign", *OPERATORS) and (last.kind, last.text) == (
                first.kind,
                first.text,
            ):
                above.atoms.pop()  # written at the end of one row and the start of the next
            above.atoms += piece.atoms
            above.closed = piece.closed
            return above
        aside = self._qualifies(piece, previous)
        statement = _Statement(piece.atoms, piece.lead, aside, piece.closed, piece.aligned)
        self._statements.append(statement)
        if not aside or (previous is None and piece.lead in ("where", "with")):
            self._columns[column] = statement
        return statement

    def _qualifies(self, piece: Piece, previous: _Statement | None) -> bool:
        if piece.lead in _QUALIFYING:
            return bool(self._statements)
        if previous is None:
            return (
                piece.lead in ("and", "or")
                and bool(self._statements)
                and self._statements[-1].aside
            )
        if piece.lead not in ("", "and", "or") or previous.lead in ("for all", "exists", "if"):
            return previous.aside and piece.lead in ("", "and", "or")
        if previous.aside and previous.lead:
            return True
        if not has(previous.atoms, "sign"):
            return False
        return (piece.column > previous_column(piece) and not piece.aligned) or _is_condition(piece)

    def _add_remark(self, atoms: list[Atom], lead: str) -> None:
        """Keep the words, and make an aside of each relation among them."""
        if lead:
            self.words.append(lead)
        flat: list[Atom] = []
        for atom in atoms:
            is_wrapper = atom.kind == "group" and (len(atoms) == 1 or has(atom.parts[0], "text"))
            flat += atom.parts[0] if is_wrapper else [atom]
        runs, texts = split(flat, {"text", "lead"})
        for run, text in zip(runs, [None, *texts], strict=True):
            if text:
                self.words.append(text.text.strip())
                lead = lead_of(text)
            run = strip(run, {",", ";", ".", ":", *LAYOUT})
            if has(run, "sign"):
                self._statements += [
                    _Statement(part.atoms, part.lead or lead, aside=True)
                    for part in pieces(run)
                    if part.atoms
                ]
            elif run and (node := expression(run)).kind != "unreadable":
                self.words.append(show(node))


def previous_column(piece: Piece) -> int:
    return 0


def _continues(above: _Statement, piece: Piece) -> bool:
    first = piece.atoms[0]
    if first.kind == "sign":
        return piece.lead not in _QUALIFYING
    if piece.lead:
        return False
    if above.atoms[-1].kind in ("sign", *OPERATORS):
        return True
    signed = has(piece.atoms, "sign")
    if first.text == "-" and signed:  # a statement may start with a minus
        return not above.closed and (
            not has(above.atoms, "sign") or (piece.indented and (above.hanging or piece.spaced))
        )
    if first.kind in OPERATORS:
        return True
    return piece.indented and not (signed or above.closed) and (above.hanging or piece.spaced)


def _is_condition(piece: Piece) -> bool:
    """Whether a statement after another in its row looks like `x > 1` or `t = 0, ..., T`."""
    sides, signs = split(piece.atoms, {"sign"})
    if has(piece.atoms, "dots") and has(piece.atoms, ","):
        return True
    if any(sign.text in _EQUALITIES for sign in signs):
        return False
    plain = {"name", "number", "_", ",", "prime"}
    return not signs or any(all(atom.kind in plain for atom in side) for side in sides)


def _chain(statement: _Statement) -> Chain:
    runs, signs = split(statement.atoms, {"sign"})
    sides = [expression(runs[0], statement.atoms[0].start)]
    for before, sign, run in zip(runs, signs, runs[1:], strict=False):
        run = strip(run, {",", ";", "."})
        if not run:
            sides.append(Node("unreadable", "nothing follows the sign", (), sign.start, sign.end))
        else:
            sides.append(expression(run))
    nodes = tuple(Node("relation", sign.text, (), sign.start, sign.end) for sign in signs)
    return Chain(tuple(sides), nodes, statement.lead, statement.aside)
