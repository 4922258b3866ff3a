"""Advantages of samples [groups, G] against the others of their group."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from derive.oracle.formula import Formula, blurred, formula
from derive.oracle.quantities.shared import HUGE, distinct, mask, masks, symbols
from derive.oracle.quantity import Case, Convention, Input, Quantity


def _reference(formula: Formula, case: Case) -> Any:
    result = np.full(case["rewards"].shape, None)
    for row, kept in enumerate(case["mask"]):
        rewards = blurred(case["rewards"][row, kept])
        if len(rewards) == 1:
            result[row, kept] = rewards[0] if case["group_of_one"] == "reward" else 0
            continue
        given = {"N": len(rewards), "r": rewards, "A": lambda i: i - 1}
        at = formula.given(given | symbols(case, {"epsilon": "eps", "nu": "ddof"}))
        result[row, kept] = [at(i=i + 1) for i in range(len(rewards))]
    return result


def _repair(case: Case) -> Case | None:
    has_single = case["rewards"].shape[1] == 1 or (case["mask"].sum(axis=1) == 1).any()
    return None if has_single and case["group_of_one"] is None else case


def _equal_rewards(case: Case) -> str | None:
    rewards = case["rewards"][case["mask"]]
    is_equal = (case["mask"].sum(axis=1) > 1).all() and (rewards == rewards[0]).all()
    return "equal rewards give 0" if is_equal else None


def _cases(rng: np.random.Generator, eps: float) -> Iterator[Case]:
    plain: list[Any] = [
        [[0, 1]],
        [[1]],
        [[-2], [3]],
        [[0, 1, 3]],
        [[0, 0, 1], [1, 1, 1], [0, 0, 0]],
    ]
    plain += [distinct(rng, *shape) for shape in ((2, 2), (2, 3), (3, 2), (3, 3), (1, 4), (4, 4))]
    # Spreads near epsilon and near its root, and an offset at which squares lose the spread.
    plain += [[[0, 2.0**-power]] for power in (7, 10, 13, 17, 20, 23, 27)]
    plain += [distinct(rng, 2, 4) * [[1], [spread]] for spread in (1e-3, 1e-6, 1e3)]
    plain += [distinct(rng, 2, 3) / 3 + offset / np.sqrt(eps) for offset in (0.03, 0.3, -1.3)]
    yield from ({"rewards": rewards} for rewards in plain)
    for shape in ((1, 3), (2, 4), (3, 6)):
        for kept in masks(rng, *shape):
            rewards = distinct(rng, *shape)
            hidden = {"rewards": np.where(kept, rewards, HUGE)}
            yield {"rewards": rewards, "mask": kept}
            yield {"rewards": rewards, "mask": kept, "under_mask": hidden}
    yield {"rewards": distinct(rng, 2, 3), "mask": [[0, 1, 0], [1, 1, 1]]}
    for _ in range(8):
        shape = int(rng.integers(1, 5)), int(rng.integers(2, 10))
        yield from ({"rewards": x} for x in (distinct(rng, *shape), rng.integers(0, 2, shape)))
    yield {"rewards": distinct(rng, 2, 64)}
    yield {"rewards": np.eye(1, 64)}
    for count in range(2, 17):
        yield from ({"rewards": np.full((1, count), reward)} for reward in (0.35, 0.1, -0.7))


def _token_mask(case: Case) -> np.ndarray:
    """Three tokens a sample, of which a sample that is kept has one, two or all."""
    patterns = np.array([[1, 1, 0], [0, 0, 1], [1, 1, 1], [1, 0, 1]], bool)
    which = np.arange(case["mask"].size).reshape(case["mask"].shape) % len(patterns)
    return patterns[which] & case["mask"][..., None]


def _quantity(name: str, symbol: str, **conventions: Convention) -> Quantity:
    return Quantity(
        name,
        {"rewards": Input("QG"), "mask": mask("QG")},
        lambda case: formula("grpo", symbol),
        _reference,
        _cases,
        note="where the group has N unmasked samples",
        conventions={**conventions, "group_of_one": Convention((None, "zero", "reward"))},
        views={"token_mask": _token_mask},
        repair=_repair,
        scale=lambda case: 0.0,
        special=_equal_rewards,
    )


QUANTITIES = (
    _quantity("rloo", "L"),
    _quantity("group_centred", "C"),
    _quantity(
        "grpo", "A", ddof=Convention((1, 0)), eps=Convention((1e-6, 1e-4, 1e-5, 1e-8, 0.0), least=0)
    ),
)
