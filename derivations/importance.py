"""Samples from a behaviour policy b estimate means under π, once weighted by probability ratios."""

from derive.api import COUNTS, MDP, Derivation, E, Eq, Product, Sum, distribution, variable

page = Derivation("importance", "Importance sampling")

mdp = MDP()
S, A, pi, s, a, t, k, r, gamma = mdp.S, mdp.A, mdp.pi, mdp.s, mdp.a, mdp.t, mdp.k, mdp.r, mdp.gamma
b, T = distribution("b", a, given=(s,)), variable("T", COUNTS)
behave, here, reward = mdp.under(b), Eq(S[t], s), mdp.reward_after(t)

w = page.define("w", t, body=pi(A[t], S[t]) / b(A[t], S[t]), reason="the importance ratio")
page.chain(
    E(w[t] * reward, here, law=behave),
    ("=", Sum(b(a, s) * (pi(a, s) / b(a, s)) * r(s, a), a), "the action comes from b"),
    ("=", E(reward, here), "b cancels, and the target policy is left"),
    label="one-step",
)
page.claim(E(w[t], law=behave), "=", 1, "a ratio has mean 1")
page.mistake(E(reward / w[t], here, law=behave), "=", E(reward, here), "the ratio is upside down")


def discounted(term):
    return Sum(gamma**t * term, t, 0, T - 1)


on_policy = E(discounted(reward))
page.claim(
    E(Product(w[k], k, 0, T - 1) * discounted(reward), law=behave),
    "=",
    on_policy,
    "in the ratio of two trajectories, the dynamics cancel",
    label="trajectory",
)
page.claim(
    E(discounted(Product(w[k], k, 0, t) * reward), law=behave),
    "=",
    on_policy,
    "per decision: a reward needs only the ratios up to its own time",
    label="per-decision",
)
page.mistake(
    E(discounted(w[t] * reward), law=behave), "=", on_policy, "earlier ratios correct the state"
)
