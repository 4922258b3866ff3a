"""The value of a term in an instance."""

from __future__ import annotations

import functools
import itertools
import math
import operator
from collections.abc import Callable, Hashable, Sequence
from typing import Any

import numpy as np
from flint import arb

from derive.evaluate import binders, calculus, expectation
from derive.evaluate.errors import TooMuchWork, Undefined
from derive.evaluate.instance import Instance
from derive.evaluate.numbers import BALLS, Arithmetic, as_integer, bounded, claim_precision
from derive.evaluate.scope import TOP, Nudge, Scope, fingerprint
from derive.evaluate.tensor import (
    Row,
    Tensor,
    Value,
    elements,
    elementwise,
    joint_size,
    key,
    select,
    take,
)
from derive.terms import Definition, Function, Random, Symbol, Term, lower, parts
from derive.terms.domains import is_finite
from derive.terms.term import AVERAGES

_CONSTANTS = {"pi": arb.pi, "e": arb.const_e, "inf": arb.pos_inf}

# The work in one value of a function, where it is far more than in a product.
_SLOW = dict.fromkeys(("gamma", "erf", "factorial", "binomial"), 3.0)
_SLOW |= dict.fromkeys(("log", "exp", "sin", "cos", "tan", "tanh", "atan"), 0.3)


