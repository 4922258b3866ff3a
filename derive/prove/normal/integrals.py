"""Definite integrals. An antiderivative is guessed, and trusted only after it is differentiated.

An atom of kind `integral` binds a variable in its first argument. Its data says which of the two
ends are finite, and those follow.
"""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from dataclasses import replace

from derive.prove.normal.binding import bind, opened, refresh, substitute
from derive.prove.normal.budget import GiveUp, spend
from derive.prove.normal.definedness import is_total
from derive.prove.normal.derivatives import SLOPES, derivative
from derive.prove.normal.factors import numerator
from derive.prove.normal.functions import function, pi
from derive.prove.normal.intervals import NEG, POS
from derive.prove.normal.limits import exact_limit, growing, is_continuous
from derive.prove.normal.poly import (
    ONE,
    REAL,
    ZERO,
    Atom,
    Monomial,
    Number,
    Poly,
    Space,
    add,
    of,
    raised,
    separate,
)
from derive.prove.normal.scalars import HALF, divide, exp, log, power
from derive.prove.normal.signs import GE, LE, has_sign, sign
from derive.prove.normal.state import builds, fresh, intern, use

MAX_STEPS = 8
End = Poly | None


def between(low: End, high: End) -> Atom:
    """A variable of integration. It knows its bounds only if they are surely in order."""
    if low is None or high is None or has_sign(high - low, GE):
        return fresh("x", Space(False, low, high, (True, True)))
    are_positive = has_sign(low, POS) and has_sign(high, POS)
    return fresh("x", Space(False, ZERO, None, (True, True)) if are_positive else REAL)


def integral(x: Atom, body: Poly, low: End, high: End) -> Poly:
    with contextlib.suppress(GiveUp):
        return _evaluated(x, body, low, high)
    y = fresh("x")
    body = substitute(body, {x: y.poly})
    if low is None or high is None or not _is_continuous(body, y):
        scale, unit = body.primitive()
        return _standing(y, unit, low, high) * scale
    use("antiderivative")
    terms = []
    for m, c in body.terms.items():
        own, others = separate(m, {y})
        try:
            value = _evaluated(y, of(own), low, high)
        except GiveUp:
            value = _standing(y, of(own), ZERO, high) - _standing(y, of(own), ZERO, low)
        terms.append(value * of(others) * c)
    return add(terms)


def _standing(x: Atom, body: Poly, low: End, high: End) -> Poly:
    if low is not None and low == high:
        return ZERO
    ends = [end for end in (low, high) if end is not None]
    return bind("integral", (low is not None, high is not None), [x], [body, *ends]).poly


def _is_continuous(body: Poly, x: Atom) -> bool:
    """On the whole line."""
    plain = "var", "exp", "log", "group", "abs", "sum"
    others = (atom for atom in body.inside if x in atom.inside and atom.kind not in plain)
    return all(is_continuous(atom, x) for atom in others) and is_total(body)


def _of_integral(atom: Atom, x: Atom) -> Poly:
    (y,), (body, *ends) = opened(atom)
    if x in body.inside or len(ends) < 2 or not _is_continuous(body, y):
        raise GiveUp("a derivative under an integral")
    use("antiderivative")
    low, high = (substitute(body, {y: end}) * derivative(end, x) for end in ends)
    return high - low


SLOPES["integral"] = _of_integral


def _evaluated(x: Atom, body: Poly, low: End, high: End) -> Poly:
    use("antiderivative")
    for atom in sorted(body.inside):
        if atom.kind in ("test", "abs") and x in atom.inside:
            return _in_two(x, body, atom.args[0], low, high)
    whole = _antiderivative(body, x, MAX_STEPS)
    if numerator(derivative(whole, x) - body)[0] or not is_total(whole):
        raise GiveUp("not an antiderivative on the whole interval")
    if low is not None and high is not None and (x.space.low, x.space.high) != (low, high):
        return substitute(whole, {x: high}) - substitute(whole, {x: low})
    return _at_end(x, whole, high, 1) - _at_end(x, whole, low, -1)


def _in_two(x: Atom, body: Poly, form: Poly, low: End, high: End) -> Poly:
    line = form.linear(x)
    if line is None or line[0].number is None:
        raise GiveUp("a corner that cannot be placed")
    corner = divide(-line[1], line[0])
    if corner in (low, high):
        raise GiveUp("a corner that is not decided")
    if (low is not None and not has_sign(corner - low, GE)) or (
        high is not None and not has_sign(corner - high, LE)
    ):
        raise GiveUp("a corner that cannot be placed")
    pieces = [(between(*ends), ends) for ends in ((low, corner), (corner, high))]
    return add(_evaluated(y, refresh(substitute(body, {x: y.poly})), *ends) for y, ends in pieces)


