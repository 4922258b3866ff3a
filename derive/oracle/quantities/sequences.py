"""Returns, targets and advantages along time, in batches [T, B] with episodes that end."""

import itertools
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from derive.oracle.formula import Formula, formula
from derive.oracle.precision import FLOAT32
from derive.oracle.quantities.shared import HUGE, distinct, mask, masks, positive, symbols
from derive.oracle.quantity import Case, Convention, Input, Quantity

_RATE = Input(simple=(1, 0.5, 0), least=0, most=1)
_FLAG = Input("TB", bool, simple=(False, True), neutral=False)
_INPUTS = {
    "rewards": Input("TB"),
    "values": Input("TB"),
    "next_values": Input("TB"),
    "terminated": _FLAG,
    "truncated": _FLAG,
    "ratios": positive("TB", neutral=1),
    "mask": mask("TB"),
    "gamma": replace(_RATE, neutral=1),
    "lam": replace(_RATE, neutral=1),
    "n": Input(kind=int, simple=(1, 2, 3), least=1),
    "rho_bar": positive(neutral=1, optional=True),
    "c_bar": positive(neutral=1, optional=True),
}
_SYMBOLS = {
    "r": "rewards",
    "V": "values",
    "V'": "next_values",
    "d": "stops",
    "w": "ratios",
    "gamma": "gamma",
    "lambda": "lam",
    "n": "n",
    r"\bar{\rho}": "rho_bar",
    r"\bar{c}": "c_bar",
}
_LAYOUT = Convention(("time_major", "batch_major", "single"))
# (γ, λ). They and their products are exact in float32, which code may use for its flags.
_RATES = ((0.75, 0.625), (0.5, 0.875), (63 / 64, 15 / 16), (0.875, 0.25))
_EXTREME_RATES = ((1, 1), (1, 0.5), (0.5, 1), (0.75, 0), (0, 0.75), (0, 0), (1, 0), (0, 1))


def _dones(case: Case) -> np.ndarray:
    return case["terminated"] | case.get("truncated", False)


def _stops(case: Case) -> np.ndarray:
    """Where nothing is bootstrapped."""
    return _dones(case) if case.get("truncation") == "terminal" else case["terminated"]


def _shifted(flags: np.ndarray, by: int, fill: bool = False) -> np.ndarray:
    edge = np.full_like(flags[:1], fill)
    return np.concatenate([edge, flags[:-1]] if by > 0 else [flags[1:], edge])


def _following(case: Case) -> np.ndarray:
    """The next row's values, which belong to another episode after an ending."""
    return np.concatenate([case["values"][1:], case["next_values"][-1:]])


def _reference(formula: Formula, case: Case) -> Any:
    """Masked steps are left out, and what remains of a column is cut into its episodes."""
    read: Case = {"lam": 1.0, "stops": _stops(case), "cuts": _dones(case)} | case
    result = np.full(case["rewards"].shape, None)
    for column, kept in enumerate(case["mask"].T):
        steps = np.flatnonzero(kept)
        for episode in np.split(steps, np.flatnonzero(read["cuts"][steps, column]) + 1):
            at = formula.given(symbols(read, _SYMBOLS, (episode, column)) | {"T": len(episode)})
            result[episode, column] = [at(t=t) for t in range(len(episode))]
    return result


def _repair(case: Case) -> Case | None:
    if case["layout"] == "single" and case["rewards"].shape[1] > 1:
        return None
    flags = [name for name in ("terminated", "truncated") if name in case]
    case = case | {name: case[name] & case["mask"] for name in flags}
    if "next_values" in case:
        after, goes_on = case["next_values"].copy(), ~_dones(case)
        for column, kept in enumerate(case["mask"].T):
            steps = np.flatnonzero(kept)
            linked = goes_on[steps[:-1], column]
            after[steps[:-1][linked], column] = case["values"][steps[1:][linked], column]
        case["next_values"] = after
    return case


def _least_eps(case: Case) -> float:
    """Right code may drop the terms whose weight is lost in single precision, as TorchRL does."""
    decay = case["gamma"] * case.get("lam", 1)
    return FLOAT32.eps if decay > 0 and decay ** (len(case["rewards"]) - 1) < 1e-5 else 0.0


