"""Log-probabilities, scores, losses and pass@k: right variants, and faults beside them."""

import math
from functools import partial

import numpy as np
import pytest


def log_softmax(logits):
    shifted = logits - logits.max(axis=-1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(axis=-1, keepdims=True))


def softmax(logits):
    return np.exp(log_softmax(logits))


def taken(table, actions):
    return np.take_along_axis(table, actions[..., None], -1)[..., 0]


def log_prob(logits, actions, temperature):
    return taken(log_softmax(logits / temperature), actions)


def log_prob_by_logsumexp(logits, actions, temperature):
    scaled = logits / temperature
    return taken(scaled, actions) - np.logaddexp.reduce(scaled, axis=-1)


def entropy(logits):
    logs = log_softmax(logits)
    return -(np.exp(logs) * np.where(np.isinf(logs), 0, logs)).sum(axis=-1)


def entropy_by_logsumexp(logits):
    mean = (softmax(logits) * np.nan_to_num(logits, neginf=0)).sum(axis=-1)
    return np.logaddexp.reduce(logits, axis=-1) - mean


def score(logits, actions, temperature=1.0):
    return (np.eye(logits.shape[1])[actions] - softmax(logits / temperature)) / temperature


def sequence(logits, actions, mask):
    return (log_prob(logits, actions, 1) * mask).sum(axis=1)


def normal(mean, std, actions):
    return -(((actions - mean) / std) ** 2) / 2 - np.log(std) - math.log(2 * math.pi) / 2


def gaussian(mean, log_std, actions):
    return normal(mean, np.exp(log_std), actions).sum(axis=1)


def squashed_terms(mean, std, pre_tanh):
    slope = 2 * (math.log(2) - pre_tanh - np.logaddexp(0, -2 * pre_tanh))
    return normal(mean, std, pre_tanh) - slope


def squashed(mean, std, pre_tanh, scale=1.0):
    return (squashed_terms(mean, std, pre_tanh) - np.log(scale)).sum(axis=1)


def guarded(mean, std, pre_tanh, eps=1e-6):
    return (normal(mean, std, pre_tanh) - np.log(1 - np.tanh(pre_tanh) ** 2 + eps)).sum(axis=1)


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


def ppo(ratios, advantages, clip):
    return np.maximum(-advantages * ratios, -advantages * ratios.clip(1 - clip, 1 + clip))


def ppo_mean(log_probs, old_log_probs, advantages, clip, mask, count=np.sum):
    losses = ppo(np.exp(log_probs - old_log_probs), advantages, clip)
    return (losses * mask).sum() / max(count(mask), 1)


def dual(ratios, advantages, clip, always=False):
    losses = ppo(ratios, advantages, clip)
    return np.where((advantages < 0) | always, np.minimum(losses, -3 * advantages), losses)


def k3(log_probs, ref_log_probs):
    return np.exp(ref_log_probs - log_probs) - (ref_log_probs - log_probs) - 1


def penalised(policy_loss, log_probs, ref_log_probs, beta, sign=1):
    return policy_loss + sign * beta * k3(log_probs, ref_log_probs)


def row_means(values, mask):
    return (values * mask).sum(axis=1) / mask.sum(axis=1).clip(1)


def chances(start, policy, transitions, states, actions):
    steps = states[:-1], actions
    return np.concatenate([start[states[:1]], policy[steps], transitions[(*steps, states[1:])]])


def path(start, policy, transitions, states, actions, fold=lambda p: np.log(p).sum()):
    return fold(chances(start, policy, transitions, states, actions))


def pass_by_product(n, c, k):
    return 1.0 if n - c < k else 1 - np.prod(1 - k / np.arange(n - c + 1, n + 1))


def pass_by_lgamma(n, c, k):
    if n - c < k:
        return 1
    ways = [math.lgamma(m + 1) - math.lgamma(m - k + 1) for m in (n - c, n)]
    return -math.expm1(ways[0] - ways[1])


