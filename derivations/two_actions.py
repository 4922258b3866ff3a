"""The theorem by hand, for a policy that takes the first of two actions with probability p."""

from derive.api import (
    PROBABILITY,
    Derivation,
    E,
    Eq,
    Gradient,
    cases,
    function,
    log,
    random,
    values,
    variable,
)

page = Derivation("two-actions", "A warm-up with two actions")

p = variable("p", PROBABILITY)
a = variable("a", values(1, 2))
r = function("r", a, latex="r_{#1}")

pi = page.define("pi", a, body=cases((Eq(a, 1), p), otherwise=1 - p), reason="the policy")
A = random("A", values(1, 2), pi)
J = page.define("J", p, body=E(r[A]), reason="the expected reward")

page.claim(J(p), "=", p * r[1] + (1 - p) * r[2], "two terms")
page.claim(Gradient(J(p), p), "=", r[1] - r[2], "differentiate directly", label="slope")
page.claim(Gradient(log(pi(1)), p), "=", 1 / p, "the score of the first action")
page.claim(Gradient(log(pi(2)), p), "=", -(1 / (1 - p)), "the score of the second")
page.chain(
    E(Gradient(log(pi(A)), p) * r[A]),
    ("=", p * (1 / p) * r[1] + (1 - p) * (-1 / (1 - p)) * r[2], "weight each score and reward"),
    ("=", r[1] - r[2], "the same slope"),
)
