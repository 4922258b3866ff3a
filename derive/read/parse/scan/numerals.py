"""Numbers, however their digits are spaced and grouped."""

from __future__ import annotations

import re
from decimal import Decimal
from itertools import takewhile

from derive.read.parse.atoms import Atom
from derive.read.parse.limits import MAX_DIGITS
from derive.read.parse.scan.reader import Reader
from derive.read.parse.tokens import Token, tokenize

DIGITS = frozenset("0123456789")
# A bare comma separates, as in `[0,255]`, unless what follows could not be a number of its own.
_THOUSANDS = re.compile(r"(\{,\}|\\,|,(?=0))[0-9]{3}(?![0-9])")
_UPRIGHT = r"\\(?:mathrm|text)"
_E, _POWER = rf"(?:[eE]|{_UPRIGHT}\{{[eE]\}})", r"[0-9]{1,2}(?![0-9])"
_EXPONENT = re.compile(
    rf"{_E}(?:(?:[-+]|\{{[-+]\}})?{_POWER}|\{{[-+]?{_POWER}\}})"
    rf"|{_UPRIGHT}\{{[eE][-+]?(?:\}}{_POWER}|{_POWER}\}})"
)


def number(reader: Reader, first: Token, atoms: list[Atom]) -> None:
    digits = first.text if reader.alone else _digits(reader, first.text)
    exponent, is_tied = ("", False) if reader.alone else _exponent(reader)
    if len(digits) > MAX_DIGITS:
        kind, digits = "unreadable", f"a number has more than {MAX_DIGITS:,} digits"
    elif exponent and not (is_tied or exponent[1] in DIGITS or digits == "1" or "." in digits):
        kind, digits = "unreadable", f"{digits}{exponent} may be a number, or hold Euler's e"
    else:
        kind, digits = "number", f"{Decimal(digits + exponent):f}" if exponent else digits
    atoms.append(reader.atom(kind, digits, first))


def _digits(reader: Reader, first: str) -> str:
    digits = ["0", "."] if first == "." else [first]
    decimal = first == "."
    while True:
        if reader.peek() in DIGITS:
            digits.append(reader.peek())
            reader.at += 1
        elif length := _thousands_mark(reader, is_zero=digits == ["0"]):
            reader.at += length
        elif not decimal and (length := _decimal_mark(reader)):
            digits.append(".")
            reader.at += length
            decimal = True
        else:
            return "".join(digits)


def _thousands_mark(reader: Reader, is_zero: bool) -> int:
    """How many tokens it takes up."""
    if is_zero or reader.peek() not in ("{", ",", r"\,"):
        return 0
    match = _THOUSANDS.match("".join(map(reader.peek, range(7))))
    return 0 if not match else 3 if match[1] == "{,}" else 1


def _decimal_mark(reader: Reader) -> int:
    length = 1 if reader.peek() == "." else 3 if reader.ahead(3) == "{,}" else 0
    return length if reader.peek(length) in DIGITS else 0


def _exponent(reader: Reader) -> tuple[str, bool]:
    r"""The `e-3` of `1e-3` or `1\mathrm{e}{-3}`, and whether braces tie its sign to it."""
    if reader.peek() not in ("e", "E", r"\mathrm", r"\text"):
        return "", False
    ahead = reader.tokens[reader.at : min(reader.at + 12, reader.stop)]
    touching = [token.text for token in takewhile(lambda token: not token.spaced, ahead)]
    match = _EXPONENT.match("".join(touching))
    if not match:
        return "", False
    reader.at += len(tokenize(match[0]))
    is_tied = bool(re.search(r"\{[eE]?[-+]", match[0]))
    return "e" + re.sub(r"[^-+0-9]", "", match[0]), is_tied
