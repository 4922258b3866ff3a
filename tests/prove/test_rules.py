"""Each rule proves a true step, and none of the false steps that lie just beyond its reach."""

from fractions import Fraction

import pytest

from benchmarks.pairs.vocabulary import (
    X,
    Y,
    behaviour,
    critic,
    curve,
    die,
    draws,
    grid,
    hidden,
    i,
    link,
    m,
    mass,
    mdp,
    n,
    other_mass,
    p,
    q,
    running,
    sequence,
    switching,
    table,
    taken,
    theta,
    u,
    v,
    visited,
    w,
    weight,
    x,
    y,
    z,
)  # fmt: skip
from derive.api import (
    INFINITY,
    NATURALS,
    And,
    Argmax,
    At,
    E,
    Eq,
    Gradient,
    Integral,
    Limit,
    Max,
    Min,
    Ne,
    Pr,
    Product,
    Sequence,
    Sum,
    binomial,
    cases,
    elementary,
    exp,
    factorial,
    indicator,
    log,
    number,
    sqrt,
    variable,
)  # fmt: skip
from derive.evaluate import Evidence
from derive.prove import prove
from derive.prove.rules import RULES
from derive.terms import Step

k = variable("k", NATURALS)
sin, cos, floor = map(elementary, ("sin", "cos", "floor"))
h, S, A, s, a = sequence, mdp.S, mdp.A, mdp.s, mdp.a
half = number(Fraction(1, 2))


def step(left, relation, right, *facts):
    return Step(number(left), relation, number(right), facts, exact=True)


def series(body, first=0):
    return Sum(body, k, first, INFINITY)


def at_zero(body):
    return At(Gradient(body, x), x, 0)


def ratios(first, last):
    return Product(behaviour(A[k], S[k]) / mdp.pi(A[k], S[k]), k, first, last)


def follows(family, path, first, last):
    return Eq(Sequence(family[k], k, first, last), Sequence(path(k), k, first, last))


def scores(last):
    return Sum(mdp.score(k), k, 0, last)


def reaches(state, steps, origin):
    return Pr(Eq(S[steps], state), Eq(S[0], origin))


any_reward = curve(Sum(mdp.r(S[k], A[k]), k, 0, n))
both_times = critic(S[n]) * critic(S[m])
log_bound = step(log(u), "<=", u - 1)

