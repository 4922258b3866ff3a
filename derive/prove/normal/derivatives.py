"""Derivatives of normal forms."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from derive.prove.normal.binding import opened, substitute
from derive.prove.normal.budget import GiveUp
from derive.prove.normal.chains import kernel_of
from derive.prove.normal.definedness import is_defined
from derive.prove.normal.functions import function, pi
from derive.prove.normal.intervals import NEG, NIL, POS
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
)
from derive.prove.normal.regions import conjunction, slope, split_tests
from derive.prove.normal.scalars import HALF, divide, exp, general_power, log, power
from derive.prove.normal.signs import GE, NE, has_sign, plain_test, test
from derive.prove.normal.state import assuming, fresh, intern, use
from derive.prove.normal.sums import converging_total, member, total


@dataclass(frozen=True, repr=False)
class Callee:
    """The data of a call: a function, and how often it is differentiated in each argument."""

    symbol: Any
    orders: tuple[int, ...]
    # The spaces of a distribution's outcomes.
    outcomes: tuple[Space, ...]
    # Which arguments are integers without a bound.
    sequences: tuple[bool, ...]
    # Which arguments are real, so that it is smooth in them.
    smooth: tuple[bool, ...]

    def __repr__(self) -> str:
        return str(self.symbol) + "'" * sum(self.orders)

    def __hash__(self) -> int:
        return hash((self.symbol.identity, self.orders))


def derivative(p: Poly, x: Atom) -> Poly:
    use("derivatives")
    return add([_of_monomial(m, x) * c for m, c in p.terms.items()])


def _of_monomial(m: Monomial, x: Atom) -> Poly:
    tests, core = split_tests(m)
    guard = ONE
    for atom in tests:
        guard *= _to_the_right(atom, x) if x in atom.inside else atom.poly
    if any(x in atom.inside for atom in tests):
        # A piece that is not smooth up to its edge says nothing about the edge.
        with assuming(tests if guard == conjunction(tests) else ()):
            if not _is_smooth(core):
                raise GiveUp("a derivative at the edge of a case")
    terms = []
    with assuming(tests):
        for i, (atom, e) in enumerate(core):
            if x in atom.inside:
                others = of(core[:i] + core[i + 1 :])
                terms.append(others * raised(atom, e - 1) * _of_atom(atom, x) * e)
    return guard * add(terms)


def _is_smooth(m: Monomial) -> bool:
    return all(is_defined(atom, e if type(e) is int else e - 1) for atom, e in m)


def _to_the_right(atom: Atom, x: Atom) -> Poly:
    """The test's value just to the right of x. A derivative, if there is one, is that side's."""
    form = atom.args[0]
    c = slope(form, x)
    if not c:
        raise GiveUp("a derivative across a curved edge")
    use("one-sided derivative")
    if atom.data in (NIL, NE):
        return ONE if atom.data == NE else ZERO
    return plain_test(form, GE if c > 0 else POS)


def _of_atom(atom: Atom, x: Atom) -> Poly:
    if atom == x:
        return ONE
    if atom.kind not in SLOPES:
        raise GiveUp(f"no rule for the derivative of a {atom.kind}")
    return SLOPES[atom.kind](atom, x)


def _of_call(atom: Atom, x: Atom) -> Poly:
    callee: Callee = atom.data
    terms = []
    for i, arg in enumerate(atom.args):
        if x in arg.inside:
            if not callee.smooth[i]:
                raise GiveUp("a derivative through a discrete argument")
            orders = tuple(n + (j == i) for j, n in enumerate(callee.orders))
            outer = intern("call", replace(callee, orders=orders), atom.args)
            terms.append(outer.poly * derivative(arg, x))
    return add(terms)


def _of_abs(atom: Atom, x: Atom) -> Poly:
    (p,) = atom.args
    inner = derivative(p, x)
    if has_sign(p, NE):
        return divide(atom.poly, p) * inner
    # Just to the right of a zero, p has the sign of its slope.
    use("one-sided derivative")
    kink = test(p, NIL) * (function("max", inner, -inner))
    return (test(p, POS) - test(p, NEG)) * inner + kink


def _of_function(atom: Atom, x: Atom) -> Poly:
    if atom.data not in _FUNCTIONS:
        raise GiveUp(f"no rule for the derivative of {atom.data}")
    return _FUNCTIONS[atom.data](atom.args[0]) * derivative(atom.args[0], x)


_FUNCTIONS = {
    "sin": lambda p: function("cos", p),
    "cos": lambda p: -function("sin", p),
    "asin": lambda p: power(ONE - p * p, -HALF),
    "acos": lambda p: -power(ONE - p * p, -HALF),
    "atan": lambda p: power(ONE + p * p, -1),
    "erf": lambda p: exp(-p * p) * power(pi(), -HALF) * 2,
}


def _of_power(atom: Atom, x: Atom) -> Poly:
    base, e = atom.args
    if x in e.inside:
        return atom.poly * derivative(e * log(base), x)
    nonzero = test(e, NE)
    return nonzero * e * general_power(base, e - 1) * derivative(base, x) if nonzero else ZERO


def _of_sum(atom: Atom, x: Atom) -> Poly:
    use("derivative of a sum")
    variables, (body,) = opened(atom)
    return converging_total(variables, derivative(body, x))


def _of_product(atom: Atom, x: Atom) -> Poly:
    (i,), (base, guard) = opened(atom)
    with assuming(split_tests(next(iter(guard.terms)))[0]):
        if x in guard.inside or not has_sign(base, NE):
            raise GiveUp("a factor of the product may be zero")
        return atom.poly * total([i], guard * divide(derivative(base, x), base))


def _of_chain(atom: Atom, x: Atom) -> Poly:
    """The product rule: one of the steps is differentiated."""
    use("derivative of a chain")
    kernel = kernel_of(atom)
    _, time, count, source, target = atom.args
    if any(x in arg.inside for arg in atom.args[1:]):
        raise GiveUp("a derivative through a discrete argument")
    j = fresh("i", INTEGER)
    (y, y_guard), (z, z_guard) = member(kernel.space), member(kernel.space)
    guard = plain_test(j.poly, GE) * plain_test(count - 1 - j.poly, GE) * y_guard * z_guard
    moved = dict(zip(kernel.variables, (time + j.poly, y.poly, z.poly), strict=True))
    before = kernel.steps(time, j.poly, source, y.poly)
    after = kernel.steps(time + j.poly + 1, count - 1 - j.poly, z.poly, target)
    step = substitute(derivative(kernel.law, x), moved)
    return total([j, y, z], guard * before * step * after)


def _of_flip(atom: Atom, x: Atom) -> Poly:
    if x in atom.args[1].inside:
        raise GiveUp("a derivative through a discrete argument")
    return ZERO


# The derivative of each kind of atom.
SLOPES: dict[str, Callable[[Atom, Atom], Poly]] = {
    "call": _of_call,
    "group": lambda atom, x: derivative(atom.args[0], x),
    "abs": _of_abs,
    "log": lambda atom, x: divide(derivative(atom.args[0], x), atom.args[0]),
    "exp": lambda atom, x: atom.poly * derivative(atom.args[0], x),
    "flip": _of_flip,
    "fn": _of_function,
    "power": _of_power,
    "sum": _of_sum,
    "product": _of_product,
    "chain": _of_chain,
}
