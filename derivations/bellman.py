"""Values are expected returns. The return's recursion gives them equations of their own."""

from derive.api import Derivation, E, Eq, Pr, Sum

from . import returns
from .mdp import A, R, S, a, joint, mdp, r, s, s_next, t

page = Derivation("bellman", "The Bellman equations", builds_on=[returns.page])

V, Q, G, pi, gamma, a_next = mdp.V, mdp.Q, mdp.G, mdp.pi, mdp.gamma, mdp.a_next
here, act = Eq(S[0], s), Eq(A[0], a)


def backup(later):
    """The mean of the reward and the discounted value `later`, after taking a in s."""
    return Sum(Sum(joint(s_next, r, s, a) * (r + gamma * later), r), s_next)


page.recall(V, "the value of a state")
page.recall(Q, "the value of an action")
page.claim(E(G[t], Eq(S[t], s)), "=", V(s), "the process looks the same from every time")
page.chain(
    V(s),
    ("=", Sum(Pr(act, here) * E(G[0], here, act), a), "condition on the first action"),
    ("=", Sum(pi(a, s) * Q(s, a), a), "the policy chooses it"),
    label="v-from-q",
)
page.chain(
    Q(s, a),
    ("=", E(R[1] + gamma * G[1], here, act), "the recursion of the return"),
    ("=", E(R[1] + gamma * V(S[1]), here, act), "the tower rule and the Markov property"),
    ("=", backup(V(s_next)), "average over the next state and the reward"),
    label="q-from-v",
)
page.claim(V(s), "=", Sum(pi(a, s) * backup(V(s_next)), a), "put Q into V", label="v")
page.claim(
    Q(s, a),
    "=",
    backup(Sum(pi(a_next, s_next) * Q(s_next, a_next), a_next)),
    "put V into Q",
    label="q",
)
page.mistake(
    Q(s, a),
    "=",
    backup(Sum(pi(a_next, s) * Q(s_next, a_next), a_next)),
    "the next action is chosen in the next state",
)
