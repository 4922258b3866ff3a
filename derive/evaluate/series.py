"""Infinite sums, from a few of their terms and with an error bound."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from flint import arb

from derive.evaluate.errors import Diverges, Undefined
from derive.evaluate.numbers import NAN, Arithmetic, blur, widen
from derive.evaluate.tensor import Value, elements, joint_size

# How many terms are tried for extrapolation, and for adding up.
_TRIALS = (5, 7, 9, 12, 16, 22, 30, 42, 60)
_LENGTHS = tuple(2**power for power in range(6, 14))
_FAR = (2**60, 2**100, 2**100 + 1)


@dataclass(frozen=True)
class Series:
    """term(0) + term(1) + ..., where the first `irregular` terms predict nothing."""

    term: Callable[[int], Value]
    irregular: int
    numbers: Arithmetic
    charge: Callable[[int], None]
    # A term costs the same however far out it is.
    is_explicit: bool
    # The terms never settle to one law, as with a floor.
    is_stepwise: bool

    def total(self) -> Value:
        """Expected rewards of a finite chain obey a recurrence, so a few terms give the sum."""
        head = sum(map(self.term, range(self.irregular)))
        terms = [self._regular(0)]
        dies_fast = self.is_explicit and self._dies_fast()
        for count in () if self.is_stepwise else _TRIALS:
            terms += map(self._regular, range(len(terms), count))
            self.charge((count * count // 3 + 6) * joint_size(head, *terms))
            tail = self.numbers.each(partial(self._tail, dies_fast), head, *terms)
            if all(arb(x).is_finite() for x in elements(tail)):
                if dies_fast and self._revives(terms):
                    break
                return head + tail
        if dies_fast:
            return head + self._added_up(_size(*terms))
        raise Diverges

    def _regular(self, index: int) -> Value:
        value = self.term(self.irregular + index)
        if any(arb(x).is_nan() for x in elements(value)):
            raise Undefined("a term of a series is undefined")
        return value

    def _dies_fast(self) -> bool:
        """Look far ahead, because extrapolation also assigns sums to divergent series."""
        far, *farther = map(self.term, _FAR)
        if all(isinstance(x, int | arb) for x in (far, *farther)):
            for sign in (1, -1):
                if all(sign * x * _FAR[1] > sign * far * _FAR[0] * 0.999999 > 0 for x in farther):
                    raise Diverges(sign)
        if any(abs(x) > 0.99 * _size(far) for value in farther for x in elements(value)):
            raise Diverges
        return bool(_size(*farther) < 1e-300)

    def _revives(self, terms: list[Value]) -> bool:
        """Whether terms that were shrinking have a second hump farther out."""
        last = _size(*terms[-2:])
        later = (self._regular(count) for count in _LENGTHS[:5:2])
        return last < _size(*terms) and any(abs(x) > last for y in later for x in elements(y))

    def _added_up(self, peak: arb) -> Value:
        sizes = [_size(self._regular(count), self._regular(count + 1)) for count in _LENGTHS]
        for at, count in enumerate(_LENGTHS[:-1]):
            if (rest := 100 * count * max(sizes[at:])) < self.numbers.tolerance * max(peak, *sizes):
                total = sum(map(self._regular, range(count)))
                return self.numbers.each(widen, total, rest)
        raise Diverges

    def _tail(self, dies_fast: bool, head: Value, *values: Value) -> arb:
        terms = [arb(value) for value in values]
        sums = [total.mid() for total in itertools.accumulate(terms)]
        sizes = [abs(term.mid()) for term in terms]
        rounding = sum(term.rad() for term in terms)
        noise = self.numbers.tolerance * max(abs(arb(head).mid()), *sizes) + rounding
        if all(size <= noise for size in sizes[-4:]):
            # A polynomial factor, as k(k - 1)(k - 2), may only be late to start.
            is_early = self.is_explicit and noise == 0 and len(terms) < 22
            return NAN if is_early else blur(sums[-1], 8 * noise)
        shrinks = max(sizes[-2:]) < 0.995 * max(sizes[-4:-2])
        if not shrinks and not (dies_fast and max(sizes) < 1e6 * max(sizes[:2])):
            return NAN
        total = _shanks([s for s, size in zip(sums, sizes, strict=True) if size > noise], noise)
        if total.is_nan() and len(terms) == _TRIALS[-1]:
            counts = range(self.irregular + 1, self.irregular + len(sums) + 1)
            fine, coarse = (_richardson(sums[-n:], counts[-n:]) for n in (30, 27))
            total = fine if abs(fine - coarse) <= noise else NAN
        return blur(total, 100 * noise)


def _size(*values: Value) -> arb:
    """The largest size among all elements. Those too far out to compute say nothing."""
    sizes = [abs(arb(x)) for value in values for x in elements(value)]
    return max((size.upper() for size in sizes if size.is_finite()), default=NAN)


def _shanks(sums: list[arb], noise: arb) -> arb:
    """Wynn's epsilon algorithm: the first even column whose last three entries agree."""
    previous, column = [arb(0)] * len(sums), sums
    for order in range(1, len(sums) - 2):
        steps = itertools.pairwise(column)
        following = [
            (p + 1 / (b - a)).mid() for p, (a, b) in zip(previous[1:], steps, strict=False)
        ]
        previous, column = column, following
        if order % 2 == 0 and all(abs(x - column[-1]) <= noise for x in column[-3:-1]):
            return column[-1]
    return NAN


def _richardson(sums: Sequence[arb], counts: Sequence[int]) -> arb:
    """The value at 1/n = 0 of the polynomial through the partial sums."""
    column = list(sums)
    for gap in range(1, len(sums)):
        column = [
            ((counts[i + gap] * b - counts[i] * a) / gap).mid()
            for i, (a, b) in enumerate(itertools.pairwise(column))
        ]
    return column[0]
