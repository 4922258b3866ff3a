"""Multiplying a term by a small fraction and a few factors, written as an author would."""

from __future__ import annotations

import math
import re
from decimal import Decimal
from fractions import Fraction
from itertools import takewhile
from typing import NamedTuple

from derive.read.fixes import pieces
from derive.read.fixes.pieces import fraction, number, raised, signed, times
from derive.read.meaning.trees import EMPTY, factors, inside, scripts
from derive.read.parse import show
from derive.read.syntax import Node

_RATIONAL = re.compile(r"(?:\\frac\{)?(\d+)(?:(?: / |\}\{)([1-9]\d*)\}?)?")


class Monomial(NamedTuple):
    coefficient: Fraction
    powers: tuple[tuple[Node, int], ...]

    @property
    def cost(self) -> float:
        size = abs(self.coefficient.numerator) * self.coefficient.denominator
        parts = 0.7 * (size > 1) + sum(0.6 + 0.4 * abs(power) for _, power in self.powers)
        return max(0, parts - 1) + 0.7 * (self.coefficient < 0) + 0.5 * math.log10(max(1, size / 6))


def multiplied(row: list[Node], monomial: Monomial) -> Node:
    """The units times the monomial's size, merged into their leading number or fraction."""
    if row and row[0].kind == "fraction" and not pieces.is_operator(row[0]):
        top, bottom = map(_row, row[0].children)
        rest = row[1:]
    elif row and row[0].kind == "number":
        top, bottom, rest = row[:1], [], row[1:]
    else:
        top, bottom, rest = [], [], list(row)
    coefficient = abs(monomial.coefficient)
    if len(top) == 1 and not bottom and "." in top[0].text and not monomial.powers:
        scaled = Decimal(top[0].text) * coefficient.numerator / coefficient.denominator
        return times([Node("number", f"{scaled:.6g}"), *rest])
    for part, power in ((top, 1), (bottom, -1)):
        if part and part[0].kind == "number" and part[0].text.isdigit() and int(part[0].text):
            coefficient *= Fraction(int(part.pop(0).text)) ** power
    # Divisors go first, since they may free a place. Each factor is put before the last.
    for factor, power in sorted(monomial.powers, key=lambda pair: -pair[1])[::-1]:
        _merge(factor, Fraction(power), top, bottom, rest)
    over = times([number(coefficient.numerator), *top])
    under = times([number(coefficient.denominator), *bottom])
    if under == number(1):
        return times([over, *rest])
    return times([fraction(inside(over), inside(under)), *rest])


def _merge(
    factor: Node, power: Fraction, top: list[Node], bottom: list[Node], rest: list[Node]
) -> None:
    """Join the factor with a power of itself, or else put it where one has cancelled."""
    for part, sign in ((top, 1), (bottom, -1), (rest, 1)):
        for at, unit in enumerate(takewhile(lambda unit: not pieces.is_operator(unit), part)):
            if own := _power_of(factor, unit):
                power += sign * own
                part[at] = _to_power(factor, sign * power) if sign * power > 0 else number(1)
                if sign * power >= 0:
                    return
                break
    part, new = top if power > 0 else bottom, _to_power(factor, abs(power))
    if power > 0 and number(1) in rest:
        rest[rest.index(number(1))] = new
    elif factors(new)[0].kind == "word" and factors(new)[-1].kind != "group":
        part.append(new)  # `\log 2` would take in whatever followed it
    else:
        part.insert(0, new)


def _power_of(factor: Node, unit: Node) -> Fraction | None:
    if inside(unit) == inside(factor):
        return Fraction(1)
    match = _RATIONAL.fullmatch(show(scripts(factors(unit)[-1])[2]))
    if match and inside(raised(unit, EMPTY)) == inside(factor):
        return Fraction(int(match[1]), int(match[2] or 1))
    return None


def _to_power(factor: Node, power: Fraction) -> Node:
    if power == 1:
        return factor
    over, under = map(number, power.as_integer_ratio())
    is_plain = scripts(factors(factor)[-1])[2] == EMPTY
    exponent = times([over, Node("operator", "/"), under])
    return raised(factor if is_plain else pieces.bracketed(factor), exponent)


def _row(node: Node) -> list[Node]:
    if node.kind in ("sum", "signed"):
        return [pieces.bracketed(node)]
    return pieces.units(signed("+", node))
