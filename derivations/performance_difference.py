"""Two policies differ in value by the first one's advantages, along the second one's path."""

from derive.api import INFINITY, MDP, Derivation, E, Sum, distribution

page = Derivation("performance-difference", "The performance-difference lemma")

mdp = MDP()
S, A, G, V, s, a, t, gamma = mdp.S, mdp.A, mdp.G, mdp.V, mdp.s, mdp.a, mdp.t, mdp.gamma
other = mdp.under(distribution("pi'", a, given=(s,)))
advantage, s_next = mdp.advantage, mdp.s_next


def discounted(term, law=other):
    return Sum(gamma**t * E(term, law=law), t, 0, INFINITY)


page.recall(V, "the value of a state")
page.recall(mdp.Q, "the value of an action")
page.recall(advantage, "the advantage")
page.claim(
    advantage(s, a),
    "=",
    mdp.r(s, a) + gamma * Sum(mdp.P(s_next, s, a) * V(s_next), s_next) - V(s),
    "the Bellman equation",
)
difference = E(G[0], law=other) - E(G[0])
page.chain(
    discounted(advantage(S[t], A[t])),
    (
        "=",
        discounted(mdp.reward_after(t) + gamma * V(S[t + 1]) - V(S[t])),
        "the next state follows the same dynamics under either policy",
    ),
    ("=", E(G[0], law=other) - E(V(S[0]), law=other), "the values telescope"),
    ("=", difference, "the first state does not depend on the policy"),
    label="lemma",
)
page.mistake(
    discounted(advantage(S[t], A[t]), law=()),
    "=",
    difference,
    "along its own path, a policy's advantages have mean zero",
)
