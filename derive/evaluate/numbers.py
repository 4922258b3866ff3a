"""The two kinds of arithmetic: balls that carry their own error bound, and plain floats.

In both, integers stay integers, and a value outside a function's domain is NaN.
"""

import math
import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from flint import arb, ctx, fmpz

from derive.evaluate.errors import TooMuchWork, Undefined
from derive.evaluate.tensor import Row, Tensor, Value, combine, elementwise, key

PRECISION = 320
NAN = arb("nan")
_LARGEST_INTEGER_BITS = 4096


def claim_precision() -> None:
    """Arb has one precision for all threads, so it is only ever raised, and never put back."""
    if ctx.prec < PRECISION:
        ctx.prec = PRECISION


claim_precision()


@dataclass(frozen=True)
class Arithmetic:
    real: Callable[[Any], Any]
    dtype: type | None
    functions: Mapping[str, Any]
    broadcast: Callable[..., Value]
    # The step of a central difference, and the relative error at which a series is cut.
    step: float
    tolerance: float

    def number(self, value: Fraction) -> Value:
        if value.denominator == 1:
            return value.numerator
        return self.real(value.numerator) / value.denominator

    def apply(self, name: str, *values: Value) -> Value:
        return self.broadcast(self.functions[name], *values)

    def each(self, function: Callable[..., Any], *values: Value) -> Value:
        """Apply a function of single numbers to every element."""
        result = elementwise(function, *values)
        if self.dtype is object:
            return result
        if type(result) is Tensor:
            plain = [self.plain(x) for x in result.data.flat]
            return Tensor(result.axes, np.array(plain).reshape(result.data.shape))
        return self.plain(result)

    def plain(self, number: Value) -> Value:
        return self.real(number) if type(number) is arb else number


def as_integer(value: Value) -> int:
    if isinstance(value, int | np.integer):
        return int(value)
    ball = arb(value)
    if ball.is_finite() and abs(ball) > 2**62:
        raise TooMuchWork
    whole = ball.unique_fmpz() if ball.is_finite() else None
    if whole is None:
        raise Undefined("an index or a limit of a sum is not an integer")
    return int(whole)


def _power(base: Value, exponent: Value) -> Value:
    if (type(base) is arb and base.is_nan()) or (type(exponent) is arb and exponent.is_nan()):
        return NAN  # Arb would give 1 for a power 0, or of 1.
    if type(exponent) is arb and exponent.is_exact() and exponent.is_integer():
        exponent = int(exponent.unique_fmpz()) if abs(exponent) < 2**200 else exponent
    if type(exponent) is not int:
        return 0 if base == 0 and exponent > 0 else arb(base) ** exponent
    if type(base) is int and 0 <= exponent * max(base.bit_length(), 1) <= _LARGEST_INTEGER_BITS:
        return base**exponent
    if exponent == 2:  # A ball around zero has a square, though Arb's power says otherwise.
        return base * base
    return arb(base) ** exponent


def _factorial(n: Value) -> Value:
    return math.factorial(n) if type(n) is int and 0 <= n < 400 else (arb(n) + 1).gamma()


def _binomial(n: Value, k: Value) -> Value:
    if type(n) is int and type(k) is int and 0 <= n < 4000:
        return int(fmpz.bin_uiui(n, k)) if 0 <= k <= n else 0
    if type(k) is int and 0 <= k < 200:  # Also for a negative n, where the gammas have poles.
        return arb(n).bin(k)
    return (arb(n) + 1).gamma() * (arb(k) + 1).rgamma() * (arb(n) - k + 1).rgamma()


def _order(x: Value, y: Value) -> float:
    """The sign of x - y, where narrow balls that overlap are equal, and NaN if it is unknown."""
    if type(x) is Row:
        return int(key(x) != key(y))
    if x > y:
        return 1
    if x < y:
        return -1
    return 0 if x == y or arb(x - y).rad() < 1e-9 * (1 + abs(arb(x).mid())) else math.nan


def _relation(holds: Callable[[float, int], bool]) -> Callable[[Value, Value], Value]:
    def truth(x: Value, y: Value) -> Value:
        order = _order(x, y)
        return NAN if order != order else int(holds(order, 0))

    return truth


