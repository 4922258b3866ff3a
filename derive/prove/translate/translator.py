"""The walk over a term, and what its symbols and their domains become."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from derive.prove.normal import scalars
from derive.prove.normal.budget import GiveUp, spend
from derive.prove.normal.derivatives import Callee
from derive.prove.normal.intervals import NIL
from derive.prove.normal.network import random_atom
from derive.prove.normal.poly import INTEGER, ONE, REAL, ZERO, Atom, Poly, Space, constant, multiply
from derive.prove.normal.signs import NE, test, within
from derive.prove.normal.state import (
    assume,
    assuming,
    assuming_only,
    builds,
    cache,
    current,
    declare,
    fresh,
    intern,
    tests_in,
    under,
    use,
)
from derive.terms import Definition, Function, Random, Symbol, Term, Variable, lower
from derive.terms.domains import is_finite, is_infinite
from derive.terms.term import BINDERS

MAX_RECURSION = 40


class MayBeUndefined(Exception):
    """A strict translation would have to assume something."""


@dataclass(frozen=True)
class Nudge:
    """A table in which the entry `at` is moved `by` something."""

    before: Nudge | None
    at: tuple[Poly, ...]
    by: Poly


@dataclass(frozen=True)
class Scope:
    values: Mapping[Symbol, Any]
    world: Atom
    depth: int = 0

    def bind(self, values: Mapping[Any, Any]) -> Scope:
        return Scope({**self.values, **values}, self.world, self.depth)


Reader = Callable[["Translator", Term, Scope], Poly]
_RULES: dict[str, Reader] = {}
_SCOPED = (BINDERS | {"diff", "expect"}) - {"at"}


def reads(*operators: str) -> Callable[[Reader], Reader]:
    def register(rule: Reader) -> Reader:
        _RULES.update(dict.fromkeys(operators, rule))
        return rule

    return register


class Translator:
    """With `standing`, expectations are not worked out, which keeps their structure."""

    def __init__(self, standing: bool = False) -> None:
        self.standing, self.is_strict = standing, False
        self.top = Scope({}, fresh("world"))
        self.free: dict[Symbol, Poly] = {}
        self._spaces: dict[Term, Space] = {}
        self._callees: dict[Symbol, tuple[Callee, Space]] = {}

    def value(self, term: Term, scope: Scope) -> Poly:
        spend(1)
        rule = _RULES.get(term.op)
        if rule is None:
            lowered = lower(term)
            return self.opaque(term, scope) if lowered is term else self.value(lowered, scope)
        if term.op not in _SCOPED:
            return rule(self, term, scope)
        state = current()
        before = state.assumed
        try:
            return rule(self, term, scope)
        except GiveUp:
            state.assumed = before
            return self.opaque(term, scope)

    def values(self, term: Term, scope: Scope) -> list[Poly]:
        return [self.value(arg, scope) for arg in term.args]

    def need(self, p: Poly, signs: int) -> None:
        """Assume what a term needs in order to be defined."""
        guard = test(p, signs)
        if guard == ONE:
            return
        if self.is_strict:
            raise MayBeUndefined
        if not guard:
            raise GiveUp("a term is nowhere defined")
        use("defined terms")
        assume_with_factors(guard)

    def guarded(self, guard: Poly, term: Term, scope: Scope) -> Poly:
        return under(guard, lambda: self.value(term, scope))

    def opaque(self, term: Term, scope: Scope) -> Poly:
        """An unknown number that depends on what the term depends on."""
        if self.is_strict and ("opaque", term) not in current().heads:
            raise MayBeUndefined
        use("defined terms")
        world = [scope.world.poly] if term.randoms else []
        return intern("opaque", term, (*self.context(term.free, scope), *world)).poly

    def context(self, symbols: frozenset[Symbol], scope: Scope) -> list[Poly]:
        """The values of those of the symbols that a binder or a derivative could change."""
        if any(type(s) is not Variable and s in scope.values for s in symbols):
            raise GiveUp("a derivative by a symbol that is hidden")
        return [self.variable(symbol, scope) for symbol in variables_among(symbols)]

    def space(self, domain: Term, scope: Scope) -> Space:
        if domain in self._spaces:
            return self._spaces[domain]
        if domain.op == "set":
            space = replace(self.space(domain.args[0], self.top), abstract=domain, values=())
        elif domain.op == "values":
            values = tuple(self.values(domain, scope))
            numbers = [p.offset for p in values if p.number is not None]
            space = Space(all(p.is_integer for p in values), values=values)
            if len(numbers) == len(values):
                space = replace(space, low=constant(min(numbers)), high=constant(max(numbers)))
        elif domain.op in ("range", "interval"):
            low, high = (
                None if is_infinite(end) else self.value(end, scope) for end in domain.args
            )
            space = Space(domain.op == "range", low, high, domain.data or (False, False))
        else:
            raise GiveUp("not a set of numbers")
        # Bounds that were simplified under passing assumptions may not outlast them.
        if not domain.free:
            self._spaces[domain] = space
        return space

    def declared(self, symbol: Symbol) -> Space:
        """The domain, as far as it is the same at every argument."""
        domain = symbol.domain
        if domain.op == "maps" or not domain.free.isdisjoint(symbol.params) or domain.randoms:
            return INTEGER if domain.op == "range" else REAL
        with assuming_only():
            return self.space(domain, self.top)

    def variable(self, symbol: Symbol, scope: Scope) -> Poly:
        if symbol in scope.values:
            return scope.values[symbol]
        if symbol not in self.free:
            space = self.declared(symbol)
            self.free[symbol] = fresh(symbol.name, space).poly
            if symbol.domain.free:
                declare(within(self.free[symbol], space))
        return self.free[symbol]

    def _symbol(self, term: Term, scope: Scope) -> Poly:
        symbol = term.data
        bound = scope.values.get(symbol)
        if type(bound) is Poly or (isinstance(symbol, Variable) and not term.args):
            return self.variable(symbol, scope)
        args = tuple([scalars.reduced(self.value(arg, scope)) for arg in term.args])
        result = self._entry(symbol, args, scope)
        while bound is not None:
            hits = (test(x - y, NIL) for x, y in zip(args, bound.at, strict=True))
            result, bound = result + multiply(hits) * bound.by, bound.before
        return result

    def _entry(self, symbol: Symbol, args: tuple[Poly, ...], scope: Scope) -> Poly:
        if isinstance(symbol, Definition):
            return self._defined(symbol, args, scope)
        if isinstance(symbol, Random):
            if not symbol.domain.free.isdisjoint(scope.values):
                raise GiveUp("a random variable whose range varies")
            return random_atom(symbol, scope.world, args, self.declared(symbol)).poly
        callee, space = self._callee(symbol)
        if symbol.implicit:
            args += tuple(self.context(symbol.implicit, scope))
        return intern("call", callee, args, space=space).poly

    def _callee(self, symbol: Symbol) -> tuple[Callee, Space]:
        if symbol not in self._callees:
            if any(isinstance(s, Random) for s in symbol.implicit):
                raise GiveUp("a function that hides a random variable")
            count = symbol.outcomes if isinstance(symbol, Function) else 0
            domains = [s.domain for s in (*symbol.params, *variables_among(symbol.implicit))]
            callee = Callee(
                symbol,
                (0,) * len(domains),
                tuple(self.declared(param) for param in symbol.params[:count]),
                tuple(
                    p.domain.op == "range" and not is_finite(p.domain) for p in symbol.params
                ) + (False,) * (len(domains) - len(symbol.params)),
                tuple(domain.op == "interval" for domain in domains),
            )  # fmt: skip
            is_mass = all(space.is_discrete for space in callee.outcomes)
            weight = Space(False, ZERO, ONE if is_mass else None, (True, False))
            space = weight if count else self.declared(symbol)
            self._callees[symbol] = callee, space
        return self._callees[symbol]

    def _defined(self, symbol: Definition, args: tuple[Poly, ...], scope: Scope) -> Poly:
        use("definitions")
        if symbol.is_recursive:
            is_concrete = any(arg.number is not None for arg in args) and all(
                arg.number is not None or not arg.is_integer for arg in args
            )
            if not is_concrete or scope.depth >= MAX_RECURSION:
                hidden = self.context(symbol.implicit, scope)
                world = [scope.world.poly] if symbol.randoms else []
                return intern("recursive", symbol, (*args, *hidden, *world)).poly
            scope = replace(scope, depth=scope.depth + 1)
        bound = frozenset((s, scope.values[s]) for s in symbol.implicit if s in scope.values)
        key = symbol, args, bound, scope.world if symbol.randoms else None
        known = cache()
        # A strict translation must see again everything that the body takes for granted.
        if key not in known or self.is_strict:
            params = dict(zip(symbol.params, args, strict=True))
            known[key] = self.value(symbol.body, scope.bind(params))
        return known[key]

    def unfolded(self, atom: Atom) -> Poly:
        """One step of the recursion that an atom of kind `recursive` stands for."""
        symbol = atom.data
        names = (*symbol.params, *variables_among(symbol.implicit))
        world = atom.args[-1].atom if symbol.randoms else self.top.world
        assert world is not None
        with assuming():
            return self.value(symbol.body, Scope(dict(zip(names, atom.args, strict=False)), world))


def assume_with_factors(guard: Poly) -> None:
    """Assume the tests, and that no factor of what is not zero is zero."""
    assume(guard)
    for atom in tests_in(guard):
        if not atom.data & NIL:
            for base, e in scalars.factored(atom.args[0])[1]:
                assume(test(base, NE) if e > 0 else ONE)


def variables_among(symbols: frozenset[Symbol]) -> list[Symbol]:
    found = [s for s in symbols if isinstance(s, Variable) and not s.params]
    return sorted(found, key=lambda symbol: (symbol.name, symbol.identity))


reads("sym")(Translator._symbol)


@builds("recursive")
def _rebuild_call(atom: Atom, _: list[Atom], args: list[Poly]) -> Poly:
    return intern(atom.kind, atom.data, tuple(args)).poly