class Evaluator:
    """Work is counted in nodes visited and elements computed, and stops at `budget`."""

    def __init__(
        self, instance: Instance, numbers: Arithmetic = BALLS, budget: float = math.inf
    ) -> None:
        self.instance, self.numbers, self.budget = instance, numbers, budget
        self.work = 0
        claim_precision()
        self._axes = itertools.count()
        self._memo: dict[Hashable, tuple[Value, object]] = {}
        self._tables: dict[Symbol, Callable[..., Value]] = {}
        self._constants = self if numbers is BALLS else Evaluator(instance)

    def value(self, term: Term, scope: Scope = TOP) -> Value:
        result = _RULES.get(term.op, Evaluator._abbreviation)(self, term, scope)
        self.work += 4 + result.data.size // 8 if type(result) is Tensor else 1
        if self.work > self.budget:
            raise TooMuchWork
        return result

    def release(self) -> None:
        """End its use. What it remembers refers back to it, and would wait for the collector."""
        self._memo.clear()
        self._tables.clear()
        del self._constants

    def charge(self, work: int) -> None:
        self.work += work
        if self.work > self.budget:
            raise TooMuchWork

    def axis(self, members: Sequence[Value]) -> Tensor:
        """These values along a new axis."""
        plain = [self.numbers.plain(member) for member in members]
        return Tensor((next(self._axes),), np.array(plain, dtype=self.numbers.dtype))

    def members(self, domain: Term, scope: Scope = TOP) -> tuple[Value, ...]:
        owner = self._constants if domain.op == "set" else self
        return self.instance.members(domain, lambda term: owner.value(term, scope))

    def remember(
        self, what: object, symbols: frozenset[Symbol], scope: Scope, compute: Callable[[], Any]
    ) -> Any:
        """Compute something once for each binding of the symbols that it depends on."""
        bound = scope.only(symbols)
        entry = what, frozenset((symbol, fingerprint(value)) for symbol, value in bound.items())
        if entry not in self._memo:
            self._memo[entry] = compute(), bound
        return self._memo[entry][0]

    def branch(self, compute: Callable[..., Value], *values: Value) -> Value:
        """Call a function of single integers, once for each that occurs in the values."""
        for at, value in enumerate(values):
            if type(value) is Tensor:
                result = 0
                for number in sorted({as_integer(x) for x in elements(value)}):
                    found = self.branch(compute, *values[:at], number, *values[at + 1 :])
                    result = select(self.numbers.apply("=", value, number), found, result)
                return result
        return compute(*map(as_integer, values))

    def _arguments(self, term: Term, scope: Scope) -> list[Value]:
        return [self.value(arg, scope) for arg in term.args]

    def _abbreviation(self, term: Term, scope: Scope) -> Value:
        lowered = lower(term)
        if lowered is term:
            raise Undefined(f"a `{term.op}` is not a number")
        return self.value(lowered, scope)

    def _symbol(self, term: Term, scope: Scope) -> Value:
        bound = scope.bound.get(term.data)
        if type(bound) in (int, arb, Tensor) and not term.args:
            return bound
        return self._call(term.data, self._arguments(term, scope), bound, scope)

    def _call(self, symbol: Symbol, args: list[Value], bound: Value, scope: Scope) -> Value:
        if type(bound) is Nudge:
            hits = (self.numbers.apply("=", x, y) for x, y in zip(args, bound.at, strict=True))
            return self._call(symbol, args, bound.before, scope) + math.prod(hits) * bound.by
        if bound is None and isinstance(symbol, Random) and scope.world is not None:
            world = scope.world
            return self.branch(lambda *index: world.outcome(symbol, index), *args)
        if bound is None:
            bound = self.instance.given.get(symbol)
        if bound is not None:
            return self.numbers.each(bound, *args) if callable(bound) else bound
        if isinstance(symbol, Definition):
            return self._defined(symbol, args, scope)
        if isinstance(symbol, Function):
            args = args + [x for on in symbol.depends for x in self._entries(on, scope)]
        if symbol not in self._tables:
            self._tables[symbol] = self._table(symbol)
        return self.numbers.each(self._tables[symbol], *args)

    def _table(self, symbol: Symbol) -> Callable[..., Value]:
        """The instance's values for a symbol, each looked up once."""
        known: dict[tuple[Hashable, ...], tuple[Value, object]] = {}

        def entry(*args: Value) -> Value:
            at = tuple([x if type(x) is int else (id(x),) for x in args])
            if at not in known:
                self.charge(5)
                known[at] = self.instance.lookup(symbol, self._constants.value, *args), args
            return known[at][0]

        return entry

    def _entries(self, symbol: Symbol, scope: Scope) -> list[Value]:
        def read() -> list[Value]:
            indices = itertools.product(*(self.members(param.domain) for param in symbol.params))
            return [self._call(symbol, list(at), scope.bound.get(symbol), scope) for at in indices]

        return self.remember(("entries", symbol), symbol.implicit | {symbol}, scope, read)

    def _defined(self, symbol: Definition, args: list[Value], scope: Scope) -> Value:
        """A costly definition is tabulated over its finite arguments, and looked up."""
        lookups = []
        if _is_costly(symbol):
            for at, param in enumerate(symbol.params):
                if param.domain.op == "set":
                    members = self.members(param.domain)
                    position = {key(member): i for i, member in enumerate(members)}
                    if all(key(x) in position for x in elements(args[at])):
                        new_axis = functools.partial(self.axis, members)
                        axis = self.remember((symbol, at), frozenset(), scope, new_axis)
                        lookups.append((axis, elementwise(_position(position), args[at])))
                        args[at] = axis
        inner = scope.bind_all(symbol.params, args)
        what = symbol, scope.world if symbol.randoms else None
        needs = symbol.body.free | symbol.implicit
        result = self.remember(what, needs, inner, lambda: bounded(self.value(symbol.body, inner)))
        for axis, positions in lookups:
            result = take(result, axis.axes[0], positions)
        return result

    def _function(self, term: Term, scope: Scope) -> Value:
        apply = functools.partial(self.numbers.apply, term.data or term.op)
        args = self._arguments(term, scope)
        if term.data in _SLOW and self.numbers.dtype is object:
            self.charge(int(_SLOW[term.data] * joint_size(*args)))
        return functools.reduce(apply, args) if term.data in ("max", "min") else apply(*args)

    def _product(self, term: Term, scope: Scope) -> Value:
        result = self.value(term.args[0], scope)
        for factor in term.args[1:]:
            result = result * self.value(factor, scope)
        return bounded(result) if type(result) is int else result

    def _cases(self, term: Term, scope: Scope) -> Value:
        if len(term.args) == 1:
            return self.value(term.args[0], scope)
        condition, chosen, *rest = term.args
        holds, others = self.value(condition, scope), term.with_args(tuple(rest))
        if any(type(x) is arb and x.is_nan() for x in elements(holds)):
            raise Undefined("a condition is undefined")
        if type(holds) is not Tensor:
            return self.value(chosen if holds else others, scope)
        return select(holds, self.value(chosen, scope), self.value(others, scope))

    def nudged(self, target: Term, scope: Scope, step: Value) -> Scope:
        """The scope in which a variable, or one entry of a table, has moved by a step."""
        symbol, at = target.data, tuple(self._arguments(target, scope))
        moved = Nudge(scope.bound.get(symbol), at, step) if at else self.value(target, scope) + step
        return scope.bind(symbol, moved)

    def _derivative(self, term: Term, scope: Scope) -> Value:
        body, target = term.args
        symbol = target.data
        at = tuple(self._arguments(target, scope))
        here = self.value(target, scope)

        def moved(step: Value) -> Value:
            if type(step) is int:
                return self.value(body, scope)
            # The same moved value each time, so that what was computed there is found again.
            what = "moved", symbol, float(step), tuple(map(fingerprint, (here, *at)))
            kept = self.remember(
                what,
                frozenset({symbol}),
                scope,
                lambda: (self.nudged(target, scope, step), here, at),
            )
            return self.value(body, scope.bind(symbol, kept[0].bound[symbol]))

        return calculus.derivative(moved, self.numbers)

    def _matrix(self, term: Term, scope: Scope) -> Value:
        from flint import arb_mat

        def table(rows: Row) -> arb_mat:
            return arb_mat([list(row.items) for row in rows.items])

        matrix = self.value(term.args[0], scope)
        if term.op == "det":
            return self.numbers.each(lambda rows: table(rows).det(), matrix)
        members = list(self.members(term.args[1], scope))

        def entry(rows: Row, i: Value, j: Value) -> arb:
            return table(rows).inv(nonstop=True)[members.index(i), members.index(j)]

        return self.numbers.each(entry, matrix, *(self.value(i, scope) for i in term.args[2:]))


