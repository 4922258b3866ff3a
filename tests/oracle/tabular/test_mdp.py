import itertools
import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from derive.oracle.tabular import MDP
from derive.oracle.tabular.entries import softmax
from derive.oracle.tabular.resolvent import Resolvent
from derive.sample.chunks import CHUNK

quick = settings(derandomize=True, deadline=None, max_examples=40)


@st.composite
def problems(draw):
    """A problem with finite values, and logits for it."""
    rng = np.random.default_rng(draw(st.integers(0, 10**6)))
    states, actions = draw(st.integers(1, 3)), draw(st.integers(1, 3))
    gamma, horizon = draw(st.sampled_from([0, 0.8, 1])), draw(st.sampled_from([None, 1, 2, 5]))
    shape = states, actions, states
    transitions = rng.random(shape) * (rng.random(shape) < 0.6) + np.eye(states)[:, None] / 9
    may_end = draw(st.booleans()) or (gamma == 1 and not horizon)
    mdp = MDP(
        transitions / transitions.sum(axis=2, keepdims=True),
        rng.normal(size=shape[:2]),
        rng.dirichlet(np.ones(states)),
        gamma,
        horizon,
        terminated=rng.uniform(0.2, 0.7, shape) * may_end,
    )
    return mdp, rng.normal(size=shape[:2])


def summed(mdp, policy, here):
    """The discounted visits of each pair, from their definition as a sum over time."""
    total = 0
    for time in range(mdp.horizon or 200):
        pairs = here[:, None] * (policy if policy.ndim == 2 else policy[time])
        total += mdp.gamma**time * pairs
        here = np.einsum("sa,sat->t", pairs, mdp.transitions * (1 - mdp.terminated))
    return total


@quick
@given(problems())
def test_values_and_occupancy_are_their_defining_sums(problem):
    mdp, policy = problem[0], softmax(problem[1])
    values = [(summed(mdp, policy, here) * mdp.rewards).sum() for here in np.eye(len(policy))]
    assert mdp.values(policy) == pytest.approx(values)
    assert mdp.occupancy(policy) == pytest.approx(summed(mdp, policy, mdp.start).sum(axis=1))
    assert (policy * mdp.action_values(policy)).sum(axis=1) == pytest.approx(values)
    assert mdp.advantages(policy) == pytest.approx(mdp.action_values(policy) - np.c_[values])


@quick
@given(problems())
def test_the_gradient_matches_finite_differences(problem):
    mdp, logits = problem
    nudges = 1e-5 * np.eye(logits.size).reshape(-1, *logits.shape)
    slopes = [
        (mdp.expected_return(softmax(logits + d)) - mdp.expected_return(softmax(logits - d))) / 2e-5
        for d in nudges
    ]
    assert mdp.policy_gradient(logits).ravel() == pytest.approx(slopes, abs=1e-7)


@quick
@given(problems())
def test_no_deterministic_policy_beats_the_optimal_one(problem):
    mdp, (states, actions) = problem[0], problem[1].shape
    choices = itertools.product(np.eye(actions), repeat=states)
    best = np.max([mdp.values(policy) for policy in choices], axis=0)
    assert (mdp.values(mdp.optimal_policy()) >= best - 1e-9).all()


@quick
@given(problems(), st.booleans())
def test_sampled_returns_agree_with_the_exact_value(problem, optimal):
    mdp = problem[0]
    policy = mdp.optimal_policy() if optimal else softmax(problem[1])
    estimate = mdp.estimate_value(policy, 20_000, 1)
    assert estimate.samples == 20_000
    assert abs(estimate.mean - mdp.expected_return(policy)) < 4.5 * estimate.standard_error + 1e-9


def walk(targets, rewards, gamma=1, horizon=None):
    """A deterministic problem that starts in state 0."""
    states = np.eye(len(targets))
    return MDP(states[targets], rewards, states[0], gamma, horizon)


def test_the_best_action_changes_with_the_time_left():
    mdp = walk([[0, 1], [1, 1]], [[1, 1.5], [0, 0]], horizon=3)
    assert mdp.optimal_policy()[:, 0].argmax(axis=1).tolist() == [0, 0, 1]
    assert mdp.values(mdp.optimal_policy())[0] == 3.5


def test_an_absorbing_state_ends_an_undiscounted_episode():
    mdp, policy = walk([[0, 1], [1, 1], [2, 2]], [[-1, -1], [0, 0], [0, 0]]), np.full((3, 2), 0.5)
    assert mdp.values(policy).tolist() == [-2, 0, 0]
    assert mdp.occupancy(policy).tolist() == [2, np.inf, 0]
    assert mdp.policy_gradient(np.zeros((3, 2))).tolist() == [[-1, 1], [0, 0], [0, 0]]
    assert mdp.estimate_value(policy, 50_000).mean == pytest.approx(-2, abs=0.03)


