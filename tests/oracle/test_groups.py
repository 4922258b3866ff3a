from functools import partial

import numpy as np
import pytest

from derive import oracle


def centred(rewards):
    shifted = rewards - rewards[:, :1]
    return shifted - shifted.mean(axis=1, keepdims=True)


def deviation(rewards, ddof=1):
    return centred(rewards).std(axis=1, ddof=ddof, keepdims=True)


def grpo(rewards, ddof=1, eps=1e-6):
    return centred(rewards) / (deviation(rewards, ddof) + eps)


def naive(rewards):
    spread = rewards.std(axis=1, ddof=1, keepdims=True)
    return (rewards - rewards.mean(axis=1, keepdims=True)) / (spread + 1e-6)


def one_pass(rewards):
    count = rewards.shape[1]
    variance = ((rewards**2).mean(axis=1) - rewards.mean(axis=1) ** 2) * count / (count - 1)
    return centred(rewards) / (np.sqrt(variance.clip(0))[:, None] + 1e-6)


def rloo(rewards, alone=1):
    others = rewards.sum(axis=1, keepdims=True) - rewards
    return rewards - others / (rewards.shape[1] - 1) if rewards.shape[1] > 1 else alone * rewards


def masked(rewards, token_mask, least=1, counts_empty=False):
    kept = token_mask.any(axis=-1) | counts_empty
    count = np.maximum(kept.sum(axis=1, keepdims=True), least)
    return (rewards - (rewards * kept).sum(axis=1, keepdims=True) / count) * kept


def masked_grpo(rewards, mask):
    result = np.zeros_like(rewards)
    for row in np.flatnonzero(mask.any(axis=1)):
        result[row, mask[row]] = grpo(rewards[None, row, mask[row]])
    return result


@pytest.mark.parametrize(
    ("fn", "quantity", "options"),
    [
        (grpo, "grpo", {}),
        (partial(grpo, ddof=0, eps=1e-4), "grpo", {"ddof": 0, "eps": 1e-4}),
        (lambda rewards, ddof, eps: grpo(rewards, ddof, eps), "grpo", {"eps": 0.003}),
        (partial(grpo, eps=0), "grpo", {"eps": 0}),
        (masked_grpo, "grpo", {}),
        (rloo, "rloo", {}),
        (rloo, "rloo", {"group_of_one": "reward"}),
        (partial(rloo, alone=0), "rloo", {}),
        (partial(rloo, alone=0), "rloo", {"group_of_one": "zero"}),
        (centred, "group_centred", {}),
        (masked, "group_centred", {}),
    ],
)
def test_right_code_passes(fn, quantity, options, passes):
    passes(fn, quantity, **options)


@pytest.mark.parametrize("dtype", ["float64", "float32"])
@pytest.mark.parametrize(
    ("fn", "match"),
    [
        (lambda rewards: centred(rewards) / (deviation(rewards).clip(1e-3) + 1e-6), "floors"),
        (lambda rewards: centred(rewards) / np.sqrt(deviation(rewards) ** 2 + 1e-6), "variance"),
        (lambda rewards: centred(rewards) / deviation(rewards).clip(1e-6), "a floor"),
        (lambda rewards: grpo(rewards.reshape(1, -1)).reshape(rewards.shape), None),
        (lambda rewards: grpo(rewards).clip(-5, 5), None),
        (lambda rewards, eps=1e-8: grpo(rewards, eps=eps), "eps=1e-08"),
        (partial(grpo, ddof=0), "ddof=0"),
        (partial(grpo, ddof=0, eps=1e-4), "ddof=0, eps=0.0001"),
        (centred, "group_centred"),
        (one_pass, None),
    ],
)
def test_faults_of_grpo(fn, match, dtype, failure):
    error = failure(fn, "grpo", dtype=dtype)
    assert error.kind == "wrong value"
    assert match in error.matches if match else error.matches is None


def test_equal_rewards_give_zero(failure):
    assert oracle.check(naive, "grpo")
    assert failure(naive, "grpo", dtype="float32").kind == "equal rewards give 0"
    assert failure(partial(grpo, eps=0), "grpo").kind == "wrong value"


def test_a_group_of_one(failure):
    error = failure(partial(rloo, alone=0), "rloo", group_of_one="reward")
    assert error.inputs == {"rewards": [[1]]}
    assert error.matches == "another convention: group_of_one='zero'"


def test_the_mean_is_not_a_leave_one_out_baseline(failure):
    assert "group_centred" in failure(centred, "rloo").matches


def test_masked_samples(failure):
    error = failure(partial(masked, counts_empty=True), "group_centred")
    assert "`mask` is ignored" in error.matches
    assert np.shape(error.inputs["rewards"]) == (1, 3)
    assert failure(partial(masked, least=0), "group_centred").kind == "NaN"
