"""From one value a sample to a batch's sum or mean, under a mask."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from derive.oracle.formula import Formula, blurred, formula
from derive.oracle.quantities.shared import HUGE, distinct, mask, masks
from derive.oracle.quantity import Case, Convention, Input, Quantity

REDUCTION = Convention((None, "mean", "sum"))


def under_mask(total: Formula, values: list[Any], kept: Any) -> Any:
    return total.given({"x": [0, *values], "m": [0, *blurred(kept)], "N": len(values)})()


def reduced(values: list[Any], case: Case) -> Any:
    if case["reduction"] is None:
        return [value if kept else None for value, kept in zip(values, case["mask"], strict=True)]
    total = formula("losses", "M" if case["reduction"] == "mean" else "S")
    return under_mask(total, values, case["mask"])


def _masked_mean(mean: Formula, case: Case) -> Any:
    values, kept = case["values"], case["mask"]
    if case["over"] == "tokens":
        return under_mask(mean, blurred(values.ravel()), kept.ravel())
    rows = [under_mask(mean, *row) for row in zip(blurred(values), kept, strict=True)]
    if case["over"] == "each_row":
        return rows
    return under_mask(mean, rows, kept.any(axis=1) | (case["over"] == "rows"))


def _cases(rng: np.random.Generator, eps: float) -> Iterator[Case]:
    for shape in ((1, 1), (1, 2), (2, 2), (2, 3), (3, 2), (4, 6), (3, 100)):
        yield {"values": distinct(rng, *shape)}
        for kept in masks(rng, *shape):
            values = distinct(rng, *shape)
            yield from ({"values": x, "mask": kept} for x in (values, np.where(kept, values, HUGE)))


MASKED_MEAN = Quantity(
    "masked_mean",
    {"values": Input("BL"), "mask": replace(mask("BL"), optional=False)},
    lambda case: formula("losses", "M"),
    _masked_mean,
    _cases,
    conventions={"over": Convention(("tokens", "rows", "nonempty_rows", "each_row"))},
)
