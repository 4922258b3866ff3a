"""The λ-return averages all n-step returns. Less the critic, it is the advantage estimate GAE."""

from derive.api import INFINITY, At, Derivation, Sum, interval, variable

from . import td
from .td import G, S, delta, gamma, k, n, n_step, t, v

page = Derivation("gae", "Lambda-returns and generalised advantage estimation", builds_on=[td.page])

lam = variable("lambda", interval(0, 1, "[)"))


def mixture(term):
    return (1 - lam) * Sum(lam ** (n - 1) * term, n, 1, INFINITY)


target = page.define(
    "G", t, body=mixture(n_step(t, n)), reason="the lambda-return", latex=r"G_{#1}^{\lambda}"
)
gae = page.define(
    r"\hat{A}",
    t,
    body=Sum((gamma * lam) ** k * delta[t + k], k, 0, INFINITY),
    reason="the generalised advantage estimate",
)

page.claim((1 - lam) * Sum(lam ** (n - 1), n, 1, INFINITY), "=", 1, "the weights add up to 1")
page.chain(
    target[t] - v(S[t]),
    ("=", mixture(n_step(t, n) - v(S[t])), "so the critic may move inside"),
    ("=", mixture(Sum(gamma**k * delta[t + k], k, 0, n - 1)), "each is a sum of TD errors"),
    (
        "=",
        (1 - lam)
        * Sum(gamma**k * delta[t + k] * Sum(lam ** (n - 1), n, k + 1, INFINITY), k, 0, INFINITY),
        "swap the sums",
    ),
    ("=", gae[t], "the inner sum is geometric"),
    label="lambda-return",
)
page.claim(
    gae[t], "=", delta[t] + gamma * lam * gae[t + 1], "computed backwards", label="recursion"
)
page.claim(At(gae[t], lam, 0), "=", delta[t], "one extreme is the TD error")
page.claim(At(gae[t], lam, 1), "=", G[t] - v(S[t]), "and the other is Monte Carlo")
page.mistake(gae[t], "=", delta[t] + lam * gae[t + 1], "the recursion needs the discount too")
page.mistake(
    Sum(lam ** (n - 1) * n_step(t, n), n, 1, INFINITY),
    "=",
    gae[t] + v(S[t]),
    "the weights are not normalised",
)