def _at_end(x: Atom, p: Poly, end: End, side: int) -> Poly:
    n = growing()
    near = n.poly * side if end is None else end - raised(n, -1) * side
    return exact_limit(n, substitute(p, {x: near}))


def _antiderivative(p: Poly, x: Atom, steps: int) -> Poly:
    terms = []
    for m, c in p.terms.items():
        own, others = separate(m, {x})
        terms.append(_of_monomial(own, x, steps) * of(others) * c)
    return add(terms)


def _of_monomial(m: Monomial, x: Atom, steps: int) -> Poly:
    spend(50)
    if not steps:
        raise GiveUp("no antiderivative was found")
    f, exponent = of(m), add(atom.args[0] * e for atom, e in m if atom.kind == "exp")
    bases = [a.args[0] for a in (*f.atoms, *exponent.atoms) if a.kind in ("group", "log")]
    for inner in (exponent, *bases):
        if shift := _centre(inner, x, inner is exponent):
            y = fresh("x")
            moved = _antiderivative(substitute(f, {x: y.poly + shift}), y, steps - 1)
            return substitute(moved, {y: x.poly - shift})
    if (known := _from_table(m, exponent, x)) is not None:
        return known
    # A guess whose derivative holds a multiple of f leaves a remainder: integration by parts.
    options = []
    for guess in _guesses(m, exponent, x):
        slope = derivative(guess, x)
        parts = ((*separate(n, {x}), c) for n, c in slope.terms.items())
        if times := Poly({rest: c for own, rest, c in parts if own == m}):
            options.append((divide(guess, times), f - divide(slope, times)))
    for guess, left in options:
        if not numerator(left)[0]:
            return guess
    for guess, left in options:
        if all(_size(n, x) < _size(m, x) for n in left.terms):
            return guess + _antiderivative(left, x, steps - 1)
    raise GiveUp("no antiderivative was found")


def _size(m: Monomial, x: Atom) -> tuple[Number, Number]:
    own = separate(m, {x})[0]
    logs = sum(max(e, -e) for atom, e in own if atom.kind == "log")
    return logs, sum(max(e, -e) for atom, e in own if atom.kind != "exp")


def _centre(p: Poly, x: Atom, is_exponent: bool) -> Poly | None:
    """The root of a linear polynomial, or the vertex of a quadratic."""
    slope = derivative(p, x)
    line = slope.linear(x) if is_exponent or x in slope.inside else p.linear(x)
    if line is None or not all(line) or any(a.kind == "log" and x in a.inside for a in p.inside):
        return None
    return divide(-line[1], line[0])


def _from_table(m: Monomial, exponent: Poly, x: Atom) -> Poly | None:
    if m == ((x, -1),):
        return log(x.poly)
    is_bell = all(atom.kind == "exp" for atom, _ in m)
    is_cauchy = len(m) == 1 and m[0][0].kind == "group" and m[0][1] == -1
    if not m or not (is_bell or is_cauchy):
        return None
    p = exponent if is_bell else m[0][0].args[0]
    b = add(part for part in p.parts() if x not in part.inside)
    a = (p - b) * raised(x, -2)
    if x in a.inside:
        return None
    if is_bell and has_sign(a, NEG):
        root = power(-a, HALF)
        return divide(power(pi(), HALF) * function("erf", root * x.poly) * exp(b), root * 2)
    if is_cauchy and sign(a * b) == POS:
        root = power(divide(a, b), HALF)
        return divide(function("atan", root * x.poly), root * b)
    return None


def _guesses(m: Monomial, exponent: Poly, x: Atom) -> Iterator[Poly]:
    f = of(m)
    if exponent and (slope := derivative(exponent, x)):
        yield divide(f, slope)
    yield f * x.poly
    for atom, e in m:
        if atom.kind in ("group", "log", "fn"):
            inner = atom.args[0] if atom.kind == "group" else atom.poly
            if slope := derivative(inner, x):
                yield divide(f * inner, slope) * (log(inner) if e == -1 else ONE)
        if atom.kind == "group" and e == -1:
            yield log(atom.args[0])
        if atom.kind == "call" and len(atom.args) == 1 and atom.data.orders[0]:
            lower = replace(atom.data, orders=(atom.data.orders[0] - 1,))
            yield f * raised(atom, -1) * intern("call", lower, atom.args).poly
        if atom.kind == "fn" and atom.data in ("sin", "cos"):
            other = function("cos" if atom.data == "sin" else "sin", atom.args[0])
            yield f * raised(atom, -1) * other


@builds("integral")
def _rebuild(atom: Atom, variables: list[Atom], args: list[Poly]) -> Poly:
    ends = iter(args[1:])
    low, high = (next(ends) if is_finite else None for is_finite in atom.data)
    x = between(low, high)
    return integral(x, substitute(args[0], {variables[0]: x.poly}), low, high)
