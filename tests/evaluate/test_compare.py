"""Each true identity holds on instances, and its nearest wrong neighbour is refuted."""

import pytest

from derive.evaluate import compare
from derive.terms import Definition, Function, Random, Step, Term, Variable, as_term
from derive.terms.build import (
    PI,
    E,
    Eq,
    Gradient,
    Integral,
    Limit,
    Max,
    Mean,
    Sum,
    Var,
    exp,
    factorial,
    function,
    indicator,
    log,
    sqrt,
)
from derive.terms.domains import (
    COUNTS,
    INFINITY,
    NATURALS,
    POSITIVE,
    PROBABILITY,
    REALS,
    finite_set,
    maps,
    values,
)

x, y, theta = (Variable(name)() for name in ("x", "y", "theta"))
width, gamma = Variable("b", POSITIVE)(), Variable("gamma", PROBABILITY)()
t, k, n = Variable("t", NATURALS)(), Variable("k", NATURALS)(), Variable("n", COUNTS)()
states, actions = finite_set("S"), finite_set("A")
s, s1, a = Variable("s", states)(), Variable("s'", states)(), Variable("a", actions)()
pi = Function("pi", PROBABILITY, (a.data, s.data), depends=(theta.data,), outcomes=1)
P = Function("P", PROBABILITY, (s1.data, s.data, a.data), outcomes=1)
start = Function("rho", PROBABILITY, (s.data,), outcomes=1)
r = Function("r", REALS, (s.data, a.data))
S, A = Random("S", states, (t.data,)), Random("A", actions, (t.data,))
S.distribute(P(S.value(), S[t - 1], A[t - 1]), first=start(S.value()))
A.distribute(pi(A.value(), S[t]))
G = Definition("G", params=(t.data,)).define(Sum(gamma**k * r(S[t + k], A[t + k]), k, 0, INFINITY))
V = Definition("V", params=(s.data,)).define(E(G[0], Eq(S[0], s)))
choice = Function("d", actions, (s.data,))
greedy = Definition("g", params=(a.data, s.data)).define(indicator(Eq(a, choice(s))))
followed = E(G[0], Eq(S[0], s), law=((pi, greedy),))
best = Definition("V*", params=(s.data,))
best.define(Term("max", (Term("sym", (), choice), maps(states, actions), followed)))
score = Gradient(log(pi(A[t], S[t])), theta)
Z = Random("Z")
Z.distribute(exp(-((Z.value() - x) ** 2) / 2) / sqrt(2 * PI))
toss = Random("T", values(0, 1), (t.data,))
toss.distribute((2 - toss.value()) / 3)
z = Function("z", REALS, (k.data,))


def backup(value, state):
    return r(s, a) + gamma * Sum(P(s1, s, a) * value(state), s1)


