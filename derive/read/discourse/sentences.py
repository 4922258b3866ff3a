"""Sections and sentences, in which each formula stands as a numbered mark."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from derive.read.document import Block
from derive.read.parse import Macros, parse
from derive.read.syntax import Chain, Formula

# Our own marks, and the backslash of TeX's control space, as in `i.i.d.\ from`.
_UNSPOKEN = re.compile(r"[\ue000-\ue002]|\\(?=\s)")
MARK = re.compile("\ue000(\\d+)\ue001")
_SENTENCE_END = re.compile(
    r"(?<!\be\.g)(?<!\bi\.e)(?<!i\.i\.d)(?<!s\.t)(?<!r\.t)(?<!\br\.v)(?<!\b[Ee]q)(?<!\bcf)(?<!\.[dm]\.f)[.!?](?=\s|$)|[。！？]"
)
# Each hint looks through its sentence, so an endless one is cut at a space.
_PART = re.compile(r".{1,1000}(?: |$)|[^ ]{1,1000}")
_PARAGRAPH = "\ue002"


@dataclass(frozen=True)
class Mention:
    block: Block
    formula: Formula


@dataclass(frozen=True)
class Sentence:
    text: str
    paragraph: int

    @property
    def marks(self) -> list[re.Match[str]]:
        return list(MARK.finditer(self.text))

    @property
    def has_words(self) -> bool:
        return any(character.isalpha() for character in self.text)


@dataclass
class Section:
    mentions: list[Mention] = field(default_factory=list)
    _pieces: list[str] = field(default_factory=list)

    @property
    def chains(self) -> Iterator[Chain]:
        return (chain for mention in self.mentions for chain in mention.formula.chains)

    def add(self, mention: Mention) -> str:
        """Keep a formula, and return its mark."""
        self.mentions.append(mention)
        return f"\ue000{len(self.mentions) - 1}\ue001"

    def take(self, block: Block, macros: Macros) -> None:
        if block.kind == "prose":
            self._pieces.append(_UNSPOKEN.sub("", block.text))
        elif block.kind == "break":
            self._pieces.append(_PARAGRAPH)
        elif block.kind == "declaration":
            self._pieces.append(f". {self.add(Mention(block, Formula(())))}. ")
        elif (formula := parse(block, macros)).chains:
            ending = re.sub(
                r"\\end\{[\w*]+\}|\\(tag|label)\{[^}]*\}|\\\\|[\s&]", "", block.text[-200:]
            )
            is_last = ending.endswith(".") and not ending.endswith(("..", "\\right."))
            self._pieces.append(f" {self.add(Mention(block, formula))}{'.' * is_last} ")

    def sentences(self) -> Iterator[Sentence]:
        """A display belongs to the sentence around it, whatever blank lines set it off."""
        paragraphs: list[str] = []
        ends_in_display = False
        for text in filter(str.strip, "".join(self._pieces).split(_PARAGRAPH)):
            text = " ".join(text.split())
            first = MARK.match(text)
            is_display = first is not None and self._is_display(first)
            if paragraphs and (is_display or (ends_in_display and _continues(text))):
                paragraphs[-1] += " " + text
            else:
                paragraphs.append(text)
            marks = list(MARK.finditer(text))
            ends_in_display = bool(marks) and self._is_display(marks[-1])
        for number, paragraph in enumerate(paragraphs):
            parts = (
                part for text in _SENTENCE_END.split(paragraph) for part in _PART.findall(text)
            )
            yield from (Sentence(part, number) for part in parts if part.strip())

    def _is_display(self, mark: re.Match[str]) -> bool:
        return self.mentions[int(mark[1])].block.kind == "display"


def _continues(text: str) -> bool:
    return text[0].islower() or text.startswith(("其中", "式中", "Where", "Here"))


def sections(blocks: Iterable[Block], macros: Macros) -> list[Section]:
    found = [Section()]
    for block in blocks:
        if block.kind == "macros":
            macros.learn(block.text)
        elif block.kind != "heading":
            found[-1].take(block, macros)
        elif len(block.text.strip()) > 2:  # "Q" and "A" head the halves of one exercise.
            found.append(Section())
        else:
            found[-1].take(Block("break", "", block.source), macros)
    return found
