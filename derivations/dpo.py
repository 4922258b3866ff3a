"""The best policy under a KL penalty has a closed form, which turns a reward into a policy."""

from derive.api import (
    POSITIVE,
    Derivation,
    Gradient,
    Sum,
    distribution,
    exp,
    finite_set,
    function,
    log,
    sigmoid,
    variable,
    variables,
)

page = Derivation("dpo", "The KL-regularised optimum and DPO")

y, win, lose = variables("y y_w y_l", finite_set(r"\mathcal{Y}"))
beta, theta = variable("beta", POSITIVE), variable("theta")
r, pi = function("r", y), distribution("pi", y, depends=theta)
ref = distribution(r"\pi_{\text{ref}}", y)


def objective(policy):
    return Sum(policy(y) * (r(y) - beta * log(policy(y) / ref(y))), y)


def margin(policy):
    return beta * log(policy(win) / ref(win)) - beta * log(policy(lose) / ref(lose))


Z = page.define("Z", body=Sum(ref(y) * exp(r(y) / beta), y), reason="the normaliser")
best = page.define(r"\pi^*", y, body=ref(y) * exp(r(y) / beta) / Z, reason="the tilted reference")

page.claim(Sum(best(y), y), "=", 1, "it is a distribution")
page.claim(r(y), "=", beta * log(best(y) / ref(y)) + beta * log(Z), "solve for the reward")
page.chain(
    objective(pi),
    ("=", beta * log(Z) - beta * Sum(pi(y) * log(pi(y) / best(y)), y), "put that reward in"),
    ("<=", beta * log(Z), "a divergence is never negative"),
    ("=", objective(best), "and the tilted reference attains the bound"),
    label="optimum",
)
page.mistake(r(y), "=", beta * log(best(y) / ref(y)), "the normaliser is missing")

page.chain(
    exp(r(win)) / (exp(r(win)) + exp(r(lose))),
    ("=", sigmoid(r(win) - r(lose)), "the Bradley-Terry chance of a preference"),
    ("=", sigmoid(margin(best)), "the normaliser cancels"),
    label="preference",
)

h = page.define("h", theta, body=margin(pi), reason="the policy's margin")
L = page.define("L", theta, body=-log(sigmoid(h(theta))), reason="the DPO loss")
push = Gradient(log(pi(win)), theta) - Gradient(log(pi(lose)), theta)
page.chain(
    Gradient(L(theta), theta),
    ("=", -sigmoid(-h(theta)) * Gradient(h(theta), theta), "the chain rule"),
    ("=", -beta * sigmoid(-h(theta)) * push, "wrongly ranked pairs weigh most"),
    label="gradient",
)
page.mistake(
    Gradient(L(theta), theta), "=", -beta * sigmoid(h(theta)) * push, "the weight's sign is flipped"
)