PAIRS = {
    "root": (sqrt(x**2), abs(x), x),
    "tiny offset": (x / (x**2 + 1), x * (x**2 + 1) ** -1, x / (x**2 + 1 + as_term(10) ** -30)),
    "second derivative": (Gradient(Gradient(x**4, x), x), 12 * x**2, 12 * x),
    "derivative by an entry": (Gradient(Sum(z[k] ** 2, k, 0, n), z[0]), 2 * z[0], 2 * z[1]),
    "geometric": (Sum(k * gamma**k, k, 1, INFINITY), gamma / (1 - gamma) ** 2, 1 / (1 - gamma)),
    "exponential": (Sum(x**k / factorial(k), k, 0, INFINITY), exp(x), exp(x) - 1),
    "slow series": (Sum(1 / k**2, k, 1, INFINITY), PI**2 / 6, PI**2 / 8),
    "kink": (Integral(exp(-abs(x - y) / width), x, -INFINITY, INFINITY), 2 * width, 2 / width),
    "heavy tail": (Integral(1 / (1 + x**2), x, -INFINITY, INFINITY), PI, PI / 2),
    "limit": (Limit((1 - function("cos")(x)) / x**2, x, 0), as_term(1) / 2, as_term(1)),
    "one path": (G[t], r(S[t], A[t]) + gamma * G[t + 1], r(S[t], A[t]) + G[t + 1]),
    "bellman": (V(s), *(Mean(backup(V, state), a, pi(a, s)) for state in (s1, s))),
    "optimality": (best(s), Max(backup(best, s1), a), Max(backup(V, s1), a)),
    "tower": (E(G[t + 1], S[t]), E(V(S[t + 1]), S[t]), V(S[t])),
    "policy gradient": (
        Gradient(E(G[0]), theta),
        E(Sum(gamma**t * score * G[t], t, 0, INFINITY)),
        E(Sum(gamma ** (2 * t) * score * G[t], t, 0, INFINITY)),
    ),
    "square of a series": (
        Var(Sum(gamma**t * toss[t], t, 0, INFINITY)),
        2 / (9 * (1 - gamma**2)),
        2 / (9 * (1 - gamma)),
    ),
    "derivative inside a logarithm": (
        Gradient(log(Gradient(function("erf")(x * y), x) ** 2), x),
        -4 * x * y**2,
        -2 * x * y**2,
    ),
    "derivative of an integral": (
        Gradient(Integral(exp(-width * x), x, 0, INFINITY), width),
        -1 / width**2,
        1 / width**2,
    ),
    "normal": (Var(2 * Z()), as_term(4), as_term(2)),
}


@pytest.mark.parametrize("name", PAIRS)
def test_right_form_holds_and_wrong_form_fails(name):
    left, right, wrong = PAIRS[name]
    evidence = compare(Step(left, "=", right))
    assert evidence.failure is None
    assert evidence.agreed >= (1 if evidence.closed else 3), evidence.obstacles
    example = compare(Step(left, "=", wrong)).counterexample
    assert example.left != example.right


@pytest.mark.parametrize(
    "step",
    [
        Step(Sum(as_term(2) ** k, k, 0, INFINITY), "=", as_term(-1)),
        Step(Sum(1 / k, k, 1, INFINITY), "=", as_term(5)),
        Step(Integral(1 / x, x, 1, INFINITY), "=", as_term(60)),
        Step(log(-width), "=", log(-width)),
        Step(Sum(indicator(Max(PI, s1, where=s > 5) > 0), s), "=", as_term(1)),
        Step(log(-width) ** 0, "=", as_term(2)),
        Step(Function("p", PROBABILITY, (x.data,), outcomes=1)(0), "<=", as_term(1)),
        Step(Term("tuple", (x, y)) + 1, "=", x),
        Step(indicator(Eq(1, Term("tuple", (x, y)))), "=", x),
        Step(x, "=", y, facts=(x > 1, x < 0)),
        Step(Sum(k, k, 0, 10**12), "=", as_term(1)),
        Step(as_term(9) ** as_term(9) ** as_term(9) ** 9, "=", as_term(1)),
    ],
    ids=repr,
)
def test_what_has_no_value_neither_passes_nor_fails(step):
    evidence = compare(step)
    assert (evidence.agreed, evidence.failure) == (0, None)


@pytest.mark.parametrize(
    ("printed", "holds"), [(0.67, True), (0.66, True), (0.68, False), (0.65, False), (0.7, True)]
)
def test_a_decimal_may_be_rounded_or_cut(printed, holds):
    assert (compare(Step(as_term(2) / 3, "=", as_term(printed))).failure is None) == holds
    assert compare(Step(as_term(2) / 3, "=", as_term(printed), exact=True)).failure


def test_an_assumed_equation_is_solved_for():
    facts = (Eq(x + 2 * y, 3),)
    assert compare(Step(x, "=", 3 - 2 * y, facts)).agreed >= 3
    assert compare(Step(x, "=", 3 - y, facts)).failure
