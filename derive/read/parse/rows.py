"""Cut one row of a display into statements and remarks."""

from __future__ import annotations

from dataclasses import dataclass, field

from derive.read.parse.atoms import OPERAND_ENDS, OPERATORS, POSTFIXES, Atom, has, split, strip
from derive.read.parse.phrases import is_aside, lead_of, starts_remark

_BIG = frozenset({r"\sum", r"\prod", r"\int", r"\nabla", r"\mathbb{E}"})
_MARKS = frozenset({",", ";", ".", ":"})


@dataclass
class Piece:
    """A statement, a part of one that other rows complete, or a remark."""

    atoms: list[Atom] = field(default_factory=list)
    lead: str = ""
    column: int = 0  # as `align` counts them: a column holds two cells
    remark: bool = False
    aligned: bool = False  # an `&` stands inside it or before it
    indented: bool = False  # only an `&` or a gap stands before it
    spaced: bool = False  # a gap stands just before it
    closed: bool = False  # punctuation ends it


def pieces(row: list[Atom]) -> list[Piece]:
    result: list[Piece] = []
    in_remark = False
    for piece in _cut(row):
        atoms = strip(piece.atoms, _MARKS)
        piece.closed = bool(atoms) and atoms[-1] is not piece.atoms[-1]
        piece.atoms = atoms
        if not atoms and not piece.lead:
            continue
        after_maths = any(earlier.atoms and not earlier.remark for earlier in result[-2:])
        if atoms and _is_remark(atoms, first=not result):
            piece.remark, in_remark = True, in_remark or after_maths
        elif in_remark and not (piece.aligned and has(atoms, "sign")):
            piece.remark = True
        result += [piece] if piece.remark else _statements(piece)
    return result


def _is_remark(atoms: list[Atom], first: bool) -> bool:
    if first:  # nothing sets it apart, so only plain words count
        return all(atom.kind == "text" for atom in atoms) and (
            is_aside(atoms[0]) or " " in atoms[0].text
        )
    return starts_remark(atoms)


def _cut(row: list[Atom]) -> list[Piece]:
    """Cut at columns, gaps and joining words."""
    result = [Piece()]
    ampersands = 0
    signed = False
    at = 0
    while at < len(row):
        atom, piece = row[at], result[-1]
        if atom.kind in ("&", "gap"):
            start = at
            while at < len(row) and row[at].kind in ("&", "gap"):
                at += 1
            count = sum(space.kind == "&" for space in row[start:at])
            ampersands += count
            if piece.atoms and at < len(row) and _parts(piece.atoms, row[at], count, signed):
                result.append(Piece(column=ampersands // 2, spaced=True))
            elif piece.atoms:
                piece.aligned |= count > 0
            else:
                piece.indented, piece.spaced = True, count < at - start
            continue
        at += 1
        following = row[at] if at < len(row) else None
        if lead := lead_of(atom):
            if piece.atoms or piece.lead in ("exists", "for all"):
                result.append(Piece(column=piece.column))
            result[-1].lead = lead
        elif atom.kind == ":" and _ends_heading(piece):
            piece.remark = not piece.lead
            result.append(Piece(column=piece.column))
        elif is_aside(atom) and _stands_apart(piece.atoms, atom, following):
            result.append(Piece([atom], column=piece.column))
            if not signed:  # a heading before the statement
                result.append(Piece(column=piece.column))
        else:
            piece.atoms.append(atom)
            signed |= atom.kind == "sign"
    return result


def _parts(before: list[Atom], after: Atom, ampersands: int, signed: bool) -> bool:
    """Whether space between `before` and `after` separates two things."""
    last = before[-1]
    if after.kind == "sign":
        return signed and ampersands > 1 and last.kind != "sign"
    if last.kind in (",", ";", "."):
        return after.kind != "dots" and not (len(before) > 1 and before[-2].kind == "dots")
    if last.kind not in OPERAND_ENDS or after.kind in OPERATORS | POSTFIXES | _MARKS:
        return False
    if after.kind == "text" or last.kind == "text":
        return True
    base = next((atom for atom in reversed(before) if atom.kind not in POSTFIXES), last)
    if base.kind == "word" or base.text in _BIG or "dots" in (last.kind, after.kind):
        return False
    if after.kind == "group" and not ampersands:
        return starts_remark([after]) or has(after.parts[0], ",")
    return signed or ampersands != 1


def _ends_heading(piece: Piece) -> bool:
    if piece.lead in ("for all", "exists", "for", "if"):
        return not (has(piece.atoms, "sign") and piece.atoms[-1].kind == "number")
    return len(piece.atoms) == 1 and piece.atoms[0].kind == "text"


def _stands_apart(before: list[Atom], text: Atom, following: Atom | None) -> bool:
    if not before:
        return following is not None and following.kind not in ("sign", *OPERATORS, *POSTFIXES)
    is_argument = before[-1].kind in ("name", "word") and text.text[0] in "(["
    return before[-1].kind in OPERAND_ENDS | _MARKS and not is_argument


def _statements(piece: Piece) -> list[Piece]:
    """Split at commas between statements; those of `a, b > 0` and `t = 0, ..., T` stay."""
    runs, commas = split(piece.atoms, {",", ";"})
    signed = [index for index, run in enumerate(runs) if has(run, "sign")]
    starts = [0]
    for previous, index in zip(signed, signed[1:], strict=False):
        between = runs[previous + 1 : index]
        marks = [comma.kind for comma in commas[previous:index]]
        if ";" in marks:
            starts.append(previous + 1 + marks.index(";"))
        elif all(run and run[0].kind == "name" for run in between):
            starts.append(previous + 1)
        else:
            starts.append(index)
    if len(starts) == 1:
        return [piece]
    result = []
    for start, stop in zip(starts, [*starts[1:], len(runs)], strict=True):
        atoms = list(runs[start])
        for index in range(start + 1, stop):
            atoms += [commas[index - 1], *runs[index]]
        result.append(Piece(atoms, column=piece.column, closed=piece.closed))
    piece.atoms = result[0].atoms
    return [piece, *result[1:]]
