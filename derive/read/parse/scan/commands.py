"""One handler for each command that takes arguments or changes its neighbours."""

from __future__ import annotations

import re
from dataclasses import replace

from derive.read.parse import vocabulary as known
from derive.read.parse.atoms import LAYOUT, OPERAND_ENDS, Atom, has, strip
from derive.read.parse.macros import FAILED
from derive.read.parse.scan.environments import environment, keeping_signs
from derive.read.parse.scan.lettering import accent, font, letters
from derive.read.parse.scan.merging import append
from derive.read.parse.scan.numerals import DIGITS, number
from derive.read.parse.scan.reader import Handler, Notes, Reader
from derive.read.parse.scan.text import text, written_out
from derive.read.parse.tokens import Token

_LENGTH = re.compile(r"(-?[0-9]*\.?[0-9]+)(pt|em|ex|mu|mm|cm|in|px)")
_ROW_SPACE = re.compile(r"[-+.0-9]*(?:pt|em|ex|mu|mm|cm|in|px|\\jot|\\[a-z]*skip[a-z]*)")
_POINTS = {"pt": 1, "px": 1, "mu": 0.55, "mm": 2.85, "ex": 4.3, "em": 10, "cm": 28.5, "in": 72}
_ARROWS = {r"\xrightarrow": "to", r"\xleftarrow": "gets", r"\xlongequal": "="}
_AS_OPERATORS = {r"\Sigma": r"\sum", r"\Pi": r"\prod"}
_SIZED = {"<": ("open", "<"), ">": ("close", ">"), ".": ("blank", "")}


def scan(tokens: list[Token], notes: Notes) -> list[Atom]:
    """The atoms of a formula. What stands around them goes into `notes`."""
    return Reader(tokens, _step, notes).read(0, len(tokens))


def _step(reader: Reader, token: Token, atoms: list[Atom]) -> None:
    if handler := _HANDLERS.get(token.text):
        handler(reader, token, atoms)
    elif token.text in known.ATOMS:
        kind, meaning = known.ATOMS[token.text]
        append(atoms, Atom(kind, meaning, token.start, token.end, (), token.text))
    elif token.text.isalpha():
        letters(reader, token, atoms)
    elif token.text not in known.IGNORED:
        _unknown(reader, token, atoms)


def _unknown(reader: Reader, token: Token, atoms: list[Atom]) -> None:
    if token.text.startswith(FAILED):
        cause = token.text.removeprefix(FAILED)
    elif token.text in known.UNSUPPORTED:
        cause = f"{token.text} is not supported"
    elif token.text.startswith("\\"):
        cause = f"unknown macro {token.text}"
    elif token.text == "}":
        cause = "a brace } is never opened"
    else:
        cause = f"unexpected character {token.text!r}"
    is_first = not atoms or atoms[-1].kind in ("lead", *LAYOUT)
    content: list[Atom] = []
    while argument := reader.enclosed("{"):
        content = reader.read(*argument)
    fault = reader.atom("unreadable", cause, token)
    # The sign in `\Prb{X = 1} = 0.5` is no step, but those of a macro round a whole row are.
    is_alone = is_first and reader.peek() in ("", "\\\\", ".", ",", r"\end")
    is_link = bool(content) and (content[0].kind == "sign" or has(content, "&"))
    if is_alone or is_link:
        atoms += keeping_signs(replace(fault, end=token.end), content)
    else:
        atoms.append(fault)


def _point(reader: Reader, token: Token, atoms: list[Atom]) -> None:
    after_point = bool(atoms) and atoms[-1].text == "."
    if reader.peek() in DIGITS and not (after_point or reader.alone):
        number(reader, token, atoms)
    else:
        append(atoms, reader.atom(".", ".", token))


def _braces(reader: Reader, token: Token, atoms: list[Atom]) -> None:
    reader.at -= 1
    if content := reader.enclosed("{"):
        reader.enclose(reader.read(*content), token, atoms)
    else:
        reader.at += 1
        atoms.append(
            Atom("unreadable", "a brace { is never closed", token.start, token.end, (), "{")
        )


