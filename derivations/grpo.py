"""Advantages within a group of N samples: centred, left out one at a time, or normalised."""

from derive.api import NONNEGATIVE, At, Derivation, Sum, larger, sqrt, values, variable

from .rloo import N, b, draw, i, j, mean, r

page = Derivation("grpo", "Group-relative advantages")

eps = variable("epsilon", NONNEGATIVE)
ddof = variable("nu", values(0, 1))


def indexed(name, body, reason):
    return page.define(name, i, body=body, reason=reason, latex=name + "_{#1}")


C = indexed("C", r(draw[i]) - mean, "the centred reward")
page.claim(Sum(C[i], i, 1, N), "=", 0, "the centred rewards cancel")

L = indexed("L", r(draw[i]) - b[i], "the leave-one-out advantage")
page.claim(L[i], "=", (N / (N - 1)) * C[i], "it is a multiple of that", given=[i <= N])

variance = Sum(C[j] ** 2, j, 1, N) / (N - ddof)
s = page.define("s", body=sqrt(variance), reason="the deviation, with nu degrees of freedom less")
A = indexed("A", C[i] / (s + eps), "the GRPO advantage")
page.claim(At(A[i], eps, 0) * s, "=", C[i], "without epsilon it only rescales")
page.mistake(A[i], "=", C[i] / sqrt(variance + eps), "epsilon is added to the variance")
page.mistake(A[i], "=", C[i] / larger(s, eps), "epsilon is a floor for the deviation")
page.mistake(
    A[i], "=", C[i] / (sqrt(larger(variance, eps)) + eps), "epsilon also floors the variance"
)
page.mistake(A[i], "=", C[i] / (variance + eps), "it divides by the variance")
