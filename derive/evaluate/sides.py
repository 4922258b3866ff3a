"""How the values of a step's two sides compare."""

from collections.abc import Iterator
from fractions import Fraction

from flint import arb

from derive.evaluate.errors import Undefined
from derive.evaluate.numbers import BALLS
from derive.evaluate.tensor import Row, Value
from derive.terms import Step, Term

INACCURATE = "the sides could not be computed accurately enough"


def pairs(left: Value, right: Value) -> Iterator[tuple[arb, arb]]:
    if Row not in (type(left), type(right)):
        yield arb(left), arb(right)
    elif type(left) is not type(right) or len(left.items) != len(right.items):
        raise Undefined("the two sides have different shapes")
    else:
        for pair in zip(left.items, right.items, strict=True):
            yield from pairs(*pair)


def order_of(left: arb, right: arb) -> int:
    """The sign of the difference, if it is far beyond the error bounds or clearly zero."""
    if left.is_nan() or right.is_nan():
        raise Undefined("a side is undefined")
    if not left.is_finite() or not right.is_finite():
        if left.rad().is_finite() and right.rad().is_finite():
            return (left > right) - (left < right)
        raise Undefined("a side has no limit, or is too large to compute")
    gap = left - right
    if abs(gap.mid()) > 1000 * gap.rad():
        return 1 if gap > 0 else -1
    accuracy = 1e-9 * max(abs(left.mid()), abs(right.mid())) + 1e-11
    if gap.rad() < accuracy and abs(gap.mid()) <= 10 * gap.rad():
        return 0
    raise Undefined(INACCURATE)


def printed_decimal(step: Step) -> Term | None:
    """The right side without its sign, if it is a lone decimal (after "~", any lone number)."""
    number = step.right.args[0] if step.right.op == "neg" else step.right
    is_whole = number.op == "num" and number.data.denominator == 1 and step.relation == "~"
    return number if number.op == "decimal" or is_whole else None


def is_rounding(value: arb, printed: arb, number: Term) -> bool:
    mantissa, _, exponent = str(number.data).lower().partition("e")
    places = len(mantissa.partition(".")[2]) - int(exponent or 0)
    if number.op == "num" and number.data:
        places = len(mantissa.rstrip("0")) - len(mantissa)
    unit = BALLS.number(Fraction(10) ** -places)
    excess = (value - printed if printed >= 0 else printed - value) / unit
    return not (excess < -0.5 or not excess < 1)
