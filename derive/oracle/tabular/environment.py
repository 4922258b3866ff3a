"""A tabular problem as a Gymnasium environment, which knows what a collector should find."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from derive.oracle.tabular import entries
from derive.oracle.tabular.entries import Table

try:
    import gymnasium
except ImportError as error:
    raise ImportError("this needs Gymnasium: install derive's `gymnasium` extra") from error

if TYPE_CHECKING:
    from derive.oracle.tabular.mdp import MDP


class Transition(NamedTuple):
    state: int
    action: int
    reward: float
    next_state: int
    terminated: bool
    truncated: bool


class TabularEnv(gymnasium.Env):
    """An episode also terminates on entering a state that no action leaves or is paid in.

    With `record`, `history` keeps every transition.
    """

    def __init__(self, mdp: MDP, record: bool = False) -> None:
        states, actions = mdp.rewards.shape
        self.mdp, self._record = mdp, record
        self.history: list[Transition] = []
        self.observation_space = gymnasium.spaces.Discrete(states)
        self.action_space = gymnasium.spaces.Discrete(actions)
        stays = mdp.transitions.diagonal(axis1=0, axis2=2).T == 1
        self._absorbing = (stays & (mdp.rewards == 0)).all(axis=1)
        self._state: int | None = None
        self._time = 0

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[int, dict[str, Any]]:
        super().reset(seed=seed)
        if self.history and self._state is not None and self._time:
            self.history[-1] = self.history[-1]._replace(truncated=True)
        self._state, self._time = self._draw(self.mdp.start), 0
        return self._state, {}

    def step(self, action: int) -> tuple[int, float, bool, bool, dict[str, Any]]:
        mdp, state = self.mdp, self._state
        if state is None:
            raise gymnasium.error.ResetNeeded("no episode is running: call `reset`")
        if not self.action_space.contains(action):
            raise ValueError(f"action is {action!r}, which is not in {self.action_space}")
        action = int(action)
        following, reward = self._draw(mdp.transitions[state, action]), mdp.rewards[state, action]
        ends = self.np_random.random() < mdp.terminated[state, action, following]
        self._time += 1
        # Gymnasium allows no time limit of one step, so a bandit's episode terminates.
        ends = bool(ends or self._absorbing[following] or mdp.horizon == 1)
        flags = ends, 1 < self._time == mdp.horizon
        self._state = None if any(flags) else following
        if self._record:
            self.history.append(Transition(state, action, float(reward), following, *flags))
        return following, float(reward), *flags, {}

    def advantages(self, values: ArrayLike, lam: float) -> Table:
        """GAE for each transition in `history`, given a critic's `values[s]`.

        It bootstraps at a time limit, at a reset in mid-episode and after the last transition.
        """
        if not self.history:
            raise ValueError("nothing is recorded: use `to_gymnasium(record=True)`, and take steps")
        values = entries.table("values", values, self.mdp.start.shape)
        decay = self.mdp.gamma * entries.shares("lam", lam, ())
        states, _, rewards, following, terminated, truncated = map(
            np.array, zip(*self.history, strict=True)
        )
        errors = rewards + self.mdp.gamma * values[following] * ~terminated - values[states]
        episodes = np.split(errors, np.flatnonzero(terminated | truncated) + 1)
        # The defining forward sum, and not the backward loop that collectors share.
        return np.array(
            [e[t:] @ decay ** np.arange(len(e) - t) for e in episodes for t in range(len(e))]
        )

    def _draw(self, chances: Table) -> int:
        return int(self.np_random.choice(len(chances), p=chances))
