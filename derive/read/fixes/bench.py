"""Screening edits cheaply. All share one reading's symbols, a few instances and their values."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import TypeVar

from flint import arb

from derive.evaluate import Evaluator, Instance, Scope
from derive.evaluate.compare import INSTANCE_WORK
from derive.evaluate.facts import meet
from derive.evaluate.scope import TOP
from derive.evaluate.tensor import Row, Value
from derive.read.meaning import arrays
from derive.read.meaning.steps import Claim, read_claim
from derive.read.syntax import Node
from derive.terms import Term

# Work is counted in the evaluator's units. Reading one node takes about as long as three.
SEARCH_WORK, NODE_WORK = 60_000, 3
# The levels of the instances beside the counterexample, at which coincidences are rare.
_LEVELS = (2, 3, 2, 3, 4, 2, 3, 4)
_OTHERS = 2

Found = TypeVar("Found")


def guarded(compute: Callable[[], Found]) -> Found | None:
    """Most edits are nonsense that no author writes. None of them may cost the step its verdict."""
    try:
        return compute()
    except Exception:
        return None


class Bench:
    def __init__(self, claim: Claim, answers: Mapping[str, str], counterexample: Instance) -> None:
        reading = read_claim(claim, answers)
        assert reading.step is not None
        self.step, self.work = reading.step, 0
        self._reader, self._findings = reading.reader, reading.reader.findings
        self._written = self._reader.read(claim.left), self._reader.read(claim.right)
        self._evaluators: list[Evaluator] = []
        # For each instance, the values of the two sides as written.
        self.values: list[tuple[arb, arb]] = []
        self._take(counterexample.seed, counterexample.level)
        for count, level in enumerate(_LEVELS, 1):
            if len(self.values) <= _OTHERS and self.work < SEARCH_WORK // 8:
                self._take(counterexample.seed + count, level)

    def _take(self, seed: int, level: int) -> None:
        instance = Instance(seed, level)
        if not guarded(lambda: meet(instance, self.step.facts, INSTANCE_WORK)):
            return
        self._evaluators.append(Evaluator(instance))
        left, right = (self.value(side, -1) for side in (self.step.left, self.step.right))
        if left is None or right is None:
            self._evaluators.pop()
        else:
            self.values.append((left, right))

    @property
    def is_spent(self) -> bool:
        return self.work > SEARCH_WORK

    def read(self, node: Node, side: int) -> Term | None:
        """The term that a node would be on one side. A single pass finds out nothing new."""
        self.work += NODE_WORK * sum(1 for _ in node.walk())
        facts = {topic: dict(found) for topic, found in self._findings.facts.items()}
        self._reader.findings = replace(self._findings, facts=defaultdict(dict, facts))

        def term() -> Term:
            sides = list(self._written)
            sides[side] = self._reader.read(node)
            return arrays.components(*sides)[side]

        return guarded(term)

    def value(self, term: Term, at: int, scope: Scope = TOP) -> arb | None:
        """The term's value in one of the instances, if it has one."""
        evaluator = self._evaluators[at]
        before = evaluator.work
        evaluator.budget = before + SEARCH_WORK // 3
        value = guarded(lambda: _number(evaluator.value(term, scope)))
        self.work += evaluator.work - before
        return value if value is not None and value.is_finite() else None

    def passes(self, node: Node, side: int) -> bool:
        """Whether the step holds with this side, wherever it is defined, and is nowhere slack."""
        term = self.read(node, side)
        gaps = []
        for at, values in enumerate(self.values) if term is not None else ():
            if (value := self.value(term, at)) is not None:
                left, right = (values[0], value) if side else (value, values[1])
                gaps.append(_gap(left, right))
                if not _meets(self.step.relation, gaps[-1]):
                    return False
        return 2 * len(gaps) >= len(self.values) > 0 and min(map(abs, gaps)) < 0.2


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
