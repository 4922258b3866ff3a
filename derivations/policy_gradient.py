"""The policy gradient theorem for episodes of any length, and its estimate from samples."""

from derive.api import COUNTS, Derivation, E, PathSum, Product, Sum, log, variables

from . import trajectory
from .trajectory import A, P, S, T, d, mdp, over_time, pi, start, t, theta

page = Derivation("policy-gradient", "The policy gradient theorem", builds_on=[trajectory.page])

k, r = mdp.k, mdp.r
path = page.define(
    "P",
    body=start(S[0]) * Product(pi(A[t], S[t]) * P(S[t + 1], S[t], A[t]), t, 0, T - 1),
    reason="the probability of the trajectory",
    latex=r"P_{\theta}(\tau)",
)
R = page.define("R", body=Sum(r(S[k], A[k]), k, 0, T - 1), reason="its return", latex=r"R(\tau)")
J = page.define("J", theta, body=E(R), reason="the expected return")

page.chain(
    d(J(theta)),
    ("=", d(PathSum(path * R, path)), "a sum over all trajectories"),
    ("=", PathSum(d(path) * R, path), "only the probability depends on the parameter"),
    ("=", PathSum(path * (d(path) / path) * R, path), "multiply and divide by the probability"),
    ("=", PathSum(path * d(log(path)) * R, path), "the log-derivative trick"),
    ("=", E(d(log(path)) * R), "an expectation again"),
    ("=", E(R * over_time(mdp.score(t))), "the dynamics vanish from the gradient"),
    label="theorem",
)

i, m = variables("i m", COUNTS)
states, actions = mdp.episodes(i)
scores = over_time(d(log(pi(actions[t, i], states[t, i]))))
g = page.define(
    "g",
    i,
    body=Sum(r(states[k, i], actions[k, i]), k, 0, T - 1) * scores,
    reason="the estimate from one episode",
)
average = (1 / m) * Sum(g[i], i, 1, m)
page.chain(
    E(average),
    ("=", (1 / m) * Sum(E(g[i]), i, 1, m), "linearity of expectation"),
    ("=", E(R * over_time(mdp.score(t))), "every episode follows the same policy"),
    ("=", d(J(theta)), "so the average of m episodes is unbiased"),
)
page.mistake(
    d(J(theta)), "=", average, "an average of samples equals the gradient only in the mean"
)
