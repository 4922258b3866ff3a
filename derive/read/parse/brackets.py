"""Match brackets, across rows if need be."""

from __future__ import annotations

from dataclasses import replace

from derive.read.parse.atoms import Atom, grouped, has, stray
from derive.read.parse.bars import pair_bars

_PAIRS = frozenset({"()", "[]", "{}", "<>", "⌊⌋", "⌈⌉", "||", "‖‖", "", "[)", "(]"})
_BRACKETS = frozenset({"open", "close", "pipe", "blank"})


def match(atoms: list[Atom]) -> list[Atom]:
    """Make a `group` of each pair. The parts of other atoms are left for whoever reads them."""
    if _BRACKETS.isdisjoint([atom.kind for atom in atoms]):
        return atoms
    atoms = _left_and_right(atoms)
    result: list[Atom] = []
    opened: list[int] = []
    for at, atom in enumerate(atoms):
        if atom.kind == "open":
            opened.append(len(result))
        elif atom.kind == "close" and opened and result[opened[-1]].text + atom.text in _PAIRS:
            first = opened.pop()
            result[first:] = [_group(result[first], pair_bars(result[first + 1 :]), atom)]
            continue
        elif atom.kind == "close":
            atom = stray(atom)
        elif atom.kind == "row" and opened and _starts_step(atoms, at + 1):
            opened.clear()
        result.append(atom)
    return pair_bars([stray(atom) if atom.kind == "open" else atom for atom in result])


def _left_and_right(atoms: list[Atom]) -> list[Atom]:
    r"""Settle the bars that `\left` and `\right` pair up, and drop the blank ones left over.

    `\left. x \right|_a` becomes an invisible group and an evaluated-at bar.
    """
    result: list[Atom] = []
    lefts: list[int] = []
    last_row = -1
    for at, atom in enumerate(atoms):
        if atom.kind == "row":
            last_row = len(result)
        elif atom.written == r"\left":
            lefts.append(len(result))
        elif atom.written == r"\right" and lefts:
            first = lefts.pop()
            left = result[first]
            scripted = at + 1 < len(atoms) and atoms[at + 1].kind in ("_", "^")
            if atom.kind == left.kind == "pipe":
                result[first], atom = replace(left, kind="open"), replace(atom, kind="close")
            elif left.kind == "blank" and atom.kind == "pipe" and scripted:
                result[first] = replace(left, kind="open")
                result.append(replace(atom, kind="close", text=""))
                atom = replace(atom, kind="bar")
            elif (left.kind, atom.text) == ("blank", "}") and last_row > first:
                continue  # a brace beside several rows
        result.append(atom)
    return [atom for atom in result if atom.kind != "blank"]


def _starts_step(atoms: list[Atom], at: int) -> bool:
    """Whether the row from `at` has an aligned sign, which no open bracket reaches over."""
    before = "&"
    while at < len(atoms) and (kind := atoms[at].kind) != "row":
        if {before, kind} == {"&", "sign"}:
            return True
        before = before if kind == "gap" else kind
        at += 1
    return False


def _group(opener: Atom, content: list[Atom], closer: Atom) -> Atom:
    group = grouped(opener, content, closer)
    if group.text in ("[)", "(]") and not has(content, ","):
        return replace(group, kind="unreadable", text=f"{opener.text} is closed by {closer.text}")
    if len(content) == 1 and content[0].kind == "matrix" and not content[0].text:
        return replace(group, kind="matrix", parts=content[0].parts)
    return group
