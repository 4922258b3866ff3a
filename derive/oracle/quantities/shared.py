"""Inputs that several families have: plain numbers, masks and positive scales."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from derive.oracle.formula import blurred
from derive.oracle.quantity import Case, Input

# Put under a mask. Its square is finite, so that multiplying by the mask still removes it.
HUGE = 1e6


def mask(axes: str) -> Input:
    return Input(axes, bool, simple=(True, False), neutral=True, optional=True)


def positive(axes: str = "", **more: Any) -> Input:
    return Input(axes, simple=(1, 2, 0.5), least=1e-30, **more)


def distinct(rng: np.random.Generator, *shape: int) -> np.ndarray:
    """Numbers of both signs, none zero and no two alike, so that a wrong index shows."""
    count = int(np.prod(shape))
    sizes = 0.5 + 3 * (rng.permutation(count) + rng.uniform(0.1, 0.9, count)) / count
    return (sizes * rng.choice((-1, 1), count)).reshape(shape)


def masks(rng: np.random.Generator, rows: int, length: int) -> Iterator[np.ndarray]:
    """Right padding, left padding, holes, a fully masked row, and nothing kept at all."""
    padded = np.arange(length) < np.maximum(length - 1 - np.arange(rows)[:, None], min(length, 2))
    holes = np.ones((rows, length), bool)
    holes[np.arange(rows), (np.arange(rows) + 1) % length] = False
    yield from (padded, padded[:, ::-1], holes, rng.random((rows, length)) < 0.7)
    yield holes & (np.arange(rows)[:, None] != rows - 1)
    yield np.zeros((rows, length), bool)


def symbols(case: Case, names: dict[str, str], at: Any = ...) -> dict[str, Any]:
    """The formula's symbols, from the inputs that they stand for. Arrays are taken at an index."""
    return {
        symbol: blurred(case[name][at] if isinstance(case[name], np.ndarray) else case[name])
        for symbol, name in names.items()
        if case.get(name) is not None
    }
