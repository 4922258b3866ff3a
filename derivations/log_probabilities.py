"""What policies report in practice: with a temperature, and with actions scaled to their bounds."""

from derive.api import (
    NONNEGATIVE,
    POSITIVE,
    At,
    Derivation,
    Eq,
    Gradient,
    Sum,
    exp,
    indicator,
    log,
    sigmoid,
    tanh,
    variable,
)

from .gaussian import f, mu, sigma, u
from .softmax import a, b, c, pi, theta

page = Derivation("log-probabilities", "Log-probabilities with a temperature or a scale")

tau = variable("tau", POSITIVE)
Z = page.define("Z", body=Sum(exp(theta[c] / tau), c), reason="the normaliser")
p = page.define("p", a, body=exp(theta[a] / tau) / Z, reason="the softmax at a temperature")
page.claim(At(p(a), tau, 1), "=", pi(a), "the plain softmax has temperature 1")

ell = page.define(r"\ell", a, body=log(p(a)), reason="its log-probability")
page.mistake(ell(a), "=", log(pi(a)) / tau, "the temperature is applied after the softmax")
g = page.define("g", a, b, body=(indicator(Eq(a, b)) - p(b)) / tau, reason="its score")
page.claim(Gradient(ell(a), theta[b]), "=", g(a, b), "the chain rule")
page.mistake(
    g(a, b), "=", indicator(Eq(a, b)) - p(b), "the score is not divided by the temperature"
)

x = variable("x")
S = page.define("S", body=sigmoid(x), reason="the chance of the first of two actions")
page.claim(S, "=", exp(x) / (exp(x) + 1), "it is the softmax of the logits x and 0")

N = page.define("N", u, body=log(f(u)), reason="a Gaussian's log-density")
page.mistake(N(u), "=", log(f(u)) + log(sigma), "the logarithm of the deviation is left out")
page.mistake(N(u), "=", At(log(f(u)), sigma, sigma**2), "the variance is taken for the deviation")
h = page.define("h", u, body=(u - mu) ** 2 / sigma**2 - 1, reason="the score of log sigma")
page.claim(sigma * Gradient(N(u), sigma), "=", h(u), "the chain rule")

s, eps = variable("s", POSITIVE), variable("epsilon", NONNEGATIVE)
J = page.define(
    "J", u, body=2 * (log(2) - u - log(1 + exp(-2 * u))), reason="the logarithm of tanh's slope"
)
Q = page.define("Q", u, body=N(u) - J(u) - log(s), reason="the log-density of s tanh(u)")
page.mistake(Q(u), "=", N(u) - log(s), "the correction for squashing is left out")
page.mistake(Q(u), "=", N(u) + J(u) - log(s), "the correction for squashing has the wrong sign")
padded = page.define(
    "P", u, body=N(u) - log(s * (1 - tanh(u) ** 2) + eps), reason="the same with a guard"
)
page.claim(At(padded(u), eps, 0), "=", Q(u), "without the guard the two agree")
