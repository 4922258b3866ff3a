"""The gradient of a policy's entropy is a policy gradient whose reward is the surprise."""

from derive.api import Derivation, E, Sum, log

from . import score as before
from .one_step import A, a, d, pi, score, theta

page = Derivation("entropy", "The entropy gradient", builds_on=[before.page])

H = page.define("H", theta, body=-Sum(pi(a) * log(pi(a)), a), reason="the entropy")
page.claim(H(theta), ">=", 0, "no probability is above 1")
page.chain(
    d(H(theta)),
    ("=", -Sum(d(pi(a)) * log(pi(a)) + pi(a) * score(a), a), "the product rule"),
    ("=", -Sum(d(pi(a)) * log(pi(a)), a), "the score has mean zero"),
    ("=", -E(log(pi(A)) * score(A)), "the log-derivative trick"),
    label="gradient",
)
page.mistake(d(H(theta)), "=", E(d(-log(pi(A)))), "the law of the action has a gradient too")
