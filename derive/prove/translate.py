"""From terms to normal forms.

Whatever a term needs in order to be defined is assumed, until the binder or the case that it
stands in ends. A term that no rule takes apart becomes an atom of kind `opaque`.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from derive.prove.normal import scalars
from derive.prove.normal.binding import bind, substitute
from derive.prove.normal.budget import GiveUp, spend
from derive.prove.normal.derivatives import Callee, derivative
from derive.prove.normal.expectations import Network, Seen, is_discrete, random_atom, supported
from derive.prove.normal.extremes import argmax, maximum, product
from derive.prove.normal.integrals import between, integral
from derive.prove.normal.intervals import ANY, INF, NEG, NIL, POS
from derive.prove.normal.limits import growing, limit
from derive.prove.normal.means import standing_mean
from derive.prove.normal.poly import (
    INTEGER,
    ONE,
    REAL,
    ZERO,
    Atom,
    Monomial,
    Poly,
    Space,
    add,
    constant,
    multiply,
    of,
    raised,
)
from derive.prove.normal.signs import GE, LE, NE, has_sign, plain_test, span, test, within
from derive.prove.normal.state import (
    assume,
    assuming,
    builds,
    cache,
    current,
    declare,
    fresh,
    intern,
    local_to,
    tests_in,
    use,
    without_assumptions,
)
from derive.prove.normal.sums import converging_total, listed, member, total
from derive.terms import Definition, Function, Law, Random, Symbol, Term, Variable, lower
from derive.terms.domains import REALS, is_finite, is_infinite
from derive.terms.term import AVERAGES, BINDERS, EVENTS

SIGNS = {"=": NIL, "!=": NE, "<": NEG, "<=": LE, ">": POS, ">=": GE}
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


class Translator:
    """With `standing`, outermost expectations are not worked out, which keeps their structure."""

    def __init__(self, standing: bool = False) -> None:
        self.standing, self.is_strict = standing, False
        self.top = Scope({}, fresh("world"))
        self._free: dict[Symbol, Poly] = {}
        self._spaces: dict[Term, Space] = {}
        self._callees: dict[Symbol, tuple[Callee, Space, list[Symbol]]] = {}

    def value(self, term: Term, scope: Scope) -> Poly:
        spend(1)
        rule = _RULES.get(term.op)
        if rule is None:
            lowered = lower(term)
            return self._opaque(term, scope) if lowered is term else self.value(lowered, scope)
        if term.op not in _SCOPED:
            return rule(self, term, scope)
        state = current()
        before = state.assumed
        try:
            return rule(self, term, scope)
        except GiveUp:
            state.assumed = before
            return self._opaque(term, scope)

    def _values(self, term: Term, scope: Scope) -> list[Poly]:
        return [self.value(arg, scope) for arg in term.args]

    def _opaque(self, term: Term, scope: Scope) -> Poly:
        if term.op == "const":
            raise GiveUp("infinity is not a number")
        if self.is_strict and ("opaque", term) not in current().heads:
            raise MayBeUndefined
        world = [scope.world.poly] if term.randoms else []
        return intern("opaque", term, (*self.context(term.free, scope), *world)).poly

    def context(self, symbols: frozenset[Symbol], scope: Scope) -> list[Poly]:
        """The values of those of the symbols that a binder or a derivative could change."""
        if any(type(s) is not Variable and s in scope.values for s in symbols):
            raise GiveUp("a derivative by a symbol that is hidden")
        return [self._variable(symbol, scope) for symbol in _variables(symbols)]

    # Symbols and their domains.

    def space(self, domain: Term, scope: Scope) -> Space:
        is_fixed = not domain.free or domain.free.isdisjoint(scope.values)
        is_fixed = is_fixed and (not domain.randoms or scope.world == self.top.world)
        if is_fixed and domain in self._spaces:
            return self._spaces[domain]
        if domain.op == "set":
            space = replace(self.space(domain.args[0], self.top), abstract=domain, values=())
        elif domain.op == "values":
            values = tuple(self._values(domain, scope))
            numbers = [p.offset for p in values if p.number is not None]
            ends = (
                map(constant, (min(numbers), max(numbers))) if len(numbers) == len(values) else ()
            )
            space = replace(Space(all(p.is_integer for p in values), *ends), values=values)  # type: ignore[arg-type]
        elif domain.op in ("range", "interval"):
            low, high = (
                None if is_infinite(end) else self.value(end, scope) for end in domain.args
            )
            space = Space(domain.op == "range", low, high, domain.data or (False, False))
        else:
            raise GiveUp("not a set of numbers")
        # Bounds that were simplified under passing assumptions may not outlast them.
        if is_fixed and not domain.free:
            self._spaces[domain] = space
        return space

    def _declared(self, symbol: Symbol) -> Space:
        """The domain, as far as it is the same at every argument."""
        domain = symbol.domain
        if domain.op == "maps" or not domain.free.isdisjoint(symbol.params) or domain.randoms:
            return INTEGER if domain.op == "range" else REAL
        with without_assumptions():
            return self.space(domain, self.top)

    def _variable(self, symbol: Symbol, scope: Scope) -> Poly:
        if symbol in scope.values:
            return scope.values[symbol]
        if symbol not in self._free:
            space = self._declared(symbol)
            self._free[symbol] = fresh(symbol.name, space).poly
            if symbol.domain.free:
                declare(within(self._free[symbol], space))
        return self._free[symbol]

    def _symbol(self, term: Term, scope: Scope) -> Poly:
        symbol = term.data
        bound = scope.values.get(symbol)
        if type(bound) is Poly or (isinstance(symbol, Variable) and not term.args):
            return self._variable(symbol, scope)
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
            return random_atom(symbol, scope.world, args, self._declared(symbol)).poly
        callee, space, hidden = self._callee(symbol)
        if hidden:
            args += tuple(self.context(symbol.implicit, scope))
        return intern("call", callee, args, space=space).poly

    def _callee(self, symbol: Symbol) -> tuple[Callee, Space, list[Symbol]]:
        if symbol not in self._callees:
            if any(isinstance(s, Random) for s in symbol.implicit):
                raise GiveUp("a function that hides a random variable")
            count = symbol.outcomes if isinstance(symbol, Function) else 0
            domains = [s.domain for s in (*symbol.params, *_variables(symbol.implicit))]
            callee = Callee(
                symbol,
                (0,) * len(domains),
                tuple(self._declared(param) for param in symbol.params[:count]),
                tuple(
                    p.domain.op == "range" and not is_finite(p.domain) for p in symbol.params
                ) + (False,) * (len(domains) - len(symbol.params)),
                tuple(domain.op == "interval" for domain in domains),
            )  # fmt: skip
            is_mass = all(map(is_discrete, callee.outcomes))
            weight = Space(False, ZERO, ONE if is_mass else None, (True, False))
            space = weight if count else self._declared(symbol)
            self._callees[symbol] = callee, space, list(symbol.implicit)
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
        hidden = frozenset((s, scope.values[s]) for s in symbol.implicit if s in scope.values)
        key, known = (symbol, args, hidden, scope.world if symbol.randoms else None), cache()
        if key not in known:
            known[key] = self.value(
                symbol.body, scope.bind(dict(zip(symbol.params, args, strict=True)))
            )
        return known[key]

    def unfolded(self, atom: Atom) -> Poly:
        """One step of the recursion that an atom of kind `recursive` stands for."""
        symbol = atom.data
        names = (*symbol.params, *_variables(symbol.implicit))
        world = atom.args[-1].atom if symbol.randoms else self.top.world
        assert world is not None
        with assuming():
            return self.value(symbol.body, Scope(dict(zip(names, atom.args, strict=False)), world))

    # Arithmetic and conditions.

    def _need(self, p: Poly, signs: int) -> None:
        """Assume what a term needs in order to be defined."""
        guard = test(p, signs)
        if guard == ONE:
            return
        if self.is_strict:
            raise MayBeUndefined
        if not guard:
            raise GiveUp("a term is nowhere defined")
        use("defined terms")
        assume(guard)
        if signs == NE:
            for base, e in scalars.factored(p)[1]:
                assume(test(base, NE) if e > 0 else ONE)

    def _quotient(self, term: Term, scope: Scope) -> Poly:
        return self.value(term.args[0], scope) * self._reciprocal(term.args[1], scope)

    def _reciprocal(self, term: Term, scope: Scope) -> Poly:
        """Factor by factor, which spares multiplying out what must be factored again."""
        match term:
            case Term("mul", parts):
                return multiply([self._reciprocal(part, scope) for part in parts])
            case Term("pow", (base, Term("num", _, n))) if n.denominator == 1 and n > 0:
                return self._reciprocal(base, scope) ** n.numerator
        p = self.value(term, scope)
        self._need(p, NE)
        return scalars.power(p, -1)

    def _power(self, term: Term, scope: Scope) -> Poly:
        base, e = self._values(term, scope)
        if e.number is not None and type(e.offset) is not int:
            self._need(base, GE)
        if has_sign(e, NEG):
            self._need(base, NE)
        return scalars.general_power(base, e)

    def _function(self, term: Term, scope: Scope) -> Poly:
        args = self._values(term, scope)
        if term.data in ("log", "sqrt"):
            self._need(args[0], POS if term.data == "log" else GE)
        if term.data in _FUNCTIONS:
            return _FUNCTIONS[term.data](*args)
        return scalars.function(term.data, *args)

    def _constant(self, term: Term, scope: Scope) -> Poly:
        if term.data == "inf":
            raise GiveUp("infinity is not a number")
        return scalars.pi() if term.data == "pi" else scalars.exp(ONE)

    def condition(self, term: Term, scope: Scope, wanted: bool = True) -> Poly:
        """1 where the condition has the wanted truth value: a sum of disjoint conjunctions."""
        match term:
            case Term("not", (inner,)):
                return self.condition(inner, scope, not wanted)
            case Term("and" | "or", parts):
                so_far, stopped = ONE, ZERO
                for part in parts:
                    if wanted != (term.op == "and"):
                        stopped += so_far * self.condition(part, scope, wanted)
                    so_far *= self.condition(part, scope, term.op == "and")
                return so_far if wanted == (term.op == "and") else stopped
            case Term("rel", (left, right), sign):
                signs = SIGNS[sign] if wanted else ANY & ~SIGNS[sign]
                left, right, scopes = *map(_plain, (left, right)), (scope, scope)
                if {left.op, right.op} & {"tuple", "seq"} and signs in (NIL, NE):
                    same = self._same_rows(left, right, *scopes)
                    return same if signs == NIL else ONE - same
                if is_infinite(left) != is_infinite(right):
                    is_above = left.op == "const" if is_infinite(left) else right.op == "neg"
                    return ONE if signs & (POS if is_above else NEG) else ZERO
                return test(self.value(left, scope) - self.value(right, scope), signs)
        return test(self.value(term, scope), NE if wanted else NIL)

    def _same_rows(self, left: Term, right: Term, scope: Scope, other: Scope) -> Poly:
        if left.op != right.op or len(left.args) != len(right.args):
            raise GiveUp("rows of different shapes")
        if left.op == "tuple":
            pairs = zip(left.args, right.args, strict=True)
            return multiply([self._same(x, y, scope, other) for x, y in pairs])
        space = self.space(left.args[1], scope)
        if len(left.args) > 3 or space != self.space(right.args[1], other):
            raise GiveUp("rows of different shapes")

        def same_at(x: Poly) -> Poly:
            scopes = scope.bind({left.args[0].data: x}), other.bind({right.args[0].data: x})
            return self._same(left.args[2], right.args[2], *scopes)

        if (values := listed(space)) is not None:
            return multiply(map(same_at, values))
        x, guard = member(space)
        with assuming(tests_in(guard)):
            body = same_at(x.poly)
        return product(x, body, guard)

    def _same(self, left: Term, right: Term, scope: Scope, other: Scope) -> Poly:
        left, right = _plain(left), _plain(right)
        if {left.op, right.op} & {"tuple", "seq"}:
            return self._same_rows(left, right, scope, other)
        return test(self.value(left, scope) - self.value(right, other), NIL)

    def _cases(self, term: Term, scope: Scope) -> Poly:
        if len(term.args) == 1:
            return self.value(term.args[0], scope)
        condition, chosen, *rest = term.args
        branches = (True, chosen), (False, term.with_args(tuple(rest)))
        return add(
            [self._guarded(self.condition(condition, scope, w), b, scope) for w, b in branches]
        )

    def _guarded(self, guard: Poly, term: Term, scope: Scope) -> Poly:
        with assuming(tests_in(guard)):
            return guard * self.value(term, scope) if guard else ZERO

    def _row(self, term: Term, scope: Scope) -> Poly:
        if term.op == "tuple":
            return intern("tuple", None, tuple(self._values(term, scope))).poly
        x, guard, inner = self._range(term, scope)
        with assuming(tests_in(guard)):
            body = self.value(term.args[2], inner)
        return bind("seq", None, [x], [body, guard]).poly

    # Binders.

    def _range(self, term: Term, scope: Scope) -> tuple[Atom, Poly, Scope]:
        """A new variable for the binder, the condition on it, and the scope of the body."""
        variable, domain, _, *extra = term.args
        x, guard = member(self.space(domain, scope))
        inner = scope.bind({variable.data: x.poly})
        if extra and term.op != "mean":
            with assuming(tests_in(guard)):
                guard *= self.condition(extra[0], inner)
        return x, guard, inner

    def _summand(self, term: Term, scope: Scope) -> Poly:
        body, *extra = term.args[2:]
        if not extra:
            return self.value(body, scope)
        if term.op != "mean":
            return self._guarded(self.condition(extra[0], scope), body, scope)
        weight = self.value(extra[0], scope)
        with assuming():
            value = self.value(body, scope) if weight else ZERO
        return supported(weight, value) * value

    def _sum(self, term: Term, scope: Scope) -> Poly:
        variable, space = term.args[0].data, self.space(term.args[1], scope)
        if (values := listed(space)) is not None:
            use("splitting a sum")
            return add([self._summand(term, scope.bind({variable: v})) for v in values])
        if not is_discrete(space):
            return self._integral(term, scope)
        x, guard = member(space)
        with local_to(x) if guard == ONE else assuming(tests_in(guard)):
            body = guard * self._summand(term, scope.bind({variable: x.poly}))
        if is_finite(term.args[1]):
            return total([x], body)
        try:
            return converging_total([x], body)
        except GiveUp:
            if space.low is None:
                raise
        last = growing(integer=True)
        return limit(last, total([x], body * plain_test(last.poly - x.poly, GE)))

    def _integral(self, term: Term, scope: Scope) -> Poly:
        space = self.space(term.args[1], scope)
        ends = term.args[1].args
        if any(
            is_infinite(end) and end != usual for end, usual in zip(ends, REALS.args, strict=True)
        ):
            raise GiveUp("an integral from infinity")
        x = between(space.low, space.high)
        with assuming():
            body = self._summand(term, scope.bind({term.args[0].data: x.poly}))
        return integral(x, body, space.low, space.high)

    def _gathered(self, term: Term, scope: Scope) -> Poly:
        """A product or an extreme."""
        variable, domain, body, *condition = term.args
        side = -1 if term.op.endswith("min") else 1
        if not is_finite(domain):
            raise GiveUp("a product or an extreme over an infinite set")
        values = listed(self.space(domain, scope))
        if values is not None and term.op in ("prod", "max", "min"):
            scopes = [scope.bind({variable.data: value}) for value in values]
            guards = [self.condition(condition[0], s) if condition else ONE for s in scopes]
            if term.op == "prod":
                use("products")
                pairs = zip(guards, scopes, strict=True)
                return multiply([self._guarded(g, body, s) + ONE - g for g, s in pairs])
            if any(guards) and all(guard.number is not None for guard in guards):
                kept = [self.value(body, s) for g, s in zip(guards, scopes, strict=True) if g]
                return scalars.function(term.op, *kept)
        x, guard, inner = self._range(term, scope)
        with assuming(tests_in(guard)):
            value = self.value(body, inner) * side if guard else ZERO
        if term.op == "prod":
            return product(x, value, guard)
        return (
            argmax(x, value, guard)
            if term.op.startswith("arg")
            else maximum(x, value, guard) * side
        )

    def _at(self, term: Term, scope: Scope) -> Poly:
        variable, value, body = term.args
        return self.value(body, scope.bind({variable.data: self.value(value, scope)}))

    def _limit(self, term: Term, scope: Scope) -> Poly:
        variable, point, body = term.args
        if is_infinite(point):
            n = growing(variable.data.domain.op == "range")
            approaches = [n.poly if point.op == "const" else -n.poly]
        else:
            n, here = growing(), self.value(point, scope)
            sides = {"+": [1], "-": [-1]}.get(term.data, [1, -1])
            approaches = [here + raised(n, -1) * side for side in sides]
        found = []
        for near in approaches:
            with assuming():
                found.append(limit(n, self.value(body, scope.bind({variable.data: near}))))
        if len(set(found)) > 1:
            raise GiveUp("the two sides of a limit may differ")
        return found[0]

    def _derivative(self, term: Term, scope: Scope) -> Poly:
        body, target = term.args
        symbol = target.data
        if target.args:
            x = fresh(scalars.MOVING)
            moved: Any = Nudge(scope.values.get(symbol), tuple(self._values(target, scope)), x.poly)
            here = ZERO
        else:
            here = self.value(target, scope)
            x = fresh(scalars.MOVING, _around(here))
            moved = x.poly
        if isinstance(symbol, Random) and any(part.op in AVERAGES for part in body.walk()):
            raise GiveUp("a derivative by a variable that is averaged out")
        with local_to(x):
            slope = derivative(self.value(body, scope.bind({symbol: moved})), x)
            needed = [atom for atom in sorted(current().assumed) if x in atom.inside]
        for atom in needed:
            self._need(substitute(atom.args[0], {x: here}), atom.data)
        return substitute(slope, {x: here})

    def _expectation(self, term: Term, scope: Scope) -> Poly:
        body, *conditions = term.args
        inner = replace(scope, world=fresh("world"))
        if self.standing:
            symbols = term.hidden.union(*(c.free for c in conditions))
            context = [*self.context(symbols, scope), *[scope.world.poly] * bool(term.randoms)]
            law = term.data, tuple(conditions), tuple(_variables(symbols))
            with local_to(inner.world):
                value = self.value(body, inner)
            return standing_mean(law, inner.world, value, context)
        network, seen, event = Network(Laws(self, term, inner)), [], ONE
        with local_to(inner.world):
            for condition in conditions:
                found, extra = self._evidence(condition, inner, scope)
                seen, event = seen + found, event * extra
            value = self.value(body, inner)
        if event == ONE:
            return network.mean(value, tuple(seen))
        use("conditioning")
        return scalars.divide(*(network.mean(p, tuple(seen)) for p in (value * event, event)))

    def _evidence(self, term: Term, inner: Scope, outer: Scope) -> tuple[list[Seen], Poly]:
        """The variables whose values a condition gives, and the rest of it as an event."""
        is_event = term.op in EVENTS
        term = term if is_event else _plain(term)
        if term.op == "and" or term.op == "tuple":
            if is_event and not all(part.op in EVENTS for part in term.args):
                return [], self.condition(term, inner)
            found = [self._evidence(part, inner, outer) for part in term.args]
            return [s for seen, _ in found for s in seen], multiply([event for _, event in found])
        if term.op == "seq":
            return self._history(term, inner, outer), ONE
        if not is_event:
            return self._pinned(self.value(term, inner), self.value(term, outer), inner.world)
        if (
            term.op == "rel"
            and term.data == "="
            and _plain(term.args[0]).op not in ("tuple", "seq")
        ):
            return self._pinned(*self._values(term, inner), world=inner.world)
        return [], self.condition(term, inner)

    def _pinned(self, left: Poly, right: Poly, world: Atom) -> tuple[list[Seen], Poly]:
        for atom, value in ((left.atom, right), (right.atom, left)):
            if atom is not None and atom.kind == "random" and atom.args[0].atom == world:
                if not any(world in p.inside for p in (value, *atom.args[1:])):
                    return [Seen(atom, lambda _: value)], ONE  # noqa: B023
        return [], test(left - right, NIL)

    def _history(self, term: Term, inner: Scope, outer: Scope) -> list[Seen]:
        variable, domain, body, *condition = term.args
        space = self.space(domain, outer)
        if condition or domain.op != "range" or domain.randoms or None in (space.low, space.high):
            raise GiveUp("not a history")
        t, found = fresh("t", INTEGER), []
        for part in body.args if body.op == "tuple" else [body]:
            with assuming(tests_in(within(t.poly, space))):
                atom = self.value(part, inner.bind({variable.data: t.poly})).atom
            if atom is None or atom.kind != "random" or atom.args[0].atom != inner.world:
                raise GiveUp("not a history")
            _, *index = atom.args
            shift = (index[0] - t.poly).number if index else None
            if shift is None or any({t, inner.world} & i.inside for i in index[1:]):
                raise GiveUp("not a history")
            assert space.low is not None and space.high is not None
            last = random_atom(atom.data, inner.world, (space.high + shift, *index[1:]), atom.space)

            def outcome(a: Atom) -> Poly:
                return random_atom(a.data, outer.world, a.args[1:], a.space).poly

            found.append(Seen(last, outcome, space.low + shift))
        return found


class Laws:
    """The laws of the random variables inside one expectation."""

    def __init__(self, translator: Translator, term: Term, scope: Scope) -> None:
        self.translator, self.scope, self.world = translator, scope, scope.world
        self.law: Law = term.data or ()

    def space(self, family: Random) -> Space:
        if not family.domain.free.isdisjoint((*self.scope.values, *family.params)):
            raise GiveUp("a random variable whose range varies")
        return self.translator._declared(family)

    def start(self, family: Random) -> Poly | None:
        if not family.params or family.params[0].domain.op != "range":
            return None
        return self.translator.space(family.params[0].domain, self.scope).low

    def density(self, family: Random, index: tuple[Poly, ...], value: Poly) -> Poly:
        scope = self.scope.bind(
            {family.value: value, **dict(zip(family.params, index, strict=True))}
        )
        later, *first = family.densities(self.law)
        start = self.start(family)
        if not first or start is None:
            return self.translator._guarded(ONE, later, scope)
        branches = (first[0], LE), (later, POS)
        return add(
            [self.translator._guarded(test(index[0] - start, s), d, scope) for d, s in branches]
        )

    def unknown(self, m: Monomial) -> Poly:
        families = {a.data for a in of(m).inside if a.kind == "random"}
        for atom in of(m).inside:
            if atom.kind in ("opaque", "recursive"):
                families |= atom.data.randoms
        symbols = frozenset().union(*(family.law_symbols(self.law) for family in families))
        law = self.law, (), tuple(_variables(symbols))
        return standing_mean(law, self.world, of(m), self.translator.context(symbols, self.scope))


def _around(p: Poly) -> Space:
    """An open interval that holds the value."""
    low, high, low_open, high_open = span(p)
    lows = [c for c in (1, 0, -1) if low > c or (low == c and low_open)]
    highs = [c for c in (-1, 0, 1) if high < c or (high == c and high_open)]
    ends = (constant(found[0]) if found and abs(low) != -INF else None for found in (lows, highs))
    return Space(False, *ends, (True, True))  # type: ignore[arg-type, call-arg]


def _variables(symbols: frozenset[Symbol]) -> list[Symbol]:
    found = [s for s in symbols if isinstance(s, Variable) and not s.params]
    return sorted(found, key=lambda symbol: (symbol.name, symbol.identity))


def _plain(term: Term) -> Term:
    """The row that a name without arguments stands for, or the term itself."""
    if isinstance(term.data, Definition) and not term.args and not term.data.is_recursive:
        body = _plain(term.data.body)
        return body if body.op in ("tuple", "seq") else term
    return term


@builds("recursive")
def _rebuild_call(atom: Atom, _: list[Atom], args: list[Poly]) -> Poly:
    return intern(atom.kind, atom.data, tuple(args)).poly


@builds("seq")
def _rebuild_row(_: Atom, variables: list[Atom], args: list[Poly]) -> Poly:
    return bind("seq", None, variables, args).poly


_FUNCTIONS: dict[str, Callable[..., Poly]] = {
    "log": scalars.log,
    "exp": scalars.exp,
    "abs": scalars.absolute,
    "sqrt": lambda p: scalars.power(p, scalars.HALF),
}
_RULES: dict[str, Callable[[Translator, Term, Scope], Poly]] = {
    "num": lambda _, term, __: constant(term.data),
    "const": Translator._constant,
    "sym": Translator._symbol,
    "add": lambda self, term, scope: add(self._values(term, scope)),
    "mul": lambda self, term, scope: multiply(self._values(term, scope)),
    "neg": lambda self, term, scope: -self.value(term.args[0], scope),
    "div": Translator._quotient,
    "pow": Translator._power,
    "fn": Translator._function,
    "cases": Translator._cases,
    "diff": Translator._derivative,
    "expect": Translator._expectation,
    "at": Translator._at,
    "limit": Translator._limit,
    "integral": Translator._integral,
    **dict.fromkeys(EVENTS, Translator.condition),
    **dict.fromkeys(("tuple", "seq"), Translator._row),
    **dict.fromkeys(("sum", "mean"), Translator._sum),
    **dict.fromkeys(("prod", "max", "min", "argmax", "argmin"), Translator._gathered),
}
_SCOPED = (BINDERS | {"diff", "expect"}) - {"at"}
