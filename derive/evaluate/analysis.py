"""Series, derivatives, integrals and limits of numeric functions, each with an error bound."""

import itertools
import math
from collections.abc import Callable, Sequence
from functools import cache, partial

from flint import arb

from derive.evaluate.errors import Undefined
from derive.evaluate.numbers import NAN, Arithmetic, blur
from derive.evaluate.tensor import Value, elements

_TRIALS = (5, 7, 9, 12, 16, 22, 30, 42, 60)


def series(
    term: Callable[[int], Value], irregular: int, numbers: Arithmetic, charge: Callable[[int], None]
) -> Value:
    """The sum of term(0), term(1), ..., where the first `irregular` terms predict nothing.

    Expected rewards of a finite chain obey a linear recurrence, so a few terms give the exact sum.
    """
    head = sum(term(k) for k in range(irregular))
    terms: list[Value] = []
    for count in _TRIALS:
        terms += [term(irregular + k) for k in range(len(terms), count)]
        if any(arb(x).is_nan() for x in elements(terms[-1])):
            raise Undefined("a term of a series is undefined")
        charge(count * count // 3 * max(len(list(elements(x))) for x in terms[-2:]))
        tail = numbers.each(partial(_tail, numbers.tolerance, irregular), head, *terms)
        if all(arb(x).is_finite() for x in elements(tail)):
            return head + tail
    raise Undefined("a series diverges, or converges too slowly to be summed")


def _tail(tolerance: float, skipped: int, head: Value, *values: Value) -> arb:
    terms = [arb(value) for value in values]
    sums = [total.mid() for total in itertools.accumulate(terms)]
    sizes = [abs(term.mid()) for term in terms]
    rounding = sum(term.rad() for term in terms)
    noise = tolerance * max(abs(arb(head).mid()), *sizes) + rounding
    if all(size <= noise for size in sizes[-4:]):
        return blur(sums[-1], 8 * noise)
    # Extrapolation also assigns sums to divergent series, so the terms must be seen to shrink.
    if not max(sizes[-2:]) < 0.995 * max(sizes[-4:-2]):
        return NAN
    total = _shanks([s for s, size in zip(sums, sizes, strict=True) if size > noise], noise)
    if total.is_nan() and len(terms) == _TRIALS[-1]:
        counts = range(skipped + 1, skipped + len(sums) + 1)
        fine, coarse = (_richardson(sums[-n:], counts[-n:]) for n in (30, 27))
        total = fine if abs(fine - coarse) <= noise else NAN
    return blur(total, 100 * noise)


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


def derivative(moved: Callable[[Value], Value], numbers: Arithmetic) -> Value:
    """The slope of `moved` at 0, by a central difference."""
    if numbers.dtype is not object:
        return (moved(numbers.step) - moved(-numbers.step)) * (0.5 / numbers.step)
    middle = moved(0)
    # Dividing by the step magnifies the values' own error, so rough values get a longer step.
    balls = [x for x in elements(middle) if type(x) is arb and x.is_finite()]
    roughness = max((float(x.rad() / (1 + abs(x.mid()))) for x in balls), default=0.0)
    step = arb(max(numbers.step, 256.0 ** math.floor(math.log(roughness + 1e-99, 256) / 3)))

    def slope(*values: Value) -> arb:
        below, here, above = map(arb, values)
        estimate = (above - below) / (2 * step)
        # The gap between the one-sided slopes is about the root of the error, but at a kink all of it.
        bend = abs(above.mid() - 2 * here.mid() + below.mid()) / step
        curvature = 100 * bend * bend / (abs(estimate.mid()) + bend + step.sqrt())
        truncation = 100 * (abs(estimate) + abs(here) + 1e-6) * step * step
        if abs(estimate) < 1e9 * step * step:  # As for x³ at 0, it may be all truncation.
            truncation += abs(estimate)
        return blur(estimate, estimate.rad() + curvature + truncation)

    return numbers.each(slope, moved(-step), middle, moved(step))


def refined(value: Value, change: Value, scale: Value) -> arb:
    """A quadrature's value, given how much the last doubling of its nodes changed it.

    Once the rule has taken hold, each doubling squares the error, relative to the terms' size.
    """
    ball, change = arb(value), abs(arb(change).mid())
    relative = change / abs(arb(scale).mid()) if change else change
    return blur(ball, ball.rad() + (change * relative.sqrt() if relative < 1e-8 else change))


@cache
def _grid(fineness: int) -> list[tuple[arb, arb]]:
    """exp(w) and the weight dw, on a grid that reaches w = ±60 double-exponentially."""
    reach = int(7.6 * fineness) // 2 * 2
    grid = [arb(k) / fineness for k in range(-reach, reach + 1)]
    return [((u + u.sinh() / 20).exp(), (1 + u.cosh() / 20) / fineness) for u in grid]


def quadrature(low: Value, high: Value, fineness: int) -> list[tuple[arb, arb]]:
    """Nodes and weights for an interval. Every second node gives the next coarser rule."""
    low, high, grid = arb(low), arb(high), _grid(fineness)
    if low.is_finite() and high.is_finite():
        width = high - low
        return [(low + width * e / (1 + e), width * dw * e / (1 + e) ** 2) for e, dw in grid]
    if low.is_finite():
        return [(low + e, dw * e * high.sgn()) for e, dw in grid]
    if high.is_finite():
        return [(high - e, dw * e) for e, dw in grid]
    return [((e - 1 / e) / 2, dw * (e + 1 / e) / 2) for e, dw in grid]


def limit(at: Callable[[Value], Value], point: Value, side: str, numbers: Arithmetic) -> Value:
    point = arb(point)
    if not point.is_finite():
        sign = 1 if point > 0 else -1
        return numbers.each(_approach, at(sign * 2**45), at(sign * (2**85 + 1)))
    approaches = [
        numbers.each(_approach, *(at(numbers.plain(point + sign * arb(2) ** -n)) for n in (45, 75)))
        for sign in {"+": (1,), "-": (-1,), "": (1, -1)}[side]
    ]
    return numbers.each(_both_sides, approaches[0], approaches[-1])


def _approach(near: Value, nearer: Value) -> arb:
    near, nearer = arb(near), arb(nearer)
    if abs(nearer) > 1e4 * abs(near) > 1e6:
        return arb("inf") * nearer.sgn()
    return blur(nearer, abs(nearer - near) + nearer.rad())


def _both_sides(right: Value, left: Value) -> arb:
    right, left = arb(right), arb(left)
    if left.is_nan() or right.is_nan():
        return right if left.is_nan() else left
    return right if right == left else right.union(left)
