"""The score, the gradient of a log-probability, has mean zero."""

from derive.api import Derivation, E, Sum

from . import one_step
from .one_step import A, a, d, pi, score

page = Derivation("score", "The score has mean zero", builds_on=[one_step.page])

page.chain(
    E(score(A)),
    ("=", Sum(pi(a) * score(a), a), "write out the expectation"),
    ("=", Sum(d(pi(a)), a), "the log-derivative trick, backwards"),
    ("=", d(Sum(pi(a), a)), "a gradient is linear"),
    ("=", 0, "the probabilities always add up to 1"),
    label="zero-mean",
)
page.mistake(Sum(score(a), a), "=", 0, "each score must be weighted by its probability")
