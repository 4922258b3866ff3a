import pickle

import pytest
import sympy

from derive.api import (
    MDP,
    PROBABILITY,
    Bandit,
    Derivation,
    E,
    Eq,
    Gradient,
    Var,
    cases,
    random,
    sigmoid,
    values,
    variable,
)
from derive.evaluate import Evidence
from derive.library import load
from derive.terms import Step, as_term

x, p = variable("x"), variable("p", PROBABILITY)
X = random("X", values(10, 0), lambda x: cases((Eq(x, 10), p), otherwise=1 - p))


def test_sympys_functions_and_methods_take_terms():
    slope = Gradient(sigmoid(x), x)
    assert slope.doit().subs(x, 0) == slope.subs("x", 0).doit() == sympy.Rational(1, 4)
    assert sympy.simplify((slope - sigmoid(x) * (1 - sigmoid(x))).doit()) == 0
    assert sympy.integrate(x**2, (x, 0, 3)) == 9
    assert [symbol.name for symbol in slope.free_symbols] == ["x"]
    assert sympy.latex(x * (p / x)) == r"x \, \frac{p}{x}"


def test_expectations_over_listed_values_are_worked_out():
    assert E(X).doit() == (10 * p).doit()
    assert Var(X).subs(p, sympy.Rational(1, 2)).doit() == 25
    assert E(X, X > 0).doit() == 10


def test_a_hidden_dependence_is_not_taken_for_a_constant():
    bandit = Bandit()
    assert Gradient(bandit.J(bandit.theta), bandit.theta).doit() != 0
    assert Gradient(bandit.pi(bandit.a), bandit.theta).doit() != 0
    assert Gradient(bandit.r(bandit.a), bandit.theta).doit() == 0


def test_sympy_expressions_mix_into_claims():
    y, z = sympy.Symbol("y", positive=True), sympy.Symbol("z")
    page = Derivation("mixed", "Mixed")
    page.claim(sympy.log(p * y), "=", sympy.log(p) + sympy.log(y), "logarithms")
    page.claim(abs(as_term(y)), "=", y, "it is positive")
    page.claim(sympy.Abs(z), "=", z, "it may not be")
    assert [bool(Evidence(step, 0).run().failure) for step in page.steps] == [False, False, True]
    assert (p + y).free_symbols == {sympy.sympify(p), y}


def test_what_has_no_counterpart_is_refused():
    with pytest.raises(TypeError, match="zeta"):
        x + sympy.zeta(x)


def test_plain_forms_pickle():
    mdp = MDP()
    plain = sympy.sympify(mdp.V(mdp.s) + x)
    assert pickle.loads(pickle.dumps(plain)) == plain


@pytest.mark.parametrize("name", ["coin", "sigmoid", "returns", "one-step", "softmax", "maxrl"])
def test_the_way_there_and_back_keeps_the_value(name):
    for step in load(name)[name].steps:
        again = as_term(sympy.sympify(step.right))
        assert Evidence(Step(step.right, "=", again, step.facts), 0).run(2).agreed, step.latex()
