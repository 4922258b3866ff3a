"""The standard models: independent samples, a one-step decision, and a Markov decision process."""

from derive.terms.build import E, Eq, Gradient, Sum, indicator, log
from derive.terms.declare import (
    definition,
    distribution,
    function,
    random,
    variable,
    variables,
)
from derive.terms.domains import COUNTS, INFINITY, NATURALS, REALS, finite_set, interval, maps
from derive.terms.symbols import Random, Symbol
from derive.terms.term import Law, Operand, Term


def samples(drawn: Term, name: str = "") -> Random:
    """Independent copies, numbered from 1, of a random variable that depends on no other."""
    original: Random = drawn.data
    if original.density.randoms:
        raise ValueError(f"{original.name} depends on other random variables")
    copies = Random(name or original.name, original.domain, (variable("i", COUNTS).data,))
    copies.value = original.value
    return copies.distribute(original.density)


class Bandit:
    """One action A, drawn from a policy π with parameter θ, earns the reward r(A)."""

    def __init__(self) -> None:
        self.actions = finite_set(r"\mathcal{A}")
        self.a, self.theta = variable("a", self.actions), variable("theta")
        self.pi = distribution("pi", self.a, depends=self.theta)
        self.r = function("r", self.a)
        self.A = random("A", self.actions, self.pi)
        self.J = definition("J", self.theta, body=E(self.r(self.A)))

    def score(self, action: Term) -> Term:
        return Gradient(log(self.pi(action)), self.theta)


class MDP:
    """The endless process S_0, A_0, R_1, S_1, ... under a policy π, with its returns and values.

    With `random_rewards`, the next state and the reward are drawn together from `joint`. Otherwise
    the reward is r(S_t, A_t). With `theta`, the policy depends on that parameter.
    """

    def __init__(self, random_rewards: bool = False, theta: Term | None = None) -> None:
        self.states, self.actions = finite_set(r"\mathcal{S}"), finite_set(r"\mathcal{A}")
        self.s, self.s_next = s, s_next = variables("s s'", self.states)
        self.a, self.a_next = a, _ = variables("a a'", self.actions)
        self.t, self.k = t, k = variables("t k", NATURALS)
        self.gamma, self.theta = variable("gamma", interval(0, 1, "[)")), theta
        self.start = distribution("rho_0", s)
        self.pi = distribution("pi", a, given=(s,), depends=theta)
        self.P: Symbol
        self.R: Random | None = None
        if random_rewards:
            self.rewards = finite_set(r"\mathcal{R}", REALS)
            self.reward = r = variable("r", self.rewards)
            self.joint = distribution("P", s_next, r, given=(s, a))
            marginal = Sum(self.joint(s_next, r, s, a), r)
            self.P = definition("P", s_next, s, a, body=marginal, latex=r"P(#1 \mid #2, #3)")
            self.S, self.A = self.episodes()
            n = variable("t", COUNTS)
            after, before = self.S[n], (self.S[n - 1], self.A[n - 1])
            self.R = random(
                "R",
                self.rewards,
                lambda x: self.joint(after, x, *before) / self.P(after, *before),
                n,
            )
        else:
            self.P = distribution("P", s_next, given=(s, a))
            self.r = function("r", s, a)
            self.S, self.A = self.episodes()

        discounted = Sum(self.gamma**k * self.reward_after(t + k), k, 0, INFINITY)
        self.G = definition("G", t, body=discounted)
        at_s, at_a = Eq(self.S[0], s), Eq(self.A[0], a)
        self.V = definition(r"V^{\pi}", s, body=E(self.G[0], at_s))
        self.Q = definition(r"Q^{\pi}", s, a, body=E(self.G[0], at_s, at_a))
        self.advantage = definition(r"A^{\pi}", s, a, body=self.Q(s, a) - self.V(s))

    def episodes(self, *index: Term) -> tuple[Random, Random]:
        """New states and actions. With an index, those of independent episodes."""
        params = tuple(term.data for term in (self.t, *index))
        script = "_{#1}^{(#2)}" if index else "_{#1}"
        S = Random("S", self.states, params, "S" + script)
        A = Random("A", self.actions, params, "A" + script)
        before = (self.t - 1, *index)
        S.distribute(self.P(S.value(), S[before], A[before]), first=self.start(S.value()))
        return S, A.distribute(self.pi(A.value(), S(self.t, *index)))

    def reward_after(self, t: Term) -> Term:
        """The reward for the action at time t."""
        return self.r(self.S[t], self.A[t]) if self.R is None else self.R[t + 1]

    def score(self, t: Operand) -> Term:
        if self.theta is None:
            raise ValueError("the policy has no parameter; make the MDP with `theta`")
        return Gradient(log(self.pi(self.A[t], self.S[t])), self.theta)

    def under(self, policy: Symbol) -> Law:
        """The law of the process when another policy acts."""
        return ((self.pi, policy),)

    def deterministic(self, name: str, action: Term) -> Symbol:
        """The policy that surely takes `action`, a term in the state `self.s`."""
        body = indicator(Eq(self.a, action))
        return definition(name, self.a, self.s, body=body, latex=rf"{name}(#1 \mid #2)")

    def best(self, term: Term, choice: Symbol) -> Term:
        """The largest value of a term as `choice` runs over every map from states to actions."""
        return Term("max", (Term("sym", (), choice), maps(self.states, self.actions), term))
