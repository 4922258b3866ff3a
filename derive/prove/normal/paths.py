"""Expectations of products along an index: the probability of a path, and a change of measure."""

from __future__ import annotations

from derive.prove.normal.binding import opened, rename, substitute
from derive.prove.normal.budget import GiveUp
from derive.prove.normal.expectations import Elimination, Piece, supported
from derive.prove.normal.extremes import product
from derive.prove.normal.intervals import NIL
from derive.prove.normal.network import (
    Model,
    Seen,
    Stuck,
    Undecided,
    ancestors,
    holds,
    is_cyclic,
    is_same,
    random_atom,
)
from derive.prove.normal.poly import (
    INTEGER,
    ONE,
    Atom,
    Monomial,
    Number,
    Poly,
    multiply,
    of,
    separate,
)
from derive.prove.normal.regions import conjunction, ends_of, slope, split_tests
from derive.prove.normal.scalars import divide, exp, power
from derive.prove.normal.signs import GE, NE, has_sign, plain_test
from derive.prove.normal.state import assuming, fresh, tests_in, use
from derive.prove.normal.sums import over
from derive.terms import Random


class Paths(Elimination):
    def eliminate(self, m: Monomial, seen: tuple[Seen, ...]) -> list[Piece]:
        if not seen and (pieces := self._whole_path(m)) is not None:
            return pieces
        try:
            pieces = self._reweighted(m, seen)
        except GiveUp:
            raise Stuck from None
        return super().eliminate(m, seen) if pieces is None else pieces

    def _whole_path(self, m: Monomial) -> list[Piece] | None:
        """Where products of tests pin whole sequences and all their parents: the chain rule."""
        pins = {atom: pin for atom, e in m if e > 0 and (pin := self._pin(atom))}
        seen = tuple(pins.values())
        if not seen:
            return None
        if len({s.atom.data for s in seen}) < len(seen):
            raise Stuck
        use("chain rule of probability")
        chance = multiply(self._chance(s, seen) for s in seen)
        rest = of(factor for factor in m if factor[0] not in pins)
        return [(variables, part * chance) for variables, part in self.pieces(rest, seen)]

    def _pin(self, atom: Atom) -> Seen | None:
        if atom.kind != "product" or self.world not in atom.inside:
            return None
        (t,), (base, guard) = opened(atom)
        ends = ends_of(t, guard)
        if ends is None or base.atom is None or base.atom.kind != "test" or base.atom.data != NIL:
            return None
        form = base.atom.args[0]
        for random in form.atoms:
            if random.kind == "random" and random.args[:2] == (self.world.poly, t.poly):
                value, copy = random.poly - form * (slope(form, random) or 0), random.args[2:]
                rest = (value, *ends, *copy)
                if any(self.world in p.inside for p in rest) or any(t in p.inside for p in copy):
                    continue
                if (
                    value.atom is not None
                    and value.atom.space == random.space
                    and random.space.is_discrete
                ):
                    last = random_atom(random.data, self.world, (ends[1], *copy), random.space)
                    return Seen(last, lambda a: substitute(value, {t: a.args[1]}), ends[0])  # noqa: B023
        return None

    def _chance(self, pin: Seen, seen: tuple[Seen, ...]) -> Poly:
        family, (_, last, *copy), first = pin.atom.data, pin.atom.args, pin.since
        assert first is not None

        def factor(time: Poly) -> Poly:
            here = random_atom(family, self.world, (time, *copy), pin.atom.space)
            law = self.model.density(family, (time, *copy), pin.value(here))
            try:
                known = {a: self.value_of(a, seen) for a in self.own_atoms(law)}
            except Undecided:
                raise Stuck from None
            if any(value is None for value in known.values()):
                raise Stuck
            return substitute(law, {a: value for a, value in known.items() if value is not None})

        if not holds(last - first, GE):
            return ONE
        t, skipped = fresh("t", INTEGER), int(family.first is not None)
        guard = plain_test(t.poly - first - skipped, GE) * plain_test(last - t.poly, GE)
        with assuming(tests_in(guard)):
            body = factor(t.poly)
        return product(t, body, guard) * (factor(first) if skipped else ONE)

    def _reweighted(self, m: Monomial, seen: tuple[Seen, ...]) -> list[Piece] | None:
        """A product of weights, each on one variable and with a sure mean, tilts their laws."""
        if all(atom.kind not in ("product", "exp") or not atom.height for atom, _ in m):
            return None
        t = fresh("t", INTEGER)
        found = {atom: each for atom, e in m if (each := self._factor(atom, e, t))}
        if not found:
            return None
        guard = next(iter(found.values()))[1]
        ends = ends_of(t, guard)
        if ends is None or any(self.world in g.inside or g != guard for _, g in found.values()):
            raise Stuck
        rest = of(factor for factor in m if factor[0] not in found)
        if not holds(ends[1] - ends[0], GE):
            return self.pieces(rest, seen)
        use("change of measure")
        with assuming(tests_in(guard)):
            tilt = self._tilt(t, multiply(weight for weight, _ in found.values()), *ends)
        first = random_atom(tilt.family, self.world, (tilt.low, *tilt.copy), tilt.atom.space)
        given = [(s.atom, s.since is not None) for s in seen]
        if is_cyclic(tilt.family):
            is_before = self.earlier_than(first, given) is not None
        else:
            is_before = all(tilt.family not in {a.data, *ancestors(a.data)} for a, _ in given)
        if not is_before:
            raise Stuck
        mass = product(t, tilt.mean, guard)
        return [(xs, part * mass) for xs, part in _Tilted(tilt).pieces(rest, seen)]

    def _factor(self, atom: Atom, e: Number, t: Atom) -> tuple[Poly, Poly] | None:
        """The factor at t and the range of t, if this power of an atom is a random product."""
        if atom.kind == "product" and atom.bound[0].space == INTEGER:
            base, guard = (rename(arg, {atom.bound[0]: t}) for arg in atom.args)
            return power(base, e), guard
        if atom.kind != "exp":
            return None
        own, others = separate(next(iter(atom.args[0].terms)), {self.world})
        inner = of(own).atom
        if inner is None or inner.kind != "sum" or [x.space for x in inner.bound] != [INTEGER]:
            return None
        ((body, c),) = rename(inner.args[0], {inner.bound[0]: t}).terms.items()
        tests, core = split_tests(body)
        return exp(of(others) * of(core) * (c * e)), conjunction(tests)

    def _tilt(self, t: Atom, weight: Poly, low: Poly, high: Poly) -> _Tilt:
        atoms = self.own_atoms(weight)
        for atom in atoms:
            family, index = atom.data, atom.args[1:]
            shift = (index[0] - t.poly).number if index else None
            if shift is None or any(t in i.inside for i in index[1:]):
                continue
            law = self.model.density(family, index, fresh("x", atom.space).poly)
            if not set(atoms) <= {atom, *self.own_atoms(law)}:
                continue
            if is_cyclic(family) and (
                self.cycle_of(family)[0] == family or not has_sign(weight, GE)
            ):
                continue
            tilt = _Tilt(self.model, atom, t, shift, weight, low + shift, high + shift)
            if self.world not in tilt.mean.inside:
                return tilt
        raise Stuck


