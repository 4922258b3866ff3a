import dataclasses
import re

import numpy as np
import pytest

from derive.oracle.tabular import MDP, check_unbiased
from derive.oracle.tabular.entries import softmax
from derive.oracle.tabular.problems import Problem, problems
from derive.oracle.tabular.targets import TARGETS


def weighted_score(logits, states, actions, weights):
    gradient = np.zeros_like(logits)
    scores = np.eye(logits.shape[1], dtype=logits.dtype)[actions] - softmax(logits)[states]
    np.add.at(gradient, states, np.asarray(weights, logits.dtype)[..., None] * scores)
    return gradient


def discounted(rewards, gamma):
    return rewards * gamma ** np.arange(rewards.shape[-1])


def to_go(terms):
    return terms[::-1].cumsum()[::-1]


def reinforce(logits, states, actions, rewards, gamma):
    return weighted_score(logits, states, actions, discounted(rewards, gamma).sum())


def causal(logits, states, actions, rewards, gamma):
    return weighted_score(logits, states, actions, to_go(discounted(rewards, gamma)))


def actor_critic(logits, states, actions, rewards, values, next_values, gamma):
    errors = rewards + gamma * next_values - values
    return weighted_score(logits, states, actions, discounted(errors, gamma))


def by_action_values(logits, states, actions, action_values, gamma):
    return weighted_score(logits, states, actions, discounted(action_values, gamma))


def failure(*args, **options):
    with pytest.raises(AssertionError) as caught:
        check_unbiased(*args, **options)
    return caught.value


@pytest.mark.parametrize("dtype", ["float64", "float32"])
def test_right_estimators_pass_and_are_ranked_by_variance(dtype):
    reports = [check_unbiased(e, dtype=dtype) for e in (reinforce, causal, actor_critic)]
    assert [report.verdict for report in reports] == ["unbiased"] * 3
    assert reports[0].variance > reports[1].variance > reports[2].variance > 0
    assert check_unbiased(by_action_values, dtype=dtype).verdict == "unbiased"


def test_an_estimator_that_computes_in_float32_is_not_called_biased():
    def rounded(**inputs):
        wanted = ("logits", "states", "actions", "rewards", "gamma")
        return reinforce(*(inputs[name] for name in wanted)).astype("float32")

    assert check_unbiased(rounded).verdict == "unbiased"
    assert 'dtype="float32"' in str(failure(lambda **inputs: rounded(**inputs).astype(float)))


def test_the_variance_is_exact():
    finding = check_unbiased(lambda rewards: rewards[0], gradient=False, horizon=1).findings[0]
    (p, q), (x, y) = finding.problem.policy[0], finding.problem.mdp.rewards[0]
    assert finding.variance == pytest.approx(p * q * (x - y) ** 2)


@pytest.mark.parametrize(
    ("weights", "verdict", "text"),
    [
        (lambda r, g: 1.001 * discounted(r, g).sum(), "right up to a factor", "1.001 times"),
        (lambda r, g: -discounted(r, g).sum(), "wrong in direction", "sign changed"),
        (lambda r, g: r.sum(), "wrong in direction", "target='undiscounted_return'"),
        (lambda r, g: to_go(discounted(r, g)) / discounted(r**0, g), "wrong in direction", "γ^t"),
        (lambda r, g: discounted(r, g), "wrong in direction", "horizon=1"),
        (lambda r, g: 1e3 + discounted(r, g), "wrong in direction", "T = 2"),
        (lambda r, g: discounted(r, g).mean(), "wrong in direction", "T ≤ 4, γ = 0.9: wrong"),
    ],
)
@pytest.mark.parametrize("dtype", ["float64", "float32"])
def test_a_wrong_estimator_is_told_how_it_is_wrong(weights, verdict, text, dtype):
    def estimator(logits, states, actions, rewards, gamma):
        return weighted_score(logits, states, actions, weights(rewards, gamma))

    error = failure(estimator, dtype=dtype)
    assert error.report.verdict == verdict and text in str(error)


def kl_estimator(weights):
    def estimator(logits, ref_logits, states, actions):
        k1 = np.log(softmax(logits) / softmax(ref_logits))[states, actions]
        return weighted_score(logits, states, actions, weights(k1))

    return estimator


