"""Screening edits cheaply. All share one reading's symbols, a few instances and their values."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable
from typing import TypeVar

from flint import arb

from derive.evaluate import Evaluator, Instance, Scope
from derive.evaluate.compare import INSTANCE_WORK
from derive.evaluate.facts import meet
from derive.evaluate.scope import TOP
from derive.evaluate.tensor import Row, Value
from derive.read.fixes.pieces import size
from derive.read.fixes.vocabulary import GAMMA
from derive.read.meaning import arrays
from derive.read.meaning.steps import Claim, Reading
from derive.read.meaning.trees import has_dots
from derive.read.syntax import Node
from derive.terms import Term, Variable
from derive.terms.rewrite import substitute

# Work is counted in the evaluator's units. Reading one node takes about as long as four.
SEARCH_WORK, NODE_WORK = 90_000, 4
# An ellipsis takes this many times as long to read.
_GUESSING_A_PATTERN = 10
# The levels of the instances beside the counterexample, at which coincidences are rare.
_LEVELS = (2, 3, 2, 3, 4, 2, 3, 4)
_OTHERS = 2
# Their seeds lie this far off, so that the instances which confirm a fix are fresh.
_FAR = 10**6
# An edited bound must somewhere come this close, or it was only loosened until it held.
_TIGHT = 0.2

Found = TypeVar("Found")


def guarded(compute: Callable[[], Found]) -> Found | None:
    """Most edits are nonsense that no author writes. None of them may cost the step its verdict."""
    try:
        return compute()
    except Exception:
        return None


class Bench:
    def __init__(self, claim: Claim, reading: Reading, counterexample: Instance) -> None:
        assert reading.step is not None
        self.step, self.work = reading.step, 0
        self._reader, self._facts = reading.reader, reading.reader.findings.facts
        self._written = self._reader.read(claim.left), self._reader.read(claim.right)
        self._free = self.step.left.free | self.step.right.free
        self._variables = {s.name: s() for s in self._free if isinstance(s, Variable)}
        # Each with the most work that an edited side may take.
        self._evaluators: list[tuple[Evaluator, int]] = []
        # For each instance, the values of the two sides as written.
        self.values: list[tuple[arb, arb]] = []
        self._take(counterexample.seed, counterexample.level)
        for count, level in enumerate(_LEVELS, _FAR):
            if len(self.values) <= _OTHERS and self.work < SEARCH_WORK // 6:
                self._take(counterexample.seed + count, level)

    def _take(self, seed: int, level: int) -> None:
        instance = Instance(seed, level)
        if not guarded(lambda: meet(instance, self.step.facts, INSTANCE_WORK)):
            return
        evaluator = Evaluator(instance, budget=SEARCH_WORK // 2)
        sides = self.step.left, self.step.right
        values = guarded(lambda: [_number(evaluator.value(side)) for side in sides])
        self.work += evaluator.work
        # Where the sides happen to agree, as they may for n = 1, nothing points to the slip.
        if values and all(value.is_finite() for value in values) and _gap(*values):
            self._evaluators.append((evaluator, 2 * evaluator.work + 1000))
            self.values.append((values[0], values[1]))

    def is_zero(self, side: int) -> bool:
        return all(values[side].contains(0) for values in self.values)

    def read(self, node: Node, side: int) -> Term | None:
        """The term that a node would be on one side. What one edit finds out, the next forgets."""
        self.work += NODE_WORK * size(node) * (_GUESSING_A_PATTERN if has_dots(node) else 1)
        facts = {topic: dict(found) for topic, found in self._facts.items()}
        self._reader.findings.facts = defaultdict(dict, facts)

        def term() -> Term:
            sides = list(self._written)
            sides[side] = self._reader.read(node)
            found = arrays.components(*sides)[side]
            # The entry at which vectors are compared is a new variable at every reading.
            twins = {
                s: self._variables[s.name]
                for s in found.free - self._free
                if s.name in self._variables
            }
            return substitute(found, {s: v for s, v in twins.items() if isinstance(s, Variable)})

        return guarded(term)

    def value(self, term: Term, at: int, scope: Scope = TOP) -> arb | None:
        """The term's value in one of the instances, if it has one."""
        evaluator, allowance = self._evaluators[at]
        before = evaluator.work
        evaluator.budget = before + allowance
        value = guarded(lambda: _number(evaluator.value(term, scope)))
        self.work += evaluator.work - before
        return value if value is not None and value.is_finite() else None

    def is_closed(self, term: Term) -> bool:
        """Whether it brings in no variable, as an index that has slipped out of its sum would."""
        new = term.free - self._free
        return not any(isinstance(symbol, Variable) and symbol.name != GAMMA.text for symbol in new)

    def slack(self, node: Node, side: int) -> float | None:
        """How far apart the sides are with this one, from 0 to 1. None if the step then fails."""
        term = self.read(node, side)
        if term is None or not self.is_closed(term):
            return None
        gaps = []
        for at, values in enumerate(self.values):
            if (value := self.value(term, at)) is not None:
                left, right = (values[0], value) if side else (value, values[1])
                gaps.append(_gap(left, right))
                if not _meets(self.step.relation, gaps[-1]):
                    return None
        is_tight = 2 * len(gaps) >= len(self.values) > 0 and min(map(abs, gaps)) < _TIGHT
        return sum(map(abs, gaps)) / len(gaps) if is_tight else None


def _number(value: Value) -> arb:
    """A vector is stood for by one mixture of its entries."""
    if type(value) is not Row:
        return arb(value)
    return sum((_number(item) * math.sqrt(at) for at, item in enumerate(value.items, 2)), arb(0))


def _gap(left: arb, right: arb) -> float:
    """The difference as a share of the sides' size, or 0 if it is within their errors."""
    gap = left - right
    if abs(gap.mid()) <= 1000 * gap.rad():
        return 0
    return float(gap / (abs(left) + abs(right)))


def _meets(relation: str, gap: float) -> bool:
    return not gap or (relation[0] == "<" and gap < 0) or (relation[0] == ">" and gap > 0)
