"""Infinite sums that are known to converge only because a side must be defined.

They may not be split or reordered. An atom of kind `series` binds an integer in its first argument,
and its second is where that starts.
"""

from __future__ import annotations

from derive.prove.normal.binding import bind, substitute
from derive.prove.normal.convergence import converges
from derive.prove.normal.intervals import NEG
from derive.prove.normal.poly import INTEGER, ONE, ZERO, Atom, Poly, add, multiply, of, separate
from derive.prove.normal.regions import anchoring, split_tests
from derive.prove.normal.scalars import absolute
from derive.prove.normal.series import is_geometric
from derive.prove.normal.signs import GE, NE, plain_test, test
from derive.prove.normal.state import assuming, builds, fresh, tests_in, under, use
from derive.prove.normal.sums import flattened, total


def series(x: Atom, body: Poly, first: Poly) -> Poly:
    """The terms that converge absolutely become sums. Then the rest converges too."""
    start = plain_test(x.poly - first, GE)
    tame: list[Poly] = []
    rest: list[Poly] = []
    for part in body.parts():
        monomials = flattened(part * start, {x})
        (tame if all(converges([x, *more], m) for more, m, _ in monomials) else rest).append(part)
    return total([x], add(tame) * start) + (_remainder(x, add(rest), first) if rest else ZERO)


def _remainder(x: Atom, body: Poly, first: Poly) -> Poly:
    use("convergent series")
    if change := anchoring([x], max(body.terms)):
        shift = change[1] - x.poly
        if x not in shift.inside:
            body, first = substitute(body, {x: change[1]}), first - shift
    if not body:
        return ZERO
    shared = sorted(set.intersection(*(set(separate(m, {x})[1]) for m in body.terms)))
    terms = {tuple(f for f in m if f not in shared): c for m, c in body.terms.items()}
    scale, unit = Poly(terms).primitive()
    tests, core = split_tests(tuple(shared))
    with assuming(tests):
        # Where a factor is zero, the series may converge only by it.
        nonzero = multiply(test(atom.poly, NE) for atom, _ in core)
        return under(nonzero, lambda: _geometric_or_standing(x, unit, first)) * of(shared) * scale


def _geometric_or_standing(x: Atom, body: Poly, first: Poly) -> Poly:
    (m, _), *others = body.terms.items()
    growth = [(atom, e) for atom, e in m if is_geometric(atom, x)]
    if not others and growth and all(f in growth or (f[0] == x and f[1] > 0) for f in m):
        # It converges, so its ratio is below 1 in size.
        rate = substitute(of(growth), {x: ONE})
        with assuming(tests_in(test(absolute(rate) - 1, NEG))):
            if converges([x], next(iter((body * plain_test(x.poly - first, GE)).terms))):
                return total([x], body * plain_test(x.poly - first, GE))
    return bind("series", None, [x], [body, first]).poly


@builds("series")
def _rebuild(_: Atom, variables: list[Atom], args: list[Poly]) -> Poly:
    x = fresh("i", INTEGER)
    return series(x, substitute(args[0], {variables[0]: x.poly}), args[1])
