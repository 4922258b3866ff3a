"""Cut LaTeX into tokens that know where they stand in the source."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from derive.read.parse.vocabulary import UNICODE

# A percent sign straight after a digit is a percentage whose backslash was forgotten.
_SKIPPED = r"\s+|(?<!\d)%.*|[\u00ad\u200b-\u200f\u2060-\u2063\ufeff]"
# The `<2->` after these commands says on which slides something shows.
_ON_SLIDES = "only alt onslide uncover visible invisible alert action structure color"
_SLIDES = "|".join(rf"(?<={command})" for command in _ON_SLIDES.split())
_TOKEN = re.compile(rf"({_SKIPPED}|(?=<)(?:{_SLIDES})<[-+.,0-9]+>)|\\[a-zA-Z]+|\\[\s\S]|.")
_SCRIPTS = {"<super>": "^", "<sub>": "_"}
_FONTS = {"DOUBLE-STRUCK": r"\mathbb", "SCRIPT": r"\mathcal", "BOLD": r"\mathbf"}


class Token(NamedTuple):
    """A command or a character. `spaced` says that white space stands before it."""

    text: str
    start: int = 0
    end: int = 0
    spaced: bool = False


def tokenize(text: str, offsets: Sequence[int] = ()) -> list[Token]:
    """Without `offsets`, positions count from the start of `text`."""
    if len(offsets) < len(text):
        offsets = range(len(text))
    tokens: list[Token] = []
    spaced = False
    script = ""
    for match in _TOKEN.finditer(text):
        if match.lastindex:
            spaced, script = True, ""
            continue
        written = match[0]
        start, end = offsets[match.start()], offsets[match.end() - 1] + 1
        if written[-1].isspace():
            written = "\\ "
        mark, spelling = ("", (written,)) if written.isascii() else _spell(written)
        if mark and mark == script:  # `x⁻¹` has one exponent
            tokens.pop()
        elif mark:
            tokens += [Token(mark, start, end), Token("{", start, end)]
        for part in spelling:
            tokens.append(Token(part, start, end, spaced))
            spaced = False
        if script := mark:
            tokens.append(Token("}", start, end))
    return tokens


@lru_cache(maxsize=1024)
def _spell(written: str) -> tuple[str, tuple[str, ...]]:
    """The script mark, if it is a raised or lowered character, and its LaTeX tokens."""
    if written in UNICODE:
        return "", tuple(token.text for token in tokenize(UNICODE[written]))
    plain = unicodedata.normalize("NFKC", written)
    if plain == written or len(written) > 1:
        return "", (written,)
    if "\u2044" in plain:
        top, bottom = plain.split("\u2044")
        return "", (r"\frac", "{", *top, "}", "{", *bottom, "}")
    name = unicodedata.name(written, "")
    if name.startswith("CIRCLED"):  # it numbers the equation
        return "", (r"\quad", "(", *plain, ")")
    font = [command for style, command in _FONTS.items() if style in name.split()]
    mark = _SCRIPTS.get(unicodedata.decomposition(written).split(" ")[0], "")
    return mark, (*font[:1], *(token.text for token in tokenize(plain)))


def spelled(tokens: Sequence[Token]) -> str:
    return "".join(token.text for token in tokens)
