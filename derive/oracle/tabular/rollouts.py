"""Sampled episodes of a tabular problem, a chunk of them at a time."""

import functools

import numpy as np

from derive.oracle.tabular.entries import Table
from derive.sample.alias import AliasTable, Outcomes
from derive.sample.chunks import in_chunks
from derive.sample.moments import Moments


class Walk:
    """One draw gives both the action and the next state. An episode that has ended sits in an
    extra last state, which pays nothing."""

    def __init__(
        self, policy: Table, onward: Table, ending: Table, rewards: Table, start: Table
    ) -> None:
        self._ended = len(start)
        policies = policy.reshape(-1, *rewards.shape)
        if ending.any():
            onward = np.pad(np.dstack([onward, ending]), ((0, 1), (0, 0), (0, 0)))
            onward[-1, :, -1] = 1
            policies = np.pad(policies, ((0, 0), (0, 1), (0, 0)), constant_values=1)
            rewards = np.pad(rewards, ((0, 1), (0, 0)))
        self._states = np.uint32(len(onward))
        self._start = AliasTable(start[None])
        self._tables = [
            AliasTable((stage[..., None] * onward).reshape(len(onward), -1)) for stage in policies
        ]
        self._rewards = rewards.T.ravel()

    def estimate(
        self, gamma: float, horizon: int | None, samples: int, seed: int, workers: int | None
    ) -> Moments:
        work = functools.partial(self._limited, gamma, horizon) if horizon else self._until_ended
        return sum(in_chunks(work, samples, [seed], workers), Moments())

    def _step(
        self, rng: np.random.Generator, time: int, states: Outcomes
    ) -> tuple[Table, Outcomes]:
        outcomes = self._tables[time % len(self._tables)].draw(rng, states)
        # An outcome is action · S + next state, and a reward is at action · S + state.
        index = outcomes // self._states
        index *= self._states
        outcomes -= index
        index += states
        return self._rewards.take(index, mode="wrap"), outcomes

    def _limited(self, gamma: float, horizon: int, rng: np.random.Generator, size: int) -> Moments:
        states, returns = self._start.draw(rng, np.zeros(size, np.uint32)), np.zeros(size)
        for time in range(horizon):
            rewards, states = self._step(rng, time, states)
            rewards *= gamma**time
            returns += rewards
        return Moments.of(returns)

    def _until_ended(self, rng: np.random.Generator, size: int) -> Moments:
        states, returns = self._start.draw(rng, np.zeros(size, np.uint32)), np.zeros(size)
        finished = Moments()
        while len(states):
            # Setting the ended episodes aside costs as much as several steps.
            for _ in range(8):
                rewards, states = self._step(rng, 0, states)
                returns += rewards
            going = states != self._ended
            finished += Moments.of(returns[~going])
            states, returns = states[going], returns[going]
        return finished
