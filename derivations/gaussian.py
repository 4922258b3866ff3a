"""Scores of a Gaussian policy, and of one whose action is squashed by tanh."""

from derive.api import (
    PI,
    POSITIVE,
    Derivation,
    Gradient,
    elementary,
    exp,
    interval,
    log,
    sqrt,
    tanh,
    variable,
    variables,
)

page = Derivation("gaussian", "Gaussian and tanh-Gaussian scores")

u, mu = variables("u mu")
sigma, a = variable("sigma", POSITIVE), variable("a", interval(-1, 1))
erf, atanh = elementary("erf"), elementary("atanh")

f = page.define(
    "f",
    u,
    body=exp(-((u - mu) ** 2 / (2 * sigma**2))) / (sigma * sqrt(2 * PI)),
    reason="the Gaussian density",
)
page.claim(
    log(f(u)),
    "=",
    -((u - mu) ** 2 / (2 * sigma**2)) - log(sigma) - log(2 * PI) / 2,
    "its logarithm",
)
page.claim(Gradient(log(f(u)), mu), "=", (u - mu) / sigma**2, "the score of the mean", label="mean")
page.claim(
    Gradient(log(f(u)), sigma),
    "=",
    ((u - mu) ** 2 - sigma**2) / sigma**3,
    "the score of the width",
    label="width",
)
page.mistake(Gradient(log(f(u)), mu), "=", (u - mu) / sigma, "the variance belongs below")

F = page.define(
    "F", u, body=(1 + erf((u - mu) / (sigma * sqrt(2)))) / 2, reason="the distribution function"
)
page.claim(Gradient(F(u), u), "=", f(u), "its derivative is the density")
q = page.define(
    "q",
    a,
    body=Gradient(F(atanh(a)), a),
    reason="the density of the squashed action, as tanh increases",
)
page.claim(q(a), "=", f(atanh(a)) / (1 - a**2), "the chain rule")
page.claim(
    log(q(a)),
    "=",
    log(f(atanh(a))) - log(1 - a**2),
    "the correction for squashing",
    label="squashed",
)
page.claim(Gradient(log(q(a)), mu), "=", (atanh(a) - mu) / sigma**2, "it does not involve the mean")
page.claim(
    log(1 - tanh(u) ** 2),
    "=",
    2 * (log(2) - u - log(1 + exp(-2 * u))),
    "the correction, in a form that does not round to the logarithm of 0",
)
page.mistake(log(q(a)), "=", log(f(atanh(a))), "squashing changes the density")
