"""Expectations, by summing out the latest random variable of a network again and again.

Each expectation has a world of its own: a variable that is the first argument of every random
atom that it averages over. What does not contain the world is a constant.
"""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Protocol

from derive.prove.normal.binding import opened, substitute
from derive.prove.normal.budget import GiveUp, spend
from derive.prove.normal.chains import Kernel
from derive.prove.normal.extremes import product
from derive.prove.normal.integrals import between, integral
from derive.prove.normal.intervals import ANY, NIL, POS
from derive.prove.normal.poly import (
    INTEGER,
    ONE,
    Atom,
    Monomial,
    Poly,
    Space,
    add,
    multiply,
    of,
    separate,
)
from derive.prove.normal.regions import ends_of, slope, split_tests
from derive.prove.normal.scalars import divide
from derive.prove.normal.signs import GE, NE, has_sign, plain_test, sign, test
from derive.prove.normal.state import assuming, fresh, intern, tests_in, use
from derive.prove.normal.sums import flattened, listed, member, total
from derive.terms import Random


class Model(Protocol):
    """The laws of the random variables, in one world."""

    world: Atom

    def space(self, family: Random) -> Space: ...

    def start(self, family: Random) -> Poly | None:
        """The lowest first index."""

    def density(self, family: Random, index: tuple[Poly, ...], value: Poly) -> Poly: ...

    def unknown(self, m: Monomial) -> Poly:
        """The mean of a monomial that no rule takes apart."""


@dataclass(frozen=True)
class Seen:
    """A random variable whose value is given. With `since`, so are the earlier ones from there."""

    atom: Atom
    value: Callable[[Atom], Poly]
    since: Poly | None = None


class Undecided(Exception):
    """The next move depends on whether a polynomial has one of some signs."""


class Stuck(GiveUp):
    pass


# Variables to sum over, and a summand in which nothing is random.
Piece = tuple[list[Atom], Poly]


def random_atom(family: Random, world: Atom, index: tuple[Poly, ...], space: Space) -> Atom:
    return intern("random", family, (world.poly, *index), space=space)


def parents(family: Random) -> frozenset[Random]:
    return frozenset().union(*(density.randoms for density in family.densities(())))


@functools.lru_cache(maxsize=1024)
def _ancestors(family: Random, _density: object) -> frozenset[Random]:
    found, pending = set(), [family]
    while pending:
        new = parents(pending.pop()) - found
        found |= new
        pending += new
    return frozenset(found)


def ancestors(family: Random) -> frozenset[Random]:
    return _ancestors(family, family.density)


def is_cyclic(family: Random) -> bool:
    return family in ancestors(family)


def is_subspace(small: Space, large: Space) -> bool:
    return small == large and is_discrete(large)


def supported(weight: Poly, body: Poly) -> Poly:
    """The weight as a guard too, if the body may divide by zero just where the weight is zero."""
    if all(e > 0 or has_sign(atom.poly, NE) for m in body.terms for atom, e in m):
        return weight
    return weight * test(weight, NE)


def holds(p: Poly, signs: int) -> bool:
    possible = sign(p)
    if possible & signs and possible & ~signs:
        raise Undecided(p, signs)
    return bool(possible & signs)


