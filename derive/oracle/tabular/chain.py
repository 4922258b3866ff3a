"""Where a Markov chain can go, given which of its moves are possible."""

import numpy as np
from numpy.typing import NDArray

States = NDArray[np.bool_]


def leading_to(edges: NDArray[np.bool_], goals: States) -> States:
    """The states with a path to one of the goals, and the goals."""
    found, frontier = goals.copy(), goals
    while frontier.any():
        frontier = edges[:, frontier].any(axis=1) & ~found
        found |= frontier
    return found


def recurrent(edges: NDArray[np.bool_], exits: States) -> States:
    """The states to which the chain returns for ever, where it may end from the exits."""
    found = np.zeros_like(exits)
    unknown = ~leading_to(edges, exits)
    while unknown.any():
        state = np.arange(len(edges)) == unknown.argmax()
        ahead, behind = leading_to(edges.T, state), leading_to(edges, state)
        if behind[ahead].all():
            found |= ahead
        unknown &= ~behind
    return found
