"""Scalar LaTeX means to us what it means to latex2sympy2, which shares no code with our reader."""

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from latex2sympy2 import latex2sympy

import derive

WRITTEN = [
    "-x^2 + 2^{-x}",
    "x - y - 2 + x",
    r"x / y / 2 \cdot y",
    r"x \div 2 \times y",
    "2xy^2",
    r"x^{y^2} - (x^y)^2",
    r"\frac{1}{2} x \frac{y}{3}",
    r"\dfrac{x + 1}{y - 3}^2",
    r"3 \left[ x - \left( y - 1 \right) \right]",
    r"\sqrt[3]{x} \sqrt{y + 1}",
    r"|x - 2| + \left| y - 3 \right|",
    r"\sin x + \cos(2 y) - \tan^2(x)",
    r"\ln(x y) + \exp(-x) + e^{2y}",
    r"\log_2(x) + \log_{10}(y)",
    r"\binom{6}{2} x + 4! y",
    r"0.25 x - 1.5",
    r"\sum_{k=1}^{4} k^2 x",
    r"\prod_{k=1}^{3} (x + k)",
    r"\int_0^2 t^2 x \, dt",
    r"\frac{d}{dx} (x^3 y)",
]
UNARY = [
    r"\left(-{}\right)",
    r"({})^2",
    r"\sqrt{{{}}}",
    r"\exp({})",
    r"\sin({})",
    r"\left|{}\right|",
]
BINARY = ["{} + {}", "{} - {}", r"{} \cdot {}", r"{} \times {}", r"\frac{{{}}}{{{}}}", "({})({})"]


def value(expression):
    expression = sympy.sympify(expression).doit()
    point = {symbol: sympy.Rational(ord(symbol.name[0]), 97) for symbol in expression.free_symbols}
    return complex(expression.subs(point).evalf(30))


def assert_same_meaning(latex):
    (result,) = derive.check(f"For all $x$ and $y$, $$ 0 + {latex} = 0 + {latex} $$")
    assert value(result.step.left) == pytest.approx(value(latex2sympy(latex)), nan_ok=True)


@pytest.mark.parametrize("latex", WRITTEN)
def test_written_scalars(latex):
    assert_same_meaning(latex)


def combined(parts):
    unary = st.builds(str.format, st.sampled_from(UNARY), parts)
    return unary | st.builds(str.format, st.sampled_from(BINARY), parts, parts)


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.recursive(st.sampled_from(["x", "y^2", "3", "2x", "0.5"]), combined, max_leaves=5))
def test_random_scalars(latex):
    assert_same_meaning(latex)
