"""Reading the transition table of one of Gymnasium's toy-text environments."""

from typing import Any

import numpy as np

from derive.oracle.tabular import entries
from derive.oracle.tabular.entries import Table


def read_table(env: Any) -> tuple[Table, Table, Table, Table]:
    """Transitions, expected rewards, the start, and the share of each transition that ends."""
    env = env.unwrapped
    for name in ("P", "initial_state_distrib"):
        if not hasattr(env, name):
            raise ValueError(f"{type(env).__name__} has no table: it lacks `{name}`")
    states, actions = int(env.observation_space.n), int(env.action_space.n)
    transitions, ending = np.zeros((2, states, actions, states))
    rewards = np.zeros((states, actions))
    for state, action in np.ndindex(states, actions):
        try:
            # A next state may be listed twice, and end the episode only once.
            for chance, following, reward, terminated in env.P[state][action]:
                at = state, action, entries.count("a next state", following, 0, states - 1)
                transitions[at] += float(entries.shares("a probability", chance, ()))
                ending[at] += chance * bool(terminated)
                rewards[state, action] += chance * reward
        except (LookupError, TypeError, ValueError) as error:
            raise ValueError(f"P[{state}][{action}] is missing or malformed: {error}") from None
    np.divide(ending, transitions, out=ending, where=transitions > 0)
    return transitions, rewards, env.initial_state_distrib, ending
