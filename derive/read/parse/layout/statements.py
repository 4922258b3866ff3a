"""Join the pieces of successive rows into statements."""

from __future__ import annotations

from dataclasses import dataclass, replace

from derive.read.parse.atoms import LAYOUT, OPERATORS, Atom, has, split, strip
from derive.read.parse.layout.rows import PUNCTUATION, Piece, pieces
from derive.read.parse.phrases import lead_of

_QUALIFYING = frozenset(
    {"where", "with", "for", "for all", "exists", "if", "as", "s.t.", "because"}
)
_LISTING = frozenset({"", "and", "or"})
_EQUALITIES = frozenset({"=", ":=", "=:", "approx", "propto", "gets"})
_PLAIN = frozenset({"name", "number", "_", ",", "prime"})


@dataclass
class Statement:
    """The atoms of one chain."""

    atoms: list[Atom]
    lead: str = ""
    aside: bool = False
    signed: bool = True
    column: int = 0
    closed: bool = False  # punctuation ends it so far
    hanging: bool = False  # its first side stands left of the alignment point


class Layout:
    """The statements of a formula, and the atoms of each remark. `marks` stood on its signs."""

    def __init__(self, atoms: list[Atom], marks: list[list[Atom]]) -> None:
        self.statements: list[Statement] = []
        self.remarks: list[list[Atom]] = []
        self._columns: dict[int, Statement] = {}  # the statement that each column may continue
        self._lead = ""  # from the end of a row, for the start of the next
        self._dots: list[Atom] = []  # a row of dots, which may stand for rows or for terms
        for row in split(atoms, {"row"})[0]:
            self._add_row(pieces(row))
        for mark in filter(None, marks):
            self._add_remark(mark, "")

    def _add_row(self, row: list[Piece]) -> None:
        previous: Statement | None = None
        headed = False
        for piece in row:
            piece.lead, self._lead = piece.lead or self._lead, ""
            if not piece.atoms:
                self._lead = piece.lead
            elif piece.remark:
                self._add_remark(piece.atoms, piece.lead)
                headed = previous is None
            else:
                previous = self._add(piece, previous, headed)

    def _add(self, piece: Piece, previous: Statement | None, headed: bool) -> Statement:
        """`previous` is the statement before this piece in its row; `headed`, that words are."""
        column = piece.column if previous else 0
        above = self._columns.get(column)
        if (previous or headed) and piece.atoms[0].kind != "sign":
            above = None
        elif previous and not (above and column):
            above = previous
        dots, self._dots = self._dots, []
        if above and all(atom.kind == "dots" for atom in piece.atoms) and not _is_unfinished(above):
            self._dots = piece.atoms
            return above
        if above and _continues(above, piece):
            above.atoms += dots * (piece.atoms[0].kind in OPERATORS) + piece.atoms
            above.closed = piece.closed
            above.signed |= piece.signed
            return above
        aside = self._qualifies(piece, previous)
        statement = Statement(
            piece.atoms, piece.lead, aside, piece.signed, column, piece.closed, piece.aligned
        )
        self.statements.append(statement)
        in_line = piece.aligned or not (above and above.hanging)
        if not aside or (previous is None and piece.lead in ("where", "with") and in_line):
            self._columns[column] = statement
        return statement

    def _qualifies(self, piece: Piece, previous: Statement | None) -> bool:
        """Whether a new statement is about the one before it."""
        if not self.statements or piece.lead not in _LISTING:
            return bool(self.statements) and piece.lead in _QUALIFYING
        if previous is None:
            last = self.statements[-1]
            if last.lead == "s.t." and piece.indented:  # one more constraint
                piece.lead = last.lead
            return bool(piece.lead) and last.aside
        if previous.lead in _QUALIFYING:
            return previous.aside
        in_reason_column = piece.column > previous.column and not piece.aligned
        return previous.signed and (in_reason_column or _is_condition(piece))

    def _add_remark(self, atoms: list[Atom], lead: str) -> None:
        """Keep the words, and make an aside of each relation among them."""
        words = [replace(atoms[0], kind="text", text=lead)] if lead else []
        flat: list[Atom] = []
        for atom in atoms:
            is_wrapper = atom.kind == "group" and (len(atoms) == 1 or has(atom.parts[0], "text"))
            flat += atom.parts[0] if is_wrapper else [atom]
        runs, texts = split(flat, {"text", "lead"})
        for run, text in zip(runs, [None, *texts], strict=True):
            if text:
                words.append(replace(text, kind="text"))
                lead = lead_of(replace(text, text=text.text.lstrip(" (")))
            run = strip(run, PUNCTUATION | LAYOUT)
            if run and run[-1].written == ")" and run[-1].kind == "unreadable":
                run.pop()  # it was opened inside the text
            if not has(run, "sign"):
                words += run
                continue
            for piece in pieces(run):
                if piece.atoms:
                    self.statements.append(Statement(piece.atoms, lead, aside=True))
        self.remarks.append(words)


def _is_unfinished(statement: Statement) -> bool:
    return statement.atoms[-1].kind in ("sign", *OPERATORS)


def _continues(above: Statement, piece: Piece) -> bool:
    first = piece.atoms[0]
    if first.kind == "sign":
        return piece.lead not in _QUALIFYING
    if piece.lead:
        return False
    if _is_unfinished(above):
        return True
    is_inset = piece.indented and (above.hanging or piece.spaced)
    if first.text == "-" and piece.signed:  # a new statement may start with a minus too
        return not above.closed and (is_inset or not above.signed)
    return first.kind in OPERATORS or (is_inset and not piece.signed and not above.closed)


def _is_condition(piece: Piece) -> bool:
    """Whether a statement after another in its row looks like `x > 1` or `t = 0, ..., T`."""
    sides, signs = split(piece.atoms, {"sign"})
    if has(piece.atoms, "dots") and has(piece.atoms, ","):
        return True
    if any(sign.text in _EQUALITIES for sign in signs):
        return False
    return not signs or any(all(atom.kind in _PLAIN for atom in side) for side in sides)