def _last_argument(reader: Reader, command: Token) -> list[Atom]:
    """TeX sets `2^10` as 2 to the 1, then 0. Nobody means that, but the page shows it."""
    is_digit = reader.peek() in DIGITS
    content = reader.argument(command)
    if is_digit and reader.peek() in DIGITS and not reader.tokens[reader.at].spaced:
        reader.at += 1
        return [reader.atom("unreadable", f"digits after {command.text} need braces", command)]
    return content


def _script(reader: Reader, token: Token, atoms: list[Atom]) -> None:
    on_nothing = reader.texts[max(reader.at - 3, 0) : reader.at - 1] == ["{", "}"]  # `= {}^n C_k`
    content = _last_argument(reader, token)
    primes = 0
    while token.text == "^" and primes < len(content) and content[primes].kind == "prime":
        primes += 1
    atoms += [reader.atom("prime", "", token)] * primes
    if token.text == "_" and atoms and atoms[-1].text in _AS_OPERATORS and has(content, "sign"):
        atoms[-1] = replace(atoms[-1], text=_AS_OPERATORS[atoms[-1].text])
    if content and atoms and atoms[-1].kind == "sign" and not on_nothing:
        atoms[-1] = _marked(reader, atoms[-1], content)
    elif content[primes:]:
        atoms.append(reader.atom(token.text, "", token, _rows_as_list(content[primes:])))


def _fraction(reader: Reader, token: Token, atoms: list[Atom]) -> None:
    kind = "binomial" if token.text.endswith("binom") else "fraction"
    parts = reader.argument(token), reader.argument(token)
    atoms.append(reader.atom(kind, "", token, *parts))


def _root(reader: Reader, token: Token, atoms: list[Atom]) -> None:
    degree, bracketed = reader.optional(), reader.enclosed("(")
    if bracketed:
        radicand = reader.read(*bracketed)
    elif reader.peek() in DIGITS and token.end - token.start == 1:  # `√25`
        radicand = []
        reader.at += 1
        number(reader, reader.tokens[reader.at - 1], radicand)
    else:
        radicand = _last_argument(reader, token)
    atoms.append(reader.atom("root", "", token, radicand, degree))


def _sized(reader: Reader, token: Token, atoms: list[Atom]) -> None:
    kind, meaning = _SIZED.get(reader.peek()) or known.ATOMS.get(reader.peek(), ("", ""))
    if kind in ("open", "close", "pipe", "blank"):
        reader.at += 1
        atoms.append(reader.atom(kind, meaning, token))
        atoms[-1].written = token.text


def _stack(reader: Reader, token: Token, atoms: list[Atom]) -> None:
    mark, base = reader.argument(token), reader.argument(token)
    if len(base) == 1 and base[0].kind in ("sign", "lead"):
        append(atoms, _marked(reader, base[0], mark))
    elif base and mark:
        atoms += base if len(base) == 1 else [reader.atom("group", "", token, base)]
        kind = "_" if token.text == r"\underset" else "^"
        atoms.append(reader.atom(kind, "", token, _rows_as_list(mark)))
    else:
        reader.enclose(base + mark, token, atoms)


def _arrow(reader: Reader, token: Token, atoms: list[Atom]) -> None:
    mark = reader.optional() + reader.argument(token)
    atoms.append(_marked(reader, reader.atom("sign", _ARROWS[token.text], token), mark))


def _marked(reader: Reader, sign: Atom, mark: list[Atom]) -> Atom:
    """A sign with something above or below it, which either changes it or is a remark."""
    spelling = "".join(atom.text.strip() for atom in mark)
    if sign.text == "=" and (meaning := known.MARKS.get(spelling.rstrip(".") or spelling)):
        return replace(sign, text=meaning)
    reader.notes.marks.append(mark)
    return sign


def _not(reader: Reader, token: Token, atoms: list[Atom]) -> None:
    negated = reader.argument(token)
    if len(negated) == 1 and negated[0].kind == "sign":
        sign = negated[0].text
        atoms.append(
            reader.atom("sign", {"=": "!=", "in": "notin"}.get(sign, f"not {sign}"), token)
        )
    else:
        atoms.append(reader.atom("unreadable", r"\not stands before no relation sign", token))


def _labelled(reader: Reader, token: Token, atoms: list[Atom]) -> None:
    part = reader.argument(token)
    reader.accept(r"\limits")
    if reader.accept("_" if token.text.startswith(r"\under") else "^"):
        reader.notes.labels.append((_rows_as_list(reader.argument(token)), part))
    reader.enclose(part, token, atoms)