@pytest.mark.parametrize("dtype", ["float64", "float32"])
def test_each_kl_gradient_belongs_to_its_own_target(dtype):
    k3_loss, k1_loss = kl_estimator(lambda k1: 1 - np.exp(-k1)), kl_estimator(np.ones_like)
    check_unbiased(kl_estimator(to_go), "kl", dtype=dtype)
    check_unbiased(kl_estimator(lambda k1: k1), "kl_per_step", dtype=dtype)
    check_unbiased(kl_estimator(lambda k1: k1), "kl", horizon=1, dtype=dtype)
    check_unbiased(k3_loss, "opposite_kl", horizon=1, dtype=dtype)
    assert "target='opposite_kl_per_step'" in str(failure(k3_loss, "kl", dtype=dtype))
    assert "the mean is zero" in str(failure(k1_loss, "kl", dtype=dtype))


def test_the_two_kl_gradients_of_a_coin():
    mdp = MDP(np.ones((1, 2, 1)), np.zeros((1, 2)), [1], 1, 1)
    coin = Problem(mdp, 1, np.zeros((1, 2)), np.log([[0.25, 0.75]]))
    assert TARGETS["kl"](coin)[1][0, 0] == pytest.approx(np.log(3) / 4)
    assert TARGETS["opposite_kl"](coin)[1][0, 0] == pytest.approx(0.25)


@pytest.mark.parametrize("name", [name for name in TARGETS if "per_step" not in name])
def test_each_gradient_is_the_slope_of_its_value(name):
    for problem in problems(None, None):
        direction = np.random.default_rng(0).normal(size=problem.logits.shape)
        moved = [
            dataclasses.replace(problem, logits=problem.logits + h * direction)
            for h in (1e-5, -1e-5)
        ]
        above, below = (TARGETS[name](nearby)[0] for nearby in moved)
        slope = (TARGETS[name](problem)[1] * direction).sum()
        assert (above - below) / 2e-5 == pytest.approx(slope, rel=1e-6)


def test_entropy_and_values():
    def surprise(logits, states, actions):
        return -np.log(softmax(logits))[states, actions]

    def per_step(logits, states, actions):
        return weighted_score(logits, states, actions, surprise(logits, states, actions))

    def total(logits, states, actions):
        return surprise(logits, states, actions).sum()

    check_unbiased(per_step, "entropy_per_step")
    check_unbiased(total, "entropy", gradient=False)
    assert failure(per_step, "entropy").report.verdict == "wrong in direction"
    assert failure(total, "kl", gradient=False).report.verdict == "biased"


def group_estimator(advantages):
    def estimator(logits, states, actions, rewards, gamma):
        returns = discounted(rewards, gamma).sum(axis=1, keepdims=True)
        return weighted_score(logits, states, actions, advantages(returns)) / len(returns)

    return estimator


def test_baselines_from_a_group():
    check_unbiased(group_estimator(lambda r: r - (r.sum() - r) / 2), group=3)
    centred = failure(group_estimator(lambda r: r - r.mean()), group=3)
    assert centred.report.verdict == "right up to a factor" and "0.666667" in str(centred)
    scaled = failure(group_estimator(lambda r: (r - r.mean()) / (r.std() + 1e-6)), group=3)
    assert scaled.report.verdict == "wrong in direction"


@pytest.mark.parametrize(
    ("estimator", "text"),
    [
        (lambda logits, states: logits[states[1]], "exception: IndexError"),
        (lambda logits: logits.ravel(), "wrong shape"),
        (lambda logits: None, "wrong type"),
        (lambda logits: logits * np.nan, "not finite"),
        (lambda logits: np.add(logits, 1, out=logits), "changed input: `logits`"),
    ],
)
def test_a_call_that_goes_wrong_is_named_with_its_inputs(estimator, text):
    message = str(failure(estimator))
    assert text in message and "logits = [[" in message


@pytest.mark.parametrize(
    ("estimator", "options", "text"),
    [
        (lambda reward: 0, {}, "no input is named 'reward' (did you mean 'rewards'?)"),
        (reinforce, {"target": "KL"}, "there are: return, undiscounted_return, kl"),
        (reinforce, {"group": 0}, "group is 0"),
        (reinforce, {"horizon": 10**9}, "over 20,000 calls"),
        (reinforce, {"dtype": "int32"}, "must be float64 or float32"),
    ],
)
def test_bad_usage_is_not_a_failed_check(estimator, options, text):
    with pytest.raises(ValueError, match=re.escape(text)):
        check_unbiased(estimator, **options)
