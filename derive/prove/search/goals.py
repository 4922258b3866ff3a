"""Showing that a polynomial has one of some signs, wherever the assumptions hold."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

from derive.prove.normal.binding import Substitution, has_same_shape, opened, rename, substitute
from derive.prove.normal.budget import GiveUp, spend
from derive.prove.normal.factors import numerator
from derive.prove.normal.intervals import ANY, NEG, NIL, POS, mirrored
from derive.prove.normal.poly import INTEGER, ONE, ZERO, Atom, Poly, of
from derive.prove.normal.ranges import has_elements
from derive.prove.normal.scalars import factored
from derive.prove.normal.signs import GE, LE, NE, has_sign, plain_test, sign, test
from derive.prove.normal.state import assume, assuming, cache, current, fresh, tests_in, use
from derive.prove.normal.sums import listed
from derive.prove.search import induction, rewrites
from derive.prove.search.bounds import below_their_maxima, linear_in, lower_bounds, tangents
from derive.prove.search.pointwise import Lifted, liftings
from derive.prove.search.rewrites import reachable

# How many bounds, liftings and unfoldings may follow one another.
DEPTH = 3
MAX_REWRITES, MAX_CASES = 12, 6


def attempt(route: Callable[[], bool]) -> bool:
    """Try a route. If it fails, the rules that it used are no part of the proof."""
    state = current()
    before, succeeded = dict(state.rules), False
    try:
        with suppress(GiveUp):
            succeeded = route()
    finally:
        if not succeeded:
            state.rules = before
    return succeeded


class Search:
    def __init__(self, unfold: Callable[[Atom], Poly]) -> None:
        self.unfold = unfold

    def shows(self, p: Poly, signs: int, depth: int = DEPTH) -> bool:
        if signs == NE:
            return has_sign(p, NE) or any(self.shows(p, side, depth) for side in (POS, NEG))
        if signs & NEG:
            p, signs = -p, mirrored(signs)
        failures = cache()
        if failures.get(("failed", p, signs), -1) >= depth:
            return False
        if attempt(lambda: self._shows(p, signs, depth)):
            return True
        failures["failed", p, signs] = depth
        return False

    def _shows(self, p: Poly, signs: int, depth: int) -> bool:
        for _ in range(MAX_REWRITES):
            spend(5 + len(p.terms))
            if _is_evident(p, signs):
                return True
            if (changed := rewrites.by_equations(p)) != p:
                p = changed
                continue
            if tests := [atom for atom in p.atoms if atom.kind == "test"]:
                return self._by_test(p, min(tests, key=_is_integer_equation), signs, depth)
            changed = next((q for rule in _REWRITES if (q := rule(p)) != p), p)
            if changed == p:
                break
            p = changed
        if (undecided := _undecided(p, signs)) is not None:
            return self._by_test(p, undecided, signs, depth)
        for atom in reachable(p, "var", "call", "random"):
            values = listed(atom.space)
            if (
                values is not None
                and len(values) <= MAX_CASES
                and not any(atom in v.inside for v in values)
            ):
                use("cases")
                return all(
                    self._given(p, plain_test(atom.poly - v, NIL), signs, depth, {atom: v})
                    for v in values
                )
        if remainders := _remainders(p):
            use("cases")
            return all(self._given(p, case, signs, depth, {}) for case in remainders)
        # Short proofs are tried first, since a wrong turn is costly.
        depths = range(depth) if depth == DEPTH else range(depth)[-1:]
        return any(attempt(partial(self._by_routes, p, signs, d)) for d in depths)

    def _by_routes(self, p: Poly, signs: int, depth: int) -> bool:
        return any(map(attempt, self._routes(p, signs, depth)))

    def _by_test(self, p: Poly, atom: Atom, signs: int, depth: int) -> bool:
        use("cases")
        form, wanted = atom.args[0], atom.data
        if wanted in (NIL, NE):
            # A product is zero where a factor is, and an equation for a factor can be solved.
            factors = [base for base, e in factored(form)[1] if e > 0 and not has_sign(base, NE)]
            if factors and not has_sign(factors[0], NIL) and factors[0] != form:
                sides = (plain_test(factors[0], side) for side in (NE, NIL))
                return all(self._given(p, side, signs, depth, {}) for side in sides)
        return all(
            self._given(p, _case(form, side), signs, depth, {atom: value})
            for side, value in ((wanted, ONE), (ANY & ~wanted, ZERO))
        )

    def _given(self, p: Poly, case: Poly, signs: int, depth: int, values: dict[Atom, Poly]) -> bool:
        if not case or any(not sign(atom.args[0]) & atom.data for atom in tests_in(case)):
            return True
        with assuming(tests_in(case)):
            # An inequality may leave a single value, as 0 <= n and n < 1 do.
            forms = [
                atom.args[0] + k for atom in tests_in(case) if atom.data == GE for k in (0, -1)
            ]
            exact = [
                t for form in forms if sign(form) == NIL for t in tests_in(plain_test(form, NIL))
            ]
            with assuming(exact):
                return not _reconsidered(values) or self.shows(
                    _decided(p, tests_in(case), values), signs, depth
                )

    def _routes(self, p: Poly, signs: int, depth: int) -> Iterator[Callable[[], bool]]:
        for atom in reachable(p, "recursive"):
            yield partial(self._unfolding, p, atom, signs, depth)
        for left, right in _look_alikes(p):
            yield partial(self._by_congruence, p, left, right, signs, depth)
        if signs != POS and not depth:
            for obligations in induction.on_integers(p):
                yield partial(self._by_induction, obligations, signs)
        if signs == NIL:
            if depth and reachable(p, "recursive"):
                yield partial(self._along_recursion, p, depth)
            if reachable(p, "max"):
                yield lambda: all(self.shows(p, side, depth + 1) for side in (GE, LE))
        else:
            for atom, coefficient in linear_in(p, "max"):
                if has_sign(coefficient, LE) and has_elements(atom):
                    yield partial(self._at_maximiser, p, atom, signs, depth + 1)
                    return
            for rule, bound in lower_bounds(p):
                yield partial(self._by, rule, bound, signs, depth)
        if (cleared := _without_denominators(p)) != p:
            yield partial(self.shows, cleared, signs, depth + 1)
        # Between equal things, looking point by point either ends the matter or does not help.
        for lifted in liftings(p) if signs != NIL or not depth else ():
            yield partial(self._pointwise, lifted, signs, depth)
            if signs != NIL:
                yield partial(self._by_bound_inside, lifted, signs)

    def _by(self, rule: str, p: Poly, signs: int, depth: int) -> bool:
        use(rule)
        return self.shows(p, signs, depth)

    def _unfolding(self, p: Poly, atom: Atom, signs: int, depth: int) -> bool:
        return self.shows(substitute(p, {atom: self.unfold(atom)}), signs, depth)

    def _along_recursion(self, p: Poly, depth: int) -> bool:
        step = induction.on_recursion(p, self.unfold)
        return step is not None and self._by("induction", step, NIL, depth)

    def _by_induction(self, obligations: list[induction.Obligation], signs: int) -> bool:
        use("induction")
        return all(self._given(p, case, signs, 0, {}) for case, p in obligations)

    def _pointwise(self, lifted: Lifted, signs: int, depth: int) -> bool:
        with assuming(below_their_maxima(lifted.body) if signs != NIL else ()):
            return self._by("point by point", lifted.body, signs, depth)

    def _by_bound_inside(self, lifted: Lifted, signs: int) -> bool:
        def summed(rule: str, bound: Poly) -> bool:
            return self._by(rule, lifted.gather(bound), signs, 0)

        use("point by point")
        return any(attempt(partial(summed, *found)) for found in tangents(lifted.body))

    def _by_congruence(self, p: Poly, left: Atom, right: Atom, signs: int, depth: int) -> bool:
        """Two atoms are one if their arguments are equal."""
        variables, mine = opened(left)
        names = dict(zip(right.bound, variables, strict=True))
        theirs = [rename(arg, names) for arg in right.args]
        has_range = left.kind in ("max", "argmax", "product", "seq") and mine[1] == theirs[1]
        with assuming(tests_in(mine[1]) if has_range else ()):
            if not all(self.shows(x - y, NIL, depth) for x, y in zip(mine, theirs, strict=True)):
                return False
        return self._by("equal arguments", substitute(p, {right: left.poly}), signs, depth + 1)

    def _at_maximiser(self, p: Poly, atom: Atom, signs: int, depth: int) -> bool:
        """A maximum is the body at some element."""
        use("maximum")
        _, (body, guard) = opened(atom)
        with assuming(tests_in(guard)):
            return self.shows(substitute(p, {atom: body}), signs, depth)


def _is_integer_equation(atom: Atom) -> bool:
    """These are decided last, when "not equal" may be able to move a bound."""
    return atom.data in (NIL, NE) and atom.args[0].is_integer


def _case(form: Poly, signs: int) -> Poly:
    return test(form, signs) if signs == NE and form.is_integer else plain_test(form, signs)


def _remainders(p: Poly) -> list[Poly]:
    """The cases n = d k + r, for an integer n that is divided by a small d and rounded."""
    for atom in reachable(p, "fn"):
        for n in atom.args[0].atoms if atom.data == "floor" else ():
            d = atom.args[0].terms.get(((n, 1),), 0).denominator
            if n.kind == "var" and n.space.integer and 1 < d <= MAX_CASES:
                k = fresh("k", INTEGER)
                return [plain_test(n.poly - k.poly * d - r, NIL) for r in range(d)]
    return []


def _undecided(p: Poly, signs: int) -> Atom | None:
    """A test deep in p, or the sign under an absolute value in p or in an assumption about it."""
    atoms = reachable(p, "test", "abs")
    if signs != NIL:
        about = [a.args[0] for a in sorted(current().assumed) if not a.inside.isdisjoint(p.atoms)]
        atoms += [atom for form in about for atom in reachable(form, "abs")]
    for atom in atoms:
        if atom.kind == "test":
            return atom
        if not has_sign(atom.args[0], GE) and not has_sign(atom.args[0], LE):
            return plain_test(atom.args[0], GE).atom
    return None


def _decided(p: Poly, case: list[Atom], values: dict[Atom, Poly]) -> Poly:
    """The normal form once a case is assumed. Only what hangs on a related sign is made anew."""
    state = current()
    related = frozenset().union(*(atom.inside for atom in case))
    for _ in range(2):
        linked = (
            a.inside for a in (*state.assumed, *state.declared) if not related.isdisjoint(a.inside)
        )
        related = related.union(*linked)
    kinds = "test", "abs", "power", "flip", "max", "product", "series", "limit", "integral", "fn"
    again = [a for a in p.inside if a.kind in kinds and not related.isdisjoint(a.inside)]
    return Substitution(values, again)(p)


def _reconsidered(values: dict[Atom, Poly]) -> bool:
    """Assume again what mentions a case that is now decided. False if that is a contradiction."""
    for atom in sorted(current().assumed):
        form = atom.args[0]
        if any(inner in values or inner.kind in ("test", "abs") for inner in form.inside):
            guard = test(Substitution(values, form.inside)(form), atom.data)
            if not guard:
                return False
            assume(guard)
    return True


def _is_evident(p: Poly, signs: int) -> bool:
    if not p:
        return bool(signs & NIL)
    if any(e < 0 and atom.fold for m in p.terms for atom, e in m) and not numerator(p)[0]:
        use("fractions")
        return bool(signs & NIL)
    if signs == NIL and not any(atom.data != NE for atom in current().assumed):
        return False
    if has_sign(p, signs):
        use("signs")
        return True
    return False


def _look_alikes(p: Poly) -> Iterator[tuple[Atom, Atom]]:
    """Atoms of one kind whose arguments differ in something that the normal form may not settle."""
    kinds = "max", "argmax", "product", "seq", "log", "abs", "group", "fn", "call", "integral"
    for left, right in itertools.combinations(reachable(p, *kinds, "limit", "power"), 2):
        spend(1)
        if has_same_shape(left, right):
            gaps = (x - y for x, y in zip(left.args, right.args, strict=True) if x != y)
            if all(any(a.bound or a.fold or a.kind == "test" for a in g.inside) for g in gaps):
                yield left, right


def _without_denominators(p: Poly) -> Poly:
    """A positive multiple of p in which no sum divides."""
    lowest: dict[Atom, int] = {}
    for m in p.terms:
        for atom, e in m:
            if (
                type(e) is int
                and e < 0
                and atom.kind in ("sum", "mean")
                and has_sign(atom.poly, POS)
            ):
                lowest[atom] = max(-e, lowest.get(atom, 0))
    return p * of(sorted(lowest.items()))


_REWRITES = (
    rewrites.by_regions,
    rewrites.by_factorials,
    rewrites.by_last_outcome,
    rewrites.by_argmax,
    rewrites.by_series,
    rewrites.by_powers,
)
