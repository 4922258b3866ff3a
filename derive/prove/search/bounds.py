"""The standard inequalities. Each gives polynomials that are at most the one it is given."""

from __future__ import annotations

from collections.abc import Iterator

from derive.prove.normal.binding import opened, substitute
from derive.prove.normal.intervals import INF, NIL
from derive.prove.normal.poly import ONE, ZERO, Atom, Poly, add, constant, of, raised, ratio
from derive.prove.normal.regions import is_member
from derive.prove.normal.scalars import divide, exp
from derive.prove.normal.signs import GE, LE, NE, has_sign, is_total, span
from derive.prove.normal.state import current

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
            for element in sorted(p.inside, reverse=True):
                if element.kind != "test" and not element.loose and is_member(element.poly, x):
                    if has_sign(substitute(guard, {x: element.poly}), NE):
                        gap = substitute(body, {x: element.poly}) - atom.poly
                        yield "maximum", p + coefficient * gap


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
    for rule in (below_maxima, tangents, completed_squares, by_assumptions):
        yield from rule(p)
