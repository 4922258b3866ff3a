"""Acting greedily for one step, and by the policy afterwards, is no worse than the policy."""

from derive.api import Argmax, Derivation, E, Eq, Max, Sum

from . import bellman
from .bellman import Q, V, a, backup, mdp, pi, s, s_next

page = Derivation("greedy", "The greedy policy", builds_on=[bellman.page])

g = page.define("g", s, body=Argmax(Q(s, a), a), reason="the greedy action")
page.claim(g(s), "=", Argmax(backup(V(s_next)), a), "with a model, state values are enough")
page.chain(
    Q(s, g(s)),
    ("=", Max(Q(s, a), a), "the greedy action attains the maximum"),
    (">=", Sum(pi(a, s) * Q(s, a), a), "a mean is at most the maximum"),
    ("=", V(s), "one step of policy improvement"),
    label="improvement",
)
always = mdp.under(mdp.deterministic(r"\pi'", g(s)))
page.claim(
    E(mdp.G[0], Eq(mdp.S[0], s), law=always),
    ">=",
    V(s),
    "nor does acting greedily at every step lose",
)
page.mistake(V(s), "=", Max(Q(s, a), a), "only a greedy policy has this value")
