"""The best value satisfies a Bellman equation with a maximum, whose operator is a contraction."""

from derive.api import MDP, Derivation, E, Eq, Max, Sum, function, variable

page = Derivation("optimality", "Bellman optimality and contraction")

mdp = MDP()
s, a, s_next, P, r, gamma = mdp.s, mdp.a, mdp.s_next, mdp.P, mdp.r, mdp.gamma


def ahead(value):
    """The mean of a term in the next state, after taking a in s."""
    return Sum(P(s_next, s, a) * value, s_next)


mu = function("mu", s, into=mdp.actions)
follow = mdp.under(mdp.deterministic(r"\pi_{\mu}", mu(s)))
value = E(mdp.G[0], Eq(mdp.S[0], s), law=follow)
best = page.define(
    "V^*", s, body=mdp.best(value, mu), reason="the value of the best deterministic policy"
)
page.claim(
    best(s), "=", Max(r(s, a) + gamma * ahead(best(s_next)), a), "Bellman optimality", label="v"
)
page.mistake(
    best(s),
    "=",
    Sum(mdp.pi(a, s) * (r(s, a) + gamma * ahead(best(s_next))), a),
    "an arbitrary policy does not choose the best action",
)

u, v = function("u", s), function("v", s)
Tu, Tv = (
    page.define(
        rf"(\mathcal{{T}}{f.name})",
        s,
        body=Max(r(s, a) + gamma * ahead(f(s_next)), a),
        reason=f"the optimality operator, applied to {f.name}",
    )
    for f in (u, v)
)
x = variable("x", mdp.states)
gap, distance = u(s_next) - v(s_next), Max(abs(u(x) - v(x)), x)
page.chain(
    abs(Tu(s) - Tv(s)),
    ("<=", Max(abs(gamma * ahead(gap)), a), "two maxima differ by at most the largest difference"),
    ("<=", gamma * Max(ahead(abs(gap)), a), "the triangle inequality"),
    ("<=", gamma * distance, "a mean is at most the maximum"),
    label="contraction",
)
page.mistake(
    abs(Tu(s) - Tv(s)), "<=", gamma * abs(u(s) - v(s)), "it contracts only in the maximum norm"
)
page.mistake(
    Tu(s),
    "=",
    Max(r(s, a), a) + gamma * Max(ahead(u(s_next)), a),
    "one action must serve both terms",
)
