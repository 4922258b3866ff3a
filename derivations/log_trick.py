"""Multiplying and dividing by a probability turns a derivative into an expectation."""

from derive.api import Derivation, E, Eq, Gradient, Pr, Sum, log, values, variable

from . import objective
from .objective import J
from .sigmoid import X, heads, tails, theta

page = Derivation("log-trick", "The log-derivative trick", builds_on=[objective.page])


def d(term):
    return Gradient(term, theta)


page.claim(d(log(heads)), "=", (1 / heads) * d(heads), "the chain rule for a logarithm")
page.chain(
    d(heads),
    ("=", heads * (d(heads) / heads), "multiply and divide by the probability"),
    ("=", heads * d(log(heads)), "the fraction is the derivative of the logarithm"),
    label="trick",
)

x = variable("x", values(10, 0))
P = page.define(
    "P", x, body=Pr(Eq(X, x)), reason="the probability of an outcome", latex=r"P_{\theta}(#1)"
)
page.chain(
    d(J(theta)),
    ("=", d(heads * 10 + tails * 0), "the expected winnings"),
    ("=", 10 * d(heads), "tails pays nothing"),
    ("=", 10 * heads * d(log(heads)), "the trick"),
    ("=", Sum(P(x) * x * d(log(P(x))), x), "add the term for tails, which is 0"),
    ("=", E(X * d(log(P(X)))), "a sum weighted by probabilities is an expectation"),
    label="expectation",
)
page.mistake(d(heads), "=", d(log(heads)), "the factor in front is lost")
