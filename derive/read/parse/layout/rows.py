"""Cut one row into pieces: statements, parts of statements, and remarks."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from derive.read.parse.atoms import (
    BIG_OPERATORS,
    OPERAND_ENDS,
    OPERATORS,
    POSTFIXES,
    Atom,
    base_of,
    has,
    split,
    strip,
)
from derive.read.parse.limits import MAX_DIGITS
from derive.read.parse.phrases import is_condition, is_prose, is_tag, lead_of, starts_remark

PUNCTUATION = frozenset({",", ";", ".", ":"})
_SPACE = frozenset({"&", "gap"})
_BINDING = OPERATORS | POSTFIXES | PUNCTUATION


@dataclass
class Piece:
    atoms: list[Atom] = field(default_factory=list)
    lead: str = ""
    column: int = 0  # as `align` counts them: a column holds two cells
    signed: bool = False  # it holds a relation sign
    remark: bool = False
    aligned: bool = False  # an `&` stands inside it
    indented: bool = False  # an `&` or a gap stands before it, at the start of the row
    spaced: bool = False  # a gap does
    closed: bool = False  # punctuation ends it


def pieces(row: list[Atom]) -> list[Piece]:
    result: list[Piece] = []
    after_maths = in_remark = False
    for piece in _Cutter(row).pieces:
        atoms = strip(piece.atoms, PUNCTUATION)
        piece.closed = bool(atoms) and atoms[-1] is not piece.atoms[-1]
        piece.atoms = atoms
        if not atoms and not piece.lead:
            continue
        if piece.remark or (atoms and _is_remark(atoms, is_first=not result)):
            piece.remark = True
            in_remark |= after_maths and not _is_bracketed(atoms)
        elif in_remark and not (piece.aligned and piece.signed):
            piece.remark = True
        after_maths |= bool(atoms) and not piece.remark
        result += [piece] if piece.remark else _at_commas(piece)
    return result


def _is_bracketed(remark: list[Atom]) -> bool:
    """A remark in brackets ends there; any other takes the rest of its row."""
    return len(remark) == 1 and remark[0].text.strip()[-1:] in (")", "]")


def _is_remark(atoms: list[Atom], is_first: bool) -> bool:
    if is_first:  # nothing sets it apart, so it must be words alone
        words_alone = all(atom.kind == "text" for atom in atoms)
        return words_alone and (is_prose(atoms[0]) or " " in atoms[0].text)
    return starts_remark(atoms)


class _Cutter:
    """Cuts at columns, gaps and joining words."""

    def __init__(self, row: list[Atom]) -> None:
        self.pieces = [Piece()]
        self._row = row
        self._ampersands = 0
        self._signed = False  # the row so far holds a sign
        at = 0
        while at < len(row):
            stop = at + 1
            if row[at].kind in _SPACE:
                while stop < len(row) and row[stop].kind in _SPACE:
                    stop += 1
                self._space(at, stop)
            else:
                self._atom(at)
            at = stop

    def _kind(self, at: int) -> str:
        return self._row[at].kind if 0 <= at < len(self._row) else ""

    def _cut(self, *atoms: Atom) -> None:
        self.pieces.append(Piece(list(atoms), column=self._ampersands // 2))

    def _space(self, start: int, stop: int) -> None:
        piece = self.pieces[-1]
        ampersands = sum(atom.kind == "&" for atom in self._row[start:stop])
        self._ampersands += ampersands
        if not piece.atoms:
            piece.indented, piece.spaced = True, ampersands < stop - start
        elif stop < len(self._row) and self._separates(piece.atoms, stop, ampersands):
            piece.remark = not self._signed and len(piece.atoms) == 1 and _is_label(piece.atoms[0])
            self._cut()
        else:
            piece.aligned |= ampersands > 0

    def _separates(self, before: list[Atom], at: int, ampersands: int) -> bool:
        """Whether the space between `before` and the atom at `at` lies between two things."""
        last, after = before[-1], self._row[at]
        if self._signed and self._points_to_words(at):
            return True
        if after.kind == "sign":
            return self._signed and ampersands > 1 and last.kind != "sign"
        if last.kind in (",", ";", "."):
            return after.kind != "dots" and not (len(before) > 1 and before[-2].kind == "dots")
        if last.kind not in OPERAND_ENDS:
            return False
        if after.kind in _BINDING:  # but a new equation in a new column may start with a minus
            return after.text == "-" and self._signed and ampersands > 0 and self._is_aligned(at)
        if starts_remark(self._cell(at)) or (len(before) == 1 and _is_label(last)):
            return True
        base = base_of(before) or last
        if base.kind == "word" or base.text in BIG_OPERATORS or "dots" in (last.kind, after.kind):
            return False
        if ampersands:
            return self._signed or ampersands > 1
        return has(self._cell(at), "sign") or self._is_aligned(at)

    def _points_to_words(self, at: int) -> bool:
        r"""Whether the row goes on as in `\leftarrow \text{by parts}`."""
        is_arrow = self._row[at].text == "gets" and self._kind(at - 1) == "gap"
        return is_arrow and self._kind(at + 1) == "text" and not self._kind(at + 2)

    def _cell(self, at: int) -> list[Atom]:
        """The atoms up to the next space."""
        stop = at
        while stop < len(self._row) and self._row[stop].kind not in _SPACE:
            stop += 1
        return strip(self._row[at:stop], PUNCTUATION) or [self._row[at]]

    def _is_aligned(self, at: int) -> bool:
        """Whether the cell from `at` on is a first side, with its sign at the next `&`."""
        cell = self._cell(at)
        stop = at + len(cell)
        return not has(cell, "sign") and (self._kind(stop), self._kind(stop + 1)) == ("&", "sign")

    def _atom(self, at: int) -> None:
        atom, piece = self._row[at], self.pieces[-1]
        if lead := lead_of(atom) or self._arrow_lead(at):
            if piece.atoms or piece.lead in ("exists", "for all"):
                self._cut()
            self.pieces[-1].lead = lead
        elif atom.kind == ":" and _ends_heading(piece):
            piece.remark = not piece.lead
            self._cut()
        elif self._signed and self._points_to_words(at):
            return
        elif _is_thousands(piece.atoms, atom):
            head = piece.atoms[-2]
            piece.atoms[-2:] = [replace(head, text=head.text + atom.text, end=atom.end)]
        elif self._starts_aside(at):
            self._cut(atom)
            if not self._signed and atom.kind == "text":  # a heading before the statement
                self._cut()
        else:
            piece.atoms.append(atom)
            if atom.kind == "sign":
                atom.aligned = self._kind(at - 1) in ("", "&") or self._kind(at + 1) == "&"
                piece.signed = self._signed = True

    def _arrow_lead(self, at: int) -> str:
        """An arrow that is set apart, with an equation after it, stands for "implies"."""
        if self._row[at].text != "to" or self._row[at].kind != "sign":
            return ""
        if self._kind(at - 1) not in ("", "gap") or self._kind(at + 1) not in _SPACE:
            return ""
        at += 1
        while self._kind(at) in _SPACE:
            at += 1
        if at < len(self._row) and (has(self._cell(at), "sign") or self._is_aligned(at)):
            return "implies"
        return ""

    def _starts_aside(self, at: int) -> bool:
        """Whether a remark starts here although no space sets it apart."""
        atom, before, following = self._row[at], self.pieces[-1].atoms, self._kind(at + 1)
        if atom.kind == "group":
            ends_row = not following or (following in PUNCTUATION and not self._kind(at + 2))
            return ends_row and self._signed and is_condition(atom, before)
        if not is_prose(atom):
            return False
        if not before:
            return following not in ("", "sign", *OPERATORS, *POSTFIXES)
        is_one_word = atom.text[0] in "([" and " " not in atom.text  # as in `P\text{(heads)}`
        is_argument = is_one_word and before[-1].kind in ("name", "word")
        return before[-1].kind in OPERAND_ENDS | PUNCTUATION and not is_argument


def _is_thousands(before: list[Atom], atom: Atom) -> bool:
    """Outside all brackets, `1,234` is one number."""
    if atom.kind != "number" or [last.kind for last in before[-2:]] != ["number", ","]:
        return False
    head, digits = before[-2], atom.text.partition(".")[0]
    is_short = len(head.text) < MAX_DIGITS - len(atom.text)
    return head.text.isdigit() and len(digits) == 3 and atom.start == head.end + 1 and is_short


def _is_label(atom: Atom) -> bool:
    return atom.kind == "text" or is_tag(atom)


def _ends_heading(piece: Piece) -> bool:
    """Whether a colon after this piece ends it, unlike that in `for t = 0:T`."""
    if piece.lead in ("for all", "exists", "for", "if"):
        return not (piece.signed and piece.atoms[-1].kind == "number" and piece.lead == "for")
    return len(piece.atoms) == 1 and piece.atoms[0].kind == "text"


def _at_commas(piece: Piece) -> list[Piece]:
    """Split at commas between statements; those of `a, b > 0` and `t = 0, ..., T` stay."""
    runs, commas = split(piece.atoms, {",", ";"})
    signed = [index for index, run in enumerate(runs) if has(run, "sign")]
    if len(signed) < 2 or any(map(_may_be_decimal, runs, runs[1:])):
        return [piece]
    starts = {_next_start(runs, commas, *pair) for pair in zip(signed, signed[1:], strict=False)}
    result = [replace(piece, atoms=runs[0])]
    for index, (comma, run) in enumerate(zip(commas, runs[1:], strict=True), 1):
        if index in starts:
            result.append(Piece(run, column=piece.column, signed=True, closed=piece.closed))
        else:
            result[-1].atoms += [comma, *run]
    return result


def _may_be_decimal(before: list[Atom], after: list[Atom]) -> bool:
    """Whether the comma between two runs touches digits on both sides, as in `= 0,5 =`."""
    if [atom.kind for atom in before[-2:] + after[:2]] != ["sign", "number", "number", "sign"]:
        return False
    return after[0].start == before[-1].end + 1


def _next_start(runs: list[list[Atom]], commas: list[Atom], previous: int, index: int) -> int:
    """Where the second of two statements starts, given the runs that hold their signs."""
    marks = [comma.kind for comma in commas[previous:index]]
    if ";" in marks:
        return previous + 1 + marks.index(";")
    only_names = all(run and run[0].kind == "name" for run in runs[previous + 1 : index])
    return previous + 1 if only_names else index
