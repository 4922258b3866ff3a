"""What one pass over a step finds out for the next, such as the set that a letter ranges over."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from derive.read.syntax import Node
from derive.terms import Term

# A domain that mentions no symbol, or the two ends of a range of integers.
Sort = Term | tuple[Node, Node]
# A variable's key, or a function's label with the position of an argument.
Holder = str | tuple[str, int]
# How firmly a sort is offered: a guess from the letter, the range of a sum, a known set.
GUESSED, SUMMED, KNOWN = 1, 2, 3


@dataclass
class Findings:
    """Facts are only ever added, so the passes come to rest."""

    facts: dict[str, dict[Any, None]] = field(default_factory=lambda: defaultdict(dict))
    sorts: dict[Holder, Sort] = field(default_factory=dict)
    _offers: dict[Holder, tuple[int, Sort]] = field(default_factory=dict)
    _links: dict[Holder, dict[Holder, None]] = field(default_factory=lambda: defaultdict(dict))
    _guesses: list[tuple[str, Any]] = field(default_factory=list)
    _asked: dict[tuple[str, Any], Any] = field(default_factory=dict)

    def note(self, topic: str, fact: Any = True) -> None:
        self.facts[topic][fact] = None

    def guess(self, topic: str, fact: Any) -> None:
        """Note a fact only if the pass turns out to need it when all else has been found."""
        self._guesses.append((topic, fact))

    def has(self, topic: str, fact: Any = True) -> bool:
        answer = fact in self.facts[topic]
        self._asked.setdefault(("has", (topic, fact)), answer)
        return answer

    def all(self, topic: str) -> list[Any]:
        self._asked.setdefault(("all", topic), len(self.facts[topic]))
        return list(self.facts[topic])

    def sort(self, holder: Holder) -> Sort | None:
        self._asked.setdefault(("sort", holder), True)
        return self.sorts.get(holder)

    def offer(self, holder: Holder, sort: Sort, strength: int) -> None:
        """Propose a sort. The strongest offer wins, and spreads along links."""
        if strength > self._offers.get(holder, (0, sort))[0]:
            self._offers[holder] = strength, sort

    def link(self, one: Holder, other: Holder) -> None:
        self._links[one][other] = self._links[other][one] = None

    def settle(self) -> bool:
        """End a pass. True if nothing that it asked for has changed since."""
        before, self.sorts = self.sorts, {}
        for strength in sorted({strength for strength, _ in self._offers.values()}, reverse=True):
            level = {h: sort for h, (s, sort) in self._offers.items() if s == strength}
            pending = [holder for holder in level if holder not in self.sorts]
            # Linked letters share the first guess, but each keeps a sort that the text gives it.
            for sources in [[h] for h in pending] if strength == GUESSED else [pending]:
                self._spread({holder: level[holder] for holder in sources})
        asked, guesses, self._asked, self._guesses = self._asked, self._guesses, {}, []
        if any(self._answer(*question, before) != answer for question, answer in asked.items()):
            return False
        new = [(topic, fact) for topic, fact in guesses if fact not in self.facts[topic]]
        for topic, fact in new:
            self.note(topic, fact)
        return not new

    def _spread(self, offers: dict[Holder, Sort]) -> None:
        pending = [holder for holder in offers if holder not in self.sorts]
        self.sorts |= {holder: offers[holder] for holder in pending}
        for holder in pending:
            for other in self._links[holder]:
                if other not in self.sorts:
                    self.sorts[other] = self.sorts[holder]
                    pending.append(other)

    def _answer(self, how: str, about: Any, before: dict[Holder, Sort]) -> Any:
        if how == "sort":
            return self.sorts.get(about) == before.get(about)
        return about[1] in self.facts[about[0]] if how == "has" else len(self.facts[about])
