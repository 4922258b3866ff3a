"""In a group of N samples, the others' mean reward is a valid baseline. The group's mean is not."""

from derive.api import COUNTS, Derivation, E, Ne, Sum, integers, samples, variable, variables

from . import score as before
from .one_step import A, J, d, r, score, theta

page = Derivation("rloo", "Leave-one-out baselines and the group mean", builds_on=[before.page])

draw = samples(A)
i, j = variables("i j", COUNTS)
N = variable("N", integers(2))


def average(term):
    return (1 / N) * Sum(term, i, 1, N)


mean = page.define(
    "rbar", body=(1 / N) * Sum(r(draw[j]), j, 1, N), reason="the group's mean reward"
)
b = page.define(
    "b",
    i,
    body=(1 / (N - 1)) * Sum(r(draw[j]), j, 1, N, where=Ne(j, i)),
    reason="the mean reward of the others",
)

page.claim(
    E(r(draw[j]) * score(draw[i])),
    "=",
    0,
    "independence, and the score's zero mean",
    given=[Ne(j, i)],
)
page.chain(
    E(average((r(draw[i]) - b[i]) * score(draw[i]))),
    ("=", average(E(r(draw[i]) * score(draw[i]))), "so the baseline adds nothing"),
    ("=", d(J(theta)), "each term is the policy gradient"),
    label="unbiased",
)
page.claim(
    r(draw[i]) - mean,
    "=",
    ((N - 1) / N) * (r(draw[i]) - b[i]),
    "the group's mean holds the sample's own reward",
    given=[i <= N],
)
centred = E(average((r(draw[i]) - mean) * score(draw[i])))
page.claim(
    centred, "=", ((N - 1) / N) * d(J(theta)), "which shrinks the gradient", label="group-mean"
)
page.mistake(centred, "=", d(J(theta)), "the group's mean is not independent of the sample")
