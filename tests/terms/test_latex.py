import pytest
import sympy
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from latex2sympy2 import latex2sympy

from derive.api import (
    MDP,
    NATURALS,
    At,
    E,
    Eq,
    Gradient,
    Max,
    Sum,
    exp,
    function,
    log,
    number,
    sigmoid,
    sqrt,
    variable,
    variables,
)
from derive.library import load
from derive.terms import Step, Variable, substitute
from derive.terms.latex import latex, readable

x, y, z = variables("x y z")
i, n = variables("i n", NATURALS)
f = function("f", i)
mdp = MDP(theta=variable("theta"))


@pytest.mark.parametrize(
    ("term", "written"),
    [
        (x * (y / x), r"x \, \frac{y}{x}"),
        (x - (y - z), "x - (y - z)"),
        (x - y * z, r"x - y \, z"),
        (x * -y, r"x \, (-y)"),
        (-(x + y), "-(x + y)"),
        ((-x) ** 2, "(-x)^{2}"),
        (-(x**2), "-x^{2}"),
        ((x**y) ** z, "(x^{y})^{z}"),
        (number(2) * 3, r"2 \cdot 3"),
        (2 * (number(1) / 3), r"2 \cdot \frac{1}{3}"),
        (number(1e-7), r"1 \times 10^{-7}"),
        (log(x) * y, r"\log(x) \, y"),
        (log(x) ** 2, r"(\log x)^{2}"),
        (x * Sum(f[i], i, 0, n), r"x \sum_{i=0}^{n} f_{i}"),
        (Sum(f[i], i, 0, n) * x, r"\left( \sum_{i=0}^{n} f_{i} \right) \, x"),
        (Sum(f[i], i, 0, n) + x, r"\sum_{i=0}^{n} f_{i} + x"),
        (Sum(f[i], i, 0, n) + f[i], r"\left( \sum_{i=0}^{n} f_{i} \right) + f_{i}"),
        (Sum(f[i] + x, i, 0, n), r"\sum_{i=0}^{n} (f_{i} + x)"),
        (Gradient(x * y, x), r"\frac{d}{dx} (x \, y)"),
        (At(Gradient(sigmoid(x), x), x, 2), r"\sigma'(2)"),
        ((x < y) * z, r"\mathbf{1}[x < y] \, z"),
        (mdp.score(0) * x, r"\nabla_{\theta} \log \pi_{\theta}(A_{0} \mid S_{0}) \cdot x"),
        (E(mdp.G[0], Eq(mdp.S[0], mdp.s)), r"\mathbb{E}[G_{0} \mid S_{0} = s]"),
        (Max(mdp.Q(mdp.s, mdp.a), mdp.a), r"\max_{a \in \mathcal{A}} Q^{\pi}(s, a)"),
        (Step(x < y, "<=", number(1)), r"\mathbf{1}[x < y] \le 1"),
    ],
    ids=str,
)
def test_terms_print_as_written(term, written):
    assert latex(term) == written


def test_a_bound_variable_is_primed_apart_from_its_namesake():
    moved = substitute(Sum(f[i] * n, i, 0, 3), {n.data: i})
    assert latex(moved) == r"\sum_{i'=0}^{3} f_{i'} \, i"


@pytest.mark.parametrize(
    ("written", "text"),
    [
        (r"\sum_{t=0}^{T-1} \gamma^t R_{t + 1}", "∑ₜ₌₀ᵀ⁻¹ γᵗ Rₜ₊₁"),
        (r"\frac{1}{1 + e^{-\theta}}", "1/(1 + e^{-θ})"),
        (r"\mathbb{E}\left[ X \mid s'' \right] \le \operatorname{Var}(X)", "𝔼[X | s''] ≤ Var(X)"),
        (r"\log \frac{a}{b}", "log(a/b)"),
        (r"x / \frac{a}{b} + \frac{a}{b} c", "x / (a/b) + (a/b) c"),
        (r"50% \sqrt", r"50% \sqrt"),
    ],
)
def test_readable_maths(written, text):
    assert readable(written) == text


def read_back(term):
    # latex2sympy2 takes \log to base 10.
    return latex2sympy(latex(term).replace(r"\log", r"\ln"))


def value(expression):
    symbols = sorted(expression.free_symbols, key=lambda symbol: symbol.name)
    point = {symbol: sympy.Rational(ord(symbol.name[0]), 257) for symbol in symbols}
    return complex(expression.doit().subs(point).evalf(30))


def branches(terms):
    binary = [lambda a, b: a + b, lambda a, b: a - b, lambda a, b: a * b, lambda a, b: a / b]
    unary = [lambda a: -a, lambda a: a**2, exp, log, sqrt]
    return st.builds(lambda op, a, b: op(a, b), st.sampled_from(binary), terms, terms) | st.builds(
        lambda op, a: op(a), st.sampled_from(unary), terms
    )


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.recursive(st.sampled_from([x, y, number(2), number(0.5)]), branches, max_leaves=5))
def test_random_scalars_read_back_equal(term):
    plain = sympy.sympify(term)
    assume(not plain.has(sympy.zoo, sympy.nan))
    assert value(read_back(term)) == pytest.approx(value(plain), nan_ok=True)


def is_scalar(term):
    return all(
        part.op in ("num", "decimal", "add", "mul", "neg", "div", "pow")
        or part.data in ("log", "exp", "sqrt", "tanh")
        or (isinstance(part.data, Variable) and part.data.name.isalpha())
        for part in term.walk()
    )


def test_the_librarys_scalars_read_back_equal():
    steps = [step for derivation in load().values() for step in derivation.steps]
    sides = {latex(side): side for step in steps for side in (step.left, step.right)}
    scalars = [side for side in sides.values() if is_scalar(side) and side.args]
    assert len(scalars) > 25
    for side in scalars:
        # To latex2sympy2, \gamma is Euler's constant.
        read = read_back(side).subs(sympy.EulerGamma, sympy.Symbol("gamma"))
        assert value(read) == pytest.approx(value(sympy.sympify(side))), latex(side)
