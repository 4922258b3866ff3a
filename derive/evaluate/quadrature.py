"""Integrals, by double-exponential rules on the pieces between an integrand's switches."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING

import numpy as np
from flint import arb

from derive.evaluate.errors import TooMuchWork, Undefined
from derive.evaluate.numbers import widen
from derive.evaluate.switches import Gap, linear_root
from derive.evaluate.tensor import Tensor, Value, combine, elements, joint_size, key, reduce

if TYPE_CHECKING:
    from derive.evaluate.evaluator import Evaluator

_MOST_CUTS, _WIDEST = 24, 1e20
# All that lies beyond a rule's last node is taken to be at most this many times that node's term.
# The node's weight carries this as its error, so a slow or divergent tail shows in the result.
_BEYOND = 100


def integral(
    evaluator: Evaluator,
    integrand: Callable[[Value], Value],
    low: Value,
    high: Value,
    gaps: Sequence[Gap],
) -> Value:
    numbers = evaluator.numbers
    direction = numbers.apply(">=", high, low) * 2 - 1
    low, high = (numbers.apply(end, low, high) for end in ("min", "max"))
    interval = Interval(evaluator, low, high, gaps)
    for fineness in (8, 16, 48)[_is_infinite(low) or _is_infinite(high) :]:
        nodes, weights = interval.rule(fineness)
        terms, axis = weights * integrand(nodes), nodes.axes[-1:]
        evaluator.charge(terms.data.size // 2)
        # Every second node gives the next coarser rule.
        swing = np.resize(np.resize([1, -1], 16 * fineness + 1), nodes.data.shape[-1])
        parts = terms, terms * Tensor(axis, swing.astype(object)), numbers.apply("abs", terms)
        value, change, scale = (reduce(np.add, part, axis) for part in parts)
        missed = numbers.each(error, change, scale)
        accuracy = numbers.tolerance**0.75 if fineness < 48 else 1e-10
        if all(elements(numbers.each(_is_settled, value, missed, scale, accuracy))):
            return direction * numbers.each(widen, value, missed)
    raise Undefined("an integral diverges, or could not be computed accurately")


def _is_settled(value: Value, missed: Value, scale: Value, accuracy: float) -> bool:
    noise, size = arb(value).rad(), arb(scale).mid()
    return bool(missed <= accuracy * size + 10 * noise and noise <= 1e-6 * size + 1e-20)


def error(change: Value, scale: Value) -> arb:
    """A rule's error, given how much the last doubling of its nodes changed its value.

    Once the rule has taken hold, each doubling squares the error, relative to the terms' size.
    """
    change = abs(arb(change).mid())
    relative = change / abs(arb(scale).mid()) if change else change
    return change * relative.sqrt() if relative < 1e-8 else change


def counts(evaluator: Evaluator, first: int, count: int) -> tuple[Tensor, Tensor]:
    """The rule for a sum over all integers from the first on."""
    nodes = evaluator.axis(range(first, first + count))
    weights = evaluator.axis([*[1] * (count - 1), arb(1, _BEYOND * count)])
    return nodes, Tensor(nodes.axes, weights.data)


class Interval:
    """An interval, cut wherever one of the gaps is 0. Ends and cuts may be tensors."""

    def __init__(self, evaluator: Evaluator, low: Value, high: Value, gaps: Sequence[Gap]) -> None:
        self._evaluator, self._ends, self._is_smooth = evaluator, [low, high], True
        for gap, is_peak in gaps:
            try:
                root = linear_root(gap, evaluator.numbers)
                roots = [root] if root is not None else [] if is_peak else [*self._roots(gap)]
            except TooMuchWork:
                raise
            except Undefined:
                continue
            for root in roots:
                self._is_smooth &= is_peak
                self._cut(root)

    def rule(self, fineness: int) -> tuple[Tensor, Tensor]:
        """Nodes and weights along a new axis, which is their last."""
        evaluator, ends = self._evaluator, self._ends
        evaluator.charge(2 * fineness * len(ends) * joint_size(*ends))
        axis = evaluator.axis(()).axes

        def unit(shape: str) -> Iterator[Tensor]:
            arrays = _unit_rule(shape, fineness, evaluator.numbers.real, evaluator.numbers.dtype)
            return (Tensor(axis, array) for array in arrays)

        def piece(low: Value, high: Value) -> tuple[Tensor, Tensor]:
            nodes, weights = unit("ray" if _is_infinite(low) or _is_infinite(high) else "segment")
            if _is_infinite(low) or _is_infinite(high):
                return -nodes + high if _is_infinite(low) else nodes + low, weights
            # Where an end is another rule's node, those far out weigh nothing.
            if all(width > _WIDEST for width in elements(high - low)):
                raise Undefined("an interval is too long to integrate over")
            return nodes * (high - low) + low, weights * (high - low)

        # One peak on the whole line only needs the rule's centre, at half the cost of a cut.
        if all(map(_is_infinite, (ends[0], ends[-1]))) and len(ends) <= 2 + self._is_smooth:
            nodes, weights = unit("line")
            return nodes + sum(ends[1:-1]), weights
        pieces = itertools.starmap(piece, itertools.pairwise(ends))
        nodes, weights = (combine(_end_to_end, *parts) for parts in zip(*pieces, strict=True))
        return nodes, weights

    def _cut(self, point: Value) -> None:
        numbers, (low, *cuts, high) = self._evaluator.numbers, self._ends
        if len(cuts) > _MOST_CUTS:
            raise TooMuchWork
        if Tensor not in map(type, (point, *self._ends)):
            if low < point < high and key(point) not in map(key, cuts):
                self._ends = [low, *sorted([*cuts, point], key=float), high]
        elif all(arb(x).is_finite() for x in elements(point)):
            # Each place takes the median of its two neighbours and the point.
            places = itertools.pairwise(self._ends)
            cuts = [numbers.apply("min", numbers.apply("max", a, point), b) for a, b in places]
            self._ends = [low, *cuts, high]

    def _roots(self, gap: Callable[[Value], Value]) -> Iterator[Value]:
        """The changes of sign that a coarse grid shows, narrowed by bisection."""
        if Tensor in map(type, (*self._ends, gap(1))):
            return
        points = sorted(self.rule(4)[0].data, key=float)
        sizes = [abs(gap(x)) for x in points]
        dips = (at for at in range(1, len(points) - 1) if sizes[at - 1] > sizes[at] < sizes[at + 1])
        points += [_deepest(gap, points[at - 1], points[at + 1]) for at in dips]
        signs = [(x, _sign(gap(x))) for x in sorted(points, key=float)]
        for (low, before), (high, after) in itertools.pairwise(p for p in signs if p[1]):
            if before != after:
                for _ in range(130):
                    middle = (low + high) / 2
                    low, high = (middle, high) if _sign(gap(middle)) == before else (low, middle)
                yield low


def _deepest(gap: Callable[[Value], Value], low: Value, high: Value) -> Value:
    """Where the gap gets farthest towards the other sign, which it may reach between two nodes."""
    sign = _sign(gap(low))
    for _ in range(40 if sign == _sign(gap(high)) else 0):
        left, right = low + (high - low) / 3, high - (high - low) / 3
        low, high = (low, right) if sign * gap(left) < sign * gap(right) else (left, high)
    return low


def _sign(value: Value) -> int:
    return 1 if value > 0 else -1 if value < 0 else 0


def _is_infinite(end: Value) -> bool:
    return type(end) is not Tensor and not arb(end).is_finite()


def _end_to_end(*arrays: np.ndarray) -> np.ndarray:
    return np.concatenate(np.broadcast_arrays(*arrays), axis=-1)


@cache
def _unit_rule(
    shape: str, fineness: int, real: Callable[[arb], Value], dtype: type | None
) -> tuple[np.ndarray, np.ndarray]:
    """For (0, 1), (0, ∞) or the whole line, from a grid that reaches exp(±82)."""
    steps = [arb(k) / fineness for k in range(-8 * fineness, 8 * fineness + 1)]
    far = np.array([(u + u.sinh() / 20).exp() for u in steps])
    growth = np.array([(1 + u.cosh() / 20) / fineness for u in steps])
    growth[[0, -1]] *= arb(1, _BEYOND)
    nodes, slopes = {
        "segment": (far / (1 + far), far / (1 + far) ** 2),
        "ray": (far, far),
        "line": ((far - 1 / far) / 2, (far + 1 / far) / 2),
    }[shape]
    return np.array([*map(real, nodes)], dtype), np.array([*map(real, slopes * growth)], dtype)
