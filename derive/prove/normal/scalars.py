"""Fractions, powers, logarithms and absolute values."""

from __future__ import annotations

import math
from collections.abc import Callable
from fractions import Fraction

from derive.prove.normal.budget import GiveUp, spend
from derive.prove.normal.factors import irreducible, numerator
from derive.prove.normal.intervals import NEG, NIL
from derive.prove.normal.poly import (
    INTEGER,
    ONE,
    REAL,
    ZERO,
    Atom,
    Monomial,
    Number,
    Poly,
    add,
    constant,
    is_whole,
    multiply,
    of,
    raised,
    ratio,
    tidy,
)
from derive.prove.normal.signs import GE, LE, NE, can_clear, has_sign, sign, test
from derive.prove.normal.state import assuming, builds, cache, intern, tests_in, use

HALF = Fraction(1, 2)
Factors = list[tuple[Poly, Number]]


def factored(p: Poly) -> tuple[Number, Factors]:
    """A number and powers of atoms and of irreducible polynomials, whose product is p."""
    if len(p.terms) <= 1:
        ((m, c),) = p.terms.items() or [((), 0)]
        return c, [(_ungrouped(atom), e) for atom, e in m]
    known = cache()
    if ("factored", p) not in known:
        if can_clear(p):
            top, taken = numerator(p)
            c, found = irreducible(top)
        else:
            (c, top), taken = p.primitive(), {}
            side, top = top.oriented()
            c, found = c * side, [(top, 1)]
        powers: dict[Poly, Number] = {}
        for base, e in (*found, *((_ungrouped(atom), e) for atom, e in taken.items())):
            powers[base] = tidy(powers.get(base, 0) + e)
        known["factored", p] = c, [(base, e) for base, e in powers.items() if e]
    return known["factored", p]


def _ungrouped(atom: Atom) -> Poly:
    return atom.args[0] if atom.kind == "group" else atom.poly


def _raise(base: Poly, e: Number) -> Poly:
    """An atom or an irreducible polynomial to a power."""
    if (atom := base.atom) is not None:
        return raised(atom, e)
    return raised(intern("group", args=(base,), fold=(1, base)), e)


def reduced(p: Poly) -> Poly:
    """The same rational function in lowest terms, over one denominator."""
    if len(p.terms) <= 1 or not any(a.kind == "group" for m in p.terms for a, _ in m):
        return p
    c, factors = factored(p)
    return multiply(_raise(*factor) for factor in factors) * c


