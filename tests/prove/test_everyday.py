"""The steps of ordinary notes are proved without hints, and the numbers agree."""

import pytest

from benchmarks.pairs.vocabulary import (
    X,
    Y,
    behaviour,
    coins,
    critic,
    curve,
    die,
    draws,
    grid,
    i,
    link,
    m,
    mass,
    mdp,
    n,
    other_mass,
    p,
    q,
    rich,
    sequence,
    table,
    theta,
    u,
    v,
    w,
    weight,
    x,
    y,
)  # fmt: skip
from derive.api import (
    INFINITY,
    NATURALS,
    PI,
    And,
    E,
    Eq,
    Gradient,
    Integral,
    Limit,
    Max,
    Min,
    Pr,
    Product,
    Sequence,
    Sum,
    Var,
    binomial,
    clip,
    elementary,
    exp,
    factorial,
    function,
    larger,
    log,
    number,
    sigmoid,
    smaller,
    sqrt,
    variable,
)  # fmt: skip
from derive.evaluate import Evidence
from derive.prove import prove
from derive.terms import Step, Term

k = variable("k", NATURALS)
h, S, A, s, a, gamma = sequence, mdp.S, mdp.A, mdp.s, mdp.a, mdp.gamma
other_table = function("e", v)
sin, floor, ceiling = map(elementary, ("sin", "floor", "ceiling"))


def d(body):
    return Gradient(body, theta)


def series(body, first=0):
    return Sum(body, k, first, INFINITY)


def mean(body, law=mass):
    return Sum(law(v) * body, v)


def reward(t):
    return mdp.r(S[t], A[t])


total = Sum(reward(k), k, 0, n)
any_return = curve(total)
average = Sum(draws[k], k, 1, m) / m
softmax = exp(table(w)) / Sum(exp(table(v)), v)

