"""Derivatives and limits of numeric functions, each with an error bound."""

import itertools
import math
from collections.abc import Callable
from contextlib import suppress

from flint import arb

from derive.evaluate.errors import Undefined
from derive.evaluate.numbers import NAN, Arithmetic, blur, widen
from derive.evaluate.tensor import Value, elements

# A limit is approached through these, or their reciprocals. They are of both parities, and out of
# step with short periods.
_FAR = tuple(7 * 2**power + shift for power, shift in ((22, 0), (52, 1), (82, 4), (112, 9)))


def derivative(moved: Callable[[Value], Value], numbers: Arithmetic) -> Value:
    """The slope of `moved` at 0, by a central difference."""
    if numbers.dtype is not object:
        return (moved(numbers.step) - moved(-numbers.step)) * (0.5 / numbers.step)
    middle = moved(0)
    # Dividing by the step magnifies the values' own error, so rough values get a longer step.
    balls = [x for x in elements(middle) if type(x) is arb and x.is_finite()]
    roughness = max((float(x.rad() / (1 + abs(x.mid()))) for x in balls), default=0.0)
    length = max(numbers.step, 256.0 ** math.floor(math.log(min(roughness, 1) + 1e-99, 256) / 3))
    step, tiny = arb(length), arb(length**0.4)

    def slope(*values: Value) -> arb:
        below, here, above = map(arb, values)
        estimate = (above - below) / (2 * step)
        # The gap between one-sided slopes is about the root of the error; at a kink, all of it.
        bend = abs(above.mid() - 2 * here.mid() + below.mid()) / step
        curvature = 100 * bend * bend / (abs(estimate.mid()) + bend + step.sqrt())
        truncation = 100 * (abs(estimate) + abs(here) + 1e-6) * step * step
        if abs(above - below) > 0.1 * (1 + abs(here)):  # The step is long for this function.
            truncation += abs(estimate)
        return blur(estimate, estimate.rad() + curvature + truncation)

    result = numbers.each(slope, moved(-step), middle, moved(step))
    # A tiny slope may be all truncation, as for x³ or x|x| at 0. A longer step shows that.
    if any(0 < abs(x) < tiny for x in elements(result)):
        longer = (moved(2 * step) - moved(-2 * step)) * (1 / (4 * step))
        return numbers.each(lambda x, y: widen(x, 4 * (x.mid() - arb(y).mid())), result, longer)
    return result


def limit(
    at: Callable[[Value], Value], point: Value, side: str, is_real: bool, numbers: Arithmetic
) -> Value:
    """`is_real` tells a variable that takes every real value from one that counts."""
    point = arb(point)
    far = [n + arb(2).sqrt() if is_real else n for n in _FAR]

    def towards(place: Callable[[Value], Value]) -> Value:
        path = [at(numbers.plain(place(n))) for n in far[:2]]
        with suppress(Undefined):
            path += (at(numbers.plain(place(n))) for n in far[2:])
        return numbers.each(_approach, *path)

    if not point.is_finite():
        return towards(lambda n: n if point > 0 else -n)
    right = towards(lambda n: point + 1 / arb(n)) if side != "-" else NAN
    left = towards(lambda n: point - 1 / arb(n)) if side != "+" else NAN
    return numbers.each(_both_sides, right, left)


def _approach(*path: Value) -> arb:
    """Where these values lead, as far as cancellation leaves them accurate."""
    values = list(itertools.takewhile(_is_accurate, map(arb, path)))
    if len(values) < 2:
        return NAN if not values or values[0].is_finite() else values[0]
    last, moves = values[-1], [b - a for a, b in itertools.pairwise(values)]
    if last == values[-2] or not abs(moves[-1]) > 0:
        return last.union(values[-2]) if last.is_finite() else last
    ratios = [abs(b / a).mid() for a, b in itertools.pairwise(moves)] or [arb(0.5)]
    if all(ratio < 0.9 for ratio in ratios):
        rate = max(*ratios, arb(1e-6))
        return blur(last, 4 * abs(moves[-1]) * rate / (1 - rate) + last.rad())
    # Growth that slows, as that of (log x)^100 / x does, may yet turn round.
    keeps_pace = ratios[-1] > (1 - 1e-8) * max(ratios[0] ** 0.9, arb(1))
    if all(move * last > 0 for move in moves) and keeps_pace and abs(last) > 10:
        return arb("inf") * last.sgn()
    # It exists from this side, unlike an undefined value, but is not known.
    return arb(0, "inf")


def _is_accurate(value: arb) -> bool:
    return bool(value.rad() < 1e-10 * (abs(value.mid()) + 1e-3))


def _both_sides(right: Value, left: Value) -> arb:
    right, left = arb(right), arb(left)
    if left.is_nan() or right.is_nan():
        return right if left.is_nan() else left
    return right if right == left else right.union(left)
