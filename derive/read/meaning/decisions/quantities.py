"""The standard quantities of reinforcement learning, recognised by letter and arguments."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from derive.read.meaning import conditions, references, variables
from derive.read.meaning.arrays import Value, each
from derive.read.meaning.chance import probability
from derive.read.meaning.decisions import histories
from derive.read.meaning.decisions.mdp import ACTIONS, REWARDS, STATES, TRAJECTORIES, is_best
from derive.read.meaning.findings import KNOWN
from derive.read.meaning.names import KERNELS, PI, TAU, THETA, Name, is_reference, kind
from derive.read.meaning.trees import (
    Unclear,
    bare,
    factors,
    head,
    inside,
    items,
    letter,
    name_node,
    scripts,
)
from derive.read.syntax import Node
from derive.terms import Function, Term, Variable, as_term
from derive.terms.build import E, Eq, Sum, cases
from derive.terms.domains import PROBABILITY, REALS, finite_set

if TYPE_CHECKING:
    from derive.read.meaning.reader import Reader

CRITIC = "a bare V or Q is"
_REWARDS = frozenset({"r", "R", "\\mathcal{R}"})
_STARTS = KERNELS | {"\\rho", "\\mu", "d", "\\nu"}


class Quantities:
    def __init__(self, reader: Reader) -> None:
        self.reader, self.findings = reader, reader.findings
        self.process, self.model = reader.process, reader.process.model

    def read(self, name: Name) -> Value | None:
        if not self.process.is_on:
            return None
        if name.base in KERNELS | _REWARDS and name.indices:
            name = self._as_call(name)
        if any(map(conditions.is_condition, name.args)):
            return None
        kinds = [self._kind(arg) for arg in name.args]
        shape = "".join(kinds[: name.bar]) + ("|" + "".join(kinds[name.bar :]) if name.bar else "")
        readers = self._path, self._policy, self._kernel, self._reward, self._value, self._objective
        return next((v for read in readers if (v := read(name, shape)) is not None), None)

    def _as_call(self, name: Name) -> Name:
        """`P_{ss'}^a`, `P_{sa}(s')`, `P_a(s' | s)` and `R_s^a`, with all in their brackets."""
        slots = *name.indices, *name.args
        states, actions = ([node for node in slots if self._kind(node) == k] for k in "sa")
        is_whole = len(states) == 2 or (len(states) == 1 and name.base in _REWARDS)
        if not is_whole or len(actions) > 1 or len(states) + len(actions) < len(slots):
            return name
        first, *following = states[::-1] if name.bar else states
        if name.base in _REWARDS:
            return replace(name, indices=(), args=(first, *actions, *following), bar=None)
        return replace(name, indices=(), args=(*following, first, *actions), bar=1)

    def _kind(self, arg: Node) -> str:
        arg = bare(arg)
        first, *rest = factors(arg)
        is_chosen = len(rest) == 1 and rest[0].text == "()" and kind(inside(rest[0])) == "s"
        if rest and (is_chosen or letter(first) in ("arg", "argmax")):
            return "a"
        return {"b": "a", "x": "?"}.get(letter(arg), kind(arg))

    def _args(self, name: Name, order: str = "") -> list[Term]:
        nodes = (
            sorted(name.args, key=lambda arg: order.find(self._kind(arg))) if order else name.args
        )
        for node in filter(is_reference, nodes):
            sort = {"s": STATES, "a": ACTIONS, "r": REWARDS}[self._kind(node)]
            self.findings.offer(self.reader.name(node).key, sort, KNOWN)
        return [references.argument(self.reader, node) for node in nodes]

    def _path(self, name: Name, shape: str) -> Value | None:
        if shape not in ("τ", "τ|?") or name.indices:
            return None
        is_return = name.base in _REWARDS | {"G"} and not name.tags
        if not is_return and not probability.is_law(self.reader, name) and name.base != "\\rho":
            return None
        if not self.findings.has("timed"):
            tau = references.argument(self.reader, name.args[0])
            return self._abstract_return(tau) if is_return else self._abstract_law(name, tau)
        self.process.trajectory(self.reader.name(name.args[0]))
        return (
            self._path_return()
            if is_return
            else self.model.path_probability(self.process.policy_of(name))
        )

    def _abstract_return(self, tau: Term) -> Term:
        symbol = Function("R", REALS, (Variable(TAU, TRAJECTORIES),))
        return self.reader.once("return", lambda: symbol)(tau)

    def _abstract_law(self, name: Name, tau: Term) -> Term:
        """The probability of a trajectory, where the step never looks inside one."""
        reader = self.reader
        owner = reader.name(name.policy) if name.policy is not None else name
        is_main = owner.base in KERNELS | {PI} or (owner.base == "\\rho" and owner.parameter)
        label = "P" + owner.label.removeprefix(owner.base) if is_main else owner.label
        theta = (variables.parameter(reader, name_node(THETA)),) if label == "P" else ()
        symbol = Function(label, PROBABILITY, (Variable(TAU, TRAJECTORIES),), "", theta, 1)
        return variables.at_parameter(
            reader, owner, reader.once(("path", label), lambda: symbol)(tau)
        )

    def _path_return(self) -> Term:
        """R(τ): the rewards' sum if the step has rewards, and else any function of the path."""
        model = self.model
        if self.findings.has("rewarded"):
            self.findings.note("process")
            return model.returns(as_term(model.start))
        symbol = Function("R", REALS, (Variable(TAU, finite_set("tuples")),))
        return self.reader.once("return", lambda: symbol)(model.history(model.last + 1, model.last))

    def _policy(self, name: Name, shape: str) -> Value | None:
        is_pi = PI in name.base
        if shape == "s" and is_pi:
            return self.model.action(name, *self._args(name))
        if shape == "a|s" or (is_pi and shape in ("sa", "as")):
            self.findings.note("call " + PI, references.call_of(name))
            return self.process.policy_of(name)(*self._args(name, "as"))
        return None

    def _kernel(self, name: Name, shape: str) -> Value | None:
        model = self.model
        if shape == "s" and (name.base in _STARTS or self.reader.context.is_a(name.base, "start")):
            state = self.reader.name(name.args[0])
            times = [*name.tags, *(index.text for index in (*name.indices, *state.indices))]
            is_first = times[:1] == [str(model.start)] or times[:1] == ["0"]
            if (
                name.policy is not None and (time := self.process.time(name)) is not None
            ):  # d_h^π(s)
                self.findings.note("process")
                here = Eq(model.state(time), *self._args(name))
                return E(here, law=model.law(model.policy(name.policy)))
            if name.policy is not None and all(kind(index) == "s" for index in name.indices):
                return model.occupancy(
                    model.policy(name.policy), self._args(name)[0], self._origin(name)
                )
            has_time = self.findings.has("timed") or self.findings.has("process")
            is_first |= name.base == "\\mu" and has_time and not state.indices
            is_first |= self.reader.context.is_a(name.base, "start")
            if is_first and name.base not in KERNELS:  # Of μ and ν, only one is the process's own.
                self.findings.note("start laws", name.base)
                is_first = self.findings.all("start laws")[0] == name.base
            return model.initial(*self._args(name)) if is_first else None
        if (
            name.base not in KERNELS
            or name.tags
            or name.primes
            or (name.indices and not self.process.time_node(name))
        ):
            return None
        if name.indices:
            self.reader.is_special = True
            self.reader.doubt("dynamics that change with time are taken to be fixed", name.node)
        if shape in ("s|sa", "s|as", "sas", "s|s", "sr|sa", "rs|sa") and not self._is_next(name):
            return None
        if shape == "sas":
            s, a, s_next = self._args(name)
            if (
                self.reader.choose("P(x, a, y) goes from", "x to y", "y to x", unusual=1)
                != "x to y"
            ):
                s, s_next = s_next, s
            return model.dynamics(s_next, s, a)
        if shape in ("s|s", "ss"):
            s_next, s = self._args(name)[:: -1 if shape == "ss" else 1]
            a = Variable("a", ACTIONS)()
            return Sum(model.policy(name.policy)(a, s) * model.dynamics(s_next, s, a), a)
        if shape not in ("s|sa", "s|as", "sr|sa", "rs|sa", "r|sa"):
            return None
        given = self._args(replace(name, args=name.args[name.bar :]), "sa")
        drawn = self._args(replace(name, args=name.args[: name.bar]), "sr")
        if shape.startswith("s|"):
            return model.dynamics(*drawn, *given)
        self.findings.note("reward arity", 0)
        s_next = drawn[0] if len(drawn) == 2 else Variable("s'", STATES)()
        joint = model.dynamics(s_next, *given) * model.reward_law(drawn[-1], *given, s_next)
        return joint if len(drawn) == 2 else Sum(joint, s_next)

    def _origin(self, name: Name) -> Term | None:
        """The state from which the visits of `d_s^π` start."""
        sub = scripts(factors(name.node)[0])[1]
        states = [item for item in items(sub) if kind(item) == "s"]
        if not states and set(name.tags) - {"\\mu", "\\rho", "\\gamma", "\\rho_0", "\\mu_0"}:
            self.reader.doubt(f"the subscript of {name.base} is not understood", sub)
        return references.argument(self.reader, states[0]) if states else None

    def _is_next(self, name: Name) -> bool:
        """Whether the two states of a transition are one step apart, where both have a time."""

        states = [self.reader.name(arg) for arg in name.args if kind(arg) == "s"]
        times = [self.process.time(state) for state in states]
        return None in times or abs(histories.moment(times[0]) - histories.moment(times[1])) == 1

    def _reward(self, name: Name, shape: str) -> Value | None:
        if name.base not in _REWARDS | {"G"} or name.primes or name.parameter:
            return None
        if shape in ("s", "sa", "sas") and name.base != "G" and not name.tags:
            self.findings.note("reward arity", len(shape))
            self.findings.note("rewarded")
            return self.model.expected_reward(*self._args(name), policy=name.policy)
        if shape or (len(name.indices) > 1 and not name.tags) or (name.base == "G" and name.tags):
            return None
        time = self.process.time(name)
        if time is None:
            return None
        self.findings.note("rewarded")
        return self.model.returns(time) if name.base == "G" else self.model.reward_at(time)

    def _value(self, name: Name, shape: str) -> Value | None:
        reader, model = self.reader, self.model
        which = name.base.removeprefix("\\mathcal{").rstrip("}").upper()
        is_utility = (
            name.base == "U" and (name.policy or name.tags) and "V" not in reader.usage.letters
        )
        which = "V" if is_utility else which
        if which not in ("V", "Q", "A") or name.primes or set(name.tags) - {"*", "\\gamma"}:
            return None
        is_true = name.policy is not None or "*" in name.tags
        if (
            which == "A"
            and shape == "sa"
            and is_true
            and any(x in reader.context.definitions for x in "QV")
        ):
            q, v = replace(name, base="Q"), replace(name, base="V", args=name.args[:1])
            return each(
                lambda x, y: x - y, *(references.reference(reader, part) for part in (q, v))
            )
        if name.args and not all(is_reference(arg) or self._kind(arg) == "a" for arg in name.args):
            return None
        if not name.args and is_true and not name.bold:
            reader.doubt(f"{name.base} is written without its arguments", name.node)
            shape = "s" if which == "V" else "sa"
            name = replace(name, args=tuple(map(name_node, shape)))
        if shape != ("s" if which == "V" else "sa"):
            return None
        if name.indices and (
            not is_true or self.process.time_node(name) is None or len(name.indices) > 1
        ):
            return None
        policy = name.policy or name.parameter
        if not is_true:
            options = ("any function", "the policy's value", "the optimal value")
            if letter(scripts(name.args[0])[1]) in ("T", "H"):
                self.findings.note("bootstrapped", name.label)
            is_any = reader.context.is_a(name.label, "arbitrary")
            is_any |= self.findings.has("bootstrapped", name.label)
            if is_any or reader.context.is_a(name.label, "true value"):
                answer = options[not is_any]
            else:
                answer = reader.choose(CRITIC, *options, unusual=1, informed=options[1])
            if answer == options[0]:
                self.findings.note("critic", name.label)
                return None
            name = replace(name, tags=("*",)) if answer == options[2] else name
        self.findings.note("rewarded")
        if self._has_bonus():
            reader.doubt(f"{name.base} may be a soft value, with an entropy bonus", name.node)
        time = self.process.time(name)
        if time is not None and reader.context.is_a("V", "steps left"):
            raise Unclear("a value whose index counts the steps left is not supported", name.node)
        if time is not None:
            self.findings.note("timed value")
        elif is_reference(name.args[0]):
            time = self.process.time(reader.name(name.args[0]))
        args = self._args(name)
        is_optimal = "*" in name.tags or (policy is not None and is_best(reader.name(policy)))

        def value(*at: Term) -> Term:
            return (
                model.optimal(time, *at)
                if is_optimal
                else model.value(model.policy(policy), time, *at)
            )

        return value(*args) - value(args[0]) if which == "A" else value(*args)

    def _has_bonus(self) -> bool:
        """Whether the step has an entropy, or a logarithm that is not a score."""
        heads = set(map(head, self.reader.claimed))
        has_entropy = not heads.isdisjoint(("log", "ln", "\\mathcal{H}")) and PI in heads
        return has_entropy and not self.findings.has("derivative")

    def _objective(self, name: Name, shape: str) -> Value | None:
        """J, where the text has not said what it is: the expected return."""
        is_of_policy = all(letter(arg) == THETA for arg in name.args) and len(name.args) < 2
        is_named = name.base in ("J", "\\mathcal{J}") or (name.base == "\\eta" and name.policy)
        if not is_named or name.tags or name.indices or not is_of_policy:
            return None
        owner = replace(name, base="P", parameter=name.args[0] if name.args else name.parameter)
        if self.findings.has("timed") or self.findings.has("process"):
            self.findings.note("process")
            self.reader.doubt("the text does not say which return J measures", name.node)
            return E(self._path_return(), law=self.model.law(self.process.policy_of(owner)))
        if not self.findings.has("mentions", TAU):
            return None
        tau = Variable(TAU, TRAJECTORIES)()
        return Sum(self._abstract_law(owner, tau) * self._abstract_return(tau), tau)

    def ended(self, name: Name, value: Value) -> Value:
        """A critic, which by convention may be zero once the episode is over."""
        is_critic = name.base.lower().strip("}")[-1:] in ("v", "q") and bool(name.args)
        if (
            not self.process.is_on
            or not is_critic
            or kind(name.args[0]) != "s"
            or not isinstance(value, Term)
        ):
            return value
        if self.findings.has("critic", name.label) or name.parameter is not None:
            self.reader.unexplained.pop(value.data, None)
        time = self.process.time(self.reader.name(name.args[0]))
        if time is None or not self.findings.all("time range") or not self.model.is_finite:
            return value
        shown = (scripts(part) for part in self.reader.concluded)
        if any(kind(base) == "s" and letter(sub) in ("T", "H") for base, sub, _ in shown):
            return value
        if self.reader.context.is_a(name.label, "universal"):
            return value
        if self.reader.choose("a critic at the end is", "anything", "zero") == "anything":
            return value
        self.reader.is_special = True
        return cases((time > self.model.last, 0), otherwise=value)
