"""Messages, replays, the names of failures, bad usage, and steps as references."""

import re
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from derive import oracle
from derive.api import COUNTS, NATURALS, Derivation, Gradient, Sum, function, variable
from derive.library import load
from derive.oracle.precision import precision
from derive.oracle.quantities import QUANTITIES


def k1(log_probs, ref_log_probs):
    return log_probs - ref_log_probs


def test_a_failure_explains_itself_and_can_be_replayed(failure):
    def mine(logits):
        chances = np.exp(logits - logits.max(1, keepdims=True))
        chances /= chances.sum(1, keepdims=True)
        return -(chances * np.log(chances)).sum(1)

    error = failure(mine, "entropy", dtype="float32")
    assert isinstance(error, AssertionError)
    text = str(error)
    assert text.startswith("mine fails entropy: NaN")
    assert all(part in text for part in ("expected: [0]", "actual:   [nan]", "log π", "logits = "))
    with pytest.raises(oracle.Mismatch) as again:
        eval(text.splitlines()[-1], {"oracle": oracle, "mine": mine})
    assert str(again.value) == text == str(failure(mine, "entropy", dtype="float32"))


def overwrites(log_probs, ref_log_probs):
    log_probs -= ref_log_probs
    return log_probs


@pytest.mark.parametrize(
    ("fn", "kind"),
    [
        (lambda log_probs: log_probs[5], "exception"),
        (lambda log_probs: log_probs * np.nan, "NaN"),
        (lambda log_probs: log_probs / 0, "infinity"),
        (lambda log_probs: log_probs[:, None], "wrong shape"),
        (lambda log_probs: (log_probs, 1), "wrong shape"),
        (lambda: None, "wrong type"),
        (lambda log_probs: log_probs * 1j, "wrong type"),
        (overwrites, "changed input"),
    ],
)
def test_each_failure_has_its_name(fn, kind, failure):
    error = failure(fn, "k1")
    assert error.kind == kind
    assert isinstance(error.__cause__, IndexError) == (kind == "exception")


def test_every_kind_of_parameter():
    assert oracle.check(
        lambda log_probs, /, *, ref_log_probs, sign=1: sign * k1(log_probs, ref_log_probs), "k1"
    )
    assert oracle.check(lambda **inputs: list(k1(**inputs)), "k1")


def test_single_precision_is_forgiven_only_when_it_shows(failure):
    def single(log_probs, ref_log_probs):
        return k1(log_probs, ref_log_probs).astype("float32")

    assert oracle.check(single, "k1")
    assert "dtype='float32'" in failure(lambda **x: single(**x).astype(float), "k1").matches


@pytest.mark.parametrize(
    ("quantity", "options", "message"),
    [
        ("gea", {}, "did you mean 'gae'.*pass_at_k"),
        ("gae", {}, "no input is named 'log_probs'.*episode_starts"),
        ("k1", {"reduce": "mean"}, "no convention of k1 is named 'reduce'.*reduction"),
        ("k1", {"reduction": "avg"}, "mean, sum"),
        ("k1", {"dtype": "int8"}, "float64, float32, bfloat16"),
        ("k1", {"inputs": {"log_probs": [0]}}, "lacks ref_log_probs"),
        ("k1", {"inputs": {"log_probs": [1], "ref_log_probs": [0]}}, "log_probs must be"),
        ("k1", {"inputs": {"log_probs": [0, 0], "ref_log_probs": [0]}}, "does not fit"),
        ("kl_regularised_loss", {"beta": "high"}, "beta must be one number"),
    ],
)
def test_bad_usage_is_not_a_mismatch(quantity, options, message):
    with pytest.raises(ValueError, match=message):
        oracle.check(k1, quantity, **options)


def test_checking_nothing_is_an_error():
    with pytest.raises(ValueError, match="nothing was checked"):
        oracle.check(lambda n: 0, "pass_at_k", c=5, n=2)
    with pytest.raises(ValueError, match="eps must be a number"):
        oracle.check(lambda rewards: 0, "grpo", eps=-1)


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.floats(1e-30, 1e30), st.sampled_from([1, -1]))
def test_rounding_agrees_with_numpy(size, sign):
    assert precision(np.float32).round(sign * size) == np.float32(sign * size)
    assert precision("float64").round(size) == size
    assert precision("bfloat16").round(size).view(np.uint32) % 2**16 == 0


def test_a_step_of_ones_own(passes, failure):
    page = Derivation("mine", "Mine")
    t, T, x = variable("t", NATURALS), variable("T", COUNTS), variable("x")
    c = function("c", t)
    slope = page.claim(
        Gradient(Sum(c[t] * x**t, t, 0, T), x), "=", Sum(t * c[t] * x ** (t - 1), t, 1, T), "why"
    )
    passes(lambda c, x: np.polyval(np.polyder(c[::-1]), x), slope)
    error = failure(lambda c, x: np.polyval(c[:0:-1], x), slope)
    assert len(error.inputs["c"]) <= 3
    assert "∑" in str(error)

    cubic = page.claim(3 * x**2, "=", Gradient(x**3, x), "a derivative is the reference")
    passes(lambda x: 3 * x * x, cubic)
    assert failure(lambda x: 3 * x, cubic).kind == "wrong value"

    root = page.claim((x**2) ** 0.5, "=", x, "under a hypothesis", given=[x >= 0])
    assert oracle.check(lambda x: abs(x), root)


def test_steps_of_the_library(passes, failure):
    def score(theta, a, b):
        return (a == b) - np.exp(theta[b]) / np.exp(theta).sum()

    page = load("softmax")["softmax"]
    passes(score, page["score"])
    assert failure(lambda theta, a, b: score(theta, b, a), page["score"]).kind == "wrong value"
    with pytest.raises(ValueError, match="recorded mistake"):
        oracle.check(score, next(line for line in page.steps if line.expected))
    with pytest.raises(ValueError, match="unknown function"):
        oracle.check(score, load("kl")["kl"]["gradient"])


def test_the_manual_shows_a_real_failure_and_every_quantity():
    manual = (Path(__file__).parents[2] / "docs" / "oracle.md").read_text(encoding="utf-8")
    example = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)[0]
    with pytest.raises(oracle.Mismatch) as raised:
        exec(example.replace(" * ~terminated[t]", ""), {})
    assert str(raised.value) in manual
    for quantity in QUANTITIES.values():
        assert all(
            f"`{name}`" in manual
            for name in (quantity.name, *quantity.views, *quantity.conventions)
        )
