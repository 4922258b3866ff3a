"""Interval arithmetic, and the range of a linear form under linear constraints."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable
from fractions import Fraction
from typing import Any, NamedTuple

from flint import arb, fmpq

from derive.prove.normal.budget import spend
from derive.prove.normal.poly import Number, ratio, tidy

# Signs, as bits of a mask.
NEG, NIL, POS = 1, 2, 4
ANY = NEG | NIL | POS
INF = math.inf
# A larger power of a bound is rounded outwards.
MAX_EXACT_BITS = 1000


class Interval(NamedTuple):
    """Finite ends are exact rationals."""

    low: Any = -INF
    high: Any = INF
    low_open: bool = True
    high_open: bool = True

    @property
    def is_empty(self) -> bool:
        return self.low > self.high or (self.low == self.high and (self.low_open or self.high_open))

    @property
    def signs(self) -> int:
        low, high, low_open, high_open = self
        if self.is_empty:
            return 0
        has_zero = (low < 0 or (low == 0 and not low_open)) and (
            high > 0 or (high == 0 and not high_open)
        )
        return NEG * (low < 0) | NIL * has_zero | POS * (high > 0)

    def meet(self, other: Interval) -> Interval:
        low, low_open = max((self.low, self.low_open), (other.low, other.low_open))
        high, closed = min((self.high, not self.high_open), (other.high, not other.high_open))
        return Interval(low, high, low_open, not closed)

    def plus(self, other: Interval) -> Interval:
        if self.is_empty or other.is_empty:
            return EMPTY
        low = -INF if -INF in (self.low, other.low) else self.low + other.low
        high = INF if INF in (self.high, other.high) else self.high + other.high
        return Interval(
            low, high, self.low_open or other.low_open, self.high_open or other.high_open
        )

    def scaled(self, c: Number) -> Interval:
        if c == 1:
            return self
        low, high = _times(self.low, c), _times(self.high, c)
        if c > 0:
            return Interval(low, high, self.low_open, self.high_open)
        return Interval(high, low, self.high_open, self.low_open)

    def times(self, other: Interval) -> Interval:
        if self.is_empty or other.is_empty:
            return EMPTY
        corners = [
            (_times(x, y), (x_open or y_open) and (x != 0 or x_open) and (y != 0 or y_open))
            for x, x_open in ((self.low, self.low_open), (self.high, self.high_open))
            for y, y_open in ((other.low, other.low_open), (other.high, other.high_open))
        ]
        low, low_open = min(corners)
        high, closed = max((x, not is_open) for x, is_open in corners)
        has_zero = (self.signs | other.signs) & NIL
        return Interval(
            low,
            high,
            low_open and not (low == 0 and has_zero),
            not closed and not (high == 0 and has_zero),
        )

    def size(self) -> Interval:
        """The range of the absolute value."""
        if self.low >= 0 or self.is_empty:
            return self
        if self.high <= 0:
            return self.scaled(-1)
        high, closed = max((self.high, not self.high_open), (-self.low, not self.low_open))
        return Interval(0, high, False, not closed)

    def power(self, e: Number) -> Interval:
        if e == 1 or self.is_empty:
            return self
        if type(e) is int and e % 2 and self.low < 0:
            return self.scaled(-1).power(e).scaled(-1) if self.high <= 0 else REALS
        low, high, low_open, high_open = self.size()
        if e < 0:
            if high == 0:
                return REALS
            low, high = (0 if high == INF else ratio(1, high)), (ratio(1, low) if low else INF)
            return Interval(low, high, high_open, low_open or high == INF).power(-e)
        if type(e) is int and e * max(_bits(low), _bits(high)) <= MAX_EXACT_BITS:
            return Interval(low**e, high**e, low_open, high_open)
        exponent = arb(fmpq(e.numerator, e.denominator))
        return Interval(low, high, low_open, high_open).through(
            lambda x: x**exponent, {0: 0, 1: 1, INF: INF}
        )

    def through(self, increasing: Callable[[arb], arb], exact: dict[Any, Any]) -> Interval:
        """The image under a strictly increasing function, rounded outwards."""
        if self.is_empty:
            return self

        def end(x: Any, outwards: int) -> Any:
            if x in exact:
                return exact[x]
            ball = increasing(arb(fmpq(x.numerator, x.denominator))) * 2**40
            if not (abs(ball) < 2**200 and ball.rad() < 1):
                return outwards * INF
            return Fraction(int(ball.mid().floor().unique_fmpz()) + 3 * outwards, 2**40)

        return Interval(end(self.low, -1), end(self.high, 1), self.low_open, self.high_open)


REALS, EMPTY = Interval(), Interval(1, 0)
UNIT = Interval(0, 1, False, False)


def point(c: Number) -> Interval:
    return Interval(c, c, False, False)


def with_signs(signs: int) -> Interval:
    if not signs:
        return EMPTY
    low, high = (-INF if signs & NEG else 0), (INF if signs & POS else 0)
    return Interval(low, high, bool(low) or not signs & NIL, bool(high) or not signs & NIL)


def mirrored(signs: int) -> int:
    return signs & NIL | (POS if signs & NEG else 0) | (NEG if signs & POS else 0)


def product_signs(a: int, b: int) -> int:
    if not a or not b:
        return 0
    return (a | b) & NIL | (b if a & POS else 0) | (mirrored(b) if a & NEG else 0)


def _bits(end: Any) -> int:
    return 1 if end == INF else end.numerator.bit_length() + end.denominator.bit_length()


def _times(x: Any, y: Any) -> Any:
    if x == 0 or y == 0:
        return 0
    if type(x) is float or type(y) is float:
        return INF if (x > 0) == (y > 0) else -INF
    return tidy(x * y)


# A linear form that is positive or, if the flag is not set, not negative. The key () is 1.
Row = tuple[dict[Any, Number], bool]
_GOAL = "goal"


def project(form: dict[Any, Number], rows: list[Row]) -> Interval:
    """The values that a linear form takes where the rows hold, by Fourier-Motzkin elimination."""
    pivot = next(key for key in form if key)
    solved = {key: ratio(-c, form[pivot]) for key, c in form.items()} | {
        _GOAL: ratio(1, form[pivot])
    }
    rows = [
        (_combine(row, 1, solved, row[pivot]), strict) if pivot in row else (row, strict)
        for row, strict in rows
    ]
    while unknown := _cheapest(rows):
        below: list[Row] = []
        above: list[Row] = []
        kept: list[Row] = []
        for row in rows:
            c = row[0].get(unknown)
            (kept if c is None else below if c > 0 else above).append(row)
        spend(1 + len(rows) // 4 + len(below) * len(above))
        for low, low_strict in below:
            spend(len(above) * len(kept) // 64)
            for high, high_strict in above:
                row = _combine(low, -high[unknown], high, low[unknown]), low_strict or high_strict
                if row not in kept:
                    kept.append(row)
        rows = kept
    found = REALS
    for entries, strict in rows:
        slope, offset = entries.get(_GOAL, 0), entries.get((), 0)
        if slope > 0:
            found = found.meet(Interval(ratio(-offset, slope), INF, strict, True))
        elif slope < 0:
            found = found.meet(Interval(-INF, ratio(-offset, slope), True, strict))
        elif offset < 0 or (strict and not offset):
            return EMPTY
    return found


def _combine(x: dict[Any, Number], a: Number, y: dict[Any, Number], b: Number) -> dict[Any, Number]:
    result = dict(x) if a == 1 else {key: a * c for key, c in x.items()}
    for key, c in y.items():
        if total := result.get(key, 0) + b * c:
            result[key] = tidy(total)
        else:
            result.pop(key, None)
    return result


def _cheapest(rows: list[Row]) -> Hashable:
    """The unknown whose elimination makes the fewest rows, or None."""
    counts: dict[Hashable, list[int]] = {}
    for entries, _ in rows:
        for key, c in entries.items():
            if key and key is not _GOAL:
                counts.setdefault(key, [0, 0])[c > 0] += 1
    return min(counts, key=lambda key: counts[key][0] * counts[key][1], default=None)
