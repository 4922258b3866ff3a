"""Checks of the tables that users pass. Every error names the entry at fault."""

import operator
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

Table = NDArray[np.float64]

# Rows that were normalised in float32 miss 1 by up to this much.
ROUNDING = 1e-5


def table(name: str, value: ArrayLike, *shapes: Sequence[int]) -> Table:
    """A float64 copy, which has one of the shapes if any are given."""
    try:
        array = np.asarray(value).astype(np.float64, order="C", casting="same_kind")
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} is not a rectangular array of real numbers: {error}") from None
    if shapes and array.shape not in shapes:
        wanted = " or ".join(str(list(shape)) for shape in shapes)
        raise ValueError(f"{name} has shape {list(array.shape)}, but must have {wanted}")
    return array


def require(holds: NDArray[np.bool_], name: str, array: Table, complaint: str) -> None:
    """Raise at the first entry where a condition fails. `{}` in the complaint is its value."""
    if not holds.all():
        at = np.unravel_index(holds.argmin(), holds.shape)
        index = f"[{', '.join(map(str, at))}]" if at else ""
        raise ValueError(f"{name}{index} {complaint.format(float(array[at]))}")


def distributions(name: str, value: ArrayLike, *shapes: Sequence[int]) -> Table:
    """Probabilities along the last axis, rescaled to make up for rounding."""
    array = table(name, value, *shapes)
    require(array >= 0, name, array, "is {}, which is not a probability")
    totals = array.sum(axis=-1)
    require(abs(totals - 1) <= ROUNDING, name, totals, "sums to {:.9g}, not 1")
    array /= totals[..., None]
    return array


def shares(name: str, value: ArrayLike, *shapes: Sequence[int]) -> Table:
    array = table(name, value, *shapes)
    require((array >= 0) & (array <= 1), name, array, "is {}, but must be between 0 and 1")
    return array


def count(name: str, value: int, least: int, most: float = np.inf) -> int:
    if not isinstance(value, int | np.integer) or not least <= value <= most:
        reach = f"of at least {least}" if most == np.inf else f"from {least} to {most:,}"
        raise ValueError(f"{name} is {value!r}, but must be an integer {reach}")
    return operator.index(value)


def softmax(logits: Table) -> Table:
    require(logits < np.inf, "logits", logits, "is {}, but must be finite or -inf")
    top = logits.max(axis=-1)
    require(top > -np.inf, "logits", top, "is {} for every action")
    weights = np.exp(logits - top[..., None])
    return weights / weights.sum(axis=-1, keepdims=True)
