"""The probability of a whole trajectory, and why its gradient needs no model of the dynamics."""

from derive.api import (
    COUNTS,
    MDP,
    And,
    Derivation,
    Eq,
    Gradient,
    Pr,
    Product,
    Sequence,
    Sum,
    function,
    log,
    variable,
)

page = Derivation("trajectory", "The probability of a trajectory")

theta, T = variable("theta"), variable("T", COUNTS)
mdp = MDP(theta=theta)
S, A, P, pi, start, t = mdp.S, mdp.A, mdp.P, mdp.pi, mdp.start, mdp.t
s, a = function("s", t, into=mdp.states), function("a", t, into=mdp.actions)

path = Pr(
    And(
        Eq(Sequence(S[t], t, 0, T), Sequence(s[t], t, 0, T)),
        Eq(Sequence(A[t], t, 0, T - 1), Sequence(a[t], t, 0, T - 1)),
    )
)
choice, move = pi(a[t], s[t]), P(s[t + 1], s[t], a[t])
factors = start(s[0]) * Product(choice * move, t, 0, T - 1)


def over_time(term):
    return Sum(term, t, 0, T - 1)


def d(term):
    return Gradient(term, theta)


page.claim(path, "=", factors, "the chain rule and the Markov property", label="factorisation")
page.chain(
    log(path),
    ("=", log(factors), "the factorisation"),
    ("=", log(start(s[0])) + over_time(log(choice * move)), "the logarithm of a product is a sum"),
    ("=", log(start(s[0])) + over_time(log(choice) + log(move)), "and once more, in each term"),
    label="logarithm",
)
page.mistake(log(path), "=", factors, "the product is the probability, not its logarithm")
page.chain(
    d(log(path)),
    (
        "=",
        d(log(start(s[0]))) + over_time(d(log(choice))) + over_time(d(log(move))),
        "differentiate term by term",
    ),
    ("=", over_time(d(log(choice))), "the environment does not depend on the parameter"),
    label="gradient",
)
