"""What the assumptions say about the size and the sign of a polynomial; and tests of signs."""

from __future__ import annotations

import math
from collections.abc import Callable
from fractions import Fraction

from flint import arb

from derive.prove.normal.budget import spend
from derive.prove.normal.factors import irreducible, numerator
from derive.prove.normal.intervals import (
    ANY,
    INF,
    NEG,
    NIL,
    POS,
    REALS,
    Interval,
    Row,
    mirrored,
    point,
    product_signs,
    project,
    with_signs,
)
from derive.prove.normal.poly import (
    INTEGER,
    ONE,
    ZERO,
    Atom,
    Monomial,
    Number,
    Poly,
    Space,
    add,
    is_whole,
    raised,
)
from derive.prove.normal.state import builds, cache, current, intern, unaware_of

GE, LE, NE = NIL | POS, NEG | NIL, NEG | POS
# Bounds by the kind of atom; ranges.py fills it.
RANGES: dict[str, Callable[[Atom], Interval]] = {}


def test(p: Poly, signs: int) -> Poly:
    """1 where the sign of p is among these, else 0. The assumptions may settle it."""
    result = plain_test(*_cleared(p, signs))
    if (atom := result.atom) is None:
        return result
    possible = sign(atom.args[0])
    if not possible & atom.data:
        return ZERO
    if not possible & ~atom.data:
        return ONE
    if atom.data == NE and possible != ANY and p.is_integer:
        return plain_test(atom.args[0], possible & NE)
    return result


def _cleared(p: Poly, signs: int) -> tuple[Poly, int]:
    """The same test without denominators and common factors, where their signs are known.

    A denominator has the sign of its reciprocal.
    """
    if _is_linear(p) or not can_clear(p):
        return p, signs
    top, taken = numerator(p)
    for atom, e in taken.items():
        side = sign(raised(atom, e))
        if side == NEG:
            top = -top
        elif side != POS and not (signs in (NIL, NE) and (e < 0 or side == NE)):
            top *= raised(atom, e % 2 if type(e) is int and e < 0 else e)
    return top, signs


def _is_linear(p: Poly) -> bool:
    return all(not m or (len(m) == 1 and m[0][1] == 1) for m in p.terms)


def plain_test(p: Poly, signs: int) -> Poly:
    """A test in its one written form: p >= 0, p > 0, p = 0 or p != 0, and never > for integers."""
    if (c := p.number) is not None:
        return ONE if signs & (POS if c > 0 else NEG if c < 0 else NIL) else ZERO
    p = p.primitive()[1]
    if signs in (NIL, NE):
        p = p.oriented()[1]
    else:
        if signs & NEG:
            p, signs = -p, mirrored(signs)
        if p.is_integer:
            step = math.gcd(*[int(c) for m, c in p.terms.items() if m])
            p, signs = p - 1 if signs == POS else p, GE
            if step > 1:
                p = (p - p.offset % step) * Fraction(1, step)
    return intern("test", signs, (p,), space=INTEGER).poly


def negation(atom: Atom) -> Poly:
    return plain_test(atom.args[0], ANY & ~atom.data)


@builds("test")
def _rebuild_test(atom: Atom, _: list[Atom], args: list[Poly]) -> Poly:
    return test(args[0], atom.data)


def within(p: Poly, space: Space) -> Poly:
    """The tests that p is between the bounds of the space."""
    above, below = (POS if is_open else GE for is_open in space.is_open)
    low = ONE if space.low is None else plain_test(p - space.low, above)
    return low if space.high is None else low * plain_test(space.high - p, below)


def has_sign(p: Poly, signs: int) -> bool:
    return not sign(p) & ~signs


def sign(p: Poly) -> int:
    """The signs that p may have. None at all if the assumptions contradict each other."""
    if (c := p.number) is not None:
        return POS if c > 0 else NEG if c < 0 else NIL
    known = cache()
    key = "sign", p
    if key not in known:
        known[key] = signs = span(p).signs
        if signs & NIL and _is_assumed_nonzero(p):
            known[key] = signs = signs & NE
        if signs & (signs - 1) and p.atom is None:
            known[key] = signs & _sign_of_factors(p)
        elif signs & NIL and p.atom is not None and p.atom.kind in ("group", "abs", "flip"):
            known[key] = signs if sign(p.atom.args[0]) & NIL else signs & NE
    return known[key]


def _is_assumed_nonzero(p: Poly) -> bool:
    assumed = current().assumed
    return any(a.data == NE for a in assumed) and plain_test(p, NE).atom in assumed


def _sign_of_factors(p: Poly) -> int:
    factors: list[tuple[Poly, Number]]
    if len(p.terms) == 1:
        ((m, c),) = p.terms.items()
        factors = [(atom.poly, e) for atom, e in m]
    elif _is_linear(p) or not can_clear(p):
        return ANY
    else:
        top, taken = numerator(p)
        c, found = irreducible(top)
        factors = [*found, *((atom.poly, e) for atom, e in taken.items())]
        if not taken and len(found) == 1 and found[0][1] == 1:
            return ANY
    signs = POS if c > 0 else NEG if c < 0 else NIL
    for factor, e in factors:
        own = sign(factor)
        if own and (type(e) is not int or e % 2 == 0):
            own = own & NIL | (POS if own & NE else 0)
        signs = product_signs(signs, own)
    return signs


def can_clear(p: Poly) -> bool:
    """Whether no denominator of p can vanish where p is defined. A guard may hide one that does."""
    if not any(atom.kind == "test" or atom.bound for atom in p.inside):
        return True
    return all(has_power(*factor) for m in p.terms for factor in m)