RIGHT = [
    ("softmax", softmax, {}),
    ("log_prob", log_prob, {}),
    ("log_prob", log_prob_by_logsumexp, {}),
    ("log_prob", lambda logits, actions: log_prob(logits, actions, 1), {"temperature": 1}),
    ("entropy", entropy, {}),
    ("entropy", entropy_by_logsumexp, {}),
    ("entropy", lambda logits: entropy(logits).mean(), {"reduction": "mean"}),
    ("softmax_score", score, {}),
    ("sequence_log_prob", sequence, {}),
    ("gaussian_log_prob", gaussian, {}),
    ("gaussian_log_prob", normal, {"dimensions": "separate"}),
    ("gaussian_score", lambda mean, std, actions: (actions - mean) / std**2, {}),
    (
        "gaussian_score",
        lambda mean, std, actions: (actions - mean) ** 2 / std**3 - 1 / std,
        {"wrt": "std"},
    ),
    (
        "tanh_gaussian_score",
        lambda mean, std, pre_tanh: ((pre_tanh - mean) / std) ** 2 - 1,
        {"wrt": "log_std"},
    ),
    ("tanh_gaussian_log_prob", squashed, {}),
    ("tanh_gaussian_log_prob", guarded, {"eps": 1e-6}),
    ("sigmoid", sigmoid, {}),
    ("sigmoid", lambda x: (1 + np.tanh(x / 2)) / 2, {}),
    ("sigmoid_derivative", lambda x: sigmoid(x) * sigmoid(-x), {}),
    ("ppo_loss", ppo, {}),
    ("ppo_loss", ppo_mean, {"reduction": "mean"}),
    ("ppo_loss", dual, {"dual_clip": 3}),
    ("k1", lambda log_probs, ref_log_probs: log_probs - ref_log_probs, {}),
    ("k2", lambda log_probs, ref_log_probs: (log_probs - ref_log_probs) ** 2 / 2, {}),
    ("k3", k3, {}),
    ("k3", lambda log_probs, ref_log_probs, mask: k3(log_probs, ref_log_probs) * mask, {}),
    ("kl_regularised_loss", penalised, {}),
    ("masked_mean", lambda values, mask: values[mask].mean() if mask.any() else 0, {}),
    ("masked_mean", row_means, {"over": "each_row"}),
    ("trajectory_log_prob", path, {}),
    ("pass_at_k", lambda n, c, k: 1 - math.comb(n - c, k) / math.comb(n, k), {}),
    ("pass_at_k", pass_by_product, {}),
    ("pass_at_k", pass_by_lgamma, {}),
]
# Each with the name of its failure, or a part of the explanation that it matches.
WRONG = [
    ("softmax", lambda logits: np.exp(logits) / np.exp(logits).sum(1, keepdims=True), "NaN"),
    ("softmax", lambda logits: softmax(logits.T).T, "wrong value"),
    ("entropy", lambda logits: -(softmax(logits) * log_softmax(logits)).sum(1), "NaN"),
    ("entropy", lambda logits: -entropy(logits), "the sign is reversed"),
    ("entropy", lambda logits: entropy(logits.clip(-20, 20)), "wrong value"),
    ("entropy", lambda logits: entropy(logits).mean(), "reduction='mean'"),
    ("entropy", lambda logits: entropy(logits) / math.log(2), "wrong value"),
    ("log_prob", lambda logits, actions: log_prob(logits, actions, 1), "pass temperature=1"),
    (
        "log_prob",
        lambda logits, actions, temperature: log_prob(logits, actions, 1 / temperature),
        "multiplied",
    ),
    (
        "log_prob",
        lambda logits, actions, temperature: log_prob(logits, actions, 1) / temperature,
        "after the softmax",
    ),
    (
        "log_prob",
        lambda logits, actions, temperature: np.log(taken(softmax(logits / temperature), actions)),
        "infinity",
    ),
    (
        "softmax_score",
        lambda logits, actions, temperature: score(logits / temperature, actions),
        "not divided",
    ),
    (
        "sequence_log_prob",
        lambda logits, actions, mask: sequence(logits, actions, mask.cumprod(1)),
        "wrong value",
    ),
    (
        "gaussian_log_prob",
        lambda mean, std, actions: normal(mean, std, actions).mean(1),
        "wrong value",
    ),
    (
        "gaussian_log_prob",
        lambda mean, std, actions: normal(mean, std**0.5, actions).sum(1),
        "taken for the variance",
    ),
    ("gaussian_score", lambda mean, std, actions: (actions - mean) / std, "for the variance"),
    ("tanh_gaussian_log_prob", squashed_terms, "dimensions='separate'"),
    ("tanh_gaussian_log_prob", guarded, "eps=1e-06"),
    ("tanh_gaussian_log_prob", partial(guarded, eps=0), "wrong value"),
    (
        "tanh_gaussian_log_prob",
        lambda mean, std, pre_tanh, high: squashed(mean, std, pre_tanh),
        "`scale` is ignored",
    ),
    (
        "tanh_gaussian_log_prob",
        lambda mean, std, pre_tanh: normal(mean, std, pre_tanh).sum(1),
        "is left out",
    ),
    ("sigmoid", lambda x: np.exp(x) / (1 + np.exp(x)), "NaN"),
    ("sigmoid_derivative", lambda x: np.exp(-x) / (1 + np.exp(-x)) ** 2, "NaN"),
    (
        "ppo_loss",
        lambda ratios, advantages, clip: -advantages * ratios.clip(1 - clip, 1 + clip),
        "always clipped",
    ),
    (
        "ppo_loss",
        lambda ratios, advantages, clip: -advantages * ratios.clip(0, 1 + clip),
        "ignores the sign",
    ),
    ("ppo_loss", lambda ratios, advantages: ppo(ratios, advantages, 0.25), "wrong value"),
    ("ppo_loss", dual, "dual_clip=3"),
    ("k3", lambda log_probs, ref_log_probs: k3(ref_log_probs, log_probs), "swapped"),
    (
        "k3",
        lambda log_probs, ref_log_probs: k3(log_probs, ref_log_probs).clip(-10, 10),
        "wrong value",
    ),
    ("k2", k3, "'k3'"),
    ("kl_regularised_loss", partial(penalised, sign=-1), "the penalty is subtracted"),
    ("masked_mean", lambda values, mask: (values * mask).mean(), "in the denominator"),
    ("masked_mean", lambda values, mask: (values * mask).sum() / mask.sum(), "NaN"),
    ("masked_mean", lambda values, mask: row_means(values, mask).mean(), "over='rows'"),
    (
        "trajectory_log_prob",
        partial(path, fold=lambda p: np.log(p[1:]).sum()),
        "`start` is left out",
    ),
    ("trajectory_log_prob", partial(path, fold=lambda p: np.log(p.prod())), "infinity"),
    ("pass_at_k", lambda n, c, k: 1 - (1 - c / n) ** k, "with replacement"),
    ("pass_at_k", lambda n, c, k: 1.0 if n - c <= k else pass_by_product(n, c, k), "wrong value"),
    ("pass_at_k", lambda n, c, k: 1 - float(math.perm(n - c, k)) / math.perm(n, k), "exception"),
]


