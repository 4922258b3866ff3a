"""What each symbol is. A term carries its symbols, so it needs no separate context.

Two symbols are the same only if they are one declaration, whatever their names. A definition is an
abbreviation: a binder or a derivative also acts on the symbols that it hides.
"""

from __future__ import annotations

import itertools
import os
from dataclasses import dataclass, field
from typing import Any, Self
from weakref import WeakValueDictionary

from derive.terms.domains import REALS
from derive.terms.term import Law, Operand, Term, as_term

_SERIALS = itertools.count()


def _new_identity() -> bytes:
    """In order of declaration, and unlike any from another process."""
    return next(_SERIALS).to_bytes(8) + os.urandom(8)


@dataclass(eq=False, repr=False)
class Symbol:
    """`latex` is a template whose `#1`, `#2` stand for the arguments; empty for the default."""

    name: str
    domain: Term = REALS
    params: tuple[Variable, ...] = ()
    latex: str = ""
    identity: bytes = field(default_factory=_new_identity, init=False)

    def __lt__(self, other: Symbol) -> bool:
        """An order that is the same in every run: by name, and then as they were declared."""
        return (self.name, self.identity) < (other.name, other.identity)

    def __repr__(self) -> str:
        return self.name

    def __reduce__(self) -> tuple[Any, ...]:
        # Symbols are compared by address, which is fast, so every copy must load as one object.
        _TRAVELLERS[self.identity] = self
        return _arrive, (type(self), self.identity), self.__dict__

    def __call__(self, *args: Operand) -> Term:
        if len(args) != len(self.params):
            raise TypeError(f"{self.name} takes {len(self.params)} arguments, not {len(args)}")
        return Term("sym", tuple(map(as_term, args)), self)

    def __getitem__(self, index: Operand | tuple[Operand, ...]) -> Term:
        return self(*index) if isinstance(index, tuple) else self(index)

    @property
    def implicit(self) -> frozenset[Symbol]:
        """The symbols that its value depends on besides its arguments."""
        return frozenset()

    @property
    def randoms(self) -> frozenset[Random]:
        return frozenset()

    def fresh(self) -> Self:
        """A new symbol that is declared just like this one."""
        twin = object.__new__(type(self))
        twin.__dict__.update(self.__dict__, identity=_new_identity())
        return twin


# The living symbols that have been pickled or loaded.
_TRAVELLERS: WeakValueDictionary[bytes, Symbol] = WeakValueDictionary()


def _arrive(kind: type[Symbol], identity: bytes) -> Symbol:
    return _TRAVELLERS.setdefault(identity, object.__new__(kind))


@dataclass(eq=False, repr=False)
class Variable(Symbol):
    """Any element of its domain."""


@dataclass(eq=False, repr=False)
class Function(Symbol):
    """Any function into its domain, smooth in real arguments and in the symbols of `depends`.

    Over an unbounded integer argument it is any bounded sequence. If `outcomes` is not zero it is
    a distribution: positive, with sum 1 over that many leading arguments.
    """

    depends: tuple[Symbol, ...] = ()
    outcomes: int = 0

    @property
    def implicit(self) -> frozenset[Symbol]:
        return frozenset(self.depends).union(*(symbol.implicit for symbol in self.depends))


@dataclass(eq=False, repr=False)
class Definition(Symbol):
    """A name for a term. The body is set by `define`, so that it may mention the name itself."""

    body: Term = field(init=False)
    _implicit: frozenset[Symbol] = field(default=frozenset(), init=False)
    _randoms: frozenset[Random] = field(default=frozenset(), init=False)

    def define(self, body: Operand) -> Self:
        self.body = as_term(body)
        self.body.check_size()
        # Terms remember their symbols, and a recursive mention would remember too few.
        scratch = _copy(self.body)
        self._implicit = scratch.free - frozenset(self.params)
        self._randoms = scratch.randoms
        return self

    @property
    def implicit(self) -> frozenset[Symbol]:
        return self._implicit

    @property
    def randoms(self) -> frozenset[Random]:
        return self._randoms

    @property
    def is_recursive(self) -> bool:
        return self in self._implicit


def _copy(term: Term) -> Term:
    return term.with_args(tuple(map(_copy, term.args)))


@dataclass(eq=False, repr=False)
class Random(Symbol):
    """A random variable, or a family of them indexed by `params`: a node of a Bayesian network.

    `density` is the probability (over an interval, the density) that it equals `value`, given the
    other random variables that the density mentions. Where `first` is set, that is the density at
    the lowest value of the first index. Outside an expectation it is any fixed outcome.
    """

    value: Variable = field(init=False)
    density: Term = field(init=False)
    first: Term | None = field(default=None, init=False)

    def __post_init__(self) -> None:
        self.value = Variable(self.name.lower(), self.domain)

    def distribute(self, density: Operand, first: Term | None = None) -> Self:
        """Set the law, in terms of `self.value()` and the indices."""
        self.density, self.first = as_term(density), first
        return self

    @property
    def randoms(self) -> frozenset[Random]:
        return frozenset({self})

    def densities(self, law: Law) -> list[Term]:
        """The density and, if there is one, the first density, under a law."""
        stated = [self.density] if self.first is None else [self.density, self.first]
        return [_exchange(density, dict(law)) for density in stated] if law else stated

    def law_symbols(self, law: Law) -> frozenset[Symbol]:
        """The symbols on which the law of this variable and its ancestors depends."""
        found: set[Symbol] = set()
        seen, pending = {self}, [self]
        while pending:
            random = pending.pop()
            for density in random.densities(law):
                found |= (density.free | random.domain.free) - {random.value, *random.params}
                pending.extend(density.randoms - seen)
                seen |= density.randoms
        return frozenset(found)


def _exchange(term: Term, swaps: dict[Symbol, Symbol]) -> Term:
    args = tuple(_exchange(arg, swaps) for arg in term.args)
    return Term(term.op, args, swaps.get(term.data, term.data) if term.op == "sym" else term.data)
