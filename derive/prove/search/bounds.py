"""The standard inequalities. Each gives polynomials that are at most the one it is given."""

from __future__ import annotations

from collections.abc import Iterator

from derive.prove.normal.binding import opened, substitute
from derive.prove.normal.definedness import is_total
from derive.prove.normal.intervals import INF, NIL
from derive.prove.normal.poly import ONE, ZERO, Atom, Poly, add, constant, of, raised, ratio
from derive.prove.normal.regions import is_member
from derive.prove.normal.scalars import divide, exp
from derive.prove.normal.signs import GE, LE, NE, has_sign, plain_test, span
from derive.prove.normal.state import current, intern, tests_in
from derive.prove.normal.sums import total
from derive.prove.search.rewrites import reachable

Bound = tuple[str, Poly]


def linear_in(p: Poly, *kinds: str) -> Iterator[tuple[Atom, Poly]]:
    """Each atom of these kinds that has terms of degree one, with their coefficient."""
    for atom in p.atoms:
        if atom.kind in kinds:
            terms = {
                tuple(f for f in m if f != (atom, 1)): c
                for m, c in p.terms.items()
                if (atom, 1) in m
            }
            if terms:
                yield atom, Poly(terms)


def side_of(p: Poly) -> int:
    return 1 if has_sign(p, GE) else -1 if has_sign(p, LE) else 0


def tangents(p: Poly) -> Iterator[Bound]:
    """log u >= 1 - 1/u and e^u >= e^v (1 + u - v). Inside a sum, they give Jensen and Gibbs."""
    groups: dict[Poly, list[Poly]] = {}
    for atom, coefficient in linear_in(p, "log"):
        if side := side_of(coefficient):
            scale, weight = (coefficient * side).primitive()
            groups.setdefault(weight, []).append(atom.poly * (scale * side))
    for weight, logs in groups.items():
        # Terms without a logarithm may be the logarithms of exponentials.
        everything = [divide(p, weight)] if len(weight.terms) == 1 and has_sign(weight, NE) else []
        for chosen in dict.fromkeys((add(logs), *everything, *logs)):
            scale = chosen.primitive()[0] if chosen in logs else add(logs).primitive()[0]
            unit = chosen * ratio(1, scale)
            yield "tangent of the logarithm", p + weight * (ONE - exp(-unit) - unit) * scale
    exponents = {m: add(a.args[0] * e for a, e in m if a.kind == "exp") for m in p.terms}
    for u in dict.fromkeys(u for u in exponents.values() if u):
        part = Poly({m: c for m, c in p.terms.items() if exponents[m] == u})
        if has_sign(part, GE):
            for v in dict.fromkeys(exponents.values()) | {ZERO: None}:
                if v != u and is_total(u - v):
                    yield "tangent of the exponential", p - part + part * exp(v - u) * (u - v + 1)


def below_maxima(p: Poly) -> Iterator[Bound]:
    """A maximum is at least the body at any element."""
    for atom, coefficient in linear_in(p, "max"):
        if has_sign(coefficient, GE):
            (x,), (body, guard) = opened(atom)
            for element in _elements(p, x):
                if has_sign(substitute(guard, {x: element.poly}), NE):
                    gap = substitute(body, {x: element.poly}) - atom.poly
                    yield "maximum", p + coefficient * gap


def below_their_maxima(p: Poly) -> list[Atom]:
    """The same as tests to assume, for the maxima that are not terms of p."""
    tests = []
    for atom in reachable(p, "max"):
        (x,), (body, guard) = opened(atom)
        if guard == ONE and atom not in p.atoms:
            for element in _elements(p, x):
                tests += tests_in(plain_test(atom.poly - substitute(body, {x: element.poly}), GE))
    return tests


def below_by_means(p: Poly) -> Iterator[Bound]:
    """A maximum is at least the body's mean under any distribution."""
    for atom, coefficient in linear_in(p, "max"):
        (x,), (body, guard) = opened(atom)
        if guard != ONE or x.space.abstract is None or not has_sign(coefficient, GE):
            continue
        laws = [a for a in sorted(p.inside) if a.kind == "call" and a.data.outcomes == (x.space,)]
        for law in dict.fromkeys(
            intern("call", a.data, (x.poly, *a.args[1:]), space=a.space) for a in laws
        ):
            if not law.loose and not any(law.data.orders):
                yield "maximum", p + coefficient * (total([x], law.poly * body) - atom.poly)


def one_term(p: Poly) -> Iterator[Bound]:
    """A sum of terms that are not negative is at least any one of them."""
    for atom, coefficient in linear_in(p, "sum"):
        if len(atom.bound) == 1 and has_sign(coefficient, GE):
            (x,), (body,) = opened(atom)
            if has_sign(body, GE):
                for element in _elements(p, x):
                    yield (
                        "sign of a sum",
                        p + coefficient * (substitute(body, {x: element.poly}) - atom.poly),
                    )


def _elements(p: Poly, x: Atom) -> list[Atom]:
    """What p mentions that x could stand for."""
    atoms = sorted(p.inside, reverse=True)
    return [a for a in atoms if a.kind != "test" and not a.loose and is_member(a.poly, x)]


def monotone_images(p: Poly) -> Iterator[Bound]:
    """Not bounds, but of the same sign: f(a) - f(b) for a - b, where f undoes a log or a root."""
    a, b = (Poly({m: c * s for m, c in p.terms.items() if c * s > 0}) for s in (1, -1))
    if any(len(m) == 1 and m[0][0].kind == "log" and m[0][0].height for m in p.terms):
        yield "monotone functions", exp(a) - exp(b)
    has_root = any(type(e) is not int and x.kind != "exp" for m in p.terms for x, e in m)
    if has_root and b and has_sign(a, GE):
        yield "monotone functions", a * a - b * b


def by_assumptions(p: Poly) -> Iterator[Bound]:
    """Take away a multiple of something known to be at least zero, so that a term cancels."""
    known = [a.args[0] for a in sorted(current().assumed) if a.data not in (NE, NIL)]
    for atom, coefficient in linear_in(p, "var", "call", "random", "abs", "sum", "mean", "max"):
        if not (side := side_of(coefficient)):
            continue
        gaps = [gap for gap in known if (c := gap.terms.get(((atom, 1),))) and c * side > 0]
        end = span(atom.poly)[side < 0]
        if abs(end) != INF and coefficient.number is None:
            gaps.append((atom.poly - constant(end)) * side)
        for gap in gaps:
            yield "assumed bounds", p - coefficient * gap * ratio(1, gap.terms[((atom, 1),)])


def completed_squares(p: Poly) -> Iterator[Bound]:
    """a x^2 + b x + c >= c - b^2 / 4a, for a positive number a."""
    for m, a in p.terms.items():
        if (
            a > 0
            and m
            and all(type(e) is int and e % 2 == 0 or atom.kind == "exp" for atom, e in m)
        ):
            root = of((atom, ratio(e, 2)) for atom, e in m)
            (x, e), inverse = m[0], ONE
            for atom, k in m:
                inverse *= raised(atom, -ratio(k, 2))
            b = Poly({n: c for n, c in p.terms.items() if (x, ratio(e, 2)) in n}) * inverse
            if b and is_total(b):
                yield "squares", p - (root + b * ratio(1, 2 * a)) ** 2 * a
                return


def lower_bounds(p: Poly) -> Iterator[Bound]:
    for rule in (
        below_by_means,
        below_maxima,
        tangents,
        completed_squares,
        by_assumptions,
        one_term,
        monotone_images,
    ):
        yield from rule(p)
