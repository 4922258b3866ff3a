"""Three one-sample estimators of a KL divergence, and what their gradients estimate."""

from derive.api import Derivation, E, Sum, distribution, log

from . import score as before
from .one_step import A, a, d, pi, score, theta

page = Derivation("kl", "The k1, k2 and k3 estimators of KL", builds_on=[before.page])

q = distribution("q", a)
ratio = q(a) / pi(a)

D = page.define("D", theta, body=Sum(pi(a) * log(pi(a) / q(a)), a), reason="the divergence from q")
k1 = page.define("k_1", a, body=-log(ratio), reason="the plain estimator")
k2 = page.define("k_2", a, body=log(ratio) ** 2 / 2, reason="half its square")
k3 = page.define("k_3", a, body=ratio - 1 - log(ratio), reason="k1 with a control variate")

page.claim(E(k1(A)), "=", D(theta), "k1 is unbiased", label="k1")
page.chain(
    E(k3(A)),
    ("=", Sum(q(a), a) - 1 + E(k1(A)), "the policy cancels in the ratio"),
    ("=", D(theta), "so k3 is unbiased"),
    label="k3",
)
page.claim(k3(a), ">=", 0, "a logarithm lies below its tangent at 1")
page.claim(D(theta), ">=", 0, "Gibbs' inequality")
page.mistake(E(k2(A)), "=", D(theta), "k2 is biased")
page.mistake(k1(a), ">=", 0, "only the mean of k1 is sure to be non-negative")

page.claim(
    d(D(theta)), "=", E(k1(A) * score(A)), "k1 as a reward gives the gradient", label="gradient"
)
page.claim(E(d(k1(A))), "=", 0, "k1 as a loss gives only the score")
page.claim(E(d(k2(A))), "=", d(D(theta)), "k2 as a loss gives the gradient", label="k2-gradient")
page.claim(
    E(d(k3(A))),
    "=",
    d(Sum(q(a) * log(ratio), a)),
    "k3 as a loss gives the gradient of the opposite divergence",
    label="k3-gradient",
)
page.mistake(
    E(d(k3(A))), "=", d(D(theta)), "an unbiased estimate need not have an unbiased gradient"
)
