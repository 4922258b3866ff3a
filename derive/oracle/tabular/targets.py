"""What an estimator can be unbiased for. Each target is a value and its gradient by the logits.

They come from linear algebra, so they share nothing with the enumeration of trajectories.
"""

from collections.abc import Callable

import numpy as np

from derive.oracle.tabular.entries import Table
from derive.oracle.tabular.problems import Problem

Target = Callable[[Problem], tuple[float, Table]]


def _total(problem: Problem, rewards: Table, gamma: float = 1) -> tuple[float, Table]:
    """Rewards such as log π also move with the logits, but that part has mean zero."""
    mdp = problem.changed(rewards, gamma)
    return mdp.expected_return(problem.policy), mdp.policy_gradient(problem.logits)


def _visits(problem: Problem, policy: Table) -> Table:
    return problem.changed(gamma=1).occupancy(policy)[:, None]


def _per_step(problem: Problem, rewards: Table) -> tuple[float, Table]:
    """The same total, with a gradient that leaves the visits of each state as they are."""
    weights = _visits(problem, problem.policy) * problem.policy
    means = (problem.policy * rewards).sum(axis=1, keepdims=True)
    return (weights * rewards).sum(), weights * (rewards - means)


def _log_ratio(problem: Problem) -> Table:
    return np.log(problem.policy / problem.reference)


def _opposite_kl(problem: Problem, actor: Table) -> tuple[float, Table]:
    visits = _visits(problem, actor)
    value = -(visits * problem.reference * _log_ratio(problem)).sum()
    return value, visits * (problem.policy - problem.reference)


def _without_outer_discount(problem: Problem) -> tuple[float, Table]:
    policy, here, total = problem.policy, problem.mdp.start, np.zeros_like(problem.logits)
    onward = problem.mdp.transitions * (1 - problem.mdp.terminated)
    for worth in problem.action_values:
        weights = here[:, None] * policy
        total += weights * (worth - (policy * worth).sum(axis=1, keepdims=True))
        here = np.tensordot(weights, onward)
    return np.nan, total


TARGETS: dict[str, Target] = {
    "return": lambda p: _total(p, p.mdp.rewards, p.mdp.gamma),
    "undiscounted_return": lambda p: _total(p, p.mdp.rewards),
    "kl": lambda p: _total(p, _log_ratio(p)),
    "kl_per_step": lambda p: _per_step(p, _log_ratio(p)),
    "opposite_kl": lambda p: _opposite_kl(p, p.reference),
    "opposite_kl_per_step": lambda p: _opposite_kl(p, p.policy),
    "entropy": lambda p: _total(p, -np.log(p.policy)),
    "entropy_per_step": lambda p: _per_step(p, -np.log(p.policy)),
}

MISTAKES: dict[str, Target] = {
    "the discount γ^t on step t's score is missing": _without_outer_discount,
    "the mean is zero, as when k1 or a log-probability is differentiated as a loss": (
        lambda p: (0.0, np.zeros_like(p.logits))
    ),
}