@pytest.mark.parametrize(("quantity", "fn", "options"), RIGHT)
def test_right_code_passes(quantity, fn, options, passes):
    passes(fn, quantity, **options)


@pytest.mark.parametrize(("quantity", "fn", "finding"), WRONG)
def test_faults_are_caught_and_named(quantity, fn, finding, failure):
    error = failure(fn, quantity)
    assert finding in (error.matches or error.kind)


def test_faults_under_a_named_convention(failure):
    assert "positive" in failure(partial(dual, always=True), "ppo_loss", dual_clip=3).matches
    assert failure(partial(ppo_mean, count=len), "ppo_loss", reduction="mean").kind == "wrong value"


@pytest.mark.parametrize(
    ("quantity", "inputs", "right"),
    [
        ("log_prob", {"logits": [[1, 0]], "actions": [0], "temperature": 0.5}, -0.126928),
        ("entropy", {"logits": [[0, -math.inf]]}, 0),
        ("tanh_gaussian_log_prob", {"mean": [[0, 0]], "pre_tanh": [[0, 0]]}, -1.837877),
        (
            "kl_regularised_loss",
            {"policy_loss": [0], "log_probs": np.log([0.5]), "ref_log_probs": np.log([0.25])},
            0.193147,
        ),
    ],
)
def test_worked_examples(quantity, inputs, right, failure):
    expected = failure(lambda: [9], quantity, inputs=inputs).expected
    assert expected == pytest.approx([right], abs=1e-6)
