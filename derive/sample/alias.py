"""Draws from many finite distributions at once, each from 32 raw bits and one table look-up."""

import numpy as np
from numpy.typing import NDArray

Outcomes = NDArray[np.uint32]

_ONE = 1 << 32
# Tables are built in blocks of this many entries, whose scratch arrays stay in the cache.
_BLOCK = 1 << 15


class AliasTable:
    """Walker's alias method for each row of non-negative weights with a positive sum.

    Probabilities are rounded to multiples of 2^-32, and an outcome of weight 0 is never drawn.
    A draw's low bits pick a column, and its high bits choose between the column and its alias.
    """

    def __init__(self, weights: NDArray[np.float64]) -> None:
        rows, outcomes = weights.shape
        self._bits = (outcomes - 1).bit_length()
        step = max(1, _BLOCK >> self._bits)
        blocks = (_entries(weights[row : row + step], self._bits) for row in range(0, rows, step))
        self._entries = np.concatenate(list(blocks))

    def draw(self, rng: np.random.Generator, rows: Outcomes) -> Outcomes:
        """One outcome from each of the given rows."""
        raw = rng.bit_generator.random_raw((len(rows) + 1) // 2)
        return self.decode(raw.view(np.uint32)[: len(rows)], rows)

    def decode(self, bits: Outcomes, rows: Outcomes) -> Outcomes:
        """The outcomes that these random bits stand for. The bits are overwritten."""
        mask = np.uint32((1 << self._bits) - 1)
        column = bits & mask
        bits ^= column
        index = rows << np.uint32(self._bits)
        index |= column
        entry = self._entries.take(index, mode="wrap")
        # Arithmetic in place of np.where, whose branch on a random condition is ten times slower.
        entry *= bits <= entry
        entry &= mask
        entry ^= column
        return entry


def _entries(weights: NDArray[np.float64], bits: int) -> Outcomes:
    """Per column: how much of it goes to its alias, less one, above the bits of alias ^ column."""
    width, full = 1 << bits, _ONE >> bits
    totals = weights.cumsum(axis=1)
    totals *= _ONE / totals[:, -1:]
    rows = np.full((len(weights), width), -full)
    rows[:, : weights.shape[1]] += np.diff(np.rint(totals).astype(np.int64), prepend=0)
    surplus = rows.ravel()

    # Lay all deficits end to end, and all surpluses beside them: rows balance, so they line up.
    # A light column takes from the heavy one beside its start. What a heavy column gives beyond
    # its surplus, it takes from the next heavy one.
    light, heavy = np.flatnonzero(surplus < 0), np.flatnonzero(surplus > 0)
    deficits = -surplus[light]
    needed, offered = deficits.cumsum(), surplus[heavy].cumsum()
    last_served = needed.searchsorted(offered)
    donors = heavy.repeat(np.diff(last_served, prepend=-1))
    overdrawn = needed[last_served] - offered

    entries = np.zeros(len(surplus), np.uint32)
    entries[light] = (deficits - 1) << bits | (light ^ donors)
    entries[heavy] = ((overdrawn - 1) << bits | (heavy ^ np.roll(heavy, -1))) * (overdrawn > 0)
    return entries
