"""Maximum likelihood climbs log p where reinforcement learning climbs p."""

from derive.api import PROBABILITY, Derivation, Gradient, function, log, sigmoid, variable

page = Derivation("likelihood", "Maximum likelihood weights hard problems more")

theta = variable("theta")
p = function("p", into=PROBABILITY, depends=theta, latex=r"p_{\theta}")()
q = variable("q", PROBABILITY)

w = page.define("w", q, body=Gradient(log(q), q), reason="the weight of a problem solved at rate q")
page.claim(w(q), "=", 1 / q, "the derivative of the logarithm")
page.claim(
    Gradient(log(p), theta), "=", (1 / p) * Gradient(p, theta), "the chain rule", label="weight"
)
page.claim(w(0.8), "=", 1.25, "an easy problem")
page.claim(w(0.1), "=", 10, "a hard problem")
page.claim(w(0.1) / w(0.8), "=", 8, "the hard one counts eight times as much")
page.claim(
    Gradient(log(sigmoid(theta)), theta), "=", 1 - sigmoid(theta), "the coin's log-likelihood"
)
