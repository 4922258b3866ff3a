"""Names and words: fonts, accents, and letters that belong together."""

from __future__ import annotations

import re
from dataclasses import replace

from derive.read.parse import vocabulary as known
from derive.read.parse.atoms import BIG_OPERATORS, POSTFIXES, Atom, has
from derive.read.parse.scan.merging import append
from derive.read.parse.scan.reader import Reader
from derive.read.parse.scan.text import written_out
from derive.read.parse.tokens import Token

# One letter may touch a function, as in `xlogx`. With more it is part of a word, as in `cost`.
_FUNCTION = re.compile(rf"[a-z]??({'|'.join(known.PLAIN_FUNCTIONS)})[xyzpqn]?")
_WORD = re.compile(r"[^\W\d_][\w .@-]*(?<![ -])")
# The accents on a name, its font, its letter, and the accents' closing braces.
_NAME = re.compile(r"((?:\\(?!math)[a-z]+\{)*)(?:(\\math[a-z]+)\{)?([^{}]*)(?(2)\})(\}*)")
_FIRST_WIDE = "\u2e80"  # scripts from here on are only used for words


def letters(reader: Reader, first: Token, atoms: list[Atom]) -> None:
    """Read letters that touch: a word such as `log` or `old`, or else a name for each."""
    start = reader.at - 1
    wide = first.text >= _FIRST_WIDE
    while not reader.alone and _continues(reader, wide):
        reader.at += 1
    tokens = reader.tokens[start : reader.at]
    run = "".join(reader.texts[start : reader.at])
    is_call = run in known.PLAIN_CALLS and reader.peek() in ("(", "[", r"\left")
    if wide or (run in known.PLAIN_LABELS and not is_call):
        append(atoms, reader.atom("text", run, first))
        return
    begin, end = 0, 0
    if is_call:
        end = len(run)
    elif len(run) > 1 and (function := _FUNCTION.fullmatch(run)):
        begin, end = function.span(1)
    for at, token in enumerate(tokens):
        if not begin <= at < end:
            append(atoms, Atom("name", token.text, token.start, token.end))
        elif at == begin:
            append(atoms, Atom("word", run[begin:end], token.start, tokens[end - 1].end))


def _continues(reader: Reader, wide: bool) -> bool:
    text = reader.peek()
    return text.isalpha() and (text >= _FIRST_WIDE) == wide and not reader.tokens[reader.at].spaced


def font(reader: Reader, command: Token, atoms: list[Atom]) -> None:
    is_operator = command.text.startswith(r"\operatorname")
    if is_operator:
        reader.accept("*")
    start = reader.at
    if command.text in known.FONT_SWITCHES:
        style, content = known.FONT_SWITCHES[command.text], reader.read(start, reader.stop)
        reader.at = reader.stop
    else:
        style, content = known.FONTS[command.text], reader.argument(command)
    if word := _word(style, content, reader.tokens[start : reader.at]):
        append(atoms, reader.atom("word" if is_operator else "text", word, command))
    else:
        reader.enclose(
            [_in_font(style, atom) for atom in content] if style else content, command, atoms
        )


def _word(style: str, content: list[Atom], tokens: list[Token]) -> str:
    r"""What the content spells, if it is a word. `\mathbf{Wx}` and `\mathrm{dx}` are products."""
    if len(content) < 2 or any(atom.parts for atom in content):
        return ""
    text = written_out([token._replace(spaced=False) for token in tokens]).strip()
    is_product = len(text) < 3 or not text[1:].islower() if style else re.fullmatch("d[a-z]", text)
    if not _WORD.fullmatch(text) or (is_product and text not in known.PLAIN_CALLS):
        return ""
    return re.sub("^arg (?=max|min)", "arg", text)


def _in_font(style: str, atom: Atom) -> Atom:
    """The font goes inside any accents, so that both orders of writing them give one name."""
    is_name = atom.kind == "name" or (atom.kind == "number" and atom.text in ("0", "1"))
    match = _NAME.fullmatch(atom.text) if is_name and atom.text not in BIG_OPERATORS else None
    if not match or match[2]:
        return atom
    return replace(atom, kind="name", text=f"{match[1]}{style}{{{match[3]}}}{match[4]}")


def accent(reader: Reader, command: Token, atoms: list[Atom]) -> None:
    """An accent makes a new name, though its braces may take in the name's scripts."""
    mark, content = known.ACCENTS[command.text], reader.argument(command)
    if has(content, "unreadable"):
        atoms += [atom for atom in content if atom.kind == "unreadable"]
        return
    # The mean of squares, `\overline{x^2}`, is not the square of `\bar{x}`.
    allowed = {"_", "prime"} if mark == r"\bar" else POSTFIXES - {"!"}
    count = len(content)
    while count and content[count - 1].kind in allowed:
        count -= 1
    names = [_spelling(atom) for atom in content[:count]]
    if not names or not all(names) or (count > 1 and mark != r"\hat"):
        atoms.append(reader.atom("unreadable", f"{mark} stands over more than a name", command))
    else:
        atoms += [reader.atom("name", f"{mark}{{{' '.join(names)}}}", command), *content[count:]]


def _spelling(atom: Atom) -> str:
    text = atom.text.strip()
    if atom.kind in ("word", "text"):
        return rf"\mathrm{{{text}}}" if len(text) > 1 else text
    return text if atom.kind == "name" else ""
