"""Solving (I - γP) x = b and its transpose, for a chain that is discounted or surely ends."""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property, partial

import numpy as np

from derive.oracle.tabular.entries import Table

_BLOCK = 128
# Below this many states, eliminating in float64 at once is as quick as anything.
_LARGE = 400
_ROUNDING = 8 * np.finfo(float).eps


class Resolvent:
    """A large system is solved roughly, and corrected until the residual is only rounding error.

    When the corrections stall, the next and dearer way takes over for good: first a chain that
    forgets its state in one step, then elimination in float32, then elimination in float64.
    """

    def __init__(self, moves: Table, gamma: float) -> None:
        self._moves, self._gamma = moves, gamma
        self._stalled = 0

    def values(self, rewards: Table) -> Table:
        return self._solve(rewards, transposed=False)

    def visits(self, start: Table) -> Table:
        return self._solve(start, transposed=True).clip(0)

    def _solve(self, vector: Table, transposed: bool) -> Table:
        if len(vector) >= _LARGE:
            moves = self._moves.T if transposed else self._moves
            ways = self._forgetful, lambda b, transposed: self._single.solve(b, transposed)
            for way in ways[self._stalled :]:
                found = self._corrected(partial(way, transposed=transposed), moves, vector)
                if found is not None:
                    return found
                self._stalled += 1
        return self._double.solve(vector, transposed)

    def _corrected(self, rough: Callable[..., Table], moves: Table, vector: Table) -> Table | None:
        x, residual, sizes = np.zeros_like(vector), vector, [np.inf, np.inf]
        with np.errstate(all="ignore"), suppress(np.linalg.LinAlgError):
            while True:
                # Scaled, so that float32 neither underflows nor overflows.
                scale = abs(residual).max() or 1.0
                x += scale * rough(residual / scale)
                residual = vector - x + self._gamma * (moves @ x)
                sizes.append(abs(residual).max())
                if sizes[-1] <= _ROUNDING * abs(x).max() < np.inf:
                    return x
                if not sizes[-1] < sizes[-3] / 4:
                    break
        return None

    def _forgetful(self, vector: Table, transposed: bool) -> Table:
        """The solution if P were the product of its row and column sums, by Sherman-Morrison."""
        left, right = self._margins[::-1] if transposed else self._margins
        return vector + left * (right @ vector) / (1 - right @ left)

    @cached_property
    def _margins(self) -> tuple[Table, Table]:
        ones = np.ones(len(self._moves))
        columns = ones @ self._moves
        return self._gamma * (self._moves @ ones), columns / (columns.sum() or 1)

    @cached_property
    def _single(self) -> "_Factors":
        return _Factors(np.multiply(self._moves, -self._gamma, dtype=np.float32))

    @cached_property
    def _double(self) -> "_Factors":
        return _Factors(self._moves * -self._gamma)


class _Factors:
    """Block LU factors of I + M, in place of M. NumPy's solver would not keep them for the
    transpose. The matrix is diagonally dominant, so it needs no pivoting."""

    def __init__(self, lu: np.ndarray) -> None:
        size = len(lu)
        lu[np.diag_indices(size)] += 1
        self._lu = lu
        self._blocks = [
            (slice(0, start), slice(start, start + _BLOCK), slice(start + _BLOCK, size))
            for start in range(0, size, _BLOCK)
        ]
        # Crout's order: L keeps its diagonal blocks inverted, and those of U are identities.
        for before, here, after in self._blocks:
            above, left = _band(lu[before, here]), _band(lu[here, before].T)
            lu[here.start :, here] -= lu[here.start :, above] @ lu[above, here]
            lu[here, here] = np.linalg.inv(lu[here, here])
            lu[here, after] -= lu[here, left] @ lu[left, after]
            lu[here, after] = lu[here, here] @ lu[here, after]

    def solve(self, vector: Table, transposed: bool) -> Table:
        lu = self._lu.T if transposed else self._lu
        x = vector.astype(lu.dtype)
        for before, here, _ in self._blocks:
            x[here] -= lu[here, before] @ x[before]
            if not transposed:
                x[here] = lu[here, here] @ x[here]
        for _, here, after in reversed(self._blocks):
            x[here] -= lu[here, after] @ x[after]
            if transposed:
                x[here] = lu[here, here] @ x[here]
        return x.astype(float)


def _band(rows: np.ndarray) -> slice:
    """All but the leading rows of zeros, which are most where moves lead to nearby states."""
    return slice(np.flatnonzero(rows.any(axis=1)).min(initial=len(rows)), len(rows))
