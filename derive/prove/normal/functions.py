"""The standard functions other than powers and logarithms."""

from __future__ import annotations

import math
from collections.abc import Callable
from fractions import Fraction
from functools import partial

from derive.prove.normal.budget import GiveUp
from derive.prove.normal.intervals import NEG, POS
from derive.prove.normal.poly import (
    INTEGER,
    ONE,
    REAL,
    ZERO,
    Atom,
    Poly,
    constant,
    is_whole,
    multiply,
    of,
    ratio,
    tidy,
)
from derive.prove.normal.scalars import HALF, divide, exp, larger, log, reduced
from derive.prove.normal.signs import GE, has_sign, test
from derive.prove.normal.state import builds, intern, use

MAX_FACTORIAL = 300


def function(name: str, *args: Poly) -> Poly:
    if name in _DEFINED:
        use("standard functions")
        return _DEFINED[name](*args)
    if name in _SPECIAL and (found := _SPECIAL[name](*args)) is not None:
        use("standard functions")
        return found
    return _plain_function(name, *map(reduced, args))


def _plain_function(name: str, *args: Poly) -> Poly:
    is_integer = name == "floor" or (name in ("factorial", "binomial") and args[0].is_integer)
    is_integer = is_integer and (name != "binomial" or args[1].is_integer)
    fold = (2, ONE - _plain_function("cos", *args) ** 2) if name == "sin" else None
    return intern("fn", name, args, space=INTEGER if is_integer else REAL, fold=fold).poly


def pi() -> Poly:
    return _plain_function("pi")


def _sine_and_cosine(p: Poly) -> tuple[Poly, Poly]:
    """Both, by the angle sum formulas."""
    sine, cosine = ZERO, ONE
    for m, c in p.terms.items():
        if of(m) == pi() and type(turns := tidy(2 * c)) is int:
            pair, times = (ONE, ZERO), turns % 4
        else:
            times = abs(c) if type(c) is int and abs(c) <= 4 and m else 1
            angle = of(m) * ratio(max(c, -c), times)
            pair = (
                _plain_function("sin", angle) * (1 if c > 0 else -1),
                _plain_function("cos", angle),
            )
        for _ in range(times):
            sine, cosine = sine * pair[1] + cosine * pair[0], cosine * pair[1] - sine * pair[0]
    return sine, cosine


def _factorial(p: Poly) -> Poly | None:
    n = p.number
    if n is None or n > MAX_FACTORIAL:
        return None
    if type(n) is int and n < 0:
        raise GiveUp("the factorial of a negative integer")
    return constant(math.factorial(n)) if type(n) is int else None


def _binomial(n: Poly, k: Poly) -> Poly | None:
    if not (n.is_integer and k.is_integer and has_sign(n, GE)):
        return None
    for count in (k.number, (n - k).number):
        if type(count) is int and count <= 12:
            falling = multiply(n - i for i in range(count))
            return falling * ratio(1, math.factorial(count)) if count >= 0 else ZERO
    guard = test(k, GE) * test(n - k, GE)
    if not guard:
        return ZERO
    top, left, right = (function("factorial", x) for x in (n, k, n - k))
    return guard * divide(top, left * right)


def _floor(p: Poly) -> Poly | None:
    whole = Poly({m: c for m, c in p.terms.items() if type(c) is int and is_whole(m)})
    if p.number is not None:
        return constant(math.floor(p.offset))
    return whole + function("floor", p - whole) if whole else None


def _odd(name: str, p: Poly, at_one: Poly | None = None) -> Poly | None:
    if not p or (p == ONE and at_one is not None):
        return at_one if p else ZERO
    return -function(name, -p) if p.oriented()[0] < 0 else None


def _extreme(side: int, *args: Poly) -> Poly:
    result = args[0] * side
    for arg in args[1:]:
        result = larger(result, arg * side)
    return result * side


_DEFINED: dict[str, Callable[..., Poly]] = {
    "max": partial(_extreme, 1),
    "min": partial(_extreme, -1),
    "sign": lambda p: test(p, POS) - test(p, NEG),
    "ceiling": lambda p: -function("floor", -p),
    "gamma": lambda p: function("factorial", p - 1),
    "sin": lambda p: _sine_and_cosine(p)[0],
    "cos": lambda p: _sine_and_cosine(p)[1],
    "tan": lambda p: divide(*_sine_and_cosine(p)),
    "sinh": lambda p: (exp(p) - exp(-p)) * HALF,
    "cosh": lambda p: (exp(p) + exp(-p)) * HALF,
    "tanh": lambda p: divide(exp(p * 2) - 1, exp(p * 2) + 1),
    "atanh": lambda p: (log(ONE + p) - log(ONE - p)) * HALF,
}
_SPECIAL: dict[str, Callable[..., Poly | None]] = {
    "factorial": _factorial,
    "binomial": _binomial,
    "floor": _floor,
    "erf": lambda p: _odd("erf", p),
    "asin": lambda p: _odd("asin", p, pi() * HALF),
    "atan": lambda p: _odd("atan", p, pi() * Fraction(1, 4)),
}


@builds("fn")
def _rebuild(atom: Atom, _: list[Atom], args: list[Poly]) -> Poly:
    return function(atom.data, *args)
