"""The chance of a success in k tries, and how log p mixes these chances for every k."""

from derive.api import (
    COUNTS,
    INFINITY,
    PROBABILITY,
    At,
    Derivation,
    E,
    Eq,
    Gradient,
    Pr,
    Product,
    Sum,
    cases,
    log,
    random,
    values,
    variable,
    variables,
)

page = Derivation("pass-at-k", "pass@k and the series of log p")

p = variable("p", PROBABILITY)
i, k = variables("i k", COUNTS)
C = random("C", values(1, 0), lambda c: cases((Eq(c, 1), p), otherwise=1 - p), i)

passes = page.define(
    "f", k, body=Pr(Sum(C[i], i, 1, k) >= 1), reason="pass@k, the chance of a success in k tries"
)
page.chain(
    passes[k],
    ("=", 1 - E(Product(1 - C[i], i, 1, k)), "the product is 1 just when every try fails"),
    ("=", 1 - Product(E(1 - C[i]), i, 1, k), "the tries are independent"),
    ("=", 1 - (1 - p) ** k, "each fails with the same chance"),
    label="pass",
)
page.claim(At(passes[3], p, 0.1), "=", 0.271, "three tries of a weak model")
page.mistake(passes[k], "=", k * p, "successes can coincide")

slope = Gradient(1 - (1 - p) ** k, p)
page.claim(log(p), "=", -Sum((1 - p) ** k / k, k, 1, INFINITY), "the series of the logarithm")
page.chain(
    Gradient(log(p), p),
    ("=", Sum((1 - p) ** (k - 1), k, 1, INFINITY), "a geometric series"),
    ("=", Sum((1 / k) * slope, k, 1, INFINITY), "likelihood mixes the slopes of every pass@k"),
    label="mixture",
)
page.mistake(log(p), "=", -Sum((1 - p) ** k, k, 1, INFINITY), "each term is divided by its index")
