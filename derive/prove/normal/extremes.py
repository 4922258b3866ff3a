"""Maxima and products. Their atoms have a body and, as second argument, the tests of the range."""

from __future__ import annotations

from derive.prove.normal.binding import bind, opened, substitute
from derive.prove.normal.budget import GiveUp
from derive.prove.normal.definedness import is_total
from derive.prove.normal.intervals import POS
from derive.prove.normal.poly import ONE, ZERO, Atom, Poly, Space, add, multiply, of, separate
from derive.prove.normal.regions import anchoring, solved, trimmed
from derive.prove.normal.scalars import LOGS, exp, factored, general_power, log, power
from derive.prove.normal.signs import GE, LE, NE, has_sign
from derive.prove.normal.state import assuming, builds, tests_in, use
from derive.prove.normal.sums import total


def _apart(x: Atom, body: Poly, signs: int) -> tuple[Poly, Poly, Poly]:
    """(a, b, c) with body = a + b c, no x in a or b, and b of one of these signs."""
    moving = add(part for part in body.parts() if x in part.inside)
    if not moving:
        return body, ZERO, ZERO
    scale, unit = moving.primitive()
    factor = ONE * scale
    shared = set.intersection(*(set(separate(m, {x})[1]) for m in unit.terms))
    for atom, e in sorted(shared):
        if atom.kind != "test" and has_sign(of([(atom, e)]), signs):
            unit = Poly({tuple(f for f in m if f[0] != atom): c for m, c in unit.terms.items()})
            factor *= of([(atom, e)])
    if moving != body or factor != ONE:
        use("maximum")
    return body - moving, factor, unit


def maximum(x: Atom, body: Poly, guard: Poly) -> Poly:
    if not guard:
        raise GiveUp("a maximum over nothing")
    if len(guard.terms) == 1 and (only := solved([x], next(iter(guard.terms)))):
        return substitute(body, {x: only[1]})
    fixed, factor, unit = _apart(x, body, GE)
    return fixed + factor * bind("max", None, [x], [unit, guard]).poly if unit else fixed


def argmax(x: Atom, body: Poly, guard: Poly) -> Poly:
    """The first element at which the body is largest."""
    space = x.space if x.space.abstract is not None else Space(integer=x.space.integer)
    unit = _apart(x, body, POS)[2]
    with assuming(tests_in(guard)):
        if len(unit.terms) == 1 and has_sign(unit, POS):
            use("monotone functions")
            unit = _apart(x, log(unit), POS)[2]
    return bind("argmax", None, [x], [unit, guard], space).poly


def product(x: Atom, body: Poly, guard: Poly) -> Poly:
    """Positive factors become the exponential of a sum. Others stay in atoms of kind `product`."""
    if not guard:
        return ONE
    if len(guard.terms) > 1:
        raise GiveUp("the range of a product is not a plain condition")
    use("products")
    if x not in body.inside and (body.number is not None or is_total(body)):
        return general_power(body, total([x], guard))
    with assuming(tests_in(guard)):
        c, factors = factored(body)
        if not c or any(type(e) is not int and not has_sign(base, POS) for base, e in factors):
            c, factors = 1, [(body, 1)]
        logs, kept = [], []
        for base, e in factors:
            if has_sign(base, LE) and has_sign(base, NE) and type(e) is int:
                base, c = -base, -c if e % 2 else c
            if has_sign(base, POS):
                logs.append(log(base) * e)
            else:
                kept.append((base, e))
    result = exp(total([x], guard * add(logs)))
    if c != 1:
        result *= general_power(ONE * c, total([x], guard))
    return result * multiply(power(_plain_product(x, base, guard), e) for base, e in kept)


def _plain_product(x: Atom, base: Poly, guard: Poly) -> Poly:
    if x not in base.inside and is_total(base):
        return general_power(base, total([x], guard))
    if change := anchoring([x], max(base.terms)):
        base, guard = (substitute(p, dict([change])) for p in (base, guard))
        if not guard or not base:
            return product(x, base, guard)
    layers, is_thin = trimmed([x], next(iter(guard.terms)))
    if not is_thin and solved([x], next(iter(layers.terms))) is None:
        return bind("product", None, [x], [base, layers]).poly
    # Each layer has one point at most, where the product is 1 + (base - 1).
    return multiply(total([x], layer * (base - 1)) + 1 for layer in layers.parts())


def _log_of_product(atom: Atom) -> Poly:
    (x,), (base, guard) = opened(atom)
    return total([x], guard * log(base))


LOGS["product"] = _log_of_product


@builds("max", "argmax", "product")
def _rebuild(atom: Atom, variables: list[Atom], args: list[Poly]) -> Poly:
    return {"max": maximum, "argmax": argmax, "product": product}[atom.kind](variables[0], *args)
