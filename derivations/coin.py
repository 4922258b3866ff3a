from derive.derivation import Derivation
from derive.terms.build import E, Eq, cases
from derive.terms.declare import random, variable
from derive.terms.domains import PROBABILITY, values

page = Derivation("coin", "A biased coin")

p = variable("p", PROBABILITY)
X = random("X", values(10, 0), lambda x: cases((Eq(x, 10), p), otherwise=1 - p))

page.chain(
    E(X),
    ("=", p * 10 + (1 - p) * 0, "each payoff times its probability"),
    ("=", 10 * p, "tails pays nothing"),
)
