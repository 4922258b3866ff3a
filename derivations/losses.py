"""The PPO loss of one sample with ratio w and advantage A, a KL penalty, and masked averages."""

from derive.api import (
    COUNTS,
    POSITIVE,
    PROBABILITY,
    At,
    Derivation,
    Sum,
    cases,
    clip,
    function,
    interval,
    larger,
    smaller,
    values,
    variable,
    variables,
)

from .kl import a, k1, k2, k3

page = Derivation("losses", "The PPO loss, the KL-regularised loss and masked averages")

w, A = variable("w", POSITIVE), variable("A")
low, high = variable("epsilon", PROBABILITY), variable("eta", POSITIVE)
c = variable("c", interval(1, 100))
clipped = clip(w, 1 - low, 1 + high)

L = page.define("L", body=-smaller(w * A, clipped * A), reason="the PPO loss")
page.claim(L, ">=", -(w * A), "clipping never flatters the policy")
page.claim(At(L, w, 1), "=", -A, "nothing is clipped before the first update")
page.mistake(L, "=", -(clipped * A), "the ratio is always clipped")
page.mistake(L, "=", -(smaller(w, clipped) * A), "the minimum ignores the sign of the advantage")
page.mistake(L, "=", -larger(w * A, clipped * A), "the better of the two terms is taken")

D = page.define(
    "D", body=cases((A < 0, smaller(L, -(c * A))), otherwise=L), reason="the dual-clip loss"
)
page.mistake(D, "=", smaller(L, -(c * A)), "the second clip also acts on positive advantages")

loss, beta = variable(r"\ell"), variable("beta", POSITIVE)
for number, estimate in enumerate((k1, k2, k3), 1):
    total = page.define(f"R_{number}", a, body=loss + beta * estimate(a), reason="with a penalty")
    page.mistake(total(a), "=", loss - beta * estimate(a), "the penalty is subtracted")
page.claim(total(a), ">=", loss, "the k3 penalty never rewards divergence")

i, N = variables("i N", COUNTS)
x, m = function("x", i, latex="x_{#1}"), function("m", i, into=values(0, 1), latex="m_{#1}")
S = page.define("S", body=Sum(m[i] * x[i], i, 1, N), reason="the sum under a mask")
M = page.define(
    "M", body=S / larger(1, Sum(m[i], i, 1, N)), reason="the mean, or 0 if none is kept"
)
page.mistake(M, "=", S / N, "masked entries are counted in the denominator")
