"""Common denominators and irreducible factors."""

from __future__ import annotations

import math
from fractions import Fraction

from flint import fmpz_mpoly_ctx

from derive.prove.normal.budget import spend
from derive.prove.normal.poly import Atom, Number, Poly, add, multiply, of, raised, ratio, tidy

# Factoring cannot be interrupted, so it is kept to small polynomials.
MAX_TERMS, MAX_DEGREE, MAX_ATOMS, MAX_BITS = 60, 40, 12, 400


def lowest_powers(p: Poly) -> dict[Atom, Number]:
    tables = [dict(m) for m in p.terms]
    lowest = {atom: min(table.get(atom, 0) for table in tables) for atom in p.atoms}
    return {atom: e for atom, e in lowest.items() if e}


def numerator(p: Poly) -> tuple[Poly, dict[Atom, Number]]:
    """A polynomial without denominators or common factors, and the powers taken out of it."""
    taken: dict[Atom, Number] = {}
    while lowest := lowest_powers(p):
        for atom, e in lowest.items():
            taken[atom] = tidy(taken.get(atom, 0) + e)
        # Every factor meets its like in some monomial, but not in all, so fold them afterwards.
        p = _refold(p * of((atom, -e) for atom, e in lowest.items()))
    return p, {atom: e for atom, e in taken.items() if e}


def _refold(p: Poly) -> Poly:
    def is_overdue(atom: Atom, e: Number) -> bool:
        return atom.fold is not None and e >= atom.fold[0]

    if not any(is_overdue(*factor) for m in p.terms for factor in m):
        return p
    return add(multiply(raised(*factor) for factor in m) * c for m, c in p.terms.items())


def irreducible(p: Poly) -> tuple[Number, list[tuple[Poly, int]]]:
    """A number and oriented factors, for a polynomial without denominators. Atoms are unknowns."""
    content, p = p.primitive()
    if p.number is not None:
        return content * p.offset, []
    found = [(p, 1)]
    if any(len(m) > 1 or (m and m[0][1] != 1) for m in p.terms):
        content, found = _by_flint(content, p)
    factors = []
    for factor, times in found:
        sign, factor = factor.oriented()
        content *= sign**times
        factors.append((factor, times))
    return content, factors


def _by_flint(content: Number, p: Poly) -> tuple[Number, list[tuple[Poly, int]]]:
    atoms, tables = p.atoms, [dict(m) for m in p.terms]
    scales = [math.lcm(*(table.get(atom, 0).denominator for table in tables)) for atom in atoms]
    rows = [
        tuple(int(table.get(atom, 0) * scale) for atom, scale in zip(atoms, scales, strict=True))
        for table in tables
    ]
    degree, bits = max(map(sum, rows)), max(c.numerator.bit_length() for c in p.terms.values())
    if len(rows) > MAX_TERMS or degree > MAX_DEGREE or len(atoms) > MAX_ATOMS or bits > MAX_BITS:
        return content, [(p, 1)]
    spend(10 + len(rows) * degree)
    ring = fmpz_mpoly_ctx.get(("x", len(atoms)))
    try:
        unit, factors = ring.from_dict(dict(zip(rows, p.terms.values(), strict=True))).factor()
    except OverflowError:  # python-flint cannot sort factors with large coefficients.
        return content, [(p, 1)]

    def back(terms: dict[tuple[int, ...], int]) -> Poly:
        return Poly(
            {
                tuple(
                    (atom, ratio(int(e), scale))
                    for atom, e, scale in zip(atoms, row, scales, strict=True)
                    if e
                ): int(c)
                for row, c in terms.items()
            }
        )

    found = [(back(factor.to_dict()), int(times)) for factor, times in factors]
    return tidy(content * Fraction(int(unit))), found
