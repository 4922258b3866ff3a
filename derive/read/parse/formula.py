"""The stages of parsing, in order."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby

from derive.read.document import Block
from derive.read.parse.atoms import Atom, split, strip
from derive.read.parse.brackets import match
from derive.read.parse.grammar import expression
from derive.read.parse.layout import Layout, Statement
from derive.read.parse.limits import MAX_LENGTH, TOO_LONG
from derive.read.parse.macros import Macros
from derive.read.parse.printing import show
from derive.read.parse.scan import Notes, scan
from derive.read.parse.spans import Widener
from derive.read.parse.tokens import tokenize
from derive.read.syntax import Chain, Formula, Node


def parse(block: Block, macros: Macros) -> Formula:
    """Read a block of maths, and add the definitions in it to `macros`.

    A side that cannot be read is an `unreadable` node; nothing is raised.
    """
    if len(block.text) > MAX_LENGTH:
        start = block.offsets[0] if block.offsets else 0
        return Formula((Chain((Node("unreadable", TOO_LONG, (), start, start + 1),)),))
    notes = Notes()
    tokens = macros.expand(tokenize(block.text, block.offsets), notes.wrappers)
    layout = Layout(match(scan(tokens, notes)), [match(mark) for mark in notes.marks])
    widener = Widener(notes.wrappers)
    chains = tuple(_chain(statement, widener) for statement in layout.statements)
    labels = tuple(
        (widener.widened(expression(match(label))), widener.widened(expression(match(part))))
        for label, part in notes.labels
    )
    words = " ".join(word for remark in layout.remarks for word in _words(remark))
    return Formula(chains, words, labels)


def _chain(statement: Statement, widener: Widener) -> Chain:
    runs, signs = split(statement.atoms, {"sign"})
    sides = [expression(runs[0], statement.atoms[0].start)]
    for before, sign, run in zip(runs, signs, runs[1:], strict=False):
        run = strip(run, {",", ";", "."})
        if not run:
            sides.append(Node("unreadable", "nothing follows the sign", (), sign.start, sign.end))
        else:
            sides.append(expression(_unclosed(before, sign) or run))
    nodes = tuple(Node("relation", sign.text, (), sign.start, sign.end) for sign in signs)
    return Chain(tuple(map(widener.widened, sides)), nodes, statement.lead, statement.aside)


def _unclosed(side: list[Atom], sign: Atom) -> list[Atom]:
    """Brackets left open that the sign may belong inside: `P(X = 1 = 0.5` does not say 1 = 0.5."""
    if sign.aligned:
        return []
    return [atom for atom in side if atom.kind == "unreadable" and atom.written in ("(", "[", "{")]


def _words(remark: list[Atom]) -> Iterator[str]:
    for is_text, group in groupby(remark, lambda atom: atom.kind == "text"):
        atoms = list(group)
        if is_text:
            yield from (atom.text.strip() for atom in atoms)
        elif all(atom.kind in ("name", ".") and len(atom.text) == 1 for atom in atoms):
            yield "".join(atom.text for atom in atoms)
        elif (node := expression(atoms)).kind != "unreadable":
            yield show(node)