def _position(positions: dict[Any, int]) -> Callable[[Value], int]:
    return lambda member: positions[key(member)]


@functools.lru_cache(maxsize=4096)
def _is_costly(symbol: Definition) -> bool:
    return not symbol.is_recursive and any(
        part.op in AVERAGES or (part.op == "sum" and not is_finite(part.args[1]))
        for part in parts(symbol.body)
    )


def _fold(operation: Callable[[Value, Value], Value]) -> Callable[..., Value]:
    return lambda self, term, scope: functools.reduce(operation, self._arguments(term, scope))


_RULES: dict[str, Callable[[Evaluator, Term, Scope], Value]] = {
    "num": lambda self, term, _: self.numbers.number(term.data),
    "const": lambda self, term, _: self.numbers.real(_CONSTANTS[term.data]()),
    "sym": Evaluator._symbol,
    "add": _fold(operator.add),
    "neg": lambda self, term, scope: -self.value(term.args[0], scope),
    "not": lambda self, term, scope: 1 - self.value(term.args[0], scope),
    "or": _fold(lambda x, y: x + y - x * y),
    "tuple": lambda self, term, scope: binders.row(self._arguments(term, scope)),
    "cases": Evaluator._cases,
    "diff": Evaluator._derivative,
    "expect": expectation.expect,
    **dict.fromkeys(("mul", "and"), Evaluator._product),
    **dict.fromkeys(("fn", "rel", "div", "pow"), Evaluator._function),
    **dict.fromkeys(("inverse", "det"), Evaluator._matrix),
    **binders.RULES,
}
