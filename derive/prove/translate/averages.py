"""Expectations, their conditions, and the laws inside them."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from derive.prove.normal import scalars
from derive.prove.normal.binding import bind
from derive.prove.normal.budget import GiveUp
from derive.prove.normal.intervals import NIL, POS
from derive.prove.normal.means import standing_mean
from derive.prove.normal.network import Seen, random_atom
from derive.prove.normal.paths import Paths
from derive.prove.normal.poly import INTEGER, ONE, Atom, Monomial, Poly, Space, add, multiply, of
from derive.prove.normal.signs import LE, test, within
from derive.prove.normal.state import assuming, fresh, local_to, tests_in, use
from derive.prove.translate.conditions import condition, row_or_self
from derive.prove.translate.translator import Scope, Translator, reads, variables_among
from derive.terms import Law, Random, Symbol, Term, lower
from derive.terms.term import EVENTS


@reads("variance")
def _variance(reader: Translator, term: Term, scope: Scope) -> Poly:
    if not reader.standing:
        return reader.value(lower(term), scope)
    x, *given = term.args
    deviation = x - Term("expect", term.args, term.data)
    return reader.value(Term("expect", (deviation**2, *given), term.data), scope)


@reads("expect")
def _expectation(reader: Translator, term: Term, scope: Scope) -> Poly:
    body, *conditions = term.args
    inner = replace(scope, world=fresh("world"))
    if reader.standing:
        symbols = term.hidden.union(*(c.free for c in conditions))
        context = [*reader.context(symbols, scope), *[scope.world.poly] * bool(term.randoms)]
        law = term.data, tuple(conditions), tuple(variables_among(symbols))
        with local_to(inner.world):
            value = reader.value(body, inner)
        if scope.world != reader.top.world or inner.world not in value.inside:
            return standing_mean(law, inner.world, value, context)
        # Left in one piece, a square stays a square.
        return bind("mean", law, [inner.world], [value, *context]).poly
    network, event = Paths(Laws(reader, term.data or (), inner)), ONE
    seen: list[Seen] = []
    with local_to(inner.world):
        for given in conditions:
            found, extra = _evidence(reader, given, inner, scope)
            seen, event = seen + found, event * extra
        value = reader.value(body, inner)
    if event == ONE:
        return network.mean(value, tuple(seen))
    use("conditioning")
    return scalars.divide(*(network.mean(p, tuple(seen)) for p in (value * event, event)))


def _evidence(
    reader: Translator, term: Term, inner: Scope, outer: Scope
) -> tuple[list[Seen], Poly]:
    """The variables whose values a condition gives, and the rest of it as an event."""
    is_event = term.op in EVENTS
    term = term if is_event else row_or_self(term)
    if term.op == "and" or term.op == "tuple":
        if is_event and not all(part.op in EVENTS for part in term.args):
            return [], condition(reader, term, inner)
        found = [_evidence(reader, part, inner, outer) for part in term.args]
        return [s for seen, _ in found for s in seen], multiply([event for _, event in found])
    if term.op == "seq":
        return _history(reader, term, inner, outer), ONE
    if not is_event:
        return _pinned(reader.value(term, inner), reader.value(term, outer), inner.world)
    if (
        term.op == "rel"
        and term.data == "="
        and row_or_self(term.args[0]).op not in ("tuple", "seq")
    ):
        left, right = reader.values(term, inner)
        return _pinned(left, right, inner.world)
    return [], condition(reader, term, inner)


def _pinned(left: Poly, right: Poly, world: Atom) -> tuple[list[Seen], Poly]:
    atom, value = (left.atom, right) if world in left.inside else (right.atom, left)
    is_own = atom is not None and atom.kind == "random" and atom.args[0].atom == world
    if atom and is_own and not any(world in p.inside for p in (value, *atom.args[1:])):
        return [Seen(atom, lambda _: value)], ONE
    return [], test(left - right, NIL)


def _history(reader: Translator, term: Term, inner: Scope, outer: Scope) -> list[Seen]:
    variable, domain, body, *filters = term.args
    space = reader.space(domain, outer)
    if filters or domain.op != "range" or domain.randoms or None in (space.low, space.high):
        raise GiveUp("not a history")
    t, found = fresh("t", INTEGER), []
    for part in body.args if body.op == "tuple" else [body]:
        with assuming(tests_in(within(t.poly, space))):
            atom = reader.value(part, inner.bind({variable.data: t.poly})).atom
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

    def __init__(self, translator: Translator, law: Law, scope: Scope) -> None:
        self.translator, self.scope, self.world = translator, scope, scope.world
        self.law = law
        if any(symbol.randoms for swap in self.law for symbol in swap):
            raise GiveUp("a law that changes the shape of the network")

    def space(self, family: Random) -> Space:
        if not family.domain.free.isdisjoint((*self.scope.values, *family.params)):
            raise GiveUp("a random variable whose range varies")
        return self.translator.declared(family)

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
            return self.translator.guarded(ONE, later, scope)
        branches = (first[0], LE), (later, POS)
        return add(
            [self.translator.guarded(test(index[0] - start, s), d, scope) for d, s in branches]
        )

    def unknown(self, m: Monomial) -> Poly:
        families = {a.data for a in of(m).inside if a.kind == "random"}
        for atom in of(m).inside:
            if atom.kind in ("opaque", "recursive"):
                families |= atom.data.randoms
        symbols = frozenset().union(*(family.law_symbols(self.law) for family in families))
        laws = _LawsAt(self.translator, self.law, tuple(variables_among(symbols)))
        return standing_mean(laws, self.world, of(m), self.translator.context(symbols, self.scope))


@dataclass(frozen=True)
class _LawsAt:
    """The laws of a mean without conditions, at any values of the variables that they depend on."""

    translator: Translator = field(repr=False)
    law: Law
    variables: tuple[Symbol, ...]

    def __call__(self, world: Atom, values: list[Poly]) -> Laws:
        scope = Scope(dict(zip(self.variables, values, strict=True)), world)
        return Laws(self.translator, self.law, scope)