STEPS = {
    "linearity of sums": (Sum(2 * h(k) - x, k, 1, n), "=", 2 * Sum(h(k), k, 1, n) - n * x),
    "linearity of means": (E(x * X + Y), "=", x * E(X) + E(Y)),
    "renaming": (Sum(table(v), v), "=", Sum(table(w), w)),
    "last term": (Sum(h(k), k, 0, n), "=", Sum(h(k), k, 0, n - 1) + h(n)),
    "reversing": (Sum(h(n - k), k, 0, n), "=", Sum(h(k), k, 0, n)),
    "swapping": (
        Sum(Sum(grid(i, k), k, 0, m), i, 0, n),
        "=",
        Sum(Sum(grid(i, k), i, 0, n), k, 0, m),
    ),
    "triangle of sums": (
        Sum(Sum(grid(i, k), k, i, n), i, 0, n),
        "=",
        Sum(Sum(grid(i, k), i, 0, k), k, 0, n),
    ),
    "endless triangle": (
        Sum(series(q**k * grid(i, k), i), i, 0, INFINITY),
        "=",
        series(q**k * Sum(grid(i, k), i, 0, k)),
    ),
    "square of a sum": (
        Sum(h(k), k, 1, n) ** 2,
        "=",
        Sum(h(k) ** 2, k, 1, n) + 2 * Sum(Sum(h(i) * h(k), k, i + 1, n), i, 1, n),
    ),
    "telescoping": (Sum(h(k + 1) - h(k), k, 0, n), "=", h(n + 1) - h(0)),
    "discounted telescoping": (series(gamma**k * (gamma * h(k + 1) - h(k))), "=", -h(0)),
    "telescoping fractions": (Sum(1 / (k * (k + 1)), k, 1, n), "=", n / (n + 1)),
    "telescoping product": (
        Product(weight(k + 1) / weight(k), k, 0, n),
        "=",
        weight(n + 1) / weight(0),
    ),
    "geometric series": (series(gamma**k), "=", 1 / (1 - gamma)),
    "geometric series, any first term": (series(y * x**k), "=", y / (1 - x), abs(x) < 1),
    "geometric series, if it converges": (series(y * x**k), "=", y / (1 - x)),
    "geometric tail": (series(gamma**k, n), "=", gamma**n / (1 - gamma)),
    "bounded return": (abs(series(gamma**k * sin(h(k)))), "<=", 1 / (1 - gamma)),
    "logarithm of a product": (
        log(u * Product(weight(k), k, 0, n)),
        "=",
        log(u) + Sum(log(weight(k)), k, 0, n),
    ),
    "logarithm of powers": (
        log(Product(h(k) ** weight(k), k, 0, n)),
        "=",
        Sum(weight(k) * log(h(k)), k, 0, n),
    ),
    "Bernoulli likelihood": (
        log(Product(q ** coins[k] * (1 - q) ** (1 - coins[k]), k, 1, n)),
        "=",
        Sum(coins[k] * log(q) + (1 - coins[k]) * log(1 - q), k, 1, n),
    ),
    "binomial coefficient": (binomial(n, m), "=", factorial(n) / (factorial(m) * factorial(n - m))),
    "Pascal": (binomial(n + 1, m), "=", binomial(n, m) + binomial(n, m - 1)),
    "binomial mean": (Sum(k * binomial(n, k) * q**k * (1 - q) ** (n - k), k, 0, n), "=", n * q),
    "Poisson variance": (series((k - u) ** 2 * exp(-u) * u**k / factorial(k)), "=", u),
    "gradient of a product": (
        d(Product(mass(draws[k]), k, 0, n)),
        "=",
        Product(mass(draws[k]), k, 0, n) * Sum(d(log(mass(draws[k]))), k, 0, n),
    ),
    "gradient of a mean": (d(E(table(X))), "=", E(table(X) * d(log(mass(X))))),
    "gradient of a softmax": (Gradient(log(softmax), table(w)), "=", 1 - softmax),
    "sigmoid": (Gradient(sigmoid(x), x), "=", sigmoid(x) * sigmoid(-x)),
    "difference quotient": (Limit((curve(x + y) - curve(x)) / y, y, 0), "=", Gradient(curve(x), x)),
    "compound interest": (Limit((1 + x / k) ** k, k, INFINITY), "=", exp(x)),
    "power rule": (Gradient(x**m, x), "=", m * x ** (m - 1)),
    "integral of a power": (Integral(x**n, x, 0, 1), "=", 1 / (n + 1)),
    "integral of a shifted power": (
        Integral((1 - q + q * x) ** n, x, 0, 1),
        "=",
        (1 - (1 - q) ** (n + 1)) / (q * (n + 1)),
    ),
    "Gaussian variance": (
        Integral(
            (x - y) ** 2 * exp(-((x - y) ** 2) / (2 * u**2)) / sqrt(2 * PI * u**2),
            x,
            -INFINITY,
            INFINITY,
        ),
        "=",
        u**2,
    ),
    "normalisation": (die(0) + die(1), "=", 1 - die(2)),
    "marginal": (Sum(Pr(And(Eq(X, v), Eq(Y, w))), w), "=", Pr(Eq(X, v))),
    "states at two times": (Sum(Sum(Pr(And(Eq(S[n], s), Eq(A[m], a))), s), a), "=", 1),
    "tower": (E(E(table(Y), X)), "=", E(table(Y))),
    "tower in time": (E(E(mdp.G[n], S[n])), "=", E(mdp.V(S[n]))),
    "total variance": (Var(Y), "=", E(Var(Y, X)) + Var(E(Y, X))),
    "Markov": (E(reward(n + m), Sequence(S[k], k, 0, n)), "=", E(reward(n + m), S[n])),
    "independence": (Var(average), "=", Var(draws[0]) / m),
    "independent of the rest": (
        E(draws[0] * curve(average)),
        "=",
        E(draws[0]) * E(curve(average)),
    ),
    "independent product": (E(Product(draws[k], k, 1, n)), "=", E(draws[0]) ** n),
    "Bellman": (
        rich.V(rich.s),
        "=",
        Sum(rich.pi(rich.a, rich.s) * rich.Q(rich.s, rich.a), rich.a),
    ),
    "return": (mdp.G[n], "=", reward(n) + gamma * mdp.G[n + 1]),
    "baseline": (E(mdp.score(n) * critic(S[n])), "=", 0),
    "baseline from the past": (E(mdp.score(n + 1) * any_return), "=", 0),
    "reward to go": (d(E(total)), "=", E(Sum(mdp.score(i) * Sum(reward(k), k, i, n), i, 0, n))),
    "gradient of any return": (
        d(E(any_return)),
        "=",
        E(any_return * Sum(mdp.score(k), k, 0, n + 1)),
    ),
    "importance sampling": (E(table(X)), "=", mean(mass(v) / other_mass(v) * table(v), other_mass)),
    "off-policy return": (
        E(
            Product(mdp.pi(A[k], S[k]) / behaviour(A[k], S[k]), k, 0, n) * total,
            law=mdp.under(behaviour),
        ),
        "=",
        E(total),
    ),
    "Jensen, logarithm": (E(log(other_mass(X))), "<=", log(E(other_mass(X)))),
    "Jensen, logarithm of a sum": (log(Sum(link(w, v), v)), ">=", mean(log(link(w, v) / mass(v)))),
    "Jensen, square": (E(X) ** 2, "<=", E(X**2)),
    "Jensen, square of a sum": (mean(table(v)) ** 2, "<=", mean(table(v) ** 2)),
    "Jensen, maximum": (E(larger(X, Y)), ">=", larger(E(X), E(Y))),
    "Jensen, maximum over a set": (E(Max(link(v, X), v)), ">=", Max(E(link(v, X)), v)),
    "Gibbs": (-mean(log(mass(v))), "<=", -mean(log(other_mass(v)))),
    "entropy": (-mean(log(mass(v))), "<=", log(Sum(1, v))),
    "entropy is not negative": (-mean(log(mass(v))), ">=", 0),
    "logarithm of a reciprocal": (log(1 / x), ">=", 1 - x),
    "triangle": (abs(x + y), "<=", abs(x) + abs(y)),
    "triangle for means": (abs(E(X)), "<=", E(abs(X))),
    "triangle for norms": (
        Max(abs(table(v) + other_table(v)), v),
        "<=",
        Max(abs(table(v)), v) + Max(abs(other_table(v)), v),
    ),
    "mean below maximum": (mean(table(v)), "<=", Max(table(v), v)),
    "mean above minimum": (E(table(X)), ">=", Min(table(v), v)),
    "two maxima": (
        abs(Max(table(v), v) - Max(other_table(v), v)),
        "<=",
        Max(abs(table(v) - other_table(v)), v),
    ),
    "soft maximum": (log(Sum(exp(table(v)), v)), ">=", Max(table(v), v)),
    "Cauchy-Schwarz": (E(X * Y) ** 2, "<=", E(X**2) * E(Y**2)),
    "Markov's inequality": (Pr(abs(X) >= u), "<=", E(abs(X)) / u),
    "union bound": (Pr(Term("or", (X > 0, Y > 0))), "<=", Pr(X > 0) + Pr(Y > 0)),
    "Cauchy-Schwarz with roots": (E(abs(X * Y)), "<=", sqrt(E(X**2) * E(Y**2))),
    "root of a sum": (sqrt(x + y), "<=", sqrt(x) + sqrt(y)),
    "shrinkage": (x**2 * y**2 / (x**2 + y**2), "<", y**2, y**2 > 0),
    "halves": (floor(n / 2) + ceiling(n / 2), "=", n),
    "uniform mean": (Integral(theta / (y - x), theta, x, y), "=", (x + y) / 2),
    "two means": (sqrt(u * q), "<=", (u + q) / 2),
    "variance of a coin": (p * (1 - p), "<=", 0.25),
    "clipping": (smaller(x * y, clip(x, 1 - q, 1 + q) * y), "<=", x * y),
}


@pytest.mark.parametrize("name", STEPS)
def test_step_is_proved(name):
    left, relation, right, *facts = STEPS[name]
    step = Step(left, relation, number(right), tuple(facts), exact=True)
    assert prove(step)
    evidence = Evidence(step, 0).run(2)
    assert evidence.agreed and not evidence.failure