def _cases(longest: int, rng: np.random.Generator, eps: float) -> Iterator[Case]:
    """An ending is 0 for none, 1 for terminated, 2 for truncated and 3 for both.

    The forward sums of an episode take quadratic time, or cubic for V-trace, hence `longest`.
    """

    def batch(endings: Any, rates: tuple[float, float], n: int | None = None) -> Case:
        ends = np.asarray(endings).reshape(len(endings), -1)
        numbers = distinct(rng, 3, *ends.shape)
        return dict(zip(("rewards", "values", "next_values"), numbers, strict=True)) | {
            "terminated": ends % 2 == 1,
            "truncated": ends >= 2,
            "ratios": 2 ** (distinct(rng, *ends.shape) / 2),
            "gamma": rates[0],
            "lam": rates[1],
            "n": n or rng.integers(1, 6),
            "rho_bar": (bar := rng.choice((1, 1.5, 2.5))),
            "c_bar": bar * rng.choice((1, 0.5, 0.75)),
        }

    def endings(steps: Any, columns: Any, chance: float) -> np.ndarray:
        return rng.choice((1, 1, 2, 2, 3), (steps, columns)) * (
            rng.random((steps, columns)) < chance
        )

    for length in (1, 2, 3):
        for ends in itertools.product(range(4 if length < 3 else 3), repeat=length):
            yield batch(ends, _RATES[0], n=max(length, 2))
    for rates in _EXTREME_RATES:
        yield batch([0, 0], rates, n=1)
        yield batch([[0, 0], [1, 2], [0, 0], [0, 0]], rates)
    for steps, columns in ((1, 2), (2, 2), (2, 3), (3, 2), (3, 3), (1, 3), (4, 4)):
        yield batch(np.zeros((steps, columns), int), _RATES[1], n=2)
        yield batch(endings(steps, columns, 0.4), _RATES[1])
    for n in (1, 2, 3, 4, 9):
        yield batch([[0, 0], [0, 0], [0, 0], [2, 1], [0, 0], [0, 0]], _RATES[1], n)
    # Code that takes a zero for padding, or for a missing value, needs zeros to go wrong.
    for name in ("rewards", "values"):
        case = batch([0, 0, 0, 2, 0], _RATES[0])
        yield case | {name: case[name] * [[1], [0], [1], [0], [0]]}
    for columns, chance in ((1, 0), (3, 0), (3, 0.3)):
        for kept in masks(rng, columns, 5):
            case = batch(endings(5, columns, chance), _RATES[0])
            hidden = {name: np.where(kept.T, case[name], HUGE) for name in ("rewards", "values")}
            yield case | {"mask": kept.T, "under_mask": hidden}
    for at in range(12):
        yield batch(endings(rng.integers(4, 12), rng.integers(1, 4), 0.2), _RATES[at % 4])
    case = batch(endings(5, 2, 0.2), _RATES[2])
    yield case | {name: 1000 * case[name] for name in ("rewards", "values", "next_values")}
    yield batch(endings(2, 40, 0.3), _RATES[2])
    yield batch(np.zeros(longest, int), _RATES[2], n=20)
    # Powers of this discount underflow, which breaks code that divides by them.
    yield batch(endings(5 * longest // 2, 1, 0.12), (1 / 64, 0.5))


_VIEWS = {
    "dones": _dones,
    "episode_starts": lambda case: _shifted(_dones(case), 1, fill=True),
    "last_dones": lambda case: _dones(case)[-1],
    "discounts": lambda case: case["gamma"] * (1.0 - _stops(case)),
}
_MISREADINGS = {
    "episodes are cut one step early, as if the end flags were start flags": lambda case: {
        "cuts": _shifted(_dones(case), -1),
        "stops": _shifted(_stops(case), -1),
    },
    "episodes are cut one step late, as if the start flags were end flags": lambda case: {
        "cuts": _shifted(_dones(case), 1),
        "stops": _shifted(_stops(case), 1),
    },
    "the sum runs on into the next episode": lambda case: {"cuts": np.zeros_like(case["mask"])},
}
_BOOTSTRAP_MISREADINGS = {
    "the sum runs on past a time limit": lambda case: {"cuts": case["terminated"]},
    "a true ending is bootstrapped": lambda case: {"stops": np.zeros_like(case["mask"])},
    "`truncated` outranks `terminated`": lambda case: {
        "stops": case["terminated"] & ~case["truncated"]
    },
    "a time limit bootstraps from the next episode's first state": lambda case: {
        "next_values": _following(case)
    },
    "the batch's last step is not bootstrapped": lambda case: {
        "stops": _stops(case) | _shifted(np.zeros_like(case["mask"]), -1, fill=True)
    },
    "the bootstrap reads this state's value, not the next one's": lambda case: {
        "next_values": case["values"]
    },
}


def _quantity(name: str, topic: str, symbol: str, more: str, longest: int = 80) -> Quantity:
    names = {"rewards", "terminated", "mask", "gamma", *more.split()}
    quantity = Quantity(
        name,
        {key: spec for key, spec in _INPUTS.items() if key in names},
        lambda case: formula(topic, symbol),
        _reference,
        partial(_cases, longest),
        note="where t counts the T unmasked steps of one episode, and d marks a true ending",
        conventions={"layout": _LAYOUT},
        views=_VIEWS,
        repair=_repair,
        least_eps=_least_eps,
        misreadings=_MISREADINGS,
        scale=lambda case: float(abs(case["rewards"][case["mask"]]).max(initial=1)),
    )
    if "next_values" not in names:
        return quantity
    views = {**_VIEWS, "last_value": lambda case: case["next_values"][-1]}
    if "ratios" in names:
        views["log_ratios"] = lambda case: np.log(case["ratios"], dtype=float)
    return replace(
        quantity,
        conventions={"truncation": Convention(("bootstrap", "terminal")), "layout": _LAYOUT},
        views=views,
        misreadings={**_MISREADINGS, **_BOOTSTRAP_MISREADINGS},
    )


_CRITIC = "values next_values truncated"
_GAE = _quantity("gae", "truncation", "A", f"{_CRITIC} lam")
_VTRACE = _quantity("vtrace", "vtrace", "v", f"{_CRITIC} ratios lam rho_bar c_bar", 24)
QUANTITIES = (
    _quantity("returns", "truncation", "G", ""),
    _quantity("td_target", "truncation", "y", _CRITIC),
    _quantity("td_error", "truncation", r"\delta", _CRITIC),
    _quantity("n_step_returns", "truncation", "Y", f"{_CRITIC} n"),
    _quantity("lambda_returns", "truncation", "L", f"{_CRITIC} lam"),
    _GAE,
    replace(
        _GAE,
        name="token_gae",
        cases=partial(_cases, 40),
        conventions={"layout": Convention(("batch_major", "time_major", "single"))},
        misreadings={
            "the values of masked tokens are read": lambda case: {"next_values": _following(case)}
        },
        fixed={"terminated": False, "truncated": False, "next_values": 0.0},
    ),
    replace(_VTRACE, inputs={**_VTRACE.inputs, "lam": replace(_INPUTS["lam"], optional=True)}),
    _quantity("vtrace_advantages", "vtrace", "A", f"{_CRITIC} ratios rho_bar c_bar", 24),
)
