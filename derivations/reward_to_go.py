"""An action cannot change the past, so only the rewards after it belong in its weight."""

from derive.api import Derivation, E, Sum, function

from .trajectory import A, S, T, d, mdp, over_time, t, theta

page = Derivation("reward-to-go", "Reward-to-go, and the dropped discount")

k, gamma, score, reward = mdp.k, mdp.gamma, mdp.score, mdp.reward_after
b = function("b", mdp.s)


def rewards(first, last):
    return Sum(gamma**k * reward(k), k, first, last)


J = page.define("J", theta, body=E(rewards(0, T - 1)), reason="the expected discounted return")
G = page.define(
    r"\hat{G}", t, body=Sum(gamma ** (k - t) * reward(k), k, t, T - 1), reason="the reward-to-go"
)

page.claim(E(score(t) * b(S[t])), "=", 0, "given the state, the score has mean zero")
page.claim(E(score(t) * reward(k)), "=", 0, "and so it has given the past", given=[k < t])
page.chain(
    d(J(theta)),
    ("=", over_time(E(score(t) * rewards(0, T - 1))), "the policy gradient theorem"),
    ("=", over_time(E(score(t) * rewards(t, T - 1))), "earlier rewards add nothing"),
    ("=", E(over_time(gamma**t * score(t) * G[t])), "take the discount up to time t out"),
    label="theorem",
)
page.claim(
    d(J(theta)),
    "=",
    E(over_time(gamma**t * score(t) * (G[t] - b(S[t])))),
    "any function of the state may serve as a baseline",
    label="baseline",
)
page.mistake(d(J(theta)), "=", E(over_time(score(t) * G[t])), "the outer discount is dropped")
page.mistake(E(score(t) * mdp.r(S[t], A[t])), "=", 0, "the action's own reward is not in the past")
