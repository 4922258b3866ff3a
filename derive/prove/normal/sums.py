"""Sums. Each is taken apart into monomials, and each of those into independent factors."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from derive.prove.normal import regions, series
from derive.prove.normal.binding import close_sum, opened, substitute
from derive.prove.normal.budget import GiveUp, spend
from derive.prove.normal.convergence import converges
from derive.prove.normal.definedness import is_total
from derive.prove.normal.intervals import POS
from derive.prove.normal.poly import (
    INTEGER,
    ONE,
    ZERO,
    Atom,
    Monomial,
    Poly,
    Space,
    add,
    of,
    raised,
    separate,
)
from derive.prove.normal.signs import NE, within
from derive.prove.normal.state import assuming, builds, fresh, is_bit, under, use

# A way to remove variables from the sum of a monomial. It gives those left, and the new summand.
Reduction = Callable[[list[Atom], Monomial], tuple[list[Atom], Poly] | None]
REDUCTIONS: list[Reduction] = []


def member(space: Space) -> tuple[Atom, Poly]:
    """A new variable to sum over a finite set or a range, and the tests that keep it inside."""
    if space.abstract is not None:
        return fresh("i", space), ONE
    if not space.integer or space.values:
        raise GiveUp("not a set to sum over")
    x = fresh("i", INTEGER)
    return x, within(x.poly, space)


def listed(space: Space) -> Sequence[Poly] | None:
    """The elements, if there are only a known few."""
    if space.values:
        return space.values
    if space.abstract is not None or not space.integer or space.low is None or space.high is None:
        return None
    width = (space.high - space.low).number
    if type(width) is not int or width >= regions.MAX_WRITTEN_OUT:
        return None
    return [space.low + k for k in range(width + 1)]


def over(space: Space, body: Callable[[Poly], Poly]) -> Poly:
    """The sum of a function over a finite set."""
    if (values := listed(space)) is not None:
        return add(map(body, values))
    if not space.is_finite:
        raise GiveUp("not a finite set")
    x, guard = member(space)
    return total([x], under(guard, lambda: body(x.poly)))


def flattened(p: Poly, through: Any) -> Iterator[tuple[list[Atom], Monomial, Any]]:
    """The terms of p, with the sums that contain one of these atoms opened: variables, body."""
    for m, c in p.terms.items():
        inner = next((f for f in m if _is_nested(f, through)), None)
        if inner is None:
            yield [], m, c
            continue
        variables, (body,) = opened(inner[0])
        for more, flat, d in flattened(of(m) * raised(inner[0], -1) * body, through):
            yield variables + more, flat, c * d


def _is_nested(factor: tuple[Atom, Any], through: Any) -> bool:
    atom, e = factor
    return atom.kind == "sum" and type(e) is int and e > 0 and not atom.inside.isdisjoint(through)


def total(variables: Sequence[Atom], body: Poly) -> Poly:
    """The sum over the variables. If it is infinite, each monomial must converge absolutely."""
    if not variables:
        return body
    if len(body.terms) > 1:
        use("linearity")
    return add(
        [_total([*variables, *more], m) * c for more, m, c in flattened(body, frozenset(variables))]
    )


def converging_total(variables: Sequence[Atom], body: Poly) -> Poly:
    """A sum that may be infinite."""
    for more, m, _ in flattened(body, frozenset(variables)):
        if not converges([*variables, *more], m):
            raise GiveUp("a series is not known to converge absolutely")
    return total(variables, body)


def _total(variables: list[Atom], m: Monomial) -> Poly:
    spend(2 + len(m))
    if fixed := regions.solved(variables, m):
        use("one term of a sum")
        x, value = fixed
        return total([y for y in variables if y != x], substitute(of(m), {x: value}))
    if any(atom.kind == "test" for atom, _ in m):
        body, has_changed = regions.trimmed(variables, m)
        if has_changed:
            return total(variables, body)
        (m,) = body.terms
        if (expanded := regions.complemented(variables, m)) is not None:
            return total(variables, expanded)
    if change := regions.anchoring(variables, m):
        use("shifting an index")
        x, value = change
        y = fresh("i", INTEGER)
        body = substitute(of(m), {x: substitute(value, {x: y.poly})})
        return total([y if z == x else z for z in variables], body)
    for reduction in REDUCTIONS:
        if found := reduction(variables, m):
            return total(*found)
    groups, result = components(variables, m)
    may_lose_guard = any(_may_be_rewritten(atom) for _, own in groups for atom, _ in own)
    if may_lose_guard and not is_total(result):
        return close_sum(variables, m)
    if result != ONE or len(groups) > 1:
        use("linearity")
    for group in groups:
        result *= close_sum(*group)
    return result


def _may_be_rewritten(atom: Atom) -> bool:
    """Whether it is a test that may become a difference. That would guard no factor outside."""
    return atom.kind == "test" and (atom.data in (NE, POS) or any(map(is_bit, atom.args[0].atoms)))


def components(
    variables: Sequence[Atom], m: Monomial
) -> tuple[list[tuple[list[Atom], Monomial]], Poly]:
    """Groups of variables that no factor connects, with their factors; and the other factors."""
    groups, left = [], list(variables)
    while left:
        group = [left.pop(0)]
        while True:
            own, others = separate(m, group)
            joined = [x for x in left if any(x in atom.inside for atom, _ in own)]
            if not joined:
                break
            group += joined
            left = [x for x in left if x not in joined]
        groups.append((group, own))
        m = others
    return groups, of(m)


def _normalisation(variables: list[Atom], m: Monomial) -> tuple[list[Atom], Poly] | None:
    """A distribution sums to 1 over its outcomes, so any derivative of it sums to 0."""
    for atom, e in m:
        if atom.kind != "call" or e != 1 or not (spaces := atom.data.outcomes):
            continue
        xs = [arg.atom for arg in atom.args[: len(spaces)]]
        if len(set(xs)) < len(xs) or not all(x in variables for x in xs):
            continue
        if any(atom.data.orders[: len(xs)]):
            continue
        if any(not arg.inside.isdisjoint(xs) for arg in atom.args[len(xs) :]):
            continue
        own, others = separate(m, xs)
        expected = atom.poly
        for x, space in zip(xs, spaces, strict=True):
            assert x is not None
            if space.values or x.space.abstract != space.abstract:
                expected = ZERO
            elif space.abstract is None:
                expected *= within(x.poly, space) if space.integer else ZERO
        if of(own) == expected:
            use("normalisation")
            return [x for x in variables if x not in xs], of(others) * (not any(atom.data.orders))
    return None


def _cancellation(variables: list[Atom], m: Monomial) -> tuple[list[Atom], Poly] | None:
    """An inner sum may be the very denominator that stands beside it, as in a softmax."""
    for atom, e in m:
        if atom.kind == "sum" and e < 0 and not atom.inside.isdisjoint(variables):
            inner = [x for x in variables if x not in atom.inside]
            for group, own in components(inner, m)[0]:
                if len(group) == len(atom.bound) and close_sum(group, own) == atom.poly:
                    use("fractions")
                    rest = of(separate(m, group)[1]) * atom.poly
                    return [x for x in variables if x not in group], rest
    return None


def _bit_test(variables: list[Atom], m: Monomial) -> tuple[list[Atom], Poly] | None:
    """A test of something that is 0 or 1 is a polynomial in it."""
    for atom, _ in m:
        if atom.kind == "test" and len(bits := atom.args[0].atoms) == 1 and is_bit(bits[0]):
            rest = of(factor for factor in m if factor[0] != atom)
            if is_total(rest) and is_total(atom.poly):
                use("cases")
                no, yes = (substitute(atom.poly, {bits[0]: value}) for value in (ZERO, ONE))
                return variables, rest * (no + (yes - no) * bits[0].poly)
    return None


def _closed_form(variables: list[Atom], m: Monomial) -> tuple[list[Atom], Poly] | None:
    for x in variables:
        if x.space == INTEGER:
            own, others = separate(m, {x})
            with assuming(regions.split_tests(others)[0]):
                value = series.closed_form(x, own)
            if value is not None:
                return [y for y in variables if y != x], of(others) * value
    return None


REDUCTIONS += [_normalisation, _cancellation, _bit_test, _closed_form]


@builds("sum")
def _rebuild(_: Atom, variables: list[Atom], args: list[Poly]) -> Poly:
    return total(variables, args[0])
