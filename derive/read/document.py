"""A document as the container formats deliver it: a sequence of blocks with exact positions."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from derive.results import Position

Kind = Literal["prose", "heading", "break", "inline", "display", "declaration", "macros"]


@dataclass(frozen=True)
class Source:
    """The text of a file, or of one notebook cell (counted from 1). Lines end in a line feed."""

    text: str
    cell: int | None = None

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0] + [at + 1 for at, character in enumerate(self.text) if character == "\n"]

    def position(self, offset: int) -> Position:
        line = bisect_right(self._line_starts, offset)
        return Position(line, offset - self._line_starts[line - 1] + 1)

    def line(self, number: int) -> str:
        start = self._line_starts[number - 1]
        end = self.text.find("\n", start)
        return self.text[start : end if end >= 0 else None]


@dataclass(frozen=True)
class Block:
    """One piece of a document, in reading order.

    prose        words between formulas
    heading      a section's title; `level` is 1 for the outermost kind of section
    break        the end of a paragraph or list item
    inline       LaTeX maths in running text, without delimiters or the container's escapes
    display      displayed maths; an environment such as `align` keeps its begin and end
    declaration  what follows `derive:` in a comment
    macros       LaTeX that is read for its definitions only, such as a preamble or included file

    `offsets[i]` is where `text[i]` stands in the source. Only maths and declarations need them.
    """

    kind: Kind
    text: str
    source: Source
    offsets: Sequence[int] = ()
    level: int = 0
