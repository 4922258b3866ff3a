"""The PPO loss, estimates of KL, and a loss with a KL penalty: one value a sample [B]."""

import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np

from derive.oracle.formula import BLURRED, Formula, formula
from derive.oracle.quantities.reduction import MASKED_MEAN, REDUCTION, reduced
from derive.oracle.quantities.shared import HUGE, distinct, mask, masks, positive, symbols
from derive.oracle.quantity import Case, Convention, Input, Quantity


def _ppo(loss: Formula, case: Case) -> Any:
    names = {"w": "ratios", "A": "advantages", "epsilon": "clip", "c": "dual_clip"}
    names["eta"] = "clip" if case["clip_high"] is None else "clip_high"
    samples = range(len(case["ratios"]))
    return reduced([loss.given(symbols(case, names, at))() for at in samples], case)


def _ppo_cases(rng: np.random.Generator, eps: float) -> Iterator[Case]:
    ratios = (1, 0.5, 0.75, 0.78125, 0.875, 1.125, 1.25, 1.3125, 1.5, 2.5, 4, 30, 1e-4, 1e4)
    for ratio, advantage in itertools.product(ratios, (2, -2, 0)):
        yield {"ratios": [ratio], "advantages": [advantage], "clip": 0.25}
    for count, clip in itertools.product((2, 3, 8, 64), (0.125, 0.2, 0.5, 0)):
        drawn = np.exp(rng.normal(0, 0.6, count))
        yield {"ratios": drawn, "advantages": distinct(rng, count), "clip": clip}
    yield {"ratios": [0.5, 1, 2, 2], "advantages": [-1e3, 1e3, -1e3, 1e-3], "clip": 0.25}
    for (kept,) in masks(rng, 1, 5):
        advantages = distinct(rng, 5)
        case: Case = {"ratios": rng.uniform(0.5, 1.5, 5), "advantages": advantages, "clip": 0.25}
        hidden = {"advantages": np.where(kept, advantages, HUGE)}
        yield case | {"mask": kept, "under_mask": hidden}


def _log_ratios(case: Case) -> np.ndarray:
    return np.log(case["ratios"], dtype=float)


def _old_log_probs(case: Case) -> np.ndarray:
    """Low enough that the new probabilities are below 1 too."""
    return -np.maximum(np.ceil(_log_ratios(case)), 0) - 0.25 * (
        1 + np.arange(len(case["mask"])) % 3
    )


def _divergence(estimate: Formula, case: Case) -> Any:
    names = {"pi": "log_probs", "q": "ref_log_probs", r"\ell": "policy_loss", "beta": "beta"}
    values = []
    for at in range(len(case["log_probs"])):
        given = symbols(case, names, at)
        chances = {name: [BLURRED.apply("exp", given[name])] for name in ("pi", "q")}
        values.append(estimate.given(given | chances)(a=0))
    return reduced(values, case)


def _divergence_cases(rng: np.random.Generator, eps: float) -> Iterator[Case]:
    def samples(ours: Any, theirs: Any, beta: float = 0.25) -> Case:
        loss = distinct(rng, len(ours))
        return {"log_probs": ours, "ref_log_probs": theirs, "policy_loss": loss, "beta": beta}

    for ours, theirs in itertools.product((-1, -2, 0, -1.001, -12, -40), repeat=2):
        yield samples([ours], [theirs])
    yield samples([-200, -1000], [-201, -998])
    for count, beta in itertools.product((2, 3, 8, 64), (1, 0, 0.0625, 3)):
        yield samples(-rng.exponential(2, count), -rng.exponential(2, count), beta)
    for (kept,) in masks(rng, 1, 5):
        case = samples(*-rng.exponential(2, (2, 5)))
        hidden = {"log_probs": np.where(kept, case["log_probs"], -30)}
        yield case | {"mask": kept, "under_mask": hidden}


_LOG_PROB = Input("B", simple=(-1, -2, 0), most=0)
_PAIR = {"log_probs": _LOG_PROB, "ref_log_probs": _LOG_PROB, "mask": mask("B")}
_SWAPPED = {
    "the policy and the reference are swapped": lambda case: {
        "log_probs": case["ref_log_probs"],
        "ref_log_probs": case["log_probs"],
    }
}


def _estimator(number: int) -> Quantity:
    return Quantity(
        f"k{number}",
        _PAIR,
        lambda case: formula("kl", f"k_{number}"),
        _divergence,
        _divergence_cases,
        note="where π is the policy that drew the sample, and q is the reference",
        conventions={"reduction": REDUCTION},
        misreadings=_SWAPPED,
    )


QUANTITIES = (
    Quantity(
        "ppo_loss",
        {
            "ratios": positive("B"),
            "advantages": Input("B", simple=(1, -1)),
            "clip": Input(simple=(0.25, 0.5), least=0, most=1),
            "mask": mask("B"),
        },
        lambda case: formula("losses", "L" if case["dual_clip"] is None else "D"),
        _ppo,
        _ppo_cases,
        note="where w is the ratio, ε is clip, and η is clip_high if that is set, or else clip",
        conventions={
            "dual_clip": Convention((None, 3.0, 2.0, 5.0, 10.0), least=1),
            "clip_high": Convention((None, 0.28), least=0),
            "reduction": REDUCTION,
        },
        views={
            "log_ratios": _log_ratios,
            "old_log_probs": _old_log_probs,
            "log_probs": lambda case: _old_log_probs(case) + _log_ratios(case),
        },
    ),
    *map(_estimator, (1, 2, 3)),
    Quantity(
        "kl_regularised_loss",
        {"policy_loss": Input("B"), **_PAIR, "beta": Input(simple=(1, 2), least=0, neutral=1)},
        lambda case: formula("losses", f"R_{case['estimator'][1]}"),
        _divergence,
        _divergence_cases,
        note="where ℓ is the policy loss, π is the policy and q is the reference",
        conventions={"estimator": Convention(("k3", "k1", "k2")), "reduction": REDUCTION},
        misreadings=_SWAPPED,
    ),
    MASKED_MEAN,
)
