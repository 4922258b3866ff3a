"""What a document has said so far. It is kept as syntax, and read afresh for each step."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import TypeVar

from derive.read.meaning.names import Name
from derive.read.syntax import Node

Said = TypeVar("Said")
# Only so many assumptions are kept, so that a step's cost does not grow with the document.
MAX_FACTS = 24
# Kinds that do not say what sort of thing a symbol is.
_UNINFORMATIVE = frozenset({"redefined", "unsure", "confirmed", "special", "particular"})


@dataclass(frozen=True)
class Clause:
    """One defining equation. `guards` limit it, as in "for t ≥ 2"."""

    name: Name
    body: Node
    section: int
    guards: tuple[Node, ...] = ()
    # It only gives a number to a variable, which later text may well have forgotten.
    is_value: bool = False
    paragraph: int = 0
    # The text calls it a definition, or a comment declares it.
    is_explicit: bool = False
    is_declared: bool = False


@dataclass(frozen=True)
class Bound:
    value: Node
    is_open: bool


@dataclass(frozen=True)
class Range:
    low: Bound | None = None
    high: Bound | None = None
    elements: tuple[Node, ...] = ()
    paragraph: int = -1

    def fits(self, other: Range) -> bool:
        """Whether the two are halves of one range, and not cases such as x < 0 and x > 0."""
        halves = ((self.low, other.high), (other.low, self.high))
        return not any(low and high and low.value == high.value for low, high in halves)


@dataclass(frozen=True)
class Context:
    definitions: Mapping[str, tuple[Clause, ...]] = field(default_factory=dict)
    # Definitions that a later equation of this section displaced, though it may only be a slip.
    replaced: Mapping[str, tuple[Clause, ...]] = field(default_factory=dict)
    # What a label is said to be: the words of words.KINDS.
    kinds: Mapping[str, frozenset[str]] = field(default_factory=dict)
    ranges: Mapping[str, Range] = field(default_factory=dict)
    laws: Mapping[str, Node] = field(default_factory=dict)
    # The number that a label's "mean", "variance" or "deviation" is said to be.
    moments: Mapping[tuple[str, str], Node] = field(default_factory=dict)
    depends: Mapping[str, tuple[Node, ...]] = field(default_factory=dict)
    independent: tuple[frozenset[str], ...] = ()
    facts: tuple[Node, ...] = ()
    # The n of the latest `x ∈ ℝⁿ`.
    dimension: Node = Node("word", "dim")
    # Relations that were neither confirmed nor assumed.
    unsettled: tuple[Node, ...] = ()
    # An equation has been set up, and the next ones may be steps in solving it.
    is_solving: bool = False
    # Answers to the questions that a reading asks.
    settled: Mapping[str, str] = field(default_factory=dict)
    section: int = 0
    paragraph: int = 0
    # The kinds, ranges and laws that earlier sections gave, which the text may still rely on.
    earlier: Context | None = None

    def is_a(self, label: str, *kinds: str) -> bool:
        return not self.kinds.get(label, frozenset()).isdisjoint(kinds)

    def has(self, kind: str) -> bool:
        return any(kind in kinds for kinds in self.kinds.values())

    def knows(self, label: str) -> bool:
        return (
            bool(self.kinds.get(label, frozenset()) - _UNINFORMATIVE)
            or label in self.ranges
            or label in self.laws
        )

    def with_kind(self, labels: Iterable[str], kind: str) -> Context:
        added = {label: self.kinds.get(label, frozenset()) | {kind} for label in labels}
        return replace(self, kinds={**self.kinds, **added})

    def with_fact(self, fact: Node) -> Context:
        return replace(self, facts=(*self.facts[1 - MAX_FACTS :], fact))

    def with_clauses(self, label: str, clauses: Iterable[Clause]) -> Context:
        return replace(self, definitions={**self.definitions, label: tuple(clauses)})

    def afresh(self, labels: list[str]) -> Context:
        """Without what earlier sections defined these names to be."""
        kept = {
            label: clauses
            for label, clauses in self.definitions.items()
            if label not in labels or clauses[-1].section == self.section or clauses[-1].is_declared
        }
        return replace(self, definitions=kept)

    def recalling(self) -> Context:
        """With what earlier sections said of the symbols that this one has not described."""
        old = self.earlier or Context()

        def merged(said: Mapping[str, Said], own: Mapping[str, Said]) -> dict[str, Said]:
            return {**{label: x for label, x in said.items() if not self.knows(label)}, **own}

        groups = (group for group in old.independent[-20:] if not any(map(self.knows, group)))
        return replace(
            self,
            kinds=merged(old.kinds, self.kinds),
            ranges=merged(old.ranges, self.ranges),
            laws=merged(old.laws, self.laws),
            independent=(*groups, *self.independent),
            earlier=None,
        )

    def in_next_section(self, declared: Context) -> Context:
        """Functions and their definitions carry over. Values, ranges and assumptions end, unless
        a declaration made them."""
        definitions = {
            label: kept
            for label, clauses in self.definitions.items()
            if (kept := tuple(clause for clause in clauses if not clause.is_value))
        }
        lasting = {"logistic", "distribution", "binary", "redefined", "start", "steps left"}
        kinds = {label: kinds & lasting for label, kinds in self.kinds.items() if kinds & lasting}
        return replace(
            declared,
            definitions={**definitions, **declared.definitions},
            kinds={**kinds, **declared.kinds},
            settled={**self.settled, **declared.settled},
            section=self.section + 1,
            paragraph=self.paragraph,
            earlier=self.recalling(),
        )