class Network:
    def __init__(self, model: Model) -> None:
        self.model, self.world = model, model.world
        self._kernels: dict[Any, Kernel] = {}

    def mean(self, body: Poly, seen: tuple[Seen, ...] = ()) -> Poly:
        use("expectation")
        return add([total(*piece) for piece in self._pieces(body, seen)])

    def _pieces(self, body: Poly, seen: tuple[Seen, ...]) -> list[Piece]:
        pieces = []
        for variables, m, c in flattened(body, {self.world}):
            own, others = separate(m, {self.world})
            with assuming(split_tests(others)[0]):
                found = self._by_cases(own, seen) if own else [([], ONE)]
            pieces += [([*variables, *more], part * of(others) * c) for more, part in found]
        return pieces

    def _by_cases(self, m: Monomial, seen: tuple[Seen, ...]) -> list[Piece]:
        spend(5 + len(m))
        try:
            return self._eliminate(m, seen)
        except Undecided as question:
            p, signs = question.args
        except Stuck:
            return [([], self._by_bayes(m, seen))]
        pieces = []
        for guard in (plain_test(p, signs), plain_test(p, ANY & ~signs)):
            with assuming(tests_in(guard)):
                pieces += [(variables, part * guard) for variables, part in self._by_cases(m, seen)]
        return pieces

    def _by_bayes(self, m: Monomial, seen: tuple[Seen, ...]) -> Poly:
        if not seen:
            return self.model.unknown(m)
        if any(s.since is not None or not is_discrete(s.atom.space) for s in seen):
            raise GiveUp("a condition that cannot be undone")
        use("conditioning")
        event = multiply(test(s.atom.poly - s.value(s.atom), NIL) for s in seen)
        return divide(self.mean(of(m) * event), self.mean(event))

    def _eliminate(self, m: Monomial, seen: tuple[Seen, ...]) -> list[Piece]:
        if not seen and (pinned := self._whole_path(m)) is not None:
            return pinned
        atoms = self._own_atoms(of(m))
        known = {a: value for a in atoms if (value := self._given(a, seen)) is not None}
        if known:
            use("conditioning")
            return self._pieces(substitute(of(m), known), seen)
        for atom in atoms:
            for other in atoms:
                if other < atom and other.data == atom.data and _is_same(atom.args, other.args):
                    return self._pieces(substitute(of(m), {atom: other.poly}), seen)
        given = [s for s in seen if s.since is None or holds(s.atom.args[1] - s.since, GE)]
        # A variable outside every cycle goes first, so that no order of times is asked for.
        for latest in sorted(atoms, key=lambda a: (is_cyclic(a.data), -a)):
            others = [(a, False) for a in atoms if a != latest]
            others += [(s.atom, s.since is not None) for s in given]
            if (earlier := self._earlier(latest, others)) is not None:
                break
        else:
            raise Stuck
        if others:
            use("independence")
        space = self.model.space(latest.data)

        def at(value: Poly) -> Iterator[Piece]:
            for variables, law in self._law(latest, value, earlier or []):
                law = supported(law, of(m))
                if law:
                    for more, part in self._pieces(substitute(of(m), {latest: value}) * law, seen):
                        yield variables + more, part

        if (values := listed(space)) is not None:
            return [piece for value in values for piece in at(value)]
        if not is_discrete(space):
            x = between(space.low, space.high)
            body = add(total(*piece) for piece in at(x.poly))
            return [([], integral(x, body, space.low, space.high))]
        if space.abstract is None and (space.low is None or space.high is None):
            raise GiveUp("a random variable with infinitely many values")
        x, guard = member(space)
        with assuming(tests_in(guard)):
            return [([x, *variables], part * guard) for variables, part in at(x.poly)]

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
        return [(variables, part * chance) for variables, part in self._pieces(rest, seen)]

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
                if value.atom is not None and is_subspace(value.atom.space, random.space):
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
                known = {a: self._given(a, seen) for a in self._own_atoms(law)}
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

    def _given(self, atom: Atom, seen: tuple[Seen, ...]) -> Poly | None:
        for s in seen:
            if s.atom.data != atom.data:
                continue
            if s.since is None:
                if _is_same(atom.args, s.atom.args):
                    return s.value(atom)
            elif _is_same(atom.args[2:], s.atom.args[2:]):
                time = atom.args[1]
                if holds(s.atom.args[1] - time, GE) and holds(time - s.since, GE):
                    return s.value(atom)
        return None

    def _earlier(self, atom: Atom, others: list[tuple[Atom, bool]]) -> list[Atom] | None:
        """The variables of its own process that the others are or hang on, if all come before it.

        None if it may be an ancestor of one of the others. A flag marks the end of a history.
        """
        family, found = atom.data, []
        for other, is_history in others:
            if other.data == family and _is_same(atom.args, other.args):
                return None
            if family not in ancestors(other.data):
                continue
            if other.data in ancestors(family):
                if _is_same(atom.args[2:], other.args[2:]):
                    if self._last(atom, other) != atom:
                        return None
                    found.append(other)
                continue
            direct = self._parents(other, is_history)
            more = (
                None if direct is None else self._earlier(atom, [(a, is_history) for a in direct])
            )
            if more is None:
                return None
            found += more
        return found

    def _parents(self, atom: Atom, is_history: bool) -> list[Atom] | None:
        """Its parents. For the end of a history, only if no earlier member has later ones."""
        family, index = atom.data, atom.args[1:]
        if is_cyclic(family):
            return None
        x = fresh("x", self.model.space(family)).poly
        if is_history:
            time = fresh("t", INTEGER)
            for a in self._own_atoms(self.model.density(family, (time.poly, *index[1:]), x)):
                if not is_cyclic(a.data) or (a.args[1] - time.poly).number is None:
                    return None
                if any(time in arg.inside for arg in a.args[2:]):
                    return None
        return self._own_atoms(self.model.density(family, index, x))

    def _last(self, atom: Atom, other: Atom) -> Atom:
        cycle = self._cycle(atom.data)
        is_after = cycle.index(atom.data) >= cycle.index(other.data)
        return atom if holds(atom.args[1] - other.args[1], GE if is_after else POS) else other

    def _own_atoms(self, p: Poly) -> list[Atom]:
        """The random variables in p, if each can be named."""
        atoms = sorted(a for a in p.inside if a.kind == "random" and a.args[0].atom == self.world)
        if any(a.loose or any(self.world in i.inside for i in a.args[1:]) for a in atoms):
            raise Stuck
        if any(a.kind != "random" and self.world.poly in a.args for a in p.inside):
            raise Stuck
        return atoms

    def _cycle(self, family: Random) -> list[Random]:
        """The families of a process in their order within one time. The first is its state."""
        if ("cycle", family) not in self._kernels:
            order = _order_of_cycle(self, family)
            self._kernels |= {("cycle", other): order for other in order}
        return self._kernels["cycle", family]  # type: ignore[return-value]

    def _law(self, atom: Atom, value: Poly, earlier: list[Atom]) -> list[Piece]:
        """The law of the latest variable, given the earlier ones of its process."""
        family, model = atom.data, self.model
        if not is_cyclic(family) or self._cycle(family)[0] != family:
            return [([], model.density(family, atom.args[1:], value))]
        _, time, *copy = atom.args
        last = functools.reduce(self._last, earlier) if earlier else None
        start = model.start(family) if last is None else last.args[1] + 1
        assert start is not None
        if not time - start:
            return [([], model.density(family, atom.args[1:], value))]
        use("Markov property")
        kernel = self._kernel(family, tuple(copy))
        if last is not None and last.data == family:
            return [([], kernel.steps(last.args[1], time - last.args[1], last.poly, value))]

        def through(y: Poly) -> Poly:
            return model.density(family, (start, *copy), y) * kernel.steps(
                start, time - start, y, value
            )

        if (states := listed(kernel.space)) is not None:
            return [([], add(map(through, states)))]
        y, guard = member(kernel.space)
        return [([y], guard * through(y.poly))]

    def _kernel(self, state: Random, copy: tuple[Poly, ...]) -> Kernel:
        if (state, copy) not in self._kernels:
            space, start = self.model.space(state), self.model.start(state)
            if not is_discrete(space) or start is None:
                raise GiveUp("a chain over a continuum")
            time, source, target = fresh("t", INTEGER), fresh("i", space), fresh("i", space)
            now = random_atom(state, self.world, (time.poly, *copy), space)
            with assuming(tests_in(plain_test(time.poly - start, GE))):
                step = self.model.density(state, (time.poly + 1, *copy), target.poly)
                law = self.mean(step, (Seen(now, lambda _: source.poly),))
            self._kernels[state, copy] = Kernel([time, source, target], law)
        return self._kernels[state, copy]