class _Tilt:
    """A model in which one family's law is multiplied by a weight at every time, and normalised."""

    def __init__(
        self, model: Model, atom: Atom, t: Atom, shift: Number, weight: Poly, low: Poly, high: Poly
    ) -> None:
        self.plain = model
        self.world, self.space, self.start = model.world, model.space, model.start
        self.atom, self.family, self.copy = atom, atom.data, atom.args[2:]
        self.t, self.shift, self.weight, self.low, self.high = t, shift, weight, low, high
        self.mean = over(model.space(self.family), self._weighted)

    def _weighted(self, value: Poly) -> Poly:
        law = self.plain.density(self.family, self.atom.args[1:], value)
        return supported(law, self.weight) * substitute(self.weight, {self.atom: value})

    def density(self, family: Random, index: tuple[Poly, ...], value: Poly) -> Poly:
        if family != self.family:
            return self.plain.density(family, index, value)
        if not has_sign(self.mean, NE):
            raise GiveUp("the weights may have no mass")
        x = fresh("x", self.atom.space)
        law = divide(self._weighted(x.poly), self.mean)
        return substitute(law, {self.t: index[0] - self.shift, x: value})

    def unknown(self, m: Monomial) -> Poly:
        raise GiveUp("a mean under a tilted law")


class _Tilted(Elimination):
    """The tilt acts only between its two times, so a jump along the chain stops at both."""

    def __init__(self, tilt: _Tilt) -> None:
        super().__init__(tilt.plain)
        self.tilt, self.inside = tilt, Elimination(tilt)

    def unknown(self, m: Monomial) -> Poly:
        return self.tilt.unknown(m)

    def law_of(self, atom: Atom, value: Poly, earlier: list[Atom]) -> list[Piece]:
        tilt, family = self.tilt, atom.data
        is_state = is_cyclic(tilt.family) and self.cycle_of(tilt.family)[0] == family
        if not (is_state or family == tilt.family) or not is_same(atom.args[2:], tilt.copy):
            return super().law_of(atom, value, earlier)
        time = atom.args[1] - int(is_state)
        if not holds(time - tilt.low, GE):
            return super().law_of(atom, value, earlier)
        is_inside = holds(tilt.high - time, GE)
        stop = tilt.low if is_inside else tilt.high + 1
        stops = [random_atom(family, self.world, (stop, *atom.args[2:]), atom.space)] * is_state
        law_of = self.inside.law_of if is_inside else super().law_of
        return law_of(atom, value, earlier + stops)
