"""Dividing by the number of successes, not of samples, climbs the first N terms of log p."""

from derive.api import (
    COUNTS,
    Derivation,
    E,
    Eq,
    Integral,
    Sum,
    function,
    interval,
    larger,
    log,
    samples,
    values,
    variable,
    variables,
)

from . import score as before
from .one_step import A, a, d, pi, score, theta

page = Derivation("maxrl", "The MaxRL estimator", builds_on=[before.page])

c, draw = function("c", a, into=values(0, 1)), samples(A)
i, j, k, N = variables("i j k N", COUNTS)
u = variable("u", interval(0, 1))

p = page.define("p", body=Sum(pi(a) * c(a), a), reason="the chance of success", latex=r"p_{\theta}")
L = page.define(
    "L", theta, body=-Sum((1 - p) ** k / k, k, 1, N), reason="the series of log p, cut at N terms"
)
K = page.define("K", body=Sum(c(draw[j]), j, 1, N), reason="the number of successes")
successes = Sum(c(draw[i]) * score(draw[i]), i, 1, N)
g = page.define("g", body=successes / larger(K, 1), reason="the estimator, 0 if nothing succeeds")

page.claim(E(c(A) * score(A)), "=", d(p), "the policy gradient of success")
page.claim(
    E(score(A), Eq(c(A), 1)), "=", d(log(p)), "likelihood's gradient is the successes' mean score"
)

others = Sum(c(draw[j]), j, 2, N)
page.chain(
    E(1 / (1 + others)),
    ("=", Integral((1 - p + p * u) ** (N - 1), u, 0, 1), "integrate the generating function"),
    ("=", (1 - (1 - p) ** N) / (N * p), "the power rule"),
    label="share",
)
page.chain(
    E(g),
    (
        "=",
        N * E(c(draw[1]) * score(draw[1]) / (1 + others)),
        "by symmetry, look at the first sample",
    ),
    ("=", N * d(p) * E(1 / (1 + others)), "it is independent of the others"),
    ("=", ((1 - (1 - p) ** N) / p) * d(p), "the mean share, from above"),
    ("=", Sum((1 - p) ** (k - 1), k, 1, N) * d(p), "a geometric sum"),
    ("=", d(L(theta)), "the chain rule, term by term"),
    label="unbiased",
)
page.claim(
    E(g - (1 / N) * Sum(score(draw[i]), i, 1, N)), "=", E(g), "the mean score is a control variate"
)
page.claim(E(successes / N), "=", d(p), "dividing by N gives plain REINFORCE")
page.mistake(E(g), "=", d(log(p)), "finitely many samples reach only finitely many terms")
