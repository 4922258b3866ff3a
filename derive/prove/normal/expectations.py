"""Expectations, by summing out the latest random variable of a network again and again.

Each expectation has a world of its own: a variable that is the first argument of every random
atom that it averages over. What does not contain the world is a constant.
"""

from __future__ import annotations

import functools
from collections.abc import Iterator

from derive.prove.normal.binding import substitute
from derive.prove.normal.budget import GiveUp, spend
from derive.prove.normal.chains import Kernel
from derive.prove.normal.integrals import between, integral
from derive.prove.normal.intervals import ANY, NIL
from derive.prove.normal.network import (
    Model,
    Network,
    Seen,
    Stuck,
    Undecided,
    holds,
    is_cyclic,
    is_same,
    random_atom,
)
from derive.prove.normal.poly import INTEGER, ONE, Atom, Monomial, Poly, add, multiply, of, separate
from derive.prove.normal.regions import split_tests
from derive.prove.normal.scalars import divide
from derive.prove.normal.signs import GE, NE, has_sign, plain_test, test
from derive.prove.normal.state import assuming, assuming_only, fresh, tests_in, use
from derive.prove.normal.sums import converging_total, flattened, listed, member, over, total
from derive.terms import Random

# Variables to sum over, and a summand in which nothing is random.
Piece = tuple[list[Atom], Poly]


def supported(weight: Poly, body: Poly) -> Poly:
    """The weight as a guard too, if the body may divide by zero just where the weight is zero."""
    if all(e > 0 or has_sign(atom.poly, NE) for m in body.terms for atom, e in m):
        return weight
    return weight * test(weight, NE)


class Elimination(Network):
    def __init__(self, model: Model) -> None:
        super().__init__(model)
        self._kernels: dict[tuple[Random, tuple[Poly, ...]], Kernel] = {}

    def mean(self, body: Poly, seen: tuple[Seen, ...] = ()) -> Poly:
        use("expectation")
        return add([total(*piece) for piece in self.pieces(body, seen)])

    def pieces(self, body: Poly, seen: tuple[Seen, ...]) -> list[Piece]:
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
            return self.eliminate(m, seen)
        except Undecided as question:
            p, signs = question.args
        except Stuck:
            return [([], self._by_bayes(m, seen))]
        pieces = []
        for guard in (plain_test(p, signs), plain_test(p, ANY & ~signs)):
            with assuming(tests_in(guard)):
                pieces += [(variables, part * guard) for variables, part in self._by_cases(m, seen)]
        return pieces

    def unknown(self, m: Monomial) -> Poly:
        return self.model.unknown(m)

    def _by_bayes(self, m: Monomial, seen: tuple[Seen, ...]) -> Poly:
        if not seen:
            return self.unknown(m)
        if any(s.since is not None or not s.atom.space.is_discrete for s in seen):
            raise GiveUp("a condition that cannot be undone")
        use("conditioning")
        event = multiply(test(s.atom.poly - s.value(s.atom), NIL) for s in seen)
        return divide(self.mean(of(m) * event), self.mean(event))

    def eliminate(self, m: Monomial, seen: tuple[Seen, ...]) -> list[Piece]:
        atoms, runs = self.own_variables(of(m))
        if not atoms:
            raise Stuck
        known = {a: value for a in atoms if (value := self.value_of(a, seen)) is not None}
        if known:
            use("conditioning")
            return self.pieces(substitute(of(m), known), seen)
        for atom in atoms:
            for other in atoms:
                if other < atom and other.data == atom.data and is_same(atom.args, other.args):
                    return self.pieces(substitute(of(m), {atom: other.poly}), seen)
        latest, earlier = self._latest(atoms, seen, runs)
        return self._summed_out(m, latest, earlier, seen, at_once=bool(runs))

    def _latest(
        self, atoms: list[Atom], seen: tuple[Seen, ...], runs: list[Seen]
    ) -> tuple[Atom, list[Atom]]:
        """A variable on which nothing else hangs, and those of its process that come before it."""
        given = [
            (s.atom, s.since is not None)
            for s in (*seen, *runs)
            if s.since is None or holds(s.atom.args[1] - s.since, GE)
        ]
        # A variable outside every cycle goes first, so that no order of times is asked for.
        for atom in sorted(atoms, key=lambda a: (is_cyclic(a.data), -a)):
            if self.value_of(atom, runs) is None:
                others = [(a, False) for a in atoms if a != atom] + given
                if (earlier := self.earlier_than(atom, others)) is not None:
                    if others:
                        use("independence")
                    return atom, earlier
        raise Stuck

    def _summed_out(
        self, m: Monomial, latest: Atom, earlier: list[Atom], seen: tuple[Seen, ...], at_once: bool
    ) -> list[Piece]:
        """With `at_once` the sum is simplified first, as the rest may have to be left standing."""
        space = self.model.space(latest.data)

        def weighted(value: Poly) -> Iterator[Piece]:
            for variables, law in self.law_of(latest, value, earlier):
                if law := supported(law, of(m)):
                    yield variables, substitute(of(m), {latest: value}) * law

        def at(value: Poly) -> Iterator[Piece]:
            for variables, body in weighted(value):
                yield from ((variables + more, part) for more, part in self.pieces(body, seen))

        if at_once and space.is_finite:
            body = over(space, lambda value: add(total(*piece) for piece in weighted(value)))
            return self.pieces(body, seen)
        if (values := listed(space)) is not None:
            return [piece for value in values for piece in at(value)]
        if not space.is_discrete:
            x = between(space.low, space.high)
            body = add(total(*piece) for piece in at(x.poly))
            return [([], integral(x, body, space.low, space.high))]
        x, guard = member(space)
        with assuming(tests_in(guard)):
            pieces = [([x, *variables], part * guard) for variables, part in at(x.poly)]
        if not space.is_finite:
            return [([], converging_total(*piece)) for piece in pieces]
        return pieces

    def law_of(self, atom: Atom, value: Poly, earlier: list[Atom]) -> list[Piece]:
        """The law of the latest variable, given the earlier ones of its process."""
        family, model = atom.data, self.model
        if not is_cyclic(family) or self.cycle_of(family)[0] != family:
            return [([], model.density(family, atom.args[1:], value))]
        _, time, *copy = atom.args
        last = functools.reduce(self.later, earlier) if earlier else None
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
            if not space.is_finite or start is None:
                raise GiveUp("a chain with infinitely many states")
            time, source, target = fresh("t", INTEGER), fresh("i", space), fresh("i", space)
            now = random_atom(state, self.world, (time.poly, *copy), space)
            with assuming_only(self.assumed.union(tests_in(plain_test(time.poly - start, GE)))):
                step = self.model.density(state, (time.poly + 1, *copy), target.poly)
                law = self.mean(step, (Seen(now, lambda _: source.poly),))
            self._kernels[state, copy] = Kernel([time, source, target], law)
        return self._kernels[state, copy]