def _tag(reader: Reader, token: Token, atoms: list[Atom]) -> None:
    reader.accept("*")
    words = written_out(reader.tokens[slice(*reader.skip_argument())])
    if any(map(str.isalpha, words)):
        reader.notes.marks.append([reader.atom("text", words, token)])


def _between_rows(reader: Reader, token: Token, atoms: list[Atom]) -> None:
    """A sentence that interrupts a chain. Its own signs do not join it."""
    reader.notes.marks.append([])
    text(reader, token, reader.notes.marks[-1])
    atoms.append(reader.atom("row", "", token))


def _substack(reader: Reader, token: Token, atoms: list[Atom]) -> None:
    reader.unwrap(_rows_as_list(reader.argument(token)), token, atoms)


def _atop(reader: Reader, token: Token, atoms: list[Atom]) -> None:
    atoms.append(Atom(",", ",", token.start, token.end))


def _rows_as_list(atoms: list[Atom]) -> list[Atom]:
    result: list[Atom] = []
    for atom in strip(atoms, {"row"}):
        if atom.kind != "row":
            result.append(atom)
        elif result[-1].kind != ",":
            result.append(Atom(",", ",", atom.start, atom.end))
    return result


def _row(reader: Reader, token: Token, atoms: list[Atom]) -> None:
    reader.accept("*")
    if reader.peek() == "[" and _ROW_SPACE.match("".join(map(reader.peek, range(1, 12)))):
        reader.enclosed("[")
    atoms.append(reader.atom("row", "", token))


def _skip(reader: Reader, token: Token, atoms: list[Atom]) -> None:
    """Space of a given width, which sets things apart if it is as wide as a quad."""
    reader.accept("*")
    braced = reader.peek() == "{"
    length = _LENGTH.match(reader.ahead(12), braced)
    if not reader.enclosed("{") and length:
        reader.at += length.end()
    if not length or float(length[1]) * _POINTS[length[2]] >= _POINTS["em"]:
        atoms.append(reader.atom("gap", "", token))


def _space(reader: Reader, token: Token, atoms: list[Atom]) -> None:
    """Three small spaces in a row set things apart as a quad does, and one ends a quantifier."""
    is_wide = reader.peek() in known.SPACES and reader.peek(1) in known.SPACES
    if is_wide or _is_quantifier(atoms[-12:]):
        atoms.append(reader.atom("gap", "", token))


def _is_quantifier(atoms: list[Atom]) -> bool:
    r"""Whether they end as `\forall x` or `\forall x > 0` does."""
    marks = [atom for atom in atoms if atom.kind in ("lead", ":", *LAYOUT)]
    is_open = bool(marks) and marks[-1].text in ("for all", "exists")
    return is_open and atoms[-1].kind in ("close", ".", *OPERAND_ENDS)


def _unmatched_end(reader: Reader, token: Token, atoms: list[Atom]) -> None:
    reader.skip_argument()


_HANDLERS: dict[str, Handler] = {
    command: handler
    for commands, handler in [
        (DIGITS, number),
        (["."], _point),
        (["{"], _braces),
        (["^", "_"], _script),
        (known.FRACTIONS, _fraction),
        ([r"\sqrt"], _root),
        ([*known.FONTS, *known.FONT_SWITCHES], font),
        (known.ACCENTS, accent),
        (known.TEXTS, text),
        ([r"\tag"], _tag),
        ([r"\intertext", r"\shortintertext"], _between_rows),
        ([r"\left", r"\right", r"\middle", *known.SIZES], _sized),
        ([r"\overset", r"\underset", r"\stackrel"], _stack),
        (_ARROWS, _arrow),
        ([r"\not"], _not),
        ([r"\underbrace", r"\overbrace", r"\underbracket", r"\overbracket"], _labelled),
        ([r"\substack"], _substack),
        ([r"\atop"], _atop),
        (["\\\\"], _row),
        ([r"\hspace", r"\mspace", r"\kern", r"\mkern", r"\hskip", r"\mskip"], _skip),
        (known.SPACES, _space),
        ([r"\begin"], environment),
        ([r"\end"], _unmatched_end),
    ]
    for command in commands
}
