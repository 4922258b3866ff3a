"""Softmax policies, whose logits [B, A] may be huge or minus infinity."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from derive.oracle.formula import Formula, formula
from derive.oracle.quantities.reduction import REDUCTION, reduced, under_mask
from derive.oracle.quantities.shared import distinct, mask, masks, positive, symbols
from derive.oracle.quantity import Case, Input, Quantity

_TOPIC = "log-probabilities"
_TEMPERATURE = positive(neutral=1)


def _row(quantity: Formula, case: Case, at: Any) -> Callable[..., Any]:
    given = symbols(case, {"theta": "logits", "tau": "temperature"}, at)
    return quantity.given(given, labels=case["logits"].shape[-1])


def _softmax(chance: Formula, case: Case) -> Any:
    rows = (_row(chance, case, at) for at in range(len(case["logits"])))
    return [[row(a=a) for a in range(case["logits"].shape[1])] for row in rows]


def _entropy(entropy: Formula, case: Case) -> Any:
    rows = _softmax(formula(_TOPIC, "p"), case)
    return reduced([entropy.given({"pi": row}, labels=len(row))(theta=0) for row in rows], case)


def _log_prob(log_prob: Formula, case: Case) -> Any:
    actions = enumerate(case["actions"].tolist())
    return reduced([_row(log_prob, case, at)(a=action) for at, action in actions], case)


def _score(score: Formula, case: Case) -> Any:
    rows = ((_row(score, case, at), action) for at, action in enumerate(case["actions"].tolist()))
    return [[row(a=action, b=b) for b in range(case["logits"].shape[1])] for row, action in rows]


def _sequence(log_prob: Formula, case: Case) -> Any:
    total = formula("losses", "S")
    result = []
    for at, actions in enumerate(case["actions"].tolist()):
        tokens = [_row(log_prob, case, (at, step))(a=a) for step, a in enumerate(actions)]
        result.append(under_mask(total, tokens, case["mask"][at]))
    return result


def _repair(case: Case) -> Case | None:
    """Some action is possible in each row, and so is the one that was taken."""
    logits = case["logits"]
    actions = case.get("actions", logits.argmax(axis=-1))
    if actions.max() >= logits.shape[-1]:
        return None
    return case if np.isfinite(np.take_along_axis(logits, actions[..., None], -1)).all() else None


def _drawn(rng: np.random.Generator, logits: Any, temperature: float) -> Case:
    actions = (rng.random(np.shape(logits)) + np.isfinite(logits)).argmax(axis=-1)
    return {"logits": logits, "actions": actions, "temperature": temperature}


def _cases(rng: np.random.Generator, eps: float) -> Iterator[Case]:
    rows: list[Any] = [[1, 0], [0, 0], [3], [0, 1, -2], [0, -np.inf], [-np.inf, 1, 2]]
    rows += [[-np.inf, -np.inf, -1], [20, 0], [0, -40], [0, -120], [1e4, 0], [0, -1e4, 1]]
    rows += [[1e4, 1e4 - 1], [-1e4, -1e4 + 2], [1e4, -1e4, -np.inf]]
    for row in rows:
        for action in np.flatnonzero(np.isfinite(row)):
            yield from ({"logits": [row], "actions": [action], "temperature": t} for t in (1, 0.5))
    yield _drawn(rng, [[1e4, 1e4 + 1], [0, 2], [-1e4, -1e4 - 1]], 1)
    for shape in ((2, 2), (2, 3), (3, 2), (3, 3), (4, 5), (5, 4), (8, 6), (2, 150)):
        for temperature in (1, 2, 0.75, 0.0625):
            logits = distinct(rng, *shape)
            if temperature < 2 and shape[1] > 2:
                logits[np.arange(shape[0]), rng.integers(shape[1], size=shape[0])] = -np.inf
            yield _drawn(rng, logits, temperature)
    for (kept,) in masks(rng, 1, 5):
        yield _drawn(rng, distinct(rng, 5, 3), 0.5) | {"mask": kept}


def _sequence_cases(rng: np.random.Generator, eps: float) -> Iterator[Case]:
    for shape in ((1, 1, 2), (1, 2, 2), (2, 2, 2), (2, 3, 4), (3, 4, 2)):
        for spread, temperature in ((1, 1), (1, 0.5), (3e3, 1)):
            yield _drawn(rng, spread * distinct(rng, *shape), temperature)
        for kept in masks(rng, *shape[:2]):
            logits = distinct(rng, *shape) * np.where(kept, 1, 3e3)[..., None]
            yield _drawn(rng, logits, 2) | {"mask": kept}
    yield _drawn(rng, [[[0, -np.inf, 1], [-np.inf, 2, 1]]], 1)
    yield _drawn(rng, distinct(rng, 1, 400, 3), 0.75)


def _quantity(
    name: str, topic: str, symbol: str, reference: Callable[..., Any], **inputs: Input
) -> Quantity:
    return Quantity(
        name,
        {"logits": Input("BA"), "temperature": replace(_TEMPERATURE, optional=True)} | inputs,
        lambda case: formula(topic, symbol),
        reference,
        _cases,
        note="where the policy is the softmax of the logits θ at the temperature τ",
        conventions={"reduction": REDUCTION} if "mask" in inputs else {},
        repair=_repair,
        misreadings={
            "the logits are multiplied by the temperature": lambda case: {
                "temperature": 1 / case["temperature"]
            }
        },
    )


_ACTIONS = Input("B", int, least=0, indexes="A")
_LOG_PROB = _quantity(
    "log_prob",
    _TOPIC,
    r"\ell",
    _log_prob,
    actions=_ACTIONS,
    temperature=_TEMPERATURE,
    mask=mask("B"),
)
QUANTITIES = (
    _quantity("softmax", _TOPIC, "p", _softmax),
    _quantity("entropy", "entropy", "H", _entropy, mask=mask("B")),
    _LOG_PROB,
    _quantity("softmax_score", _TOPIC, "g", _score, actions=_ACTIONS),
    replace(
        _LOG_PROB,
        name="sequence_log_prob",
        inputs={
            "logits": Input("BLA"),
            "actions": replace(_ACTIONS, axes="BL"),
            "temperature": replace(_TEMPERATURE, optional=True),
            "mask": mask("BL"),
        },
        reference=_sequence,
        cases=_sequence_cases,
        note="summed over the unmasked tokens of each row",
        conventions={},
    ),
)