def _primes(c: Number) -> list[tuple[int, int]]:
    """The small prime factors of |c|, and whatever is left of it."""
    found = []
    for n, side in ((abs(c.numerator), 1), (c.denominator, -1)):
        for prime in range(2, 1000):
            if prime * prime > n:
                break
            times = 0
            while n % prime == 0:
                n, times = n // prime, times + 1
            found += [(prime, side * times)] * bool(times)
        spend(1 + n.bit_length() // 4 + sum(abs(times) for _, times in found))
        root = math.isqrt(n)
        found += [] if n == 1 else [(root, 2 * side) if root * root == n else (n, side)]
    return found


def power(p: Poly, e: Number) -> Poly:
    """p to a rational power. Where it is defined, p is not negative if the exponent is broken."""
    if type(e) is int and e >= 0:
        return p**e
    c, factors = factored(p)
    if not c:
        if e < 0:
            raise GiveUp("division by zero")
        return ZERO
    if type(e) is int:
        use("fractions")
        return multiply(_raise(base, k * e) for base, k in factors) * constant(ratio(1, c)) ** -e
    use("roots")
    surds = (_raise(constant(prime), times * e) for prime, times in _primes(c))
    return multiply(surds) * multiply(_size_power(base, tidy(k * e)) for base, k in factors)


def divide(top: Poly, bottom: Poly) -> Poly:
    return top * power(bottom, -1)


def _size_power(base: Poly, e: Number) -> Poly:
    """|base| to a power, for an atom or an irreducible polynomial."""
    if type(e) is int and e % 2 == 0:
        return power(base, e)
    if has_sign(base, GE):
        return power(base, e) if type(e) is int else _raise(base, e)
    if has_sign(base, LE):
        return power(-base, e) if type(e) is int else _raise(-base, e)
    if base.atom is not None and base.atom.kind == "flip":
        return ONE
    base = base.oriented()[1]
    space = INTEGER if base.is_integer else REAL
    return raised(intern("abs", args=(base,), space=space, fold=(2, base * base)), e)


def absolute(p: Poly) -> Poly:
    use("absolute value")
    if has_sign(p, GE) or has_sign(p, LE):
        return p if has_sign(p, GE) else -p
    c, factors = factored(p)
    return multiply(_size_power(*factor) for factor in factors) * max(c, -c)


def larger(p: Poly, q: Poly) -> Poly:
    return (p + q + absolute(p - q)) * HALF


def log(p: Poly) -> Poly:
    """log |p|, which splits over every product."""
    c, factors = factored(p)
    if not c:
        raise GiveUp("the logarithm of zero")
    if c != 1 or factors != [(p, 1)]:
        use("logarithms")
    numbers = [(constant(prime), times) for prime, times in _primes(c)]
    return add(_log_of_factor(base) * e for base, e in (*numbers, *factors))


def _log_of_factor(base: Poly) -> Poly:
    atom = base.atom
    if atom is not None and atom.kind in LOGS:
        use("logarithms")
        return LOGS[atom.kind](atom)
    return intern("log", args=(base.oriented()[1],)).poly


def _log_of_power(base: Poly, e: Poly) -> Poly:
    """Where the exponent is zero, the base may be too."""
    return e * log(base) * (ONE if has_sign(base, NE) else test(e, NE))


# The logarithm of the size of each kind of atom that has a simpler one.
LOGS: dict[str, Callable[[Atom], Poly]] = {
    "exp": lambda atom: atom.args[0],
    "abs": lambda atom: log(atom.args[0]),
    "flip": lambda _: ZERO,
    "test": lambda _: ZERO,
    "power": lambda atom: _log_of_power(*atom.args),
}


def exp(p: Poly) -> Poly:
    if p.atom is None:
        use("exponentials")
    return multiply(_exp_of_term(m, c) for m, c in p.terms.items())


def _exp_of_term(m: Monomial, c: Number) -> Poly:
    if len(m) == 1 and m[0][0].kind == "log" and m[0][1] == 1:
        use("exponentials")
        base = m[0][0].args[0]
        return _size_power(base, c) if base.number is None else power(base, c)
    return raised(intern("exp", args=(of(m),)), c)


def general_power(base: Poly, e: Poly) -> Poly:
    if (c := e.number) is not None:
        return power(base, c)
    signs = sign(base)
    is_moving = signs & NIL and any(is_moving_variable(atom) for atom in base.inside)
    if is_moving or (signs & NEG and not e.is_integer):
        return intern("power", args=(base, e)).poly
    use("powers")
    nonzero = test(base, NE)
    result = ZERO
    if nonzero:
        with assuming(tests_in(nonzero)):
            result = nonzero * exp(e * log(base)) * (flip(base, e) if signs & NEG else ONE)
    return result + test(base, NIL) * test(e, NIL) if signs & NIL else result


def is_moving_variable(atom: Atom) -> bool:
    """Whether a derivative or a limit is being taken by it, so that no case may single out 0."""
    return atom.kind == "var" and atom.data[0] == MOVING


MOVING = "moving"


def flip(base: Poly, e: Poly) -> Poly:
    """The sign of a base that is not zero, to an integer power."""
    if not e.is_integer:
        raise GiveUp("a negative number to a broken power")
    c, factors = factored(base)
    if not c:
        raise GiveUp("a power of zero")
    result = ONE
    for factor in (
        constant(1 if c > 0 else -1),
        *(b for b, k in factors if type(k) is int and k % 2),
    ):
        if has_sign(factor, GE):
            continue
        factor = -ONE if has_sign(factor, LE) else factor
        for m, times in e.terms.items():
            if times % 2 and m and is_whole(m):
                atom = intern("flip", args=(factor, of(m)), space=INTEGER, fold=(2, ONE))
                result *= atom.poly
            elif times % 2:
                result *= divide(factor, absolute(factor))
    return result


@builds("group", "abs", "log", "exp", "flip", "power")
def _rebuild(atom: Atom, _: list[Atom], args: list[Poly]) -> Poly:
    return _MAKERS[atom.kind](*args)


_MAKERS: dict[str, Callable[..., Poly]] = {
    "group": lambda p: p,
    "abs": absolute,
    "log": log,
    "exp": exp,
    "flip": flip,
    "power": general_power,
}
