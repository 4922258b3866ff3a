"""The policy gradient theorem for a single decision among any finite set of actions."""

from derive.api import Bandit, Derivation, E, Eq, Gradient, Sum

page = Derivation("one-step", "The one-step policy gradient theorem")

bandit = Bandit()
A, J, a, pi, r, score, theta = (
    bandit.A, bandit.J, bandit.a, bandit.pi, bandit.r, bandit.score, bandit.theta
)  # fmt: skip


def d(term):
    return Gradient(term, theta)


page.recall(J, "the expected reward")
page.chain(
    d(J(theta)),
    ("=", d(Sum(pi(a) * r(a), a)), "write out the expectation"),
    ("=", Sum(d(pi(a)) * r(a), a), "the rewards do not depend on the parameter"),
    ("=", Sum(pi(a) * (d(pi(a)) / pi(a)) * r(a), a), "multiply and divide by the probability"),
    ("=", Sum(pi(a) * score(a) * r(a), a), "the log-derivative trick"),
    ("=", E(score(A) * r(A)), "an expectation, which samples can estimate"),
    label="theorem",
)
Q = page.define("Q", a, body=E(r(A), Eq(A, a)), reason="the value of an action")
page.claim(d(J(theta)), "=", E(score(A) * Q(A)), "in one step, an action's value is its reward")
page.mistake(d(J(theta)), "=", E(d(pi(A)) * r(A)), "the logarithm is missing")
