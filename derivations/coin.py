"""A coin lands heads with probability p. Heads pays 10 and tails pays nothing."""

from derive.api import (
    PROBABILITY,
    At,
    Derivation,
    E,
    Eq,
    Pr,
    cases,
    number,
    random,
    values,
    variable,
)

page = Derivation("coin", "The expected value of a biased coin")


def payoff(name, heads):
    """The winnings from one toss of a coin with this chance of heads."""
    return random(name, values(10, 0), lambda x: cases((Eq(x, 10), heads), otherwise=1 - heads))


p = variable("p", PROBABILITY)
X = payoff("X", p)

page.claim(Pr(Eq(X, 0)), ">=", 0, "no probability is negative")
page.claim(Pr(Eq(X, 0)), "<=", 1, "and none is above 1")
page.chain(
    Pr(Eq(X, 10)) + Pr(Eq(X, 0)),
    ("=", p + (1 - p), "heads or tails"),
    ("=", 1, "so this is a distribution"),
)
page.chain(
    E(X),
    ("=", 10 * Pr(Eq(X, 10)) + 0 * Pr(Eq(X, 0)), "each value times its probability"),
    ("=", 10 * p + 0 * (1 - p), "the two probabilities"),
    ("=", 10 * p, "tails adds nothing"),
    label="mean",
)
page.chain(
    At(E(X), p, 0.3),
    ("=", number(10) * 0.3, "a coin that favours tails"),
    ("=", 3, "a mean that no single toss pays"),
)

Y = random("Y", values(5, 1), lambda y: cases((Eq(y, 5), 0.2), otherwise=0.8))
page.chain(
    E(Y),
    ("=", number(0.2) * 5 + number(0.8) * 1, "another game, which pays 5 or 1"),
    ("=", 1.8, "arithmetic"),
)
