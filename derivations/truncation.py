"""Targets for steps 0 to T - 1 of one episode, which may be cut off before its true end.

Step t earns r and moves from a state of value V to one of value V'. The flag d marks a true end,
after which nothing is earned. At a time limit it stays 0, so that V' stands in for the rest.
"""

from derive.api import (
    COUNTS,
    NATURALS,
    At,
    Derivation,
    Sum,
    function,
    interval,
    smaller,
    values,
    variable,
    variables,
)

page = Derivation("truncation", "Returns and advantages of an episode that is cut off")

t, k = variables("t k", NATURALS)
T, n = variables("T n", COUNTS)
gamma, lam = (variable(name, interval(0, 1, "[]")) for name in ("gamma", "lambda"))
r, V = function("r", t, latex="r_{#1}"), function("V", t, latex="V_{#1}")
after = function("V'", t, latex="V'_{#1}")
d = function("d", t, into=values(0, 1), latex="d_{#1}")


def indexed(name, body, reason):
    return page.define(name, t, body=body, reason=reason, latex=name + "_{#1}")


def from_now(term):
    return Sum(term, k, t, T - 1)


G = indexed("G", from_now(gamma ** (k - t) * r[k]), "the return")
page.claim(G[t], "=", r[t] + gamma * G[t + 1], "computed backwards", given=[t < T])
page.mistake(G[t], "=", from_now(gamma**k * r[k]), "the discount counts from the episode's start")
page.mistake(G[t], "=", from_now(gamma ** (k - t + 1) * r[k]), "the first reward is discounted")

y = indexed("y", r[t] + gamma * (1 - d[t]) * after[t], "the TD target")
page.mistake(y[t], "=", r[t] + (1 - d[t]) * after[t], "the bootstrap is not discounted")
page.mistake(y[t], "=", (1 - d[t]) * (r[t] + gamma * after[t]), "the last reward is dropped")
delta = indexed(r"\delta", y[t] - V[t], "the TD error")

m = indexed("m", smaller(n, T - t), "how many of n steps are left")
earned = Sum(gamma**k * r[t + k], k, 0, m[t] - 1)
rest = (1 - d[t + m[t] - 1]) * after[t + m[t] - 1]
Y = indexed("Y", earned + gamma ** m[t] * rest, "the n-step target")
page.mistake(
    Y[t], "=", earned + gamma * rest, "the bootstrap is discounted only once", given=[t < T]
)
page.mistake(
    Y[t],
    "=",
    earned + gamma**n * rest,
    "the bootstrap is discounted n times, even when fewer steps are left",
    given=[t < T],
)

A = indexed("A", from_now((gamma * lam) ** (k - t) * delta[k]), "GAE")
page.claim(A[t], "=", delta[t] + gamma * lam * A[t + 1], "computed backwards", given=[t < T])
page.claim(At(A[t], lam, 1), "=", from_now(gamma ** (k - t) * delta[k]), "the longest trace")
page.mistake(A[t], "=", from_now(lam ** (k - t) * delta[k]), "the trace is not discounted")
L = indexed("L", V[t] + A[t], "the lambda-return")
