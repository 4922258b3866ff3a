"""The environment draws the next state and the reward from the present state and action."""

from derive.api import MDP, And, Derivation, E, Eq, Pr, Sequence, Sum

page = Derivation("mdp", "Markov decision processes")

mdp = MDP(random_rewards=True)
S, A, R, P, joint = mdp.S, mdp.A, mdp.R, mdp.P, mdp.joint
s, a, r, s_next, t, k = mdp.s, mdp.a, mdp.reward, mdp.s_next, mdp.t, mdp.k
now = Eq(S[t], s), Eq(A[t], a)

page.recall(P, "the law of the next state, a marginal")
page.claim(Sum(P(s_next, s, a), s_next), "=", 1, "a marginal is a distribution")
page.claim(
    Pr(And(Eq(S[t + 1], s_next), Eq(R[t + 1], r)), *now),
    "=",
    joint(s_next, r, s, a),
    "the same dynamics hold at every time",
)
page.claim(
    Pr(Eq(S[t + 1], s_next), *now), "=", Sum(joint(s_next, r, s, a), r), "sum out the reward"
)
page.chain(
    E(R[t + 1], *now),
    ("=", Sum(r * Pr(Eq(R[t + 1], r), *now), r), "the expected reward"),
    ("=", Sum(r * Sum(joint(s_next, r, s, a), s_next), r), "sum out the next state"),
)

arrival = Eq(S[t + 1], s_next)
page.claim(
    Pr(arrival, S[t], A[t], S[t - 1], A[t - 1]),
    "=",
    Pr(arrival, S[t], A[t]),
    "the step before adds nothing",
    given=[t >= 1],
)
page.claim(
    Pr(arrival, Sequence(S[k], k, 0, t), Sequence(A[k], k, 0, t)),
    "=",
    Pr(arrival, S[t], A[t]),
    "the Markov property: nor does the whole history",
    label="markov",
)
page.mistake(Pr(arrival, S[t], A[t]), "=", Pr(arrival, S[t]), "the action does matter")
