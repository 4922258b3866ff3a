"""The average of independent samples estimates a mean."""

from derive.api import (
    COUNTS,
    INFINITY,
    POSITIVE,
    REALS,
    Derivation,
    E,
    Limit,
    Pr,
    Sum,
    Var,
    distribution,
    finite_set,
    number,
    random,
    samples,
    variable,
    variables,
)

from .coin import payoff

page = Derivation("monte-carlo", "Monte Carlo estimation")

tosses = (0, 10, 0, 0, 10, 0, 0, 0, 10, 0)
page.chain(
    sum(tosses[1:], number(tosses[0])) / 10,
    ("=", number(30) / 10, "ten tosses, three of them heads"),
    ("=", 3, "by luck, just the mean"),
)

outcomes = finite_set(r"\mathcal{X}", REALS)
X = random("X", outcomes, distribution("p", variable("x", outcomes)))
draw = samples(X)
i, N = variables("i N", COUNTS)
epsilon = variable("epsilon", POSITIVE)

average = page.define("Xbar", body=(1 / N) * Sum(draw[i], i, 1, N), reason="the sample average")
page.chain(
    E(average),
    ("=", (1 / N) * Sum(E(draw[i]), i, 1, N), "linearity of expectation"),
    ("=", (1 / N) * N * E(X), "every sample has the same distribution"),
    ("=", E(X), "so the average is unbiased"),
    label="unbiased",
)
page.chain(
    Var(average),
    ("=", (1 / N**2) * Var(Sum(draw[i], i, 1, N)), "a constant comes out squared"),
    ("=", (1 / N**2) * Sum(Var(draw[i]), i, 1, N), "variances of independent terms add"),
    ("=", Var(X) / N, "every sample has the same variance"),
    label="variance",
)
page.mistake(Var(average), "=", Var(X) / N**2, "the sum has N terms")

error = average - E(X)
page.chain(
    Pr(abs(error) >= epsilon),
    ("<=", E(error**2) / epsilon**2, "Markov's inequality for the squared error"),
    ("=", Var(X) / (N * epsilon**2), "the mean squared error is the variance"),
    label="chebyshev",
)
page.claim(Limit(Var(X) / (N * epsilon**2), N, INFINITY), "=", 0, "the law of large numbers")

Y, Z = samples(payoff("Y", number(0.3))), samples(payoff("Z", number(0.9)))
mixed = (1 / (2 * N)) * Sum(Y[i] + Z[i], i, 1, N)
page.chain(
    E(mixed),
    ("=", (number(3) + 9) / 2, "half the tosses use a swapped coin"),
    ("=", 6, "the mean of neither coin"),
)
page.mistake(E(mixed), "=", E(Y[1]), "the samples do not share one distribution")
