"""The stages of parsing, in order."""

from __future__ import annotations

from derive.read.document import Block
from derive.read.parse.brackets import match
from derive.read.parse.commands import Commands
from derive.read.parse.grammar import expression
from derive.read.parse.layout import Layout
from derive.read.parse.limits import MAX_LENGTH, TOO_LONG
from derive.read.parse.macros import Macros
from derive.read.parse.tokens import tokenize
from derive.read.syntax import Chain, Formula, Node


def parse(block: Block, macros: Macros) -> Formula:
    """Read a block of maths, and add the definitions in it to `macros`.

    A side that cannot be read is an `unreadable` node; nothing is raised.
    """
    if len(block.text) > MAX_LENGTH:
        start = block.offsets[0] if block.offsets else 0
        refusal = Node("unreadable", TOO_LONG, (), start, start + 1)
        return Formula((Chain((refusal, refusal), (Node("relation", "=", (), start, start + 1),)),))
    tokens = macros.expand(tokenize(block.text, block.offsets))
    commands = Commands(tokens)
    layout = Layout(match(commands.read(0, len(tokens))))
    labels = tuple(
        (expression(match(label)), expression(match(part))) for label, part in commands.labels
    )
    return Formula(layout.chains(), " ".join(layout.words + commands.remarks), labels)
