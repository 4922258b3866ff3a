"""The return adds up future rewards, each discounted by its distance."""

from derive.api import COUNTS, INFINITY, At, Derivation, Max, Sum, variable

from .mdp import R, k, mdp, r, t

page = Derivation("returns", "The discounted return")

G, gamma = mdp.G, mdp.gamma
n = variable("n", COUNTS)

page.recall(G, "the return")
page.chain(
    G[t],
    ("=", R[t + 1] + Sum(gamma**k * R[t + k + 1], k, 1, INFINITY), "split off the first reward"),
    ("=", R[t + 1] + gamma * Sum(gamma**k * R[t + k + 2], k, 0, INFINITY), "shift the index"),
    ("=", R[t + 1] + gamma * G[t + 1], "the sum is the next return"),
    label="recursion",
)
page.mistake(G[t], "=", R[t] + gamma * G[t + 1], "the reward's index is off by one", given=[t >= 1])

page.claim(Sum(gamma**k, k, 0, n - 1), "=", (1 - gamma**n) / (1 - gamma), "a geometric sum")
page.claim(
    Sum(gamma**k, k, 0, INFINITY), "=", 1 / (1 - gamma), "it converges for a discount below 1"
)
page.claim(At(Sum(gamma**k, k, 0, n - 1), gamma, 1), "=", n, "without a discount it grows for ever")

largest = Max(abs(r), r)
page.chain(
    abs(G[t]),
    ("<=", Sum(gamma**k * largest, k, 0, INFINITY), "bound each reward by the largest"),
    ("=", largest / (1 - gamma), "so bounded rewards have a finite return"),
)
