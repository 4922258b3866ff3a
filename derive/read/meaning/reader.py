"""The state of one pass over one step: its symbols, what is bound, and the choices made."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeVar

from derive.read.meaning import expression
from derive.read.meaning.arrays import Value, scalar
from derive.read.meaning.context import Context
from derive.read.meaning.decisions.process import Process
from derive.read.meaning.findings import Findings
from derive.read.meaning.names import THETA, Name, read_name
from derive.read.meaning.trees import Unclear, head
from derive.read.meaning.usage import Usage
from derive.read.syntax import Node
from derive.terms import Symbol, Term

Made = TypeVar("Made")
MAX_NODES = 20_000
CIRCULAR = "the definitions that this step uses go round in a circle"


@dataclass(frozen=True)
class Question:
    """An ambiguity. The first option is the default, and the last `unusual` ones are rare.

    A question about a symbol has one answer in a section. A `local` one is about one place.
    """

    text: str
    options: tuple[str, ...]
    unusual: int = 0
    local: bool = False
    # The option under which a counterexample says most, because it uses more of the text.
    informed: str | None = None

    def is_unusual(self, option: str) -> bool:
        return option in self.options[len(self.options) - self.unusual :]


class Reader:
    def __init__(
        self, context: Context, usage: Usage, answers: Mapping[str, str], findings: Findings
    ) -> None:
        self.context, self.usage, self.answers, self.findings = context, usage, answers, findings
        self.asked: dict[Question, str] = {}
        self.bound: dict[str, Any] = {}
        # While a definition about one policy is read for another: what stands for what.
        self.aliases: dict[Node, Node] = {}
        # Reasons not to trust a counterexample, and symbols that the text leaves unexplained.
        self.doubts: list[Unclear] = []
        # Weaker ones, which a second witness overrides.
        self.reservations: list[Unclear] = []
        self.unexplained: dict[Symbol, Name] = {}
        self.notes: dict[str, None] = {}
        # What is being read: an index, a vector taken as one value, an expectation's body.
        self.is_counting = self.is_opaque = self.is_averaging = False
        # The step was read as a special case of what it says, so a proof would prove too little.
        self.is_special = False
        # Inside a norm: the arguments at which a bare function is taken.
        self.everywhere: tuple[Node, ...] = ()
        # What the notation itself assumes, as U(a, b) does that a < b.
        self.implied: list[Term] = []
        # Every node of the step, and of its right side.
        self.claimed: list[Node] = []
        self.concluded: list[Node] = []
        # The copies of weights that a stopped gradient holds still.
        self.held: dict[Symbol, Symbol] = {}
        self._made: dict[object, Any] = {}
        self._making: set[object] = set()
        self._nodes = 0

    def read(self, node: Node) -> Value:
        self._nodes += 1
        if self._nodes > MAX_NODES:
            raise Unclear("the step is too large once its definitions are written out", node)
        try:
            return expression.read(self, node)
        except Unclear as unclear:
            unclear.node = unclear.node or node
            raise

    def number(self, node: Node) -> Term:
        return scalar(self.read(node))

    def integer(self, node: Node) -> Term:
        """An index or a limit of a sum, whose variables must be integers."""
        with self.setting("is_counting", True):
            return self.number(node)

    def name(self, node: Node) -> Name:
        name = read_name(self.aliases.get(node, node), self.usage)
        if name.policy in self.aliases:
            name = replace(name, policy=self.aliases[name.policy])
        if drawn := {*name.tags, *map(head, name.indices)} & set(self.context.laws) - set("XYZ"):
            self.doubt(f"{name.base} may depend on the random {min(drawn)}", node)
        self.findings.note("mentions", name.base)
        if name.base == THETA and name.key != THETA:
            self.findings.note("other weights")
        return name

    def choose(self, text: str, *options: str, **manner: Any) -> str:
        if self.context.settled.get(text) in options:
            return self.context.settled[text]
        answer = self.answers.get(text)
        answer = answer if answer in options else options[0]
        self.asked[Question(text, options, **manner)] = answer
        return answer

    def once(self, key: object, make: Callable[[], Made]) -> Made:
        """The same symbol wherever the step mentions it."""
        if key not in self._made:
            if key in self._making:
                raise Unclear(CIRCULAR)
            with (
                self.setting("bound", {}),
                self.setting("is_counting", False),
                self.setting("is_opaque", False),
                self.setting("everywhere", ()),
                self.setting("_making", {*self._making, key}),
            ):
                self._made[key] = make()
        made: Made = self._made[key]
        return made

    def keep(self, key: object, made: object) -> None:
        """Make a symbol known before it is finished, so that it may mention itself."""
        self._made[key] = made

    def forget(self, key: object) -> None:
        del self._made[key]

    def doubt(self, message: str, node: Node | None = None, declaration: str | None = None) -> None:
        self.doubts.append(Unclear(message, node, declaration))

    @contextmanager
    def setting(self, attribute: str, value: object) -> Iterator[None]:
        before = getattr(self, attribute)
        setattr(self, attribute, value)
        try:
            yield
        finally:
            setattr(self, attribute, before)

    @contextmanager
    def binding(self, values: Mapping[str, Any]) -> Iterator[None]:
        """Bind some keys, and free those whose value is None."""
        bound = {key: value for key, value in {**self.bound, **values}.items() if value is not None}
        with self.setting("bound", bound):
            yield

    @cached_property
    def process(self) -> Process:
        return Process(self)
