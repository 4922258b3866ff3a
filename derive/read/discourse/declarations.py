"""Comments such as `<!-- derive: X, Y independent -->`, which say what the prose does not."""

from __future__ import annotations

import re

from derive.read.discourse.sentences import Mention, Section
from derive.read.discourse.words import KINDS
from derive.read.document import Block, Source
from derive.read.parse import Macros, parse

# These are about the next formula alone.
DIRECTIONS = ("skip", "given", "claim")
NOT_UNDERSTOOD = "this declaration is not understood"
_WORDS = re.compile(
    r"(?<![\\{a-zA-Z])((?:[a-z][a-z.-]{2,}|is|a|an|on|of)(?: +[a-z][a-z.-]+)*)(?![a-zA-Z({^_])"
)
_KNOWN = re.compile(r"depends? on|natural log|base two")


def as_sentences(text: str, section: Section, macros: Macros) -> list[str]:
    """Each part of a declaration as a sentence, with its maths added to the section."""
    return [_sentence(part, section, macros) for part in re.split(r"(?<!\\);(?![^(]*\))", text)]


def _sentence(part: str, section: Section, macros: Macros) -> str:
    pieces, pending = [], ""
    for at, piece in enumerate(_WORDS.split(part.replace("$", " "))):
        if at % 2 and (_KNOWN.search(piece) or any(p.search(piece) for p in KINDS.values())):
            pieces += [_mark(pending, section, macros), piece]
            pending = ""
        else:
            pending += piece
    return " ".join([*pieces, _mark(pending, section, macros)])


def _mark(latex: str, section: Section, macros: Macros) -> str:
    if not latex.strip(" ,"):
        return ""
    block = Block("inline", latex, Source(latex), range(len(latex)))
    return section.add(Mention(block, parse(block, macros)))


def comment(text: str, file: str) -> str:
    """A declaration in the comment syntax of a file."""
    if file.endswith(".tex"):
        return f"% derive: {text}"
    return f".. derive: {text}" if file.endswith(".rst") else f"<!-- derive: {text} -->"