@pytest.mark.parametrize(("exit_reward", "best"), [(1, 1), (-1, 0)])
def test_idling_for_ever_is_chosen_only_when_it_is_better(exit_reward, best):
    mdp = walk([[0, 1], [1, 1]], [[0, exit_reward], [0, 0]])
    assert mdp.values(mdp.optimal_policy())[0] == best


def test_a_return_that_diverges_is_refused():
    mdp = walk([[1], [2], [1]], [[0], [0], [3]])
    for ask in (mdp.values, mdp.policy_gradient, lambda policy: mdp.estimate_value(policy, 10)):
        with pytest.raises(ValueError, match=r"rewards\[2, 0\] is 3.0 and can be earned for ever"):
            ask(np.ones((3, 1)))


def test_episodes_too_long_to_sample_are_refused():
    with pytest.raises(ValueError, match="episodes average 1e\\+09 steps"):
        walk([[0]], [[1]], gamma=1 - 1e-9).estimate_value([[1]], 10)


@pytest.mark.parametrize("gamma", [0, 0.99, 1 - 1e-8])
@pytest.mark.parametrize("kind", ["mixing", "ring", "ending at once"])
def test_large_chains_are_solved_to_rounding_error(kind, gamma):
    rng = np.random.default_rng(0)
    moves = {
        "mixing": rng.dirichlet(np.ones(450), 450),
        "ring": np.roll(np.eye(450), 1, axis=1),
        "ending at once": np.zeros((450, 450)),
    }[kind]
    vector, matrix, resolvent = (
        rng.random(450),
        np.eye(450) - gamma * moves,
        Resolvent(moves, gamma),
    )
    accuracy = 1e-14 / (1 - gamma)
    assert resolvent.values(vector) == pytest.approx(np.linalg.solve(matrix, vector), accuracy)
    assert resolvent.visits(vector) == pytest.approx(np.linalg.solve(matrix.T, vector), accuracy)


def test_estimates_depend_on_the_seed_and_not_on_the_workers():
    mdp, policy = walk([[0, 1], [1, 0]], [[1, 0], [2, 5]], 0.9, 3), np.full((2, 2), 0.5)
    one, three = (mdp.estimate_value(policy, 6 * CHUNK + 1, 4, workers=n) for n in (1, 3))
    assert one == three != mdp.estimate_value(policy, 6 * CHUNK + 1, 5)


def test_the_standard_error_gives_its_usual_coverage():
    mdp, policy = walk([[0, 1], [1, 0]], [[1, 0], [2, 5]], 0.7), np.full((2, 2), 0.5)
    estimates = [mdp.estimate_value(policy, 500, seed) for seed in range(300)]
    exact = mdp.expected_return(policy)
    assert 0.91 < np.mean([abs(e.mean - exact) < 1.96 * e.standard_error for e in estimates]) < 0.99


GOOD = {
    "transitions": np.full((2, 1, 2), 0.5),
    "rewards": [[0], [1]],
    "start": [1, 0],
    "gamma": 0.5,
}


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("transitions", np.ones((2, 1, 1)), "transitions has shape [2, 1, 1]"),
        ("transitions", [[[1, 0]], [[0.5, 0.4]]], "transitions[1, 0] sums to 0.9, not 1"),
        ("transitions", [[[2, -1]], [[1, 0]]], "transitions[0, 0, 1] is -1.0"),
        ("transitions", [[[1, 0]], [[np.nan, 1]]], "transitions[1, 0, 0] is nan"),
        ("transitions", [[[1, 0]], [[1]]], "transitions is not a rectangular array"),
        ("rewards", [0, 1], "rewards has shape [2], but must have [2, 1]"),
        ("rewards", [[0], [np.inf]], "rewards[1, 0] is inf"),
        ("rewards", [["a"], ["b"]], "rewards is not a rectangular array of real numbers"),
        ("start", [1, 1], "start sums to 2, not 1"),
        ("gamma", 1.5, "gamma is 1.5"),
        ("horizon", 0, "horizon is 0"),
        ("horizon", 2.5, "horizon is 2.5"),
        ("terminated", [0, 2], "terminated[1] is 2.0"),
    ],
)
def test_a_malformed_problem_names_the_entry(name, value, message):
    with pytest.raises(ValueError, match=re.escape(message)):
        MDP(**{**GOOD, name: value})


def test_malformed_arguments_name_the_entry():
    mdp = MDP(**GOOD)
    with pytest.raises(ValueError, match=r"policy\[1\] sums to 0.5"):
        mdp.values([[1], [0.5]])
    with pytest.raises(ValueError, match=r"logits\[0\] is -inf for every action"):
        mdp.policy_gradient([[-np.inf], [0]])
    with pytest.raises(ValueError, match="samples is 1"):
        mdp.estimate_value([[1], [1]], 1)


def test_the_tables_are_copied():
    rewards = np.ones((2, 1))
    mdp = MDP(**{**GOOD, "rewards": rewards})
    rewards[:] = 0
    assert mdp.expected_return([[1], [1]]) == pytest.approx(2)
