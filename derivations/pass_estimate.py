"""Estimating pass@k from n tries of which c succeed."""

from derive.api import COUNTS, NATURALS, At, Derivation, Sum, binomial, variable, variables

from .pass_at_k import p

page = Derivation("pass-estimate", "The unbiased estimate of pass@k")

n, k = variables("n k", COUNTS)
c = variable("c", NATURALS)

f = page.define(
    r"\hat{f}",
    body=1 - binomial(n - c, k) / binomial(n, k),
    reason="the share of the subsets of k tries that hold a success",
)
page.claim(At(f, c, 0), "=", 0, "no subset holds one", given=[k <= n])
page.claim(At(f, k, 1), "=", c / n, "pass@1 is the rate of success", given=[c <= n])
page.claim(
    Sum(binomial(n, c) * p**c * (1 - p) ** (n - c) * f, c, 0, n),
    "=",
    1 - (1 - p) ** k,
    "its mean is pass@k",
    given=[k <= n],
)
page.mistake(
    f, "=", 1 - (1 - c / n) ** k, "the tries are drawn with replacement", given=[c <= n, k <= n]
)
