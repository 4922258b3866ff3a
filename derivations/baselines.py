"""A baseline leaves the mean of the gradient estimate alone, and changes its variance."""

from derive.api import Derivation, E, Var, function, variable

from . import score as before
from .one_step import A, J, a, d, r, score, theta

page = Derivation("baselines", "Baselines, and the best one", builds_on=[before.page])

b = variable("b")
g = page.define("g", b, body=(r(A) - b) * score(A), reason="the estimate with baseline b")
page.chain(
    E(g(b)),
    ("=", E(r(A) * score(A)) - b * E(score(A)), "linearity of expectation"),
    ("=", d(J(theta)), "the score has mean zero"),
    label="unbiased",
)
c = function("c", a)
page.mistake(
    E((r(A) - c(A)) * score(A)), "=", d(J(theta)), "a baseline must not depend on the action"
)

weight = score(A) ** 2
best = page.define(
    "b^*",
    body=E(weight * r(A)) / E(weight),
    reason="the mean reward, weighted by the squared score",
)
page.chain(
    Var(g(b)) - Var(g(best)),
    ("=", E(g(b) ** 2) - E(g(best) ** 2), "the two means are the same"),
    ("=", (b**2 - best**2) * E(weight) - 2 * (b - best) * E(weight * r(A)), "expand the squares"),
    ("=", (b - best) ** 2 * E(weight), "complete the square"),
    (">=", 0, "so no baseline has less variance"),
    label="optimal",
)
page.mistake(Var(g(J(theta))), "<=", Var(g(best)), "the plain mean reward is not the best baseline")
