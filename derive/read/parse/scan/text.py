r"""The content of `\text`: words, and any maths among them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from derive.read.parse import vocabulary as known
from derive.read.parse.atoms import Atom
from derive.read.parse.scan.merging import append
from derive.read.parse.scan.reader import Reader
from derive.read.parse.spans import extent
from derive.read.parse.tokens import Token

_SIGNS = frozenset(token for token, (kind, _) in known.ATOMS.items() if kind == "sign")
_STYLING = known.TEXTS | known.IGNORED | set(known.FONT_SWITCHES)
_SPACED_OUT = re.compile(r" ?(?:[a-zA-Z] )+[a-zA-Z] ?")


def text(reader: Reader, command: Token, atoms: list[Atom]) -> None:
    segments = list(_segments(reader, *reader.skip_argument()))
    for start, stop, is_maths in segments:
        tokens = reader.tokens[start:stop]
        if is_maths:
            reader.unwrap(reader.read(start, stop), command, atoms, widen=False)
            continue
        words = written_out(tokens) + " " * (stop < reader.stop and reader.tokens[stop].spaced)
        kind, meaning = known.ATOMS.get(words.strip(), ("text", words))
        if kind in ("open", "close"):  # of a remark, whose words stand elsewhere
            kind, meaning = "text", words
        if words.strip() and len(segments) == 1:
            append(atoms, reader.atom(kind, meaning, command))
        elif words.strip():
            reader.unwrap([Atom(kind, meaning, *extent(tokens))], command, atoms, widen=False)


def _segments(reader: Reader, start: int, stop: int) -> Iterator[tuple[int, int, bool]]:
    """Runs of tokens, and whether each is maths."""
    dollars = [at for at in range(start, stop) if reader.texts[at] in ("$", r"\(", r"\)")]
    for index, (before, after) in enumerate(pairwise([start - 1, *dollars, stop])):
        if index % 2 or _SIGNS.isdisjoint(reader.texts[before + 1 : after]):
            yield before + 1, after, bool(index % 2)
        else:
            yield from _bare_maths(reader.tokens, before + 1, after)


def _bare_maths(tokens: list[Token], start: int, stop: int) -> Iterator[tuple[int, int, bool]]:
    r"""In `\text{if x > 0}`, what lies between words is maths if it holds a sign."""

    def joined(at: int) -> bool:
        pair = tokens[at - 1 : at + 1] if start < at < stop else []
        return bool(pair) and all(token.text.isalpha() for token in pair) and not pair[1].spaced

    in_brackets = (tokens[start].text, tokens[stop - 1].text) == ("(", ")")
    words = [at for at in range(start, stop) if joined(at) or joined(at + 1)]
    fences = [start, *words, stop - 1] if in_brackets else [start - 1, *words, stop]
    done = start
    for before, after in pairwise(fences):
        if any(token.text in _SIGNS for token in tokens[before + 1 : after]):
            yield done, before + 1, False
            yield before + 1, after, True
            done = after
    yield done, stop, False


def written_out(tokens: Sequence[Token]) -> str:
    """The tokens as running text."""
    pieces = []
    for token in tokens:
        piece = token.text
        if piece in known.SPACES or piece in (r"\quad", r"\qquad"):
            piece = " "
        elif piece in ("{", "}") or piece in _STYLING:
            piece = ""
        elif len(piece) == 2 and not piece[1].isalpha():
            piece = piece[1]
        pieces.append(" " * token.spaced + piece)
    words = re.sub(" +", " ", "".join(pieces))
    return words.replace(" ", "") if _SPACED_OUT.fullmatch(words) else words