def _order_of_cycle(network: Network, family: Random) -> list[Random]:
    """Check that the process is Markov: only its state looks back, and by one step."""
    model, members = network.model, ancestors(family)
    if any(family not in ancestors(other) for other in members):
        raise GiveUp("a process that is driven from outside")
    same_time: dict[Random, set[Random]] = {}
    states = []
    for other in members:
        start = model.start(other)
        if start is None or start != model.start(family):
            raise GiveUp("a process without a common start")
        index = (
            fresh("t", Space(True, start)).poly,
            *(fresh("i", INTEGER).poly for _ in other.params[1:]),
        )
        law = model.density(other, index, fresh("x", model.space(other)).poly)
        atoms = network._own_atoms(law)
        lags = {(index[0] - a.args[1]).number if a.args[2:] == index[1:] else None for a in atoms}
        if lags == {1} and other.first is not None and not other.first.randoms:
            states.append(other)
        elif lags != {0}:
            raise GiveUp("a process that is not Markov")
        same_time[other] = {a.data for a in atoms} if lags == {0} else set()
    if len(states) != 1:
        raise GiveUp("a process with several states")
    order: list[Random] = []
    while ready := [r for r in same_time if r not in order and same_time[r] <= set(order)]:
        order += sorted(ready, key=repr)
    if len(order) < len(members):
        raise GiveUp("a variable that depends on itself")
    return order


def _is_same(left: Any, right: Any) -> bool:
    gaps = [x - y for x, y in zip(left, right, strict=True)]
    return not any(has_sign(gap, NE) for gap in gaps) and all(holds(gap, NIL) for gap in gaps)


def is_discrete(space: Space) -> bool:
    return space.integer or space.abstract is not None or bool(space.values)
