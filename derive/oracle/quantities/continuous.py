"""Diagonal Gaussian policies [B, D], plain or squashed by tanh, and the sigmoid."""

import itertools
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from derive.oracle.formula import Formula, blurred, formula
from derive.oracle.quantities.shared import distinct, positive, symbols
from derive.oracle.quantity import Case, Convention, Input, Quantity

_TOPIC = "log-probabilities"
_SCORES = {"mean": ("gaussian", "mean"), "std": ("gaussian", "width"), "log_std": (_TOPIC, "h")}


def _each_dimension(quantity: Formula, case: Case) -> np.ndarray:
    shape = case["mean"].shape
    point = "pre_tanh" if "pre_tanh" in case else "actions"
    names = {"mu": "mean", "sigma": "std", "u": point, "s": "scale", "epsilon": "eps"}
    read = case | {"scale": np.broadcast_to(case.get("scale", 1.0), shape)}
    values = [quantity.given(symbols(read, names, at))() for at in np.ndindex(shape)]
    return np.array(values, object).reshape(shape)


def _log_prob(density: Formula, case: Case) -> Any:
    values = _each_dimension(density, case)
    return values.sum(axis=1) if case["dimensions"] == "summed" else values


def _cases(rng: np.random.Generator, eps: float) -> Iterator[Case]:
    def policy(mean: Any, std: Any, point: Any, scale: Any) -> Case:
        return {"mean": mean, "std": std, "actions": point, "pre_tanh": point, "scale": scale}

    for mean, std, point in itertools.product((0, 1), (1, 2, 0.25), (0, 0.5, -2)):
        yield policy([[mean]], [[std]], [[point]], [std + mean])
    for shape in 2 * ((1, 2), (2, 1), (2, 2), (2, 3), (3, 2), (3, 3), (6, 4)) + ((2, 40),):
        std, scale = np.exp(distinct(rng, *shape) / 3), np.exp(distinct(rng, shape[1]) / 3)
        yield policy(distinct(rng, *shape) / 2, std, distinct(rng, *shape) / 2, scale)
    for point, sign in itertools.product((5, 8, 10, 15, 20), (1, -1)):
        yield policy([[sign * (point - 1)]], [[1]], [[sign * point]], [1])
    for std, point in ((1e-4, 2e-4), (1e3, 1), (0.05, 3), (0.01, -5)):
        yield policy([[0]], [[std]], [[point]], [1])


def _pointwise(quantity: Formula, case: Case) -> Any:
    return [quantity.given({"x": x, "theta": x})() for x in blurred(case["x"])]


def _points(rng: np.random.Generator, eps: float) -> Iterator[Case]:
    for x in (0, 1, 2.5, 1e-6, 8, 20, 40, 100, 800, 1e4):
        yield from ({"x": [sign * x]} for sign in (1, -1))
    yield from ({"x": distinct(rng, count) * count**0.5} for count in (2, 3, 8, 64))


_NORMAL = {"mean": Input("BD"), "std": positive("BD", neutral=1)}
_SQUASHED = {**_NORMAL, "pre_tanh": Input("BD")}
_DIMENSIONS = Convention(("summed", "separate"))
_LOG_PROB = Quantity(
    "gaussian_log_prob",
    {**_NORMAL, "actions": Input("BD")},
    lambda case: formula(_TOPIC, "N"),
    _log_prob,
    _cases,
    note="for each action dimension, where u is the Gaussian's sample",
    conventions={"dimensions": _DIMENSIONS},
    views={"log_std": lambda case: np.log(case["std"], dtype=float)},
    misreadings={
        "the deviation is taken for the variance": lambda case: {"std": case["std"] ** 0.5}
    },
)
_SCORE = replace(
    _LOG_PROB,
    name="gaussian_score",
    formula=lambda case: formula(*_SCORES[case["wrt"]]),
    reference=_each_dimension,
    conventions={"wrt": Convention(tuple(_SCORES))},
)
_SIGMOID = Quantity(
    "sigmoid", {"x": Input("B")}, lambda case: formula(_TOPIC, "S"), _pointwise, _points
)
QUANTITIES = (
    _LOG_PROB,
    _SCORE,
    replace(
        _LOG_PROB,
        name="tanh_gaussian_log_prob",
        inputs={**_SQUASHED, "scale": positive("D", neutral=1, optional=True)},
        formula=lambda case: formula(_TOPIC, "P" if case["eps"] else "Q"),
        conventions={"dimensions": _DIMENSIONS, "eps": Convention((0.0, 1e-6), least=0)},
        views={
            **_LOG_PROB.views,
            "actions": lambda case: case["scale"] * np.tanh(case["pre_tanh"], dtype=float),
            "low": lambda case: -case["scale"],
            "high": lambda case: case["scale"],
        },
    ),
    replace(_SCORE, name="tanh_gaussian_score", inputs=_SQUASHED),
    _SIGMOID,
    replace(
        _SIGMOID, name="sigmoid_derivative", formula=lambda case: formula("sigmoid", "derivative")
    ),
)
