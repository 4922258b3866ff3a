"""The decision process behind a step's notation: policies, dynamics, rewards, returns, values."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from derive.read.meaning import definitions, references, variables
from derive.read.meaning.arrays import scalar
from derive.read.meaning.names import PI, THETA, Name
from derive.read.meaning.trees import head, is_constant, name_node
from derive.read.parse import show
from derive.read.syntax import Node
from derive.terms import Definition, Function, Law, Random, Symbol, Term, Variable, as_term
from derive.terms.build import Argmax, At, E, Eq, Max, Product, Sum, cases, indicator
from derive.terms.domains import INFINITY, PROBABILITY, REALS, finite_set, integers, maps

if TYPE_CHECKING:
    from derive.read.meaning.reader import Reader

STATES, ACTIONS = finite_set("\\mathcal{S}"), finite_set("\\mathcal{A}")
REWARDS = finite_set("\\mathcal{R}", REALS)
TRAJECTORIES = finite_set("\\mathcal{T}")
DELAY = "the reward for action t has index"
GAMMA = name_node("\\gamma")


def is_best(policy: Name) -> bool:
    """Whether it is π*. The best policy of an estimated model, such as π̂*, is another."""
    return policy.tags == ("*",) and "{" not in policy.base


class Model:
    """Each part is built when a step first needs it, as general as that step's notation allows."""

    def __init__(self, reader: Reader) -> None:
        self.reader, self.findings = reader, reader.findings
        self.s, self.s_next = Variable("s", STATES)(), Variable("s'", STATES)()
        self.a, self.r = Variable("a", ACTIONS)(), Variable("r", REWARDS)()

    def _table(self, name: str, *params: Term, depends: tuple[Symbol, ...] = ()) -> Function:
        own = tuple(param.data for param in params)
        return Function(name, PROBABILITY, own, depends=depends, outcomes=1)

    def _define(self, name: str, params: tuple[Term, ...], body: Term) -> Definition:
        return Definition(name, params=tuple(param.data for param in params)).define(body)

    # Time

    @cached_property
    def _ranges(self) -> list[tuple[Node, Node]]:
        """The step's own sums up to a horizon, and then the document's."""
        ranges = [*self.findings.all("time range"), *self.reader.usage.horizons]
        return [ends for ends in ranges if _names_horizon(ends[1])]

    @cached_property
    def start(self) -> int:
        firsts = [first for first, _ in self.reader.usage.horizons if is_constant(first)]
        is_from_one = bool(firsts) and all(first.text == "1" for first in firsts[:3])
        return int(is_from_one and not self.findings.has("time zero"))

    @cached_property
    def t(self) -> Term:
        return Variable("t", integers(self.start))()

    @cached_property
    def last(self) -> Term:
        """The time of the last action, when episodes end."""
        with self.reader.setting("bound", {}):
            stated = self.reader.integer(self._ranges[0][1] if self._ranges else name_node("T"))
        other = stated - 1 if stated.op == "sym" else stated.args[0]
        is_stated = self.reader.choose("the last action", "ends the sums", "is one off")
        return stated if is_stated == "ends the sums" else other

    @cached_property
    def is_finite(self) -> bool:
        ends = (part for _, last in self.findings.all("time range") for part in last.walk())
        own = any(map(_names_horizon, ends))
        if self.findings.has("timed value"):
            return True
        if not self.findings.has("timed") or not (self._ranges or own):
            return False
        options = ("finite", "infinite") if own else ("infinite", "finite")
        return self.reader.choose("the horizon", *options, local=True) == "finite"

    @cached_property
    def discount(self) -> Term | None:
        is_mentioned = self.findings.has("mentions", GAMMA.text)
        if self.is_finite and not is_mentioned:
            is_known = GAMMA.text in self.reader.usage.letters
            if not is_known or self.reader.choose("returns", "plain", "discounted") == "plain":
                return None
        elif not any(self.findings.has("mentions", letter) for letter in ("r", "R", "G")):
            pass
        elif GAMMA.text not in self.reader.usage.letters:
            self.reader.doubt("nothing says how returns are discounted or when episodes end")
        elif not is_mentioned and not self.reader.context.knows(GAMMA.text):
            self.reader.doubt(
                "the step may be about episodes without discount", None, "0 < \\gamma < 1"
            )
        with self.reader.setting("bound", {}), self.reader.setting("is_counting", False):
            return self.reader.number(GAMMA)

    def _discounted(self, steps: Term, term: Term) -> Term:
        return term if self.discount is None else self.discount**steps * term

    # Policies and dynamics

    @cached_property
    def _theta(self) -> tuple[Symbol, ...]:
        if not self.findings.has("derivative") and not self.findings.has("other weights"):
            return ()
        return (variables.parameter(self.reader, name_node(THETA)),)

    @cached_property
    def pi(self) -> Function:
        return self._table(PI, self.a, self.s, depends=self._theta)

    def policy(self, node: Node | None) -> Symbol:
        node = node or name_node(PI)
        name = self.reader.name(node)
        if name.base == THETA:
            name = Name(node, PI, parameter=node)
        return self.policy_named(name)

    def policy_named(self, name: Name) -> Symbol:
        if name.indices:
            self.reader.is_special = True
            self.reader.doubt("a policy that changes with time is taken to be fixed", name.node)
        weights = name.parameter and self.reader.name(name.parameter)
        key = "policy", name.label, weights.key if weights else THETA
        return self.reader.once(key, lambda: self._policy(replace(name, indices=(), args=())))

    def _policy(self, name: Name) -> Symbol:
        reader, params = self.reader, (self.a, self.s)
        applied = replace(name, args=(name_node("a"), name_node("s")), bar=1)
        weights = name.parameter and reader.name(name.parameter)
        if definitions.clauses_for(reader, applied)[1]:
            with reader.binding({"a": self.a, "s": self.s}):
                body = scalar(references.reference(reader, applied))
            return self._define(name.label, params, body)
        chosen = replace(name, args=(name_node("s"),), bar=None)
        clauses = definitions.clauses_for(reader, chosen)[1] if name.label != PI else []
        if clauses and name.node not in clauses[-1].body.walk():
            with reader.binding({"s": self.s}):
                action = scalar(references.reference(reader, chosen))
            return self._define(name.label, params, indicator(Eq(self.a, action)))
        if "*" in name.tags or self.findings.has("deterministic", name.label):
            return self._define(
                name.label, params, indicator(Eq(self.a, self.action(name, self.s)))
            )
        if weights and weights.base == THETA and weights.key != THETA:
            plain = self.policy_named(replace(name, parameter=None))(*params)
            there = variables.at_parameter(reader, name, plain)
            return self._define(show(name.node), params, there)
        if name.label == PI:
            return self.pi
        own = (variables.parameter(reader, name.parameter),) if name.parameter else ()
        return self._table(name.label, *params, depends=own)

    def action(self, name: Name, state: Term) -> Term:
        """The action of a deterministic policy."""
        if is_best(name):
            worth = self.optimal(self.reader.process.time(name), self.s, self.a)
            return At(Argmax(worth, self.a), self.s, state)
        self.findings.note("deterministic", name.label)
        choice = Function(name.label, ACTIONS, (self.s.data,))
        return self.reader.once(("choice", name.label), lambda: choice)(state)

    def law(self, policy: Symbol) -> Law:
        return () if policy == self.pi else ((self.pi, policy),)

    @cached_property
    def initial(self) -> Function:
        return self._table("\\rho_0", self.s)

    @cached_property
    def dynamics(self) -> Function:
        return self._table("P", self.s_next, self.s, self.a)

    @cached_property
    def _chain(self) -> tuple[Random, Random]:
        t = self.t
        S, A = Random("S", STATES, (t.data,)), Random("A", ACTIONS, (t.data,))
        S.distribute(self.dynamics(S.value(), S[t - 1], A[t - 1]), self.initial(S.value()))
        return S, A.distribute(self.pi(A.value(), S[t]))

    def state(self, t: Term) -> Term:
        return self._chain[0](t)

    def act(self, t: Term) -> Term:
        return self._chain[1](t)

    def history(self, last_state: Term, last_action: Term) -> Term:
        t, ends = self.t, ((self.state, last_state), (self.act, last_action))
        return Term(
            "tuple", tuple(Term("seq", (t, integers(self.start, end), at(t))) for at, end in ends)
        )

    def path_probability(self, policy: Symbol) -> Term:
        S, A, t = self.state, self.act, self.t
        step = policy(A(t), S(t)) * self.dynamics(S(t + 1), S(t), A(t))
        return self.initial(S(as_term(self.start))) * Product(step, t, self.start, self.last)

    # Rewards

    @cached_property
    def _arity(self) -> int:
        """How many of s, a and s' fix the reward; 0 if it is random even then."""
        arities = self.findings.all("reward arity")
        if 0 in arities or not (
            arities or self.findings.has("paths") or self._reward_range != REALS
        ):
            return 0
        if (
            arities == [1]
            and self.reader.choose("R(s)", "an average", "the reward") == "the reward"
        ):
            return 1
        return max([2, *arities])

    @cached_property
    def _reward_range(self) -> Term:
        stated = (variables.declared_range(self.reader, label) for label in ("r", "R"))
        return next((domain for domain in stated if domain is not None), REALS)

    @cached_property
    def reward_law(self) -> Function:
        return self._table("p", self.r, self.s, self.a, self.s_next)

    @cached_property
    def _reward(self) -> Function:
        params = (self.s, self.a, self.s_next)[: self._arity]
        return Function("r", self._reward_range, tuple(param.data for param in params))

    def expected_reward(self, *args: Term, policy: Node | None = None) -> Term:
        """The mean reward, given a state and maybe an action and the next state."""
        if 0 < self._arity <= len(args):
            return self._reward(*args[: self._arity])
        params = (self.s, self.a, self.s_next)[: len(args)]

        def make() -> Definition:
            if len(args) == 3:
                return self._define(
                    "r", params, Sum(self.r * self.reward_law(self.r, *params), self.r)
                )
            over = self.a if len(args) == 1 else self.s_next
            weight = (self.policy(policy) if len(args) == 1 else self.dynamics)(over, *params)
            return self._define(
                "r", params, Sum(weight * self.expected_reward(*params, over), over)
            )

        return self.reader.once(("mean reward", len(args), policy), make)(*args)

    @cached_property
    def _rewards(self) -> Random:
        R = Random("R", REWARDS, (Variable("t", integers(self.start + 1)),))
        t = R.params[0]()
        before = self.state(t - 1), self.act(t - 1), self.state(t)
        return R.distribute(self.reward_law(R.value(), *before))

    @cached_property
    def _sequence(self) -> Function:
        return Function("R", self._reward_range, (Variable("t", integers(0)),))

    @cached_property
    def delay(self) -> int:
        """1 if the reward for the action at t is called R_{t+1}, and 0 if R_t."""
        times = self.reader.usage.reward_times
        options = ("t", "t+1") if times and "+1" not in times[0] else ("t+1", "t")
        return int(self.reader.choose(DELAY, *options) == "t+1")

    def reward_at(self, index: Term) -> Term:
        if not self.findings.has("process"):
            return self._sequence(index)
        return self._reward_after(shifted(index, -self.delay))

    def _reward_after(self, t: Term) -> Term:
        if not self._arity:
            return self._rewards(shifted(t, 1))
        return self._reward(*(self.state(t), self.act(t), self.state(shifted(t, 1)))[: self._arity])

    def _numbered_reward(self, t: Term) -> Term:
        """The reward for the action at t, which the document may have given a value."""
        for label in ("R", "r"):
            name = Name(name_node(label), label, indices=(name_node("#time"),))
            if definitions.clauses_for(self.reader, name)[1]:
                with self.reader.binding({"#time": t + 1 if self.delay else t}):
                    return scalar(references.reference(self.reader, name))
        if self.findings.has("process") or self._arity:
            return self._reward_after(t)
        return self._sequence(t + 1 if self.delay else t)

    # Returns and values

    @cached_property
    def returns(self) -> Definition:
        t, k = self.t, Variable("k", integers(0))()
        if self.is_finite:
            body = Sum(self._discounted(k - t, self._numbered_reward(k)), k, t, self.last)
        else:
            body = Sum(self._discounted(k, self._numbered_reward(t + k)), k, 0, INFINITY)
        return self._define("G", (t,), body)

    def _now(self, time: Term | None) -> tuple[tuple[Term, ...], Term]:
        """A value's leading arguments, and the time at which its definition stands."""
        self.findings.note("process")
        if not self.is_finite:
            return (), as_term(self.start)
        return (as_term(self.start) if time is None else time,), self.t

    def value(self, policy: Symbol, time: Term | None, *args: Term) -> Term:
        """V, or with an action Q: the expected return."""
        leading, t = self._now(time)
        params = (*(self.t for _ in leading), *(self.s, self.a)[: len(args)])

        def make() -> Definition:
            if len(args) == 2 and isinstance(policy, Definition) and policy.body.op == "indicator":
                body = self._backup(lambda s: self.value(policy, t + 1, s))
            else:
                known = (Eq(self.state(t), self.s), Eq(self.act(t), self.a))[: len(args)]
                body = E(self.returns(t), *known, law=self.law(policy))
            return self._define(f"{'VQ'[len(args) - 1]}^{{{policy.name}}}", params, body)

        return self.reader.once(("value", policy, len(args)), make)(*leading, *args)

    def _backup(self, following: Callable[[Term], Term]) -> Term:
        s, a, s_next = self.s, self.a, self.s_next
        later = Sum(self.dynamics(s_next, s, a) * following(s_next), s_next)
        return self.expected_reward(s, a) + (
            later if self.discount is None else self.discount * later
        )

    def optimal(self, time: Term | None, *args: Term) -> Term:
        """V* is the best value of any deterministic policy. Q* acts once before following that."""
        leading, t = self._now(time)
        params = (*(self.t for _ in leading), *(self.s, self.a)[: len(args)])
        key = "optimal", len(args)

        def make() -> Definition:
            symbol = Definition("VQ"[len(args) - 1] + "^*", params=tuple(p.data for p in params))
            if len(args) == 2:
                return symbol.define(self._backup(lambda s: self.optimal(t + 1, s)))
            if self.is_finite:
                best = Max(self._backup(lambda s: symbol(t + 1, s)), self.a)
                return symbol.define(cases((t > self.last, 0), otherwise=best))
            choice = Function("d", ACTIONS, (self.s.data,))
            sure = self._define("d", (self.a, self.s), indicator(Eq(self.a, choice(self.s))))
            value = E(self.returns(t), Eq(self.state(t), self.s), law=self.law(sure))
            return symbol.define(
                Term("max", (Term("sym", (), choice), maps(STATES, ACTIONS), value))
            )

        return self.reader.once(key, make)(*leading, *args)

    def occupancy(self, policy: Symbol, state: Term, origin: Term | None) -> Term:
        """The discounted share of time that is spent in a state."""
        self.findings.note("process")
        if {GAMMA.text, *"QqAVv"}.isdisjoint(map(head, self.reader.claimed)):
            self.reader.doubt("the distribution of states may be the stationary one")

        def make() -> Definition:
            t = self.t
            known = [Eq(self.state(as_term(self.start)), first) for first in params[1:]]
            here = E(Eq(self.state(t), self.s), *known, law=self.law(policy))
            end = self.last if self.is_finite else INFINITY
            body = Sum(
                self._discounted(t - self.start if self.start else t, here), t, self.start, end
            )
            if (
                self.reader.choose("the state distribution", "sums to 1", "counts visits")
                == "sums to 1"
            ):
                gamma = self.discount
                body = body / (self.last + 1 - self.start) if gamma is None else body * (1 - gamma)
            return self._define("d", params, body)

        args = (state,) if origin is None else (state, origin)
        params = (self.s, self.s_next)[: len(args)]
        return self.reader.once(("occupancy", policy, len(args)), make)(*args)


def _names_horizon(end: Node) -> bool:
    letters = set(map(head, end.walk())) - {""}
    return end.kind in ("name", "sum") and letters in ({"T"}, {"H"})


def shifted(time: Term, by: int) -> Term:
    """A later or earlier time, with the numbers added up: t + 2, not t + 3 - 1."""
    *rest, last = time.args if time.op == "add" else (time,)
    sign, number = (-1, last.args[0]) if last.op == "neg" else (1, last)
    rest, by = (rest, by + sign * number.data) if number.op == "num" else ([*rest, last], by)
    parts = (*rest, as_term(by)) if by or not rest else (*rest,)
    return parts[0] if len(parts) == 1 else Term("add", parts)
