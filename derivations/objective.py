"""The expected winnings, as a function of the parameter that sets the coin's bias."""

from derive.api import At, Derivation, E, Gradient, number, sigmoid

from . import sigmoid as before
from .sigmoid import X, theta

page = Derivation("objective", "An objective and its slope", builds_on=[before.page])

J = page.define("J", theta, body=E(X), reason="the expected winnings")
slope = Gradient(J(theta), theta)

page.claim(J(theta), "=", 10 * sigmoid(theta), "the mean of the coin", label="objective")
page.chain(
    slope,
    ("=", 10 * Gradient(sigmoid(theta), theta), "a constant factor"),
    ("=", 10 * sigmoid(theta) * (1 - sigmoid(theta)), "the derivative of the sigmoid"),
    (">", 0, "every factor is positive, so a larger parameter is always better"),
)
page.claim(J(0), "=", 5, "a fair coin")
page.chain(
    At(slope, theta, 0),
    ("=", number(10) * 0.5 * 0.5, "the sigmoid is steepest at 0"),
    ("=", 2.5, "arithmetic"),
)
page.claim(sigmoid(2), "~", 0.88, "to two places")
page.claim(J(2), "~", 8.81, "to two places")
page.chain(
    At(slope, theta, 2),
    ("=", 10 * sigmoid(2) * (1 - sigmoid(2)), "the slope further out"),
    ("~", 1.05, "to two places"),
)
page.claim(number(10) * 0.88 * 0.12, "~", 1.06, "the product of the rounded factors")
page.mistake(At(slope, theta, 2), "~", 1.06, "rounding the factors first spoils the last digit")