def _extreme(sign: int) -> Callable[[Value, Value], Value]:
    def pick(x: Value, y: Value) -> Value:
        if x > y or x < y or x == y:
            return x if (x > y) == (sign > 0) else y
        return arb(x).max(y) if sign > 0 else arb(x).min(y)

    return pick


def _rounded(name: str) -> Callable[[Value], Value]:
    def rounded(x: Value) -> Value:
        ball = arb(x)
        if not abs(ball) < 2**62 or not ball.rad() < 1e-9:
            return getattr(ball, name)()
        return as_integer(ball if ball.contains_integer() else getattr(ball, name)())

    return rounded


def _periodic(name: str) -> Callable[[Value], Value]:
    """For a huge angle, Arb would compute as many digits of π as the angle has."""
    method = _method(name)
    return lambda x: method(x) if abs(x) < 2**PRECISION else NAN


def bounded(value: Value) -> Value:
    """Integers are exact, but repeated products of them would grow without bound."""
    if type(value) is Tensor:
        is_huge = any(type(x) is int and abs(x) >> _LARGEST_INTEGER_BITS for x in value.data.flat)
        return elementwise(bounded, value) if is_huge else value
    return arb(value) * 1 if type(value) is int and abs(value) >> _LARGEST_INTEGER_BITS else value


def _method(name: str) -> Callable[[Value], Value]:
    method = getattr(arb, name)
    return lambda x: method(x if type(x) is arb else arb(x))


_RELATIONS = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_ELEMENTARY = ("log", "exp", "sqrt", "sin", "cos", "tan", "asin", "acos", "atan")
_HYPERBOLIC = ("sinh", "cosh", "tanh", "atanh")

BALLS = Arithmetic(
    real=arb,
    dtype=object,
    functions={name: _method(name) for name in (*_ELEMENTARY, *_HYPERBOLIC, "gamma", "erf")}
    | {name: _periodic(name) for name in ("sin", "cos", "tan")}
    | {sign: _relation(holds) for sign, holds in _RELATIONS.items()}
    | {"div": lambda x, y: (x if type(x) is arb else arb(x)) / y, "pow": _power, "abs": abs}
    | {"max": _extreme(1), "min": _extreme(-1), "sign": lambda x: arb(_order(x, 0))}
    | {"floor": _rounded("floor"), "ceiling": _rounded("ceil")}
    | {"factorial": _factorial, "binomial": _binomial},
    broadcast=elementwise,
    step=2.0**-64,
    tolerance=1e-24,
)


def _through_balls(name: str) -> Callable[..., Any]:
    return np.vectorize(lambda *xs: float(BALLS.functions[name](*map(arb, map(float, xs)))))


def _counted(holds: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    return lambda x, y: holds(x, y) * 1


FLOATS = Arithmetic(
    real=float,
    dtype=None,
    functions={name: getattr(np, name) for name in (*_ELEMENTARY, *_HYPERBOLIC, "abs", "sign")}
    | {sign: _counted(holds) for sign, holds in _RELATIONS.items()}
    | {"div": np.divide, "pow": np.float_power, "max": np.maximum, "min": np.minimum}
    | {"floor": np.floor, "ceiling": np.ceil}
    | {name: _through_balls(name) for name in ("gamma", "erf", "factorial", "binomial")},
    broadcast=combine,
    step=2.0**-17,
    tolerance=1e-11,
)


def blur(value: Value, error: Value) -> Value:
    """The ball's midpoint, with an error bound of this size."""
    return arb(arb(value).mid(), abs(arb(error)).upper())


def widen(value: Value, error: Value) -> Value:
    return blur(value, arb(value).rad() + abs(arb(error)))


def show(value: Value) -> str:
    """A small fraction if the number is one, else its leading digits."""
    if type(value) is Row:
        return "(" + ", ".join(map(show, value.items)) + ")"
    ball = arb(value)
    if not ball.is_finite():
        return "undefined" if ball.is_nan() else "∞" if ball > 0 else "-∞"
    if ball.contains(0):
        return "0"
    if 1e-7 < abs(ball) < 1e15:
        fraction = Fraction(float(ball)).limit_denominator(10_000)
        if ball.overlaps(BALLS.real(BALLS.number(fraction))) and ball.rad() < 1e-12:
            return str(fraction)
    return digits(ball, 6)


def digits(ball: arb, count: int) -> str:
    return str(ball.mid().str(count, radius=False))