# For each rule: a step that needs it, then steps that would follow if it were applied carelessly.
EXAMPLES = {
    "algebra": [
        step((x + y) ** 2, "=", x**2 + 2 * x * y + y**2),
        step((x + y) ** 2, "=", x**2 + y**2),
    ],
    "definitions": [step(hidden(y), "=", y * theta + y), step(hidden(y), "=", x * theta + y)],
    "defined terms": [
        step(sqrt(x) ** 2, "=", abs(x)),
        step(cases((x > 0, sqrt(x) ** 2), otherwise=x), "=", abs(x)),
        step(Sum(0 * log(x), k, 1, n) + abs(x), "=", x),
    ],
    "assumed equations": [
        step(curve(x), "=", curve(y), Eq(x, y)),
        step(x, "=", y, Eq(x**2, y**2)),
        step(z, "=", 0, Eq(z * n, 0)),
    ],
    "equal arguments": [
        step(curve(Sum(1 / (k * (k + 1)), k, 1, n)), "=", curve(n / (n + 1))),
        step(curve(Sum(1 / (k * (k + 1)), k, 1, z + 1)), "=", curve((z + 1) / (z + 3))),
    ],
    "cases": [
        step(indicator(x > 0) + indicator(x <= 0), "=", 1),
        step(indicator(x > 0) + indicator(x < 0), "=", 1, Eq(x * y, 0)),
    ],
    "fractions": [
        step((x**2 - 1) / (x - 1), "=", x + 1),
        step(cases((Ne(z, 0), z / z), otherwise=0), "=", 1),
        step(Sum(1 / n, k, 1, n), "=", 1),
    ],
    "roots": [
        step(sqrt(x**2 * u), "=", abs(x) * sqrt(u)),
        step(sqrt(x**2), "=", x),
        step((x**2) ** Fraction(3, 2), "=", x**3),
    ],
    "powers": [
        step(x ** (n + m), "=", x**n * x**m),
        step((x**2) ** y, "=", (x * abs(x)) ** y * indicator(x > 0)),
        step(number(0) ** n, "=", 0),
        step(x**m, ">=", 0),
    ],
    "exponentials": [step(exp(x + log(u)), "=", u * exp(x)), step(exp(log(x**2) / 2), "=", x)],
    "logarithms": [
        step(log(x * y), "=", log(abs(x)) + log(abs(y))),
        step(log(x * y) + abs(x), "=", log(abs(x)) + log(abs(y)) + x),
        step(log(u + q), "=", log(u) + log(q)),
    ],
    "absolute value": [
        step(abs(x * y), "=", abs(x) * abs(y)),
        step(abs(x + y), "=", abs(x) + abs(y)),
    ],
    "standard functions": [
        step(sin(2 * x), "=", 2 * sin(x) * cos(x)),
        step(floor(x + y), "=", floor(x) + floor(y)),
        step(sqrt(1 - sin(x) ** 2), "=", cos(x)),
        step(binomial(n, m), ">", 0),
    ],
    "linearity": [
        step(
            Sum(x * h(k) + weight(k), k, 0, n),
            "=",
            x * Sum(h(k), k, 0, n) + Sum(weight(i), i, 0, n),
        ),
        step(Sum(table(v) * mass(v), v), "=", Sum(table(v), v) * Sum(mass(v), v)),
    ],
    "shifting an index": [
        step(Sum(h(k + 1), k, 0, n), "=", Sum(h(k), k, 1, n + 1)),
        step(Sum(h(2 * k), k, 0, n), "=", Sum(h(k), k, 0, 2 * n)),
    ],
    "splitting a sum": [
        step(Sum(h(k), k, 0, n + m), "=", Sum(h(k), k, 0, n) + Sum(h(k), k, n + 1, n + m)),
        step(Sum(h(k), k, 0, n), "=", Sum(h(k), k, 0, m) + Sum(h(k), k, m + 1, n)),
    ],
    "one term of a sum": [
        step(Sum(indicator(Eq(v, w)) * table(v), v), "=", table(w)),
        step(Sum(indicator(Eq(k, m)) * h(k), k, 0, n), "=", h(m)),
        step(Sum(indicator(Eq(v, x)), v), "=", 1),
    ],
    "polynomial sum": [
        step(Sum(k**2, k, 1, n), "=", n * (n + 1) * (2 * n + 1) / 6),
        step(Sum(k, k, 1, z), "=", z * (z + 1) / 2),
    ],
    "geometric sum": [
        step(Sum(x**k, k, 0, n - 1), "=", (1 - x**n) / (1 - x)),
        step(Sum(q**k, k, 0, z), "=", (1 - q ** (z + 1)) / (1 - q)),
    ],
    "absolute convergence": [
        step(series(q**k * (h(k) + 1)), "=", series(q**k * h(k)) + 1 / (1 - q)),
        step(series(h(k) - h(k + 1)), "=", h(0)),
        step(series(number(-1) ** k), "=", half),
    ],
    "bounded sequences": [
        step(Limit(q**k * h(k), k, INFINITY), "=", 0),
        step(Limit(k * weight(k) / (k + 1), k, INFINITY), "=", 0),
        step(Limit(q**k * exp(-k * log(q)), k, INFINITY), "=", 0),
    ],
    "convergent series": [
        step(series(x**k), "=", 1 / (1 - x)),
        step(series(y * x**k) * 0 + indicator(abs(x) < 1), "=", 1, Eq(y, 0)),
        step(series(1 / (k + 1) - 1 / (k + 2)), "=", 0),
        step(indicator(series(1 + u) < INFINITY), "=", 1),
    ],
    "induction": [
        step(running(n), "=", x * y**n + Sum(y ** (n - k) * h(k), k, 1, n)),
        step(running(n), "=", Sum(y ** (n - k) * h(k), k, 1, n)),
        step(Sum(1 / (k * (k + 1)), k, 1, n), "=", 2 - 1 / (n + 1)),
    ],
    "monotone functions": [
        step(Argmax(exp(table(v)), v), "=", Argmax(table(v), v)),
        step(Argmax(exp(x * table(v)), v), "=", Argmax(table(v), v)),
    ],
    "geometric series": [
        step(series(k * q**k), "=", q / (1 - q) ** 2),
        step(series(number(2) ** k), "=", -1),
        step(series((1 + u) ** k), "=", -1 / u),
    ],
    "exponential series": [
        step(series(x**k / factorial(k)), "=", exp(x)),
        step(series(x**k / factorial(k), 1), "=", exp(x)),
    ],
    "logarithmic series": [
        step(series(q**k / k, 1), "=", -log(1 - q)),
        step(series(number(-2) ** k / k, 1), "=", -log(3)),
    ],
    "binomial theorem": [
        step(Sum(binomial(n, k) * u**k, k, 0, n), "=", (1 + u) ** n),
        step(Sum(binomial(n, k) * number(-1) ** k, k, 0, n), "=", 0),
    ],
    "products": [
        step(log(Product(weight(k), k, 1, n)), "=", Sum(log(weight(k)), k, 1, n)),
        step(Product(x * h(k), k, 1, n), "=", x * Product(h(k), k, 1, n)),
        step(Product(u, k, 1, z), "=", u**z),
    ],
    "derivatives": [
        step(Gradient(log(curve(x)), x), "=", Gradient(curve(x), x) / curve(x)),
        step(Gradient(hidden(y), theta), "=", 0),
        step(at_zero(sqrt(x)), "=", 0),
    ],
    "one-sided derivative": [
        step(Gradient(x * abs(x), x), "=", 2 * abs(x)),
        step(at_zero(abs(x)), "=", 1),
        step(at_zero(cases((Eq(x, 0), 0), otherwise=x)), "=", 0),
    ],
    "derivative of a sum": [
        step(
            Gradient(Sum(mass(v) * table(v), v), theta),
            "=",
            Sum(Gradient(mass(v), theta) * table(v), v),
        ),
        step(at_zero(series(x**2 / (1 + x**2) ** k) * x), "=", 0),
    ],
    "derivative of a chain": [
        step(Gradient(E(critic(S[n])), theta), "=", E(critic(S[n]) * scores(n - 1))),
        step(Gradient(E(critic(S[n])), theta), "=", E(critic(S[n]) * scores(n - 2))),
    ],
    "score function": [
        step(Gradient(E(any_reward), theta), "=", E(any_reward * scores(n))),
        step(Gradient(E(any_reward), theta), "=", E(any_reward * scores(n - 1))),
        step(Gradient(E(theta * any_reward), theta), "=", E(theta * any_reward * scores(n))),
    ],
    "continuous functions": [
        step(Limit(curve(x), x, 0), "=", curve(0)),
        step(Limit(curve(floor(x)), x, 0, "-"), "=", curve(0)),
    ],
    "limits": [
        step(Limit(sin(x) / x, x, 0), "=", 1),
        step(Limit(abs(x) / x, x, 0), "=", 1),
        step(
            Limit(Limit(x**2 / (x**2 + y**2), y, 0), x, 0),
            "=",
            Limit(Limit(x**2 / (x**2 + y**2), x, 0), y, 0),
        ),
        step(Limit(p**k, k, INFINITY), "=", 0),
    ],
    "equal limits": [
        step(Limit(x * (x + 1), x, INFINITY), "=", Limit(y**2 + y, y, INFINITY)),
        step(1 / Limit(x, x, INFINITY), "!=", 0),
        step(Limit(x, x, INFINITY), "<", Limit(x, x, INFINITY) + 1),
    ],
    "antiderivative": [
        step(Integral(x * exp(-x), x, 0, INFINITY), "=", 1),
        step(Integral(1 / x**2, x, -1, 1), "=", -2),
        step(Integral(1 / x, x, -1, 1), "=", 0),
        step(Integral(x, x, -INFINITY, INFINITY), "=", 0),
    ],
    "change of measure": [
        step(
            E(ratios(0, n) * mdp.r(S[n], A[n])), "=", E(mdp.r(S[n], A[n]), law=mdp.under(behaviour))
        ),
        step(
            E(ratios(1, n) * mdp.r(S[n], A[n])), "=", E(mdp.r(S[n], A[n]), law=mdp.under(behaviour))
        ),
    ],
    "lemmas": [
        (step(log(u), "<=", u - 1), [log_bound]),
        (step(log(u), "<", u - 1, Eq(u, 1)), [log_bound]),
        (step(sqrt(x**2), "=", x), [step(sqrt(x**2), "=", x, x > 0)]),
        (step(abs(x), "=", x), [step(abs(x), "=", sqrt(x) ** 2), step(sqrt(x) ** 2, "=", x)]),
    ],
    "normalisation": [
        step(Sum(Gradient(mass(v), theta), v), "=", 0),
        step(Sum(link(w, v), v), "=", 1),
        step(Sum(link(v, v), v), "=", 1),
        step(die(0) + die(1), "=", 1),
    ],
    "expectation": [
        step(E(x * table(X) + y), "=", x * Sum(mass(v) * table(v), v) + y),
        step(E(X**2), "=", E(X) ** 2),
    ],
    "independence": [
        step(E(draws[n] * draws[n + 1]), "=", E(draws[0]) ** 2),
        step(E(draws[n] * draws[m]), "=", E(draws[0]) ** 2),
        step(E(X * Y), "=", E(X) * E(Y)),
        step(
            E(draws[1] * curve(Sum(draws[k], k, 0, n))),
            "=",
            E(draws[1]) * E(curve(Sum(draws[k], k, 0, n))),
        ),
    ],
    "conditioning": [
        step(Pr(Eq(X, v), Eq(Y, w)), "=", link(w, v) * mass(v) / Pr(Eq(Y, w))),
        step(Pr(Eq(X, v), Eq(Y, w)), "=", mass(v)),
        step(E(X, v < X), "=", E(X * indicator(v < X))),
    ],
    "Markov property": [
        step(E(critic(S[n + 3]), S[n + 1], S[n]), "=", E(critic(S[n + 3]), S[n + 1])),
        step(E(critic(S[n + 1]), S[n + 2], S[n]), "=", E(critic(S[n + 1]), S[n])),
        step(E(critic(S[n + 1]), S[n], A[n]), "=", E(critic(S[n + 1]), S[n])),
        step(E(both_times, law=mdp.under(switching)), "=", E(both_times, law=mdp.under(behaviour))),
    ],
    "Chapman-Kolmogorov": [
        step(
            Sum(reaches(mdp.s_next, n, s) * reaches(visited(0), m, mdp.s_next), mdp.s_next),
            "=",
            reaches(visited(0), n + m, s),
        ),
        step(Sum(reaches(s, n, mdp.s_next), mdp.s_next), "=", 1),
    ],
    "chain rule of probability": [
        step(
            Pr(And(follows(S, visited, 0, n), follows(A, taken, 0, n - 1))),
            "=",
            mdp.start(visited(0))
            * Product(
                mdp.pi(taken(k), visited(k)) * mdp.P(visited(k + 1), visited(k), taken(k)),
                k,
                0,
                n - 1,
            ),
        ),
        step(Pr(follows(A, taken, 0, n)), "=", Product(mdp.pi(taken(k), visited(k)), k, 0, n)),
    ],
    "signs": [step(q * (1 - q), ">", 0), step(p * (1 - p), ">", 0), step(1 / x, "<", 1 / y, x > y)],
    "sign of a sum": [
        step(Sum(weight(k), k, 0, n), ">", 0),
        step(Sum(weight(k), k, 1, n), ">", 0),
    ],
    "point by point": [
        step(abs(Sum(table(v), v)), "<=", Sum(abs(table(v)), v)),
        step(Sum(mass(v) * table(v), v), "<=", Sum(table(v), v)),
        step(Sum(h(k), k, 1, n), "<", Sum(h(k) + 1, k, 1, n)),
    ],
    "maximum": [
        step(Max(u * table(v) + x, v), "=", u * Max(table(v), v) + x),
        step(Max(x * table(v), v), "=", x * Max(table(v), v)),
        step(Max(Min(grid(i, k), k, 0, n), i, 0, n), "=", Min(Max(grid(i, k), i, 0, n), k, 0, n)),
        step(Max(h(k), k, 1, n), ">=", h(m)),
        step(Max(h(k), k, 1, 0), "=", 0),
    ],
    "tangent of the logarithm": [
        step(Sum(mass(v) * log(mass(v) / other_mass(v)), v), ">=", 0),
        step(Sum(mass(v) * log(mass(v) / link(w, v)), v), ">=", 0),
        step(log(n + 1), "<", n),
        step(x * log(u), "<=", x * (u - 1)),
    ],
    "tangent of the exponential": [
        step(E(exp(X)), ">=", exp(E(X))),
        step(E(exp(X)), "<=", exp(E(X))),
    ],
    "squares": [step(x**2 + y**2, ">=", x * y), step(x**2 + y**2, ">=", 3 * x * y)],
    "assumed bounds": [
        step(u * x + q, ">=", u * y, x >= y),
        step(z * x + q, ">=", z * y, x >= y),
    ],
}


@pytest.mark.parametrize("rule", RULES | EXAMPLES)
def test_rule(rule):
    (true, lemmas), *careless = (e if isinstance(e, tuple) else (e, []) for e in EXAMPLES[rule])
    proof, evidence = prove(true, lemmas), Evidence(true, 0).run(3)
    assert proof and rule in proof.rules
    assert RULES[rule].condition in ("", *proof.conditions)
    assert evidence.agreed and not evidence.failure
    assert careless
    for false, lemmas in careless:
        assert prove(false, lemmas) is None
        evidence = Evidence(false, 0).run()
        assert evidence.failure or not evidence.agreed, false


def test_a_series_of_slopes_must_converge_too():
    """Term by term, the slope at 0 is 1 + 2 + 4 + ..., which the geometric formula makes -1."""
    assert prove(step(at_zero(series(half**k * sin(x * 4**k))), "=", -1)) is None
