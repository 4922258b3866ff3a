"""The sigmoid turns any real number θ into the coin's chance of heads."""

from derive.api import INFINITY, Derivation, Eq, Gradient, Limit, Pr, exp, number, sigmoid, variable

from .coin import payoff

page = Derivation("sigmoid", "The sigmoid and its derivative")

theta = variable("theta")
X = payoff("X", sigmoid(theta))
heads, tails = Pr(Eq(X, 10)), Pr(Eq(X, 0))

page.claim(sigmoid(theta), ">", 0, "an exponential is positive")
page.claim(sigmoid(theta), "<", 1, "the denominator is above 1")
page.chain(
    sigmoid(0),
    ("=", 1 / (number(1) + 1), "the exponential of 0 is 1"),
    ("=", 0.5, "a fair coin"),
)
page.claim(Limit(sigmoid(theta), theta, -INFINITY), "=", 0, "the exponential grows without bound")
page.claim(Limit(sigmoid(theta), theta, INFINITY), "=", 1, "the exponential vanishes")

decay = exp(-theta)
page.chain(
    Gradient(heads, theta),
    ("=", Gradient(sigmoid(theta), theta), "the chance of heads is the sigmoid"),
    ("=", Gradient(1 / (1 + decay), theta), "the definition of the sigmoid"),
    ("=", decay / (1 + decay) ** 2, "the chain rule"),
    ("=", (1 / (1 + decay)) * (decay / (1 + decay)), "split the fraction"),
    ("=", sigmoid(theta) * (1 - sigmoid(theta)), "the two factors add up to 1"),
    label="derivative",
)
