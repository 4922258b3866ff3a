"""What is bound at a point of a term."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from typing import Protocol

from derive.evaluate.tensor import Value
from derive.terms import Random, Symbol


class World(Protocol):
    """The outcomes of the random variables inside one expectation: enumerated, or drawn."""

    depth: int

    def outcome(self, random: Random, index: tuple[int, ...]) -> Value: ...


@dataclass(frozen=True, eq=False)
class Nudge:
    """A symbol with one entry moved a little, for a derivative by that entry."""

    before: Value | None
    at: tuple[Value, ...]
    by: Value


@dataclass(frozen=True, slots=True)
class Scope:
    """A symbol that is not bound here has the instance's value, as has a random variable that
    is outside every expectation."""

    bound: Mapping[Symbol, Value]
    world: World | None = None

    def bind(self, symbol: Symbol, value: Value) -> Scope:
        return Scope({**self.bound, symbol: value}, self.world)

    def bind_all(self, symbols: Iterable[Symbol], values: Iterable[Value]) -> Scope:
        return Scope({**self.bound, **dict(zip(symbols, values, strict=True))}, self.world)

    def only(self, symbols: frozenset[Symbol]) -> dict[Symbol, Value]:
        return {symbol: value for symbol, value in self.bound.items() if symbol in symbols}


def fingerprint(value: Value) -> Hashable:
    """A cache key. Whoever stores it must keep the value alive, or its id could be reused."""
    return value if type(value) is int else (id(value),)


TOP = Scope({})
