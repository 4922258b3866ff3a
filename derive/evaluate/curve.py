"""The smooth functions that an instance makes up."""

import itertools
import math
from collections import Counter
from dataclasses import dataclass
from random import Random as Generator

from flint import arb

from derive.evaluate.numbers import show
from derive.evaluate.tensor import Value

_POWERS = ("", "", "²", "³")


@dataclass(frozen=True)
class Curve:
    """A smooth function of real arguments: monomials and a bump, squeezed between two bounds.

    A missing bound is None.
    """

    monomials: tuple[tuple[int, tuple[int, ...]], ...]
    bump: int
    floor: int
    low: Value
    high: Value

    def __call__(self, *xs: Value) -> Value:
        total = sum(math.prod((xs[i] for i in factors), start=c) for c, factors in self.monomials)
        if self.bump:
            total += arb(self.bump) / sum((x * x for x in xs), start=2)
        if self.low is None and self.high is None:
            return total
        total = self.floor + total * total
        if self.low is None or self.high is None:
            return self.high - total if self.low is None else self.low + total
        return self.low + arb(self.high - self.low) * total / (total + 3)

    def show(self, names: list[str]) -> str:
        def monomial(coefficient: int, factors: tuple[int, ...]) -> str:
            powers = (names[i] + _POWERS[n] for i, n in Counter(factors).items())
            number = {1: "", -1: "-"}.get(coefficient) if factors else None
            return (str(coefficient) if number is None else number) + "·".join(powers)

        text = " + ".join(itertools.starmap(monomial, self.monomials))
        if self.bump:
            text += f" + {self.bump}/(2 + {' + '.join(name + '²' for name in names)})"
        text = text.replace("+ -", "- ")
        if self.low is None and self.high is None:
            return text
        text = f"{self.floor} + ({text})²"
        if self.low is None:
            return f"{show(self.high)} - ({text})"
        if self.high is not None:
            text = f"{show(self.high - self.low)}·w/(w + 3) with w = {text}"
        return text if self.low == 0 else f"{show(self.low)} + {text}"


def draw_curve(count: int, level: int, rng: Generator, low: Value, high: Value) -> Curve:
    """A function of `count` arguments, with more terms at higher levels."""
    shapes: list[tuple[int, ...]] = [(), *((i,) for i in range(count))]
    if level >= 2 or (low is None and high is None):
        shapes += [(i, (i + step) % count) for step in range(min(count, 2)) for i in range(count)]
    if level >= 3:
        shapes.append((0, count // 2, count - 1))
    pool = (1, 2, 3, -1, -2, -3) if level < 2 else (1, 2, 3, 4, 5, -1, -2, -3, -4, -5)
    monomials = tuple((rng.choice(pool), shape) for shape in shapes)
    bump = rng.choice(pool) if level >= 3 else 0
    return Curve(monomials, bump, rng.randint(1, 5), low, high)
