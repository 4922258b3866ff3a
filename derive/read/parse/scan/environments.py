"""Environments: matrices, cases, and those that only arrange rows."""

from __future__ import annotations

from dataclasses import replace
from itertools import pairwise

from derive.read.parse import vocabulary as known
from derive.read.parse.atoms import LAYOUT, OPERANDS, Atom, strip
from derive.read.parse.brackets import match
from derive.read.parse.scan.reader import Reader
from derive.read.parse.tokens import Token, spelled


def environment(reader: Reader, begin: Token, atoms: list[Atom]) -> None:
    stop = reader.partner(reader.at - 1)
    name = spelled(reader.tokens[slice(*reader.skip_argument())]).rstrip("*")
    if name == "empheq" or (reader.peek(1) in ("t", "b", "c", "l", "r") and reader.peek(2) == "]"):
        reader.enclosed("[")
    if known.ROWS.get(name):
        reader.skip_argument()
    content = strip(reader.read(reader.at, stop), {"row"})
    reader.at = max(reader.at, stop)
    if reader.accept(r"\end"):
        reader.skip_argument()
    opener = atoms[-1] if atoms and atoms[-1].kind in ("open", "pipe") else None
    if opener and opener.text == "{" and (reader.peek(), reader.peek(1)) == (r"\right", "."):
        reader.at += 2
        name, begin = "cases", begin._replace(start=atoms.pop().start)
    elif opener and name == "array":
        name = "matrix"

    is_first = not atoms or atoms[-1].kind in ("row", "lead")
    if name in known.MATRICES:
        atoms.append(reader.atom("matrix", known.MATRICES[name], begin, content))
    elif name in known.CASES and not (is_first and _is_system(content)):
        atoms.append(reader.atom("cases", "", begin, content))
    elif name in known.ROWS or name in known.CASES:
        reader.unwrap(_indented(content) if "multline" in name else content, begin, atoms)
        if reader.peek() == r"\begin":
            atoms.append(reader.atom("row", "", begin))
    else:
        fault = Atom("unreadable", f"unknown environment {name}", begin.start, begin.end)
        atoms += keeping_signs(fault, content)


def keeping_signs(fault: Atom, content: list[Atom]) -> list[Atom]:
    """What stands for content that cannot be read: its signs, between unreadable sides."""
    outer = strip(match(content), LAYOUT)
    kept = [part for atom in outer if atom.kind == "sign" for part in (atom, fault)]
    return kept if outer and outer[0].kind == "sign" else [fault, *kept]


def _indented(content: list[Atom]) -> list[Atom]:
    """With a gap at the start of each later row, which makes it continue the one above."""
    result = []
    for atom in content:
        result += [atom, replace(atom, kind="gap")] if atom.kind == "row" else [atom]
    return result


def _is_system(content: list[Atom]) -> bool:
    """Whether rows after a brace are equations rather than values with conditions."""
    for before, atom in pairwise(content):
        if atom.kind == "sign" or (before.kind in LAYOUT and atom.kind in OPERANDS):
            return atom.kind == "sign"
    return False
