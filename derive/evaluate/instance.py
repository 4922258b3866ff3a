"""An instance: a concrete value or table for every symbol, made up when it is first needed."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from random import Random as Generator
from typing import Any

from flint import arb

from derive.evaluate.curve import Curve, draw_curve
from derive.evaluate.errors import TooMuchWork, Undefined
from derive.evaluate.numbers import BALLS, as_integer
from derive.evaluate.tensor import Value, key
from derive.terms import Function, Symbol, Term
from derive.terms.domains import NATURALS, POSITIVE, PROBABILITY, REALS, is_unbounded

# Sequences are constant from this index on, so that their series have exact sums.
SETTLED = 9
MAX_SET = 5_000
# From this level on, numbers may be tiny, large or on a boundary.
EXTREME = 5
# From this level on, sets and integers may be large too.
DARING = 60

# The upper ends of the usual domains that start at 0.
_CEILINGS = {POSITIVE.args: math.inf, PROBABILITY.args: 1}


Entry = tuple[Symbol, tuple[Any, ...]]


class Instance:
    """Level 0 is the smallest. `given` holds numbers for variables and callables for functions.

    At high levels a variable may be tiny, large, or near one of the `landmarks`; never if None.
    In a lean instance, at most one set has more than two elements.
    """

    def __init__(
        self,
        seed: int,
        level: int,
        given: Mapping[Symbol, Any] | None = None,
        landmarks: Sequence[Fraction] | None = (),
        is_lean: bool = False,
    ) -> None:
        self.seed, self.level, self.given = seed, level, dict(given or {})
        self.landmarks, self.is_lean = landmarks, is_lean
        # What has been made up, in order of first use: numbers, or curves.
        self.entries: dict[Entry, Value] = {}
        self.sets: dict[Term, tuple[Value, ...]] = {}
        self._namesakes: dict[str, list[Symbol]] = {}
        self._totals: dict[Any, Value] = {}

    @property
    def is_ordinary(self) -> bool:
        """Whether no variable is tiny or large."""
        numbers = (x for (symbol, _), x in self.entries.items() if not symbol.params)
        return all(type(x) is Curve or x == 0 or 0.1 < abs(x) < 5 for x in numbers)

    def neighbour(self, seed: int) -> Instance:
        """The same instance with one or two numbers or weights moved, each within its domain."""
        rng, twin = Generator(seed), Instance(self.seed, self.level, self.given, self.landmarks)
        twin.entries, twin.sets = dict(self.entries), dict(self.sets)
        twin._namesakes = {name: list(symbols) for name, symbols in self._namesakes.items()}
        is_tied = any(symbol.domain.free for symbol, _ in self.entries)
        numbers = [at for at, x in self.entries.items() if type(x) is not Curve and not is_tied]
        for symbol, at in rng.sample(numbers, min(len(numbers), rng.randint(1, 2))):
            old, domain = self.entries[symbol, at], symbol.domain
            if isinstance(symbol, Function) and symbol.outcomes:
                twin.entries[symbol, at] = rng.choice((old // 4 + 1, min(old * 4, 10**6)))
            elif domain.op == "interval":
                new = old + BALLS.number(Fraction(rng.randint(-5, 5), rng.choice((5, 20, 100))))
                if domain == REALS or (
                    domain.args in _CEILINGS and 0 < new < _CEILINGS[domain.args]
                ):
                    twin.entries[symbol, at] = new
        return twin

    def _generator(self, symbol: Symbol, at: object) -> Generator:
        namesakes = self._namesakes.setdefault(symbol.name, [])
        if symbol not in namesakes:
            namesakes.append(symbol)
        return Generator(f"{self.seed} {self.level} {symbol.name} {namesakes.index(symbol)} {at}")

    def members(self, domain: Term, value: Callable[[Term], Value]) -> tuple[Value, ...]:
        """The elements of a finite domain. `value` evaluates its bounds."""
        if domain.op == "interval":
            raise Undefined("the elements of an interval cannot be listed")
        if domain.op == "values":
            return tuple(map(value, domain.args))
        if domain.op == "range":
            first, last = (as_integer(value(bound)) for bound in domain.args)
            if last - first > MAX_SET:
                raise TooMuchWork
            return tuple(range(first, last + 1))
        if domain not in self.sets:
            rng = Generator(f"{self.seed} {self.level} {domain.data}")
            is_full = self.is_lean and any(len(members) > 2 for members in self.sets.values())
            size = 2 if self.level < 2 or is_full else rng.choice((2, 3))
            if self.level >= DARING and rng.random() < 0.15:
                size = rng.choice((4, 6, 9))
            if domain.args[0] == NATURALS:
                self.sets[domain] = tuple(range(size))
            else:
                drawn = [self._draw(domain.args[0], rng, value, tame=True) for _ in range(12)]
                distinct = list({key(x): x for x in drawn}.values())[:size]
                self.sets[domain] = tuple(sorted(distinct, key=float))
        return self.sets[domain]

    def lookup(self, symbol: Symbol, value: Callable[[Term], Value], *args: Value) -> Value:
        """The symbol at single arguments, followed by the values of what it depends on."""
        labels, reals = [], list(args[len(symbol.params) :])
        for param, arg in zip(symbol.params, args, strict=False):
            if param.domain.op == "interval":
                reals.append(arg)
            elif is_unbounded(param.domain):
                labels.append(min(key(arg), SETTLED))
            else:
                labels.append(key(arg))
        outcomes = symbol.outcomes if isinstance(symbol, Function) else 0
        if not outcomes:
            return self._entry(symbol, tuple(labels), reals, value)
        row = (symbol, *labels[outcomes:], *map(id, reals))
        if row not in self._totals:
            ranges = (self.members(param.domain, value) for param in symbol.params[:outcomes])
            weights = (
                self._entry(symbol, (*map(key, outcome), *labels[outcomes:]), reals, value)
                for outcome in itertools.product(*ranges)
            )
            self._totals[row] = arb(sum(weights)), reals  # Keeping the reals keeps their ids.
        return self._entry(symbol, tuple(labels), reals, value) / self._totals[row][0]

    def _entry(
        self, symbol: Symbol, at: tuple[Any, ...], reals: list[Value], value: Callable[..., Value]
    ) -> Value:
        entry = self.entries.get((symbol, at))
        if entry is None:
            rng = self._generator(symbol, at)
            is_weight = isinstance(symbol, Function) and symbol.outcomes > 0
            if reals and symbol.domain.op == "interval":
                bounds = (0, None) if is_weight else _bounds(symbol.domain, value)
                entry = draw_curve(len(reals), self.level, rng, *bounds)
            elif is_weight:
                entry = self._weight(rng)
            else:
                entry = self._draw(symbol.domain, rng, value, tame=bool(symbol.params))
            self.entries[symbol, at] = entry
        return entry(*reals) if type(entry) is Curve else entry

    def _weight(self, rng: Generator) -> int:
        """Where there are landmarks, most bold instances have nearly deterministic laws."""
        if self.level >= EXTREME and self.landmarks and (self.seed + self.level // 7) % 3:
            return rng.randint(1, 3) * 10 ** rng.randint(0, 3)
        return rng.randint(1, 4 if self.level < 2 else 12 if self.level < EXTREME else 40)

    def _draw(
        self, domain: Term, rng: Generator, value: Callable[[Term], Value], tame: bool
    ) -> Value:
        """An element of the domain; a `tame` one is never tiny, large or on an interval's end."""
        if domain.op in ("set", "values"):
            return rng.choice(self.members(domain, value))
        low, high = _bounds(domain, value)
        if domain.op == "range":
            reach = (1, 2, 2, 2, 3)[self.level] if self.level < EXTREME else rng.choice((2, 3, 6))
            offset = rng.randint(self.level in (0, 2), reach)
            if self.level >= DARING and not tame and rng.random() < 0.2:
                marks = [int(abs(x)) for x in self.landmarks or ()]
                offset = rng.choice((rng.randint(7, 40), rng.choice((*marks, 10**6))))
            if low is None:
                return offset * rng.choice((1, -1)) if high is None else as_integer(high) - offset
            if high is not None and high < low:
                raise Undefined("a variable's range is empty")
            if high is None:
                return as_integer(low) + offset
            return rng.randint(as_integer(low), min(as_integer(high), as_integer(low) + 50))
        is_bold = self.level >= EXTREME and not tame and self.landmarks is not None
        if is_bold and self.landmarks and rng.random() < 0.35:
            for near in map(BALLS.number, rng.choices(self.landmarks, k=8)):
                if (low is None or low < near) and (high is None or near < high):
                    return near
        extreme = is_bold and rng.random() < 0.3
        ends = [end for end, is_open in zip((low, high), domain.data, strict=True) if not is_open]
        if extreme and rng.random() < 0.4 and (ends or (low is None and high is None)):
            return rng.choice(ends or (0, 1, -1))
        if low is not None and high is not None:
            if not low < high:
                raise Undefined("a variable's range is empty")
            return low + (high - low) * BALLS.number(self._share(rng, extreme))
        size = BALLS.number(self._magnitude(rng, extreme))
        if low is None and high is None:
            return size if rng.random() < (0.75 if self.level == 0 else 0.5) else -size
        return high - size if low is None else low + size

    def _share(self, rng: Generator, extreme: bool) -> Fraction:
        if extreme:
            near = Fraction(1, rng.choice((20, 100, 10**7 if self.level >= DARING else 1000)))
            return rng.choice((near, 1 - near))
        parts = rng.choice((3, 4, 5) if self.level < 2 else (7, 11, 13))
        return Fraction(rng.choice([k for k in range(1, parts) if 2 * k != parts]), parts)

    def _magnitude(self, rng: Generator, extreme: bool) -> Fraction:
        if extreme:
            powers = (-4, -2, -1, 1, 1, 2, *((-7, 4, 6) if self.level >= DARING else ()))
            return rng.randint(1, 9) * Fraction(10) ** rng.choice(powers)
        if self.level < 2:
            return Fraction(rng.randint(1, 4 + self.level))
        parts = rng.choice((3, 5, 7))
        return Fraction(rng.randint(1, 4 * parts), parts)


def _bounds(domain: Term, value: Callable[[Term], Value]) -> tuple[Value | None, Value | None]:
    low, high = (value(bound) for bound in domain.args)
    return (low if arb(low).is_finite() else None), (high if arb(high).is_finite() else None)