def has_power(atom: Atom, e: Number) -> bool:
    base = atom.args[0] if atom.kind == "group" else atom.poly
    return (e > 0 or has_sign(base, NE)) and (type(e) is int or has_sign(base, GE))


def span(p: Poly) -> Interval:
    """Bounds on p. Each monomial counts as an unknown of its own in a linear program."""
    if (c := p.number) is not None:
        return point(c)
    known = cache()
    if p not in known:
        known[p] = REALS  # What a question that leads back here is told.
        found = _linear_span(p)
        if not found.is_empty:
            if found.signs in (GE, LE) and _is_assumed_nonzero(p):
                found = found.meet(with_signs(found.signs & NE))
            if p.is_integer:
                found = _rounded(found)
        known[p] = found
    return known[p]


def _rounded(found: Interval) -> Interval:
    low, high = found.low, found.high
    if low != -INF:
        low = math.floor(low) + 1 if found.low_open else math.ceil(low)
    if high != INF:
        high = math.ceil(high) - 1 if found.high_open else math.floor(high)
    return Interval(low, high, low == -INF, high == INF)


def _linear_span(p: Poly) -> Interval:
    index = _constraints()
    ranges: dict[Monomial, Interval] = {}
    rows: list[Row] = []
    pending = [m for m in p.terms if m]
    while pending:
        m = pending.pop()
        if m in ranges:
            continue
        ranges[m] = _monomial_span(m)
        for row in (*index.get(m, ()), *_relations(m)):
            entries, strict = row
            if len(entries) == 1 + (() in entries):
                ranges[m] = ranges[m].meet(_solved(entries[m], entries.get((), 0), strict))
            elif row not in rows:
                rows.append(row)
                pending += [other for other in entries if other]
    spend(1 + len(ranges))
    if not rows:
        found = point(p.offset)
        for m, known in ranges.items():
            found = found.plus(known.scaled(p.terms[m]))
        return found
    for m, known in ranges.items():
        low, high, low_open, high_open = _rounded(known) if is_whole(m) else known
        if low != -INF:
            rows.append(({m: 1, (): -low} if low else {m: 1}, low_open))
        if high != INF:
            rows.append(({m: -1, (): high} if high else {m: -1}, high_open))
    return project(p.terms, rows)


def _solved(slope: Number, offset: Number, strict: bool) -> Interval:
    return Interval(-offset, INF, strict, True).scaled(
        slope if slope in (1, -1) else 1 / Fraction(slope)
    )


def _constraints() -> dict[Monomial, list[Row]]:
    """The assumed inequalities, filed under each monomial that they mention."""
    known = cache()
    if "constraints" not in known:
        state = current()
        index = known["constraints"] = {}
        for atom in (*sorted(state.assumed), *state.declared):
            p = atom.args[0]
            sides = [] if atom.data == NE else [p, -p] if atom.data == NIL else [p]
            rows = [(side.terms, atom.data == POS) for side in sides]
            rows += [row for a in p.atoms if a.kind == "abs" for row in _around_zero(a)]
            for row in rows:
                for m in row[0]:
                    index.setdefault(m, []).append(row)
    return known["constraints"]


def _around_zero(size: Atom) -> list[Row]:
    return [((size.poly + size.args[0] * side).terms, False) for side in (1, -1)]


def _relations(m: Monomial) -> list[Row]:
    """Inequalities that tie a lone atom to other monomials."""
    if len(m) > 1 or m[0][1] != 1:
        return []
    atom = m[0][0]
    if atom.kind == "abs":
        side = 1 if has_sign(atom.args[0], GE) else -1 if has_sign(atom.args[0], LE) else 0
        return _around_zero(atom) + [((atom.args[0] * side - atom.poly).terms, False)] * abs(side)
    if atom.kind == "fn" and atom.data == "floor":
        gap = atom.args[0] - atom.poly
        return [(gap.terms, False), ((ONE - gap).terms, True)]
    space, rows = atom.space, []
    if space.low is not None and space.low.number is None:
        rows.append(((atom.poly - space.low).terms, space.is_open[0]))
    if space.high is not None and space.high.number is None:
        rows.append(((space.high - atom.poly).terms, space.is_open[1]))
    return rows


def _monomial_span(m: Monomial) -> Interval:
    if len(m) == 1 and m[0][1] == 1:
        return _atom_span(m[0][0])
    found = None
    if len(exps := [atom.args[0] * e for atom, e in m if atom.kind == "exp"]) > 1:
        found, m = exp_span(add(exps)), tuple(factor for factor in m if factor[0].kind != "exp")
    for atom, e in m:
        own = span(atom.poly).power(e)
        if e != 1 and own.signs == GE and has_sign(atom.poly, NE):
            own = own.meet(with_signs(POS))
        found = own if found is None else found.times(own)
    return found or REALS


def _atom_span(atom: Atom) -> Interval:
    if atom.kind in RANGES:
        # An assumption may lead from the body of one binder to another that uses the same names.
        with unaware_of(atom.bound):
            return RANGES[atom.kind](atom)
    space = atom.space
    low = None if space.low is None else space.low.number
    high = None if space.high is None else space.high.number
    return Interval(
        -INF if low is None else low,
        INF if high is None else high,
        low is None or space.is_open[0],
        high is None or space.is_open[1],
    )


def exp_span(p: Poly) -> Interval:
    found = span(p).through(arb.exp, {-INF: 0, 0: 1, INF: INF})
    return found.meet(with_signs(POS))
