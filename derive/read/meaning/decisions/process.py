"""Time in a decision process, and the states, actions and trajectories that it indexes."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from derive.read.meaning import variables
from derive.read.meaning.arrays import Value, each
from derive.read.meaning.decisions.mdp import ACTIONS, REWARDS, STATES, TRAJECTORIES, Model
from derive.read.meaning.findings import KNOWN
from derive.read.meaning.names import KERNELS, PI, TAU, THETA, Name, is_reference, kind
from derive.read.meaning.trees import (
    EMPTY,
    NotAClaim,
    Unclear,
    factors,
    head,
    is_constant,
    name_node,
)
from derive.read.parse import show
from derive.read.syntax import Node
from derive.terms import Function, Symbol, Term
from derive.terms.build import Eq, PathSum
from derive.terms.domains import integers

if TYPE_CHECKING:
    from derive.read.meaning.reader import Reader

_TIMES = frozenset("thTH") | {"\\hat{t}", "\\tilde{t}"}


class Process:
    def __init__(self, reader: Reader) -> None:
        self.reader, self.findings, self.model = reader, reader.findings, Model(reader)
        self.is_on, self.states = reader.usage.is_rl, STATES

    def claim_sort(self, name: Name, is_bound: bool = False) -> None:
        sort = {"s": STATES, "a": ACTIONS, "τ": TRAJECTORIES}.get(kind(name.node))
        if is_bound and name.base == "r":
            sort = REWARDS
        if self.is_on and sort is not None:
            self.findings.offer(name.key, sort, KNOWN)

    def named_set(self, node: Node) -> Term | None:
        text = head(factors(node)[0]).removeprefix("\\mathcal{").rstrip("}")
        return {"S": STATES, "A": ACTIONS}.get(text) if self.is_on else None

    def is_numbered(self, name: Name, ends: tuple[Node, Node]) -> bool:
        """Whether `a = 1, ..., m` lists all the actions, or states, so that m is their number."""
        sort = self.findings.sort(name.key) if self.is_on else None
        if self.is_on and name.base == "b" and self.findings.has("mentions", "a"):
            sort = self.findings.sort("a")
        is_bandit = is_constant(ends[1]) and not self.findings.has("mentions", "s")
        if sort not in (STATES, ACTIONS) or is_bandit:
            return False
        if ends[0].text not in ("0", "1") or is_constant(ends[1]):
            raise Unclear("a sum over some of the states or actions is not supported", name.node)
        if ends[0].text == "1":
            self.findings.note("size " + show(ends[1]), sort)
        return True

    def usual_times(self) -> tuple[Node, Node]:
        ranges = self.reader.usage.horizons
        return ranges[0] if ranges else (Node("number", "0"), name_node("T"))

    def until(self, name: Name, ends: tuple[Node, Node], op: str) -> tuple[Node, Node]:
        """Without a discount, time that runs to infinity runs to the end of the episode."""
        if not self.is_on or name.base != "t" or ends[1].text != "\\infty":
            return ends
        if op == "prod":
            self.findings.note("episodic")
        if self.findings.has("mentions", "\\gamma") and not self.findings.has("episodic"):
            return ends
        self.reader.is_special = True
        self.reader.notes["time runs to the end of a finite episode"] = None
        return ends[0], name_node("T")

    def time_node(self, name: Name) -> Node | None:
        """The index of a name that counts time, if it has one."""
        if not self.is_on or not name.indices or set(name.tags) - {"()", "*", "\\gamma"}:
            return None
        if (
            name.base in "VvQq"
            and (name.policy or "*" in name.tags)
            and is_constant(name.indices[0])
        ):
            return name.indices[0]
        for index in name.indices:
            if any(head(part) in _TIMES for part in index.walk()):
                return index
        is_state = kind(name.node) == "s"
        if "()" in name.tags and len(name.indices) == 2:
            return name.indices[0]
        is_sample = head(name.indices[0]) == "i" and not is_state and "i" not in self.reader.bound
        if (
            len(name.indices) == 1
            and not name.tags
            and not is_sample
            and (is_state or self.findings.has("timed"))
        ):
            return name.indices[0]
        is_numbered = is_constant(name.indices[0]) and bool(self.reader.usage.reward_times)
        return name.indices[0] if is_numbered and not name.tags else None

    def time(self, name: Name) -> Term | None:
        node = self.time_node(name)
        if node is None:
            return None
        others = [index for index in name.indices if index is not node]
        if any(head(index) in self.reader.bound for index in others):
            raise NotAClaim("an estimate from sampled trajectories")
        if others and "()" not in name.tags and others[0] is name.indices[0]:
            return None
        if node.text == "0":
            self.findings.note("time zero")
        self.findings.note("timed")
        time = self.reader.integer(node)
        variables.link(self.reader, ("time", 0), node, time)
        return time

    def is_random(self, name: Name) -> bool:
        """Whether the name is an outcome of the process, such as S_t or G_t."""
        is_outcome = kind(name.node) in "sar" or name.base == "G"
        is_path = name.base == TAU and self.findings.has("timed")
        is_outcome &= name.label not in self.reader.context.laws
        is_outcome &= not (name.base in "sa" and self.findings.has("cased"))
        is_timed = self.time_node(name) is not None or (
            name.is_span and is_constant(name.indices[0])
        )
        return self.is_on and (is_path or (is_outcome and is_timed))

    def counterpart(self, node: Node) -> Term | None:
        """The random variable that `s_t` names, even where a sum has bound that name."""
        name = self.reader.name(node) if is_reference(node) else None
        if (
            name is None
            or not self.is_on
            or kind(node) not in "sar"
            or (time := self.time(name)) is None
        ):
            return None
        self.findings.note("process")
        return {"s": self.model.state, "a": self.model.act, "r": self.model.reward_at}[kind(node)](
            time
        )

    def outcome(self, name: Name) -> Term | None:
        """A state, an action or a trajectory, as an argument."""
        which, model = kind(name.node), self.model
        if not self.is_on or which not in "saτ" or name.label in self.reader.context.laws:
            return None
        if which != "τ" and name.base.islower() and name.indices and self.findings.has("cased"):
            return self._fixed_path(name)
        if (
            which != "τ"
            and name.is_span
            and (self.time_node(name) is name.indices[0] or is_constant(name.indices[0]))
        ):
            at = model.state if which == "s" else model.act
            self.findings.note("timed")
            if name.indices[1].text == "\\infty":
                raise Unclear("a function of an endless trajectory is not supported", name.node)
            return Term(
                "seq", (model.t, integers(*map(self.reader.integer, name.indices)), at(model.t))
            )
        if which == "τ" and self.findings.has("timed"):
            return self.trajectory(name)
        if which != "τ" and not name.primes and (time := self.time(name)) is not None:
            return (model.state if which == "s" else model.act)(time)
        if name.indices and (which != "τ" or head(name.indices[0]) in self.reader.bound):
            if self.findings.has("random", name.label):
                return None
            self.claim_sort(replace(name, indices=()))
            self.findings.note("sampled")
            with self.reader.setting("is_opaque", True):
                value = variables.arbitrary(self.reader, replace(name, bold=False))
        else:
            name = replace(name, indices=(), tags=()) if which == "τ" else name
            self.claim_sort(name)
            value = variables.variable(self.reader, name)
        assert isinstance(value, Term)
        self.reader.unexplained.pop(value.data, None)
        return value

    def _fixed_path(self, name: Name) -> Term:
        """Beside S_t, the letter s_t is a value that it may take."""
        t, sort = self.model.t, STATES if name.base == "s" else ACTIONS
        path = self.reader.once(("path", sort), lambda: Function(name.base, sort, (t.data,)))
        ends = [self.reader.integer(index) for index in name.indices[:2]]
        return Term("seq", (t, integers(*ends), path(t))) if name.is_span else path(ends[0])

    def trajectory(self, name: Name) -> Term:
        self.findings.note("paths")
        ends = [index for index in name.indices if index != EMPTY]
        if len(name.indices) == 1 and not name.tags and head(name.indices[0]) in ("t", "h"):
            now = self.reader.integer(name.indices[0])
            return self.model.history(now, now - 1)
        if len(name.indices) == 2 and (name.indices[0] == EMPTY or is_constant(name.indices[0])):
            until = self.reader.integer(ends[-1])
            return self.model.history(until, until)
        if any(head(index) in self.reader.bound for index in ends):
            raise NotAClaim("an estimate from sampled trajectories")
        if len(name.indices) == 2:
            raise Unclear("this part of a trajectory is not understood", name.node)
        return self.model.history(self.model.last + 1, self.model.last)

    def over_paths(self, body: Value) -> Value:
        self.findings.note("paths")
        self.findings.note("process")
        chance = self.model.path_probability(self.model.pi)
        return each(lambda term: PathSum(term, chance), body)

    def known(self) -> list[Term]:
        """What enclosing sums have fixed, as conditions for an expectation over the process."""
        fixed = [
            (self.counterpart(self.reader.bound[key]), self.reader.bound[key.removeprefix("node ")])
            for key in self.reader.bound
            if key.startswith("node ")
        ]
        return [Eq(drawn, value) for drawn, value in fixed if drawn is not None]

    def policy_of(self, name: Name) -> Symbol:
        """The policy behind `π_θ`, `P(τ; θ)` or `ρ^π`."""
        if name.policy is not None:
            return self.model.policy(name.policy)
        if name.base == THETA:
            return self.model.policy(name.node)
        is_path_law = name.base in KERNELS or (
            name.base in ("\\rho", "\\Pi") and name.parameter is not None
        )
        if is_path_law and name.tags and name.tags[0] in self.reader.usage.calls:  # p_b(τ)
            return self.model.policy(name_node(name.tags[0]))
        tags = tuple(tag for tag in name.tags if tag not in ("0", "\\mu"))
        return self.model.policy_named(replace(name, base=PI, tags=tags) if is_path_law else name)
