"""Polynomials over atoms, with rational coefficients and exponents.

    kind       data                 arguments            meaning
    var                                                  a free or bound variable
    call       Function, orders     arguments            a derivative of the function, or itself
    random     Random               world, indices       its value in one outcome of the world
    test       signs                x                    1 if the sign of x is among them, else 0
    group      -                    x                    x itself, under a negative or broken power
    abs, log   -                    x                    |x| and log |x|
    exp        -                    monomial
    flip       -                    x, monomial          the sign of x to an integer power
    fn         name                 arguments            any other standard function
    sum        -                    monomial             over its bound variables; tests limit them

Other kinds are described where they are made. Every monomial keeps one invariant: where its tests
hold and its sums are not empty, all its factors are defined. Elsewhere it is zero.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from derive.prove.normal.budget import GiveUp, spend

Number = int | Fraction
Monomial = tuple[tuple["Atom", Number], ...]
MAX_BITS, _SMALL = 20_000, 2**30
# A monomial with more factors than this costs more than one unit of work.
_LONG = 16


@dataclass(frozen=True)
class Space:
    """What is known of a value: its bounds, and the abstract set or the list that it is from."""

    integer: bool = False
    low: Poly | None = None
    high: Poly | None = None
    is_open: tuple[bool, bool] = (False, False)
    abstract: Any = None
    values: tuple[Poly, ...] = ()

    @property
    def is_discrete(self) -> bool:
        return self.integer or self.abstract is not None or bool(self.values)

    @property
    def is_finite(self) -> bool:
        is_range = self.integer and self.low is not None and self.high is not None
        return is_range or self.abstract is not None or bool(self.values)

    def mentions(self, x: Atom) -> bool:
        return any(p is not None and x in p.inside for p in (self.low, self.high, *self.values))


REAL, INTEGER = Space(), Space(integer=True)


class Atom(int):
    """An interned factor. It is its own serial number, so it hashes and sorts like one."""

    kind: str
    data: Any
    args: tuple[Poly, ...]
    bound: tuple[Atom, ...]
    space: Space
    # The serial number of (kind, data).
    head: int
    # Itself and every atom below it; and the bound variables in it whose binder is further out.
    inside: frozenset[Atom]
    loose: frozenset[Atom]
    # How deep binders are nested in it.
    height: int
    # (n, p) if its nth power is the polynomial p.
    fold: tuple[int, Poly] | None

    # The polynomial that is just this atom.
    poly: Poly

    def __bool__(self) -> bool:
        return True

    def __repr__(self) -> str:
        if self.kind == "var":
            return f"{self.data[0]}#{int(self)}"
        label = self.kind if self.data is None else f"{self.kind}:{self.data}"
        return f"{label}{list(self.bound) or ''}({', '.join(map(repr, self.args))})"


class Poly:
    __slots__ = ("terms", "_hash", "_inside")

    def __init__(self, terms: dict[Monomial, Number]) -> None:
        self.terms = terms
        self._hash: int | None = None
        self._inside: frozenset[Atom] | None = None

    def __hash__(self) -> int:
        if self._hash is None:
            self._hash = hash(frozenset(self.terms.items()))
        return self._hash

    def __eq__(self, other: object) -> bool:
        return type(other) is Poly and self.terms == other.terms

    def __bool__(self) -> bool:
        return bool(self.terms)

    def __repr__(self) -> str:
        def show(monomial: Monomial, c: Number) -> str:
            factors = [repr(a) if e == 1 else f"{a!r}^{e}" for a, e in monomial]
            return "*".join([str(c)] * (c != 1 or not factors) + factors)

        return " + ".join(show(*term) for term in self.terms.items()) or "0"

    @property
    def inside(self) -> frozenset[Atom]:
        if self._inside is None:
            below = [a.inside for m in self.terms for a, _ in m]
            self._inside = below[0] if len(below) == 1 else _NOTHING.union(*below)
        return self._inside

    @property
    def atoms(self) -> list[Atom]:
        """The factors of its monomials, oldest first."""
        return sorted({a for m in self.terms for a, _ in m})

    @property
    def number(self) -> Number | None:
        if len(self.terms) > 1:
            return None
        return self.terms.get(()) if self.terms else 0

    @property
    def offset(self) -> Number:
        return self.terms.get((), 0)

    @property
    def atom(self) -> Atom | None:
        """The atom that it is, if it is just one."""
        if len(self.terms) == 1:
            ((m, c),) = self.terms.items()
            if c == 1 and len(m) == 1 and m[0][1] == 1:
                return m[0][0]
        return None

    @property
    def is_integer(self) -> bool:
        return all(type(c) is int and is_whole(m) for m, c in self.terms.items())

    def parts(self) -> Iterator[Poly]:
        return (Poly({m: c}) for m, c in self.terms.items())

    def linear(self, x: Atom) -> tuple[Poly, Poly] | None:
        """(a, b) if it is a x + b, with no x in either."""
        slope, rest = {}, {}
        for m, c in self.terms.items():
            own, others = separate(m, {x})
            if not own:
                rest[m] = c
            elif own == ((x, 1),):
                slope[others] = c
            else:
                return None
        return Poly(slope), Poly(rest)

    def primitive(self) -> tuple[Number, Poly]:
        """A positive number and a polynomial of coprime integers, whose product this is."""
        cs = self.terms.values()
        top, bottom = math.gcd(*[c.numerator for c in cs]), math.lcm(*[c.denominator for c in cs])
        if top == bottom or not top:
            return 1, self
        return ratio(top, bottom), self * ratio(bottom, top)

    def oriented(self) -> tuple[int, Poly]:
        """A sign, and whichever of p and -p has a positive leading coefficient."""
        return (1, self) if self.terms[max(self.terms)] > 0 else (-1, -self)

    def __add__(self, other: Poly | Number) -> Poly:
        return add((self, other if isinstance(other, Poly) else constant(other)))

    def __sub__(self, other: Poly | Number) -> Poly:
        return self + -other

    def __neg__(self) -> Poly:
        return Poly({m: -c for m, c in self.terms.items()})

    def __mul__(self, other: Poly | Number) -> Poly:
        if not isinstance(other, Poly):
            if other == 1:
                return self
            return Poly({m: tidy(c * other) for m, c in self.terms.items() if other})
        if self.terms == ONE.terms:
            return other
        if other.terms == ONE.terms:
            return self
        spend(len(self.terms) * len(other.terms))
        terms: dict[Monomial, Number] = {}
        for left, a in self.terms.items():
            for right, b in other.terms.items():
                merged, folded = _merge(left, right)
                if folded is None:
                    terms[merged] = terms.get(merged, 0) + a * b
                else:
                    for m, c in (Poly({merged: a * b}) * folded).terms.items():
                        terms[m] = terms.get(m, 0) + c
        return Poly({m: tidy(c) for m, c in terms.items() if c})

    def __pow__(self, n: int) -> Poly:
        """A power whose exponent is not negative."""
        if n <= 1:
            return self if n else ONE
        half = self ** (n // 2)
        return half * half * self if n % 2 else half * half


ZERO, ONE = Poly({}), Poly({(): 1})
_NOTHING: frozenset[Atom] = frozenset()


def tidy(c: Number) -> Number:
    if type(c) is int and -_SMALL < c < _SMALL:
        return c
    top, bottom = c.numerator, c.denominator
    if top.bit_length() > MAX_BITS or bottom.bit_length() > MAX_BITS:
        raise GiveUp("a number is too large")
    return top if bottom == 1 else c


def ratio(top: Number, bottom: Number) -> Number:
    return top * bottom if bottom in (1, -1) else tidy(Fraction(top, bottom))


def constant(c: Number) -> Poly:
    return Poly({(): tidy(c)} if c else {})


def of(factors: Iterable[tuple[Atom, Number]]) -> Poly:
    """Some of the factors of a monomial, in their order."""
    return Poly({tuple(factors): 1})


def raised(atom: Atom, exponent: Number) -> Poly:
    """An atom to a power. A broken exponent needs an atom that is not negative."""
    kept, folded = _fold(atom, tidy(exponent))
    result = atom.poly if kept == 1 else Poly({((atom, kept),): 1}) if kept else ONE
    return result if folded is None else result * folded


def add(polys: Iterable[Poly]) -> Poly:
    if type(polys) is list and len(polys) == 1:
        return polys[0]
    terms: dict[Monomial, Number] = {}
    for poly in polys:
        if not terms:
            terms.update(poly.terms)
            continue
        for m, c in poly.terms.items():
            if m not in terms:
                terms[m] = c
            elif total := terms[m] + c:
                terms[m] = tidy(total)
            else:
                del terms[m]
    return Poly(terms)


def multiply(polys: Iterable[Poly]) -> Poly:
    return math.prod(polys, start=ONE)


def separate(monomial: Monomial, atoms: Any) -> tuple[Monomial, Monomial]:
    """The factors that contain one of the atoms, and the others."""
    own: list[tuple[Atom, Number]] = []
    others: list[tuple[Atom, Number]] = []
    for factor in monomial:
        (others if factor[0].inside.isdisjoint(atoms) else own).append(factor)
    return tuple(own), tuple(others)


def is_whole(monomial: Monomial) -> bool:
    return all(a.space.integer and type(e) is int and e > 0 for a, e in monomial)


def _merge(left: Monomial, right: Monomial) -> tuple[Monomial, Poly | None]:
    if not left or not right:
        return left or right, None
    if len(left) + len(right) > _LONG:
        spend((len(left) + len(right)) // _LONG)
    exponents, folded = dict(left), None
    for atom, e in right:
        if atom not in exponents:
            exponents[atom] = e
            continue
        exponents[atom], extra = _fold(atom, tidy(exponents[atom] + e))
        if not exponents[atom]:
            del exponents[atom]
        if extra is not None:
            folded = extra if folded is None else folded * extra
    return tuple(sorted(exponents.items())), folded


def _fold(atom: Atom, exponent: Number) -> tuple[Number, Poly | None]:
    if atom.kind == "test":
        return int(exponent != 0), None
    if atom.fold is None:
        return exponent, None
    period, value = atom.fold
    times = exponent // period
    kept = tidy(exponent - times * period)
    if times > 0:
        return kept, value**times
    if times and (c := value.number):
        return kept, constant(ratio(1, c)) ** -times
    return exponent, None
