"""Names and words: fonts, accents, and letters that belong together."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from derive.read.parse import vocabulary as known
from derive.read.parse.atoms import POSTFIXES, Atom
from derive.read.parse.tokens import Token

_PLAIN_WORD = re.compile("|".join(known.PLAIN_WORDS))
_INITIALS = frozenset(word[0] for word in known.PLAIN_WORDS)
_LONGEST = max(map(len, known.PLAIN_WORDS))
_WORD = re.compile(r"[^\W\d_][\w .@-]*(?<![ -])")
_NAME = re.compile(r"((?:\\[a-z]+\{)*?)(?:\\math[a-z]+\{([^{}]*)\}|([^{}]*))(\}*)")
_FIRST_WIDE = "\u2e80"  # from here on, scripts that are only ever used for words


def plain_word(tokens: list[Token], start: int, stop: int) -> str:
    """The word, such as `log`, that bare letters spell from `start` on, if any."""
    first = tokens[start].text
    at = start + 1
    if first >= _FIRST_WIDE:
        while at < stop and tokens[at].text >= _FIRST_WIDE and tokens[at].text.isalpha():
            at += 1
        return "".join(token.text for token in tokens[start:at])
    if first not in _INITIALS:
        return ""
    letters = first
    while at < min(stop, start + _LONGEST + 2) and _continues(tokens[at]):
        letters += tokens[at].text
        at += 1
    match = _PLAIN_WORD.match(letters)
    # One letter may touch it, as in `xlogx`; with more it is part of another word, as in `cost`.
    before = start > 1 and all(map(_continues, tokens[start - 1 : start + 1]))
    if not match or len(letters) > match.end() + (letters[match.end() :] in "xyzpqn"):
        return ""
    return "" if before and tokens[start - 2].text.isalpha() else match[0]


def _continues(token: Token) -> bool:
    return token.text.isalpha() and not token.spaced


def written_out(tokens: Sequence[Token]) -> str:
    """The tokens as running text."""
    pieces = []
    for token in tokens:
        text = token.text
        if text in known.SPACES or text in (r"\quad", r"\qquad"):
            text = " "
        elif text in ("{", "}") or text in known.TEXTS or text in known.IGNORED:
            text = ""
        elif len(text) == 2 and not text[1].isalpha():
            text = text[1]
        pieces.append(" " * token.spaced + text)
    words = re.sub(" +", " ", "".join(pieces))
    return words.replace(" ", "") if re.fullmatch(r" ?([a-zA-Z] )+[a-zA-Z] ?", words) else words


def in_font(font: str, content: list[Atom], tokens: Sequence[Token], whole: Atom) -> list[Atom]:
    """Set `content`, which was read from `tokens`, in a font. `whole` spans the command."""
    if len(content) > 1 and not any(atom.parts for atom in content):
        letters = written_out([token._replace(spaced=False) for token in tokens]).strip()
        is_product = font and (len(letters) < 3 or not letters[1:].islower()) and letters != "KL"
        if _WORD.fullmatch(letters) and not is_product:
            letters = re.sub("^arg ", "arg", letters)
            return [replace(whole, kind="text", text=letters)]
    result = [_lettered(font, atom) for atom in _upright_words(content)] if font else content
    if not font:
        result = _upright_words(content)
    if len(result) == 1:
        return [replace(result[0], start=whole.start, end=whole.end)]
    return result


def _upright_words(atoms: list[Atom]) -> list[Atom]:
    return atoms


def _lettered(font: str, atom: Atom) -> Atom:
    if atom.kind == "name" or (atom.kind == "number" and atom.text in ("0", "1")):
        match = _NAME.fullmatch(atom.text)
        if match and not match[2] and atom.text not in (r"\nabla", r"\sum", r"\prod", r"\top"):
            return replace(atom, kind="name", text=f"{match[1]}{font}{{{match[3]}}}{match[4]}")
    return atom


def accented(accent: str, content: list[Atom], whole: Atom) -> list[Atom]:
    """An accent belongs to one name, though its braces may take in that name's scripts."""
    if content and content[0].kind == "unreadable":
        return content
    scripted = all(atom.kind in POSTFIXES for atom in content[1:])
    if not content or content[0].kind not in ("name", "word", "text") or not scripted:
        return [replace(whole, kind="unreadable", text=f"{accent} stands over more than a name")]
    name = content[0].text.strip()
    if content[0].kind != "name" and len(name) > 1:
        name = rf"\mathrm{{{name}}}"
    return [replace(whole, text=f"{accent}{{{name}}}"), *content[1:]]
