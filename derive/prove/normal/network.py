"""The shape of a Bayesian network: which random variable comes before which."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from derive.prove.normal.binding import opened
from derive.prove.normal.budget import GiveUp
from derive.prove.normal.intervals import NIL, POS
from derive.prove.normal.poly import INTEGER, Atom, Monomial, Poly, Space
from derive.prove.normal.regions import ends_of
from derive.prove.normal.signs import GE, NE, has_sign, sign
from derive.prove.normal.state import assuming_only, current, fresh, intern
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
    """No variable can be summed out."""


def random_atom(family: Random, world: Atom, index: tuple[Poly, ...], space: Space) -> Atom:
    return intern("random", family, (world.poly, *index), space=space)


def holds(p: Poly, signs: int) -> bool:
    possible = sign(p)
    if possible & signs and possible & ~signs:
        raise Undecided(p, signs)
    return bool(possible & signs)


def is_same(left: Any, right: Any) -> bool:
    gaps = [x - y for x, y in zip(left, right, strict=True)]
    return not any(has_sign(gap, NE) for gap in gaps) and all(holds(gap, NIL) for gap in gaps)


def ancestors(family: Random) -> frozenset[Random]:
    known = current().ancestors
    if family not in known:
        found: set[Random] = set()
        pending = [family]
        while pending:
            new = {r for density in pending.pop().densities(()) for r in density.randoms} - found
            found |= new
            pending += new
        known[family] = frozenset(found)
    return known[family]


def is_cyclic(family: Random) -> bool:
    return family in ancestors(family)


class Network:
    def __init__(self, model: Model) -> None:
        self.model, self.world = model, model.world
        # What is assumed throughout, unlike the case that is at hand.
        self.assumed = current().assumed
        self._cycles: dict[Random, list[Random]] = {}

    def own_atoms(self, p: Poly) -> list[Atom]:
        """The random variables in p, if each can be named."""
        atoms = self._randoms(p)
        if any(a.loose for a in atoms):
            raise Stuck
        return atoms

    def own_variables(self, p: Poly) -> tuple[list[Atom], list[Seen]]:
        """Those that can be named, and the runs of others that a binder goes through."""
        atoms = self._randoms(p)
        unnamed = {a for a in atoms if a.loose}
        binders = (a for a in p.inside if a.bound and not a.loose and a.inside & unnamed)
        runs = [run for binder in sorted(binders) for run in self._runs(binder)] if unnamed else []
        return [a for a in atoms if not a.loose], runs

    def _randoms(self, p: Poly) -> list[Atom]:
        atoms = sorted(a for a in p.inside if a.kind == "random" and a.args[0].atom == self.world)
        if any(self.world in index.inside for a in atoms for index in a.args[1:]):
            raise Stuck
        if any(a.kind != "random" and self.world.poly in a.args for a in p.inside):
            raise Stuck
        return atoms

    def _runs(self, binder: Atom) -> Iterator[Seen]:
        if binder.kind not in ("sum", "product", "max", "seq") or len(binder.bound) > 1:
            raise Stuck
        (t,), args = opened(binder)
        ends = ends_of(t, args[-1])
        if ends is None or any(self.world in end.inside for end in ends):
            raise Stuck
        for atom in (a for arg in args for a in self.own_atoms(arg) if t in a.inside):
            _, time, *copy = atom.args
            shift = (time - t.poly).number
            if shift is None or any(t in index.inside for index in copy):
                raise Stuck
            last = random_atom(atom.data, self.world, (ends[1] + shift, *copy), atom.space)
            yield Seen(last, lambda member: member.poly, ends[0] + shift)

    def value_of(self, atom: Atom, seen: Sequence[Seen]) -> Poly | None:
        for s in seen:
            if s.atom.data != atom.data:
                continue
            if s.since is None:
                if is_same(atom.args, s.atom.args):
                    return s.value(atom)
            elif is_same(atom.args[2:], s.atom.args[2:]):
                time = atom.args[1]
                if holds(s.atom.args[1] - time, GE) and holds(time - s.since, GE):
                    return s.value(atom)
        return None

    def earlier_than(self, atom: Atom, others: list[tuple[Atom, bool]]) -> list[Atom] | None:
        """The variables of its own process that the others are or hang on, if all come before it.

        None if it may be an ancestor of one of the others. A flag marks the end of a history.
        """
        family, found = atom.data, []
        for other, is_history in others:
            if other.data == family and is_same(atom.args, other.args):
                return None
            if family not in ancestors(other.data):
                continue
            if other.data in ancestors(family):
                if is_same(atom.args[2:], other.args[2:]):
                    if self.later(atom, other) != atom:
                        return None
                    found.append(other)
                continue
            direct = self._parents(other, is_history)
            more = (
                None
                if direct is None
                else self.earlier_than(atom, [(a, is_history) for a in direct])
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
            for a in self.own_atoms(self.model.density(family, (time.poly, *index[1:]), x)):
                if not is_cyclic(a.data) or (a.args[1] - time.poly).number is None:
                    return None
                if any(time in arg.inside for arg in a.args[2:]):
                    return None
        return self.own_atoms(self.model.density(family, index, x))

    def later(self, atom: Atom, other: Atom) -> Atom:
        cycle = self.cycle_of(atom.data)
        is_after = cycle.index(atom.data) >= cycle.index(other.data)
        return atom if holds(atom.args[1] - other.args[1], GE if is_after else POS) else other

    def cycle_of(self, family: Random) -> list[Random]:
        """The families of a process in their order within one time. The first is its state."""
        if family not in self._cycles:
            with assuming_only(self.assumed):
                order = _order_of_cycle(self, family)
            self._cycles |= dict.fromkeys(order, order)
        return self._cycles[family]


def _order_of_cycle(network: Network, family: Random) -> list[Random]:
    """Check that the process is Markov: only its state looks back, and by one step."""
    model, members = network.model, ancestors(family)
    if any(family not in ancestors(other) for other in members):
        raise GiveUp("a process that is driven from outside")
    same_time: dict[Random, set[Random]] = {}
    states = []
    for other in sorted(members, key=repr):
        start = model.start(other)
        if start is None or start != model.start(family):
            raise GiveUp("a process without a common start")
        index = (
            fresh("t", Space(True, start)).poly,
            *(fresh("i", INTEGER).poly for _ in other.params[1:]),
        )
        law = model.density(other, index, fresh("x", model.space(other)).poly)
        atoms = network.own_atoms(law)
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
