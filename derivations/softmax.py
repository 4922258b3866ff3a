"""The score of a softmax policy, which has one parameter for each action."""

from derive.api import (
    At,
    Derivation,
    Eq,
    Gradient,
    Sum,
    exp,
    finite_set,
    function,
    indicator,
    log,
    variables,
)

page = Derivation("softmax", "The softmax score")

a, b, c = variables("a b c", finite_set(r"\mathcal{A}"))
theta = function("theta", a, latex=r"\theta_{#1}")
total = Sum(exp(theta[c]), c)

pi = page.define("pi", a, body=exp(theta[a]) / total, reason="the softmax policy")
page.claim(Sum(pi(a), a), "=", 1, "it is a distribution")
page.chain(
    Gradient(log(pi(a)), theta[b]),
    ("=", Gradient(theta[a] - log(total), theta[b]), "the logarithm of a quotient"),
    ("=", indicator(Eq(a, b)) - exp(theta[b]) / total, "one term of the sum has this parameter"),
    ("=", indicator(Eq(a, b)) - pi(b), "the fraction is the policy"),
    label="score",
)
page.mistake(
    Gradient(log(pi(a)), theta[b]),
    "=",
    indicator(Eq(a, b)) - pi(a),
    "the wrong action's probability",
)

x, y, h = variables("x y h")
f = page.define("f", x, y, body=log(exp(x) / (exp(x) + exp(y))), reason="the first of two actions")
page.claim(Gradient(f(x, y), x), "=", 1 - exp(x) / (exp(x) + exp(y)), "its score")
page.claim(At(Gradient(f(x, 0), x), x, 1), "~", 0.268941, "the score at one point")
page.claim((f(1.001, 0) - f(0.999, 0)) / 0.002, "~", 0.268941, "a finite difference agrees")
