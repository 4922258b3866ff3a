"""Sums with a closed form."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial

from derive.prove.normal.binding import substitute
from derive.prove.normal.budget import GiveUp
from derive.prove.normal.functions import function
from derive.prove.normal.intervals import NIL, POS
from derive.prove.normal.poly import (
    ONE,
    ZERO,
    Atom,
    Monomial,
    Poly,
    add,
    constant,
    multiply,
    of,
    ratio,
)
from derive.prove.normal.regions import slope, split_tests
from derive.prove.normal.scalars import divide, exp, general_power, log, power
from derive.prove.normal.signs import GE, LE, NE, has_sign, test
from derive.prove.normal.state import assuming, tests_in, under, use

MAX_DEGREE = 10


def closed_form(x: Atom, m: Monomial) -> Poly | None:
    """The sum over x, where each factor contains x."""
    tests, core = split_tests(m)
    degree = dict(core).get(x, 0)
    growth = tuple(f for f in core if is_geometric(f[0], x))
    rest = [f for f in core if f not in growth and f[0] != x]
    if type(degree) is not int or not -1 <= degree <= MAX_DEGREE:
        return None
    if any(atom.kind != "fn" or atom.data != "factorial" or e != -1 for atom, e in rest):
        return None
    lows: list[Poly] = []
    highs: list[Poly] = []
    for atom in tests:
        form, c = atom.args[0], slope(atom.args[0], x)
        if atom.data != GE or c not in (1, -1) or not form.is_integer:
            return None
        (lows if c == 1 else highs).append(x.poly - form * c)
    if not lows:
        return None
    rate = substitute(of(growth), {x: ONE})
    if rest or degree < 0:
        factorials = [atom.args[0] for atom, _ in rest]
        return _named(x, degree, rate, factorials, lows, highs) if len(lows) == 1 else None

    # Exactly one of several bounds is the first of the tightest.
    result = ZERO
    for low, low_guard in _tightest(lows, 1):
        for high, high_guard in _tightest(highs, -1) if highs else [(None, ONE)]:
            guard = low_guard * high_guard
            if high is not None:
                with assuming(tests_in(guard)):
                    guard *= test(high - low, GE)
            result += under(guard, partial(_geometric, x, degree, of(growth), rate, low, high))
    return result


def _tightest(bounds: list[Poly], side: int) -> list[tuple[Poly, Poly]]:
    return [
        (
            bound,
            multiply(
                test((bound - other) * side, POS if j < i else GE)
                for j, other in enumerate(bounds)
                if j != i
            ),
        )
        for i, bound in enumerate(bounds)
    ]


def is_geometric(atom: Atom, x: Atom) -> bool:
    """Whether it is a number that is not zero, to the power x."""
    if atom.kind not in ("exp", "flip") or (atom.kind == "flip" and x in atom.args[0].inside):
        return False
    line = atom.args[-1].linear(x)
    return line is not None and not line[1]


def _geometric(
    x: Atom, degree: int, growth: Poly, rate: Poly, low: Poly, high: Poly | None
) -> Poly:
    def difference(antidifference: Poly) -> Poly:
        start = substitute(antidifference, {x: low})
        return -start if high is None else substitute(antidifference, {x: high + 1}) - start

    def polynomial() -> Poly:
        if high is None:
            raise GiveUp("the series diverges")
        use("polynomial sum")
        return difference(_faulhaber(x.poly, degree))

    def geometric() -> Poly:
        use("geometric sum" if high is not None else "geometric series")
        # The q with rate q(x + 1) - q(x) = x^degree, from its leading coefficient down.
        inverse = power(rate - 1, -1)
        q: dict[int, Poly] = {}
        for i in range(degree, -1, -1):
            later = add(q[j] * math.comb(j, i) for j in q)
            q[i] = (constant(int(i == degree)) - rate * later) * inverse
        return difference(add(c * x.poly**i for i, c in q.items()) * growth)

    if high is None and rate != ONE:
        return geometric()
    return under(test(rate - 1, NIL), polynomial) + under(test(rate - 1, NE), geometric)


def _falling(x: Poly, count: int) -> Poly:
    return multiply(x - i for i in range(count))


def _stirling(degree: int) -> list[tuple[int, int]]:
    """The (j, c) with x^degree the sum of c x (x - 1) ... (x - j + 1)."""
    row = [1]
    for _ in range(degree):
        row = [j * a + b for j, (a, b) in enumerate(zip([*row, 0], [0, *row], strict=True))]
    return [(j, c) for j, c in enumerate(row) if c]


def _faulhaber(x: Poly, degree: int) -> Poly:
    return add(_falling(x, j + 1) * ratio(c, j + 1) for j, c in _stirling(degree))


def _named(
    x: Atom, degree: int, rate: Poly, factorials: list[Poly], lows: list[Poly], highs: list[Poly]
) -> Poly | None:
    """The logarithmic, exponential, trigonometric and binomial series, less their first terms."""
    first = lows[0].number
    if type(first) is not int or not 0 <= first <= 8:
        return None

    def head(denominator: Callable[[int], Poly], start: int = 0) -> Poly:
        weights = {
            k: constant(k**degree if degree >= 0 else ratio(1, k)) for k in range(start, first)
        }
        return add(divide(c * rate**k, denominator(k)) for k, c in weights.items())

    def factorial(p: Poly) -> Poly:
        return function("factorial", p)

    if degree < 0:
        if factorials or highs or not first:
            return None
        use("logarithmic series")
        return -log(ONE - rate) - head(lambda _: ONE, 1)
    if factorials == [x.poly] and not highs:
        use("exponential series")
        whole = add(rate**j * c for j, c in _stirling(degree)) * exp(rate)
        return whole - head(lambda k: factorial(constant(k)))
    if len(factorials) == 1 and not highs and not degree:
        parity = (factorials[0] - x.poly * 2).number
        is_circular = has_sign(rate, LE)
        if parity not in (0, 1) or not (is_circular or has_sign(rate, GE)):
            return None
        use("exponential series")
        root = power(-rate if is_circular else rate, ratio(1, 2))
        whole = function(("cos", "sin")[parity == 1] + "h" * (not is_circular), root)
        whole = divide(whole, root) if parity else whole
        return whole - head(lambda k: factorial(constant(2 * k + parity)))
    if len(factorials) == 2 and len(highs) == 1 and set(factorials) == {x.poly, highs[0] - x.poly}:
        use("binomial theorem")
        n = highs[0]

        def moment(j: int) -> Poly:
            return divide(rate**j * general_power(rate + 1, n - j), factorial(n - j))

        def term(k: int) -> Poly:
            return divide(rate**k * k**degree, factorial(constant(k)) * factorial(n - k))

        whole = add(under(test(n - j, GE), partial(moment, j)) * c for j, c in _stirling(degree))
        return whole - add(under(test(n - k, GE), partial(term, k)) for k in range(first))
    return None
