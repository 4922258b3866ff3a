"""V-trace corrects the TD errors of another policy's steps with clipped importance ratios w."""

from derive.api import NATURALS, POSITIVE, Derivation, Product, Sum, function, smaller, variable

from .truncation import T, V, delta, from_now, gamma, k, lam, t

page = Derivation("vtrace", "V-trace")

j = variable("j", NATURALS)
w = function("w", t, into=POSITIVE, latex="w_{#1}")
rho_bar, c_bar = variable(r"\bar{\rho}", POSITIVE), variable(r"\bar{c}", POSITIVE)


def indexed(name, body, reason):
    return page.define(name, t, body=body, reason=reason, latex=name + "_{#1}")


rho = indexed(r"\rho", smaller(rho_bar, w[t]), "the weight of a TD error")
c = indexed("c", lam * smaller(c_bar, w[t]), "the share of the trace that goes on")
page.claim(rho[t], "<=", w[t], "clipping only lowers a weight")

trace = gamma ** (k - t) * Product(c[j], j, t, k - 1)
C = indexed("C", from_now(trace * rho[k] * delta[k]), "the correction")
v = indexed("v", V[t] + C[t], "the V-trace target")
page.claim(v[T - 1], "=", V[T - 1] + rho[T - 1] * delta[T - 1], "the last step has no trace")
page.mistake(
    v[t],
    "=",
    V[t] + Sum(trace * c[k] * rho[k] * delta[k], k, t, T - 1),
    "the product of the trace runs one step too far",
)

A = indexed("A", rho[t] * (delta[t] + gamma * C[t + 1]), "the advantage for the policy gradient")
page.claim(
    A[t],
    "=",
    rho[t] * (delta[t] + gamma * (v[t + 1] - V[t + 1])),
    "it bootstraps from the next target",
)
page.mistake(A[t], "=", rho[t] * delta[t], "it bootstraps from the critic, not the next target")
