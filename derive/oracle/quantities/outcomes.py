"""Chances of whole outcomes: a trajectory of a tabular problem, and a success in k tries."""

import math
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from derive.oracle.formula import Formula, blurred, formula
from derive.oracle.quantity import Case, Input, Quantity

_TABLES = ("start", "policy", "transitions")


def _states(case: Case) -> np.ndarray:
    return np.concatenate([[case["first_state"]], case["next_states"]])


def _trajectory(log_prob: Formula, case: Case) -> Any:
    start, policy, transitions = (blurred(case[name]) for name in _TABLES)
    return log_prob.given(
        {
            "rho_0": start,
            "pi": lambda a, s: policy[s][a],
            "P": lambda after, s, a: transitions[s][a][after],
            "s": blurred(_states(case)),
            "a": blurred(case["actions"]),
            "T": len(case["actions"]),
        }
    )()


def _normalised(case: Case) -> Case | None:
    states, actions = case["policy"].shape
    if _states(case).max() >= states or case["actions"].max() >= actions:
        return None
    totals = {name: case[name].sum(axis=-1, keepdims=True, dtype=float) for name in _TABLES}
    # Rows that miss 1 only by rounding stay as they are, so that a replay has the same inputs.
    return case | {n: case[n] / total for n, total in totals.items() if abs(total - 1).max() > 0.01}


def _trajectories(rng: np.random.Generator, eps: float) -> Iterator[Case]:
    sizes = [(2, 2, 1), (1, 2, 1), (2, 1, 1), (2, 2, 2), (2, 3, 2), (3, 2, 3), (3, 3, 3), (4, 3, 9)]
    for states, actions, steps in [*sizes * 3, (4, 3, 600)]:
        shapes = (states,), (states, actions), (states, actions, states)
        weights = (rng.uniform(1.5, 9, shape) for shape in shapes)
        yield dict(zip(_TABLES, weights, strict=True)) | {
            "first_state": rng.integers(states),
            "actions": rng.integers(actions, size=steps),
            "next_states": rng.integers(states, size=steps),
        }


def _tries(rng: np.random.Generator, eps: float) -> Iterator[Case]:
    for n in range(1, 7):
        yield from ({"n": n, "c": c, "k": k} for c in range(n + 1) for k in range(1, n + 1))
    for n in (10, 25, 70, 200, 1000):
        counts = (0, 1, 3, int(rng.integers(n)), n - 1, n)
        yield from ({"n": n, "c": c, "k": k} for c in counts for k in (1, 5, n // 2, n))


def _left_out(name: str, case: Case) -> Case:
    return {name: np.ones_like(case[name])}


def _table(axes: str) -> Input:
    return Input(axes, simple=(1, 0.5, 0.25, 0.75), least=1e-9)


def _count(least: int) -> Input:
    return Input(kind=int, simple=tuple(range(least, 4)), least=least)


QUANTITIES = (
    Quantity(
        "trajectory_log_prob",
        {
            "start": _table("S"),
            "policy": _table("SA"),
            "transitions": _table("SAS"),
            "first_state": Input("", int, least=0, indexes="S"),
            "actions": Input("T", int, least=0, indexes="A"),
            "next_states": Input("T", int, least=0, indexes="S"),
        },
        lambda case: formula("trajectory", "logarithm"),
        _trajectory,
        _trajectories,
        views={"states": _states, "logits": lambda case: np.log(case["policy"], dtype=float)},
        repair=_normalised,
        misreadings={f"`{name}` is left out": partial(_left_out, name) for name in _TABLES},
    ),
    Quantity(
        "pass_at_k",
        {"n": _count(1), "c": _count(0), "k": _count(1)},
        lambda case: formula("pass-estimate", r"\hat{f}"),
        lambda estimate, case: estimate.given(case)(),
        _tries,
        repair=lambda case: case if max(case["c"], case["k"]) <= case["n"] else None,
        # Right code may subtract logarithms of factorials.
        scale=lambda case: 1 + math.lgamma(case["n"] + 1),
    ),
)
