"""Drawing random variables one after another, each given the outcomes of its parents."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence

import numpy as np

from derive.evaluate import Evaluator, Scope, Tensor, Undefined
from derive.evaluate.expectation import Network
from derive.evaluate.switches import Gap
from derive.evaluate.tensor import Value
from derive.sample.alias import AliasTable, Outcomes
from derive.sample.chunks import CHUNK
from derive.sample.formula import position, tabulated
from derive.terms import Law, Term

# Rejection is refused for conditions that hold less often than this.
RAREST = 1e-3
_MOST_LOST = 0.01
_MOST_COUNTS = 160


class Variables(Network):
    """The tables of the random variables that a term asks for.

    A continuous variable is drawn from a grid with `fineness` points to a unit near the origin.
    """

    def __init__(self, evaluator: Evaluator, law: Law, scope: Scope, fineness: int) -> None:
        super().__init__(evaluator, law, scope, fineness)
        # The probability of the grids' largest cells.
        self.coarseness = 0.0
        self._grids: list[int] = []

    def declare(self, outcomes: Tensor, table: Tensor) -> None:
        table = Tensor(table.axes, np.nan_to_num(table.data.astype(float)))
        super().declare(outcomes, table)
        (axis,) = outcomes.axes
        if table.data.min() < 0 or self.lost > _MOST_LOST:
            raise Undefined("a density is negative, or its total is not 1")
        if axis in self._grids or len(outcomes.data) == _MOST_COUNTS:
            chances = self._joint(frozenset({axis})).data
            self.coarseness += chances.max() if axis in self._grids else 0
            # Outcomes that 32 bits never reach would only widen the bounds on the term.
            reached = outcomes.data[chances > 1e-13]
            outcomes.data = outcomes.data.clip(reached.min(), reached.max())

    def choose(self, mean: Term, scope: Scope) -> tuple[Tensor, float]:
        """The variable that a `mean` binds, and the total of its density, which need not be 1."""
        variable, domain, _, density = mean.args
        outcomes, table = self.weighted(domain, variable.data, density, scope, ())
        total = float(np.nansum(table.data))
        self.declare(outcomes, table * (1 / total if total else math.nan))
        return outcomes, total

    def grid(self, domain: Term, scope: Scope, gaps: Sequence[Gap]) -> tuple[Tensor, Value]:
        evaluator = self.evaluator
        low, high = (float(evaluator.value(end, scope)) for end in domain.args)
        if domain.op == "range":
            if math.isinf(low):
                raise Undefined("a variable over all integers cannot be sampled")
            return evaluator.axis(range(int(low), int(low) + _MOST_COUNTS)), 1
        points, widths = _grid(low, high, self.fineness)
        axes = evaluator.axis(()).axes
        self._grids += axes
        return Tensor(axes, points), Tensor(axes, widths)


def _grid(low: float, high: float, fineness: int) -> tuple[np.ndarray, np.ndarray]:
    """Points and the widths of their cells, evenly spaced after a change of variable."""
    if math.isinf(low) and math.isinf(high):
        u = np.arange(-6 * fineness, 6 * fineness + 1) / fineness
        return np.sinh(u), np.cosh(u) / fineness
    u = np.arange(-3 * fineness, 3 * fineness + 1) / fineness
    far, growth = np.exp(3 * np.sinh(u)), 3 * np.cosh(u) / fineness
    if math.isinf(low) or math.isinf(high):
        return (high - far if math.isinf(low) else low + far), far * growth
    return low + (high - low) * far / (1 + far), (high - low) * far * growth / (1 + far) ** 2


class Chain:
    """Draws the wanted variables and their ancestors, given that the evidence is not zero."""

    def __init__(self, variables: Variables, wanted: frozenset[int], evidence: Value) -> None:
        self._tables = variables.tables
        self._evidence = tabulated(evidence)
        self.chance = float(variables.mean(evidence))
        if not self.chance > 0:
            raise Undefined("the condition has probability 0")
        self._fixed = self._starting_point(wanted, evidence)
        self._first = [] if self._fixed else self._ancestry(self._evidence.axes)
        if self._first and self.chance < RAREST:
            raise Undefined("the condition is too rare to be sampled")
        self._then = self._ancestry(wanted, known=[*self._fixed, *self._first])
        self._aliases = {axis: self._alias(axis) for axis in self._first + self._then}

    def draw(self, rng: np.random.Generator, size: int) -> dict[int, Outcomes]:
        draws = {axis: np.full(size, at, np.uint32) for axis, at in self._fixed.items()}
        if self._first:
            draws = self._accepted(rng, size)
        return self._extend(rng, draws, self._then, size)

    def _ancestry(self, axes: Iterable[int], known: Iterable[int] = ()) -> list[int]:
        """These variables and their ancestors up to the known ones, parents first."""
        found, stops = set(axes), set(known)
        for axis in reversed(self._tables):
            if axis in found and axis not in stops:
                found.update(self._tables[axis].axes)
        return [axis for axis in self._tables if axis in found and axis not in stops]

    def _starting_point(self, wanted: frozenset[int], evidence: Value) -> dict[int, int]:
        """The outcomes that the evidence fixes, if it says nothing more about what is wanted."""
        if type(evidence) is not Tensor or np.count_nonzero(evidence.data) != 1:
            return {}
        if set(self._ancestry(wanted, evidence.axes)) & set(self._ancestry(evidence.axes)):
            return {}
        return dict(zip(evidence.axes, np.argwhere(evidence.data)[0], strict=True))

    def _alias(self, axis: int) -> AliasTable:
        table = self._tables[axis]
        rows = np.moveaxis(table.data, table.axes.index(axis), -1)
        rows = rows.reshape(-1, rows.shape[-1]).copy()
        # Far out on a parent's grid, where no draw lands, a row may have lost all its weight.
        rows[~rows.any(axis=1), 0] = 1
        return AliasTable(rows)

    def _extend(
        self, rng: np.random.Generator, draws: dict[int, Outcomes], axes: list[int], size: int
    ) -> dict[int, Outcomes]:
        for axis in axes:
            table = self._tables[axis]
            parents = tuple(parent for parent in table.axes if parent != axis)
            rows = position(table, draws, parents) if parents else np.zeros(size, np.uint32)
            draws[axis] = self._aliases[axis].draw(rng, rows)
        return draws

    def _accepted(self, rng: np.random.Generator, size: int) -> dict[int, Outcomes]:
        batches, missing = [], size
        while missing:
            tries = min(CHUNK, int(1.03 * missing / self.chance) + 64)
            draws = self._extend(rng, {}, self._first, tries)
            kept = np.flatnonzero(self._evidence.read(draws) != 0)[:missing]
            batches.append({axis: outcomes.take(kept) for axis, outcomes in draws.items()})
            missing -= len(kept)
        return {axis: np.concatenate([batch[axis] for batch in batches]) for axis in self._first}
