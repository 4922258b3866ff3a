"""The small, uneven problems on which an estimator is tried, and all of their trajectories."""

from __future__ import annotations

import functools
import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import DTypeLike

from derive.oracle.tabular.entries import Table, softmax
from derive.oracle.tabular.mdp import MDP

# A problem that needs more calls of the estimator than this is left out.
MAX_CALLS = 20_000
# States, actions, horizon, γ, and whether episodes may end early. The smallest come first.
_SHAPES = (
    (1, 2, 1, 0.9, False),
    (2, 3, 1, 0.7, False),
    (2, 2, 2, 0.6, False),
    (3, 2, 3, 0.8, False),
    (2, 2, 4, 0.9, True),
)

Path = tuple[tuple[int, int], ...]


@dataclass(frozen=True)
class Problem:
    mdp: MDP
    horizon: int
    logits: Table
    ref_logits: Table

    def __str__(self) -> str:
        states, actions = self.logits.shape
        length = "≤" if self.mdp.terminated.any() else "="
        return f"S = {states}, A = {actions}, T {length} {self.horizon}, γ = {self.mdp.gamma:g}"

    @functools.cached_property
    def policy(self) -> Table:
        return softmax(self.logits)

    @functools.cached_property
    def reference(self) -> Table:
        return softmax(self.ref_logits)

    def changed(
        self, rewards: Table | None = None, gamma: float | None = None, horizon: int | None = None
    ) -> MDP:
        mdp = self.mdp
        return MDP(
            mdp.transitions,
            mdp.rewards if rewards is None else rewards,
            mdp.start,
            mdp.gamma if gamma is None else gamma,
            horizon or self.horizon,
            terminated=mdp.terminated,
        )

    @functools.cached_property
    def action_values(self) -> Table:
        """Q[t, s, a], which changes with the time that is left."""
        stages = range(self.horizon, 0, -1)
        return np.array([self.changed(horizon=left).action_values(self.policy) for left in stages])

    def groups(self, size: int) -> Iterator[tuple[float, tuple[Path, ...]]]:
        """Every group of independent trajectories from one first state, with its probability."""
        for state, chance in enumerate(self.mdp.start):
            for group in itertools.product(self._paths(state, self.horizon), repeat=size):
                chances, paths = zip(*group, strict=True)
                yield chance * math.prod(chances), paths

    def _paths(self, state: int, left: int) -> Iterator[tuple[float, Path]]:
        for action, chance in enumerate(self.policy[state]):
            onward = self.mdp.transitions[state, action] * (1 - self.mdp.terminated[state, action])
            ending = 1.0 if left == 1 else 1 - onward.sum()
            if ending > 1e-9:
                yield chance * ending, ((state, action),)
            for following in range(len(onward) if left > 1 else 0):
                for rest, path in self._paths(following, left - 1):
                    yield chance * onward[following] * rest, ((state, action), *path)

    def inputs(self, paths: Path | tuple[Path, ...], dtype: DTypeLike) -> dict[str, object]:
        """What an estimator may ask for, about one trajectory or a group of them."""
        states, actions = np.moveaxis(np.array(paths), -1, 0)
        times = np.arange(states.shape[-1])
        values = (self.policy * self.action_values).sum(axis=-1)[times, states]
        reals = {
            "logits": self.logits,
            "ref_logits": self.ref_logits,
            "rewards": self.mdp.rewards[states, actions],
            "values": values,
            "next_values": np.roll(values, -1, axis=-1) * (times < times[-1]),
            "action_values": self.action_values[times, states, actions],
        }
        rounded = {name: array.astype(dtype) for name, array in reals.items()}
        return {"states": states, "actions": actions, "gamma": self.mdp.gamma, **rounded}


def problems(horizon: int | None, group: int | None) -> Iterator[Problem]:
    for seed, (states, actions, steps, gamma, may_end) in enumerate(_SHAPES):
        length = horizon or steps
        paths = math.log(actions) + (length - 1) * math.log(states * actions)
        if math.log(states) + (group or 1) * paths > math.log(MAX_CALLS):
            continue
        rng = np.random.default_rng(seed)
        transitions = softmax(rng.normal(size=(states, actions, states)))
        rewards = rng.normal(1, 2, (states, actions)).round(2)
        # The reference likes what the policy does not: near each other, both KLs have one gradient.
        liking = rng.permuted(np.tile(np.linspace(-1, 1, actions), (states, 1)), axis=1)
        noise = rng.uniform(-0.7, 0.7, (2, states, actions))
        logits, ref_logits = (noise + np.array([liking / 2, -liking])).round(2)
        # The trajectories of a group are rows of one array, so they have one length.
        is_ragged = may_end and not (horizon or group)
        terminated = rng.uniform(0.1, 0.6, transitions.shape) * is_ragged
        start = softmax(rng.normal(size=states))
        mdp = MDP(transitions, rewards, start, gamma, length, terminated=terminated)
        yield Problem(mdp, length, logits, ref_logits)
