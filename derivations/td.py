"""Temporal-difference errors measure a critic v against one step of experience."""

from derive.api import COUNTS, INFINITY, Derivation, E, Eq, Sum, function, variable

from . import bellman
from .mdp import A, R, S, a, k, mdp, s, t

page = Derivation("td", "TD errors and n-step returns", builds_on=[bellman.page])

G, V, gamma = mdp.G, mdp.V, mdp.gamma
n, v = variable("n", COUNTS), function("v", s)
now = Eq(S[t], s), Eq(A[t], a)

delta = page.define(
    "delta", t, body=R[t + 1] + gamma * v(S[t + 1]) - v(S[t]), reason="the TD error"
)
page.recall(mdp.advantage, "the advantage")
page.claim(
    E(R[t + 1] + gamma * V(S[t + 1]) - V(S[t]), *now),
    "=",
    mdp.advantage(s, a),
    "with the true value as critic, the mean error is the advantage",
)
page.mistake(E(delta[t], *now), "=", mdp.advantage(s, a), "with any other critic it is biased")

rewards = Sum(gamma**k * R[t + k + 1], k, 0, n - 1)
n_step = page.define(
    "G",
    t,
    n,
    body=rewards + gamma**n * v(S[t + n]),
    reason="the n-step return",
    latex="G_{#1}^{(#2)}",
)
page.claim(n_step(t, n + 1), "=", R[t + 1] + gamma * n_step(t + 1, n), "split off the first reward")
page.chain(
    Sum(gamma**k * delta[t + k], k, 0, n - 1),
    (
        "=",
        rewards + Sum(gamma ** (k + 1) * v(S[t + k + 1]) - gamma**k * v(S[t + k]), k, 0, n - 1),
        "separate the rewards from the values",
    ),
    ("=", n_step(t, n) - v(S[t]), "the values telescope"),
    label="n-step",
)
page.claim(
    Sum(gamma**k * delta[t + k], k, 0, INFINITY),
    "=",
    G[t] - v(S[t]),
    "without end, the last value is discounted away",
    label="monte-carlo",
)
page.mistake(
    Sum(gamma**k * delta[t + k], k, 0, n - 1),
    "=",
    rewards + gamma * v(S[t + n]) - v(S[t]),
    "the last value is n steps away, and discounted n times",
)
