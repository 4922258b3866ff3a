"""A discounted sum over time is an average over the states that the policy visits."""

from derive.api import INFINITY, Derivation, E, Eq, Pr, Sum

from .trajectory import S, d, mdp, pi, t, theta

page = Derivation("occupancy", "The occupancy measure")

s, a, r, Q, gamma = mdp.s, mdp.a, mdp.r, mdp.Q, mdp.gamma


def discounted(term):
    return Sum(gamma**t * term, t, 0, INFINITY)


page.recall(mdp.G, "the return")
page.recall(Q, "the value of an action")
J = page.define("J", theta, body=E(mdp.G[0]), reason="the expected return")
visits = page.define(
    r"d^{\pi}", s, body=(1 - gamma) * discounted(Pr(Eq(S[t], s))), reason="the occupancy of a state"
)

page.claim(Sum(visits(s), s), "=", 1, "it is a distribution")
page.chain(
    J(theta),
    ("=", discounted(Sum(Pr(Eq(S[t], s)) * Sum(pi(a, s) * r(s, a), a), s)), "one reward at a time"),
    ("=", (1 / (1 - gamma)) * Sum(visits(s) * Sum(pi(a, s) * r(s, a), a), s), "swap the sums"),
)
local = Sum(d(pi(a, s)) * Q(s, a), a)
page.chain(
    d(J(theta)),
    ("=", discounted(E(mdp.score(t) * Q(S[t], mdp.A[t]))), "reward-to-go has mean Q"),
    ("=", discounted(Sum(Pr(Eq(S[t], s)) * local, s)), "average over the state and the action"),
    ("=", (1 / (1 - gamma)) * Sum(visits(s) * local, s), "swap the sums"),
    label="theorem",
)
page.mistake(d(J(theta)), "=", Sum(visits(s) * local, s), "the occupancy was normalised")
