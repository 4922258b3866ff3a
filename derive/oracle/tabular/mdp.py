"""A finite Markov decision process, solved by linear algebra."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from derive.oracle.tabular import entries, rollouts
from derive.oracle.tabular.chain import States, leading_to, recurrent
from derive.oracle.tabular.entries import Table
from derive.oracle.tabular.resolvent import Resolvent
from derive.oracle.tabular.toy_text import read_table
from derive.sample.moments import Moments

if TYPE_CHECKING:
    from derive.oracle.tabular.environment import TabularEnv

MAX_HORIZON = 100_000
MAX_EPISODE = 1_000_000
# A relative gain that rounding could explain.
_TIE = 1e-12


class MDP:
    """`transitions[s, a, s']`, expected `rewards[s, a]` and the law of the first state.

    An episode lasts `horizon` steps, or without one until it ends: `terminated`, shaped [S] by
    the state entered or [S, A, S], is the chance that a transition is the last. A policy is
    `policy[s, a]`; with a horizon it may also be `policy[t, s, a]`.
    """

    def __init__(
        self,
        transitions: ArrayLike,
        rewards: ArrayLike,
        start: ArrayLike,
        gamma: float,
        horizon: int | None = None,
        *,
        terminated: ArrayLike | None = None,
    ) -> None:
        transitions = entries.table("transitions", transitions)
        shape = transitions.shape
        if len(shape) != 3 or shape[0] != shape[2] or 0 in shape:
            raise ValueError(f"transitions has shape {list(shape)}, but must have [S, A, S]")
        self.transitions = entries.distributions("transitions", transitions)
        self.rewards = entries.table("rewards", rewards, shape[:2])
        entries.require(np.isfinite(self.rewards), "rewards", self.rewards, "is {}, not finite")
        self.start = entries.distributions("start", start, shape[:1])
        self.gamma = float(entries.shares("gamma", gamma, ()))
        self.horizon = (
            None if horizon is None else entries.count("horizon", horizon, 1, MAX_HORIZON)
        )
        ending = np.zeros(shape[0]) if terminated is None else terminated
        ending = entries.shares("terminated", ending, shape[:1], shape)
        self.terminated = np.broadcast_to(ending, shape)
        self._onward = self.transitions * (1 - ending) if ending.any() else self.transitions
        self._ending = np.einsum("sat,sat->sa", self.transitions, self.terminated)
        for array in (self.transitions, self.rewards, self.start):
            array.flags.writeable = False

    def __repr__(self) -> str:
        states, actions = self.rewards.shape
        return (
            f"MDP({states} states, {actions} actions, gamma={self.gamma}, horizon={self.horizon})"
        )

    @staticmethod
    def from_gymnasium(env: Any, gamma: float, horizon: int | None = None) -> MDP:
        """Read a toy-text environment's table. Its time limit is not in the table."""
        transitions, rewards, start, terminated = read_table(env)
        return MDP(transitions, rewards, start, gamma, horizon, terminated=terminated)

    def to_gymnasium(self, record: bool = False) -> TabularEnv:
        """An environment whose time limit is the horizon. It needs the `gymnasium` extra."""
        from derive.oracle.tabular.environment import TabularEnv

        return TabularEnv(self, record)

    def values(self, policy: ArrayLike) -> Table:
        """V[s]: the expected discounted return of an episode that starts in s."""
        return self._values(self._policy(policy))[0]

    def action_values(self, policy: ArrayLike) -> Table:
        """Q[s, a]: the same, when the episode's first action is a."""
        return self._backup(self._values(self._policy(policy))[1])

    def advantages(self, policy: ArrayLike) -> Table:
        """Q[s, a] - V[s]."""
        now, later = self._values(self._policy(policy))
        return self._backup(later) - now[:, None]

    def expected_return(self, policy: ArrayLike) -> float:
        return float(self.start @ self.values(policy))

    def occupancy(self, policy: ArrayLike) -> Table:
        """d[s]: the sum over t of γ^t P(S_t = s), not normalised. With γ = 1 it may be infinite."""
        policy = self._policy(policy)
        if self.horizon:
            return np.sum(list(self._forward(policy)), axis=0)
        resolvent, endless = self._resolvent(policy)
        visits = resolvent.visits(self.start)
        if endless.any():
            visits[endless & leading_to(self._moves(policy).T > 0, self.start > 0)] = np.inf
        return visits

    def policy_gradient(self, logits: ArrayLike) -> Table:
        """The gradient of the expected return by `logits[s, a]`, under their softmax."""
        policy = entries.softmax(entries.table("logits", logits, self.rewards.shape))
        if self.horizon:
            visits = np.array(list(self._forward(policy)))
            later = np.array(list(self._backward(policy))[-2::-1])
            slopes = visits.sum(axis=0)[:, None] * self.rewards
            slopes += self.gamma * np.matmul(self._onward, (visits.T @ later)[..., None])[..., 0]
        else:
            resolvent, values = self._solve(policy)
            slopes = resolvent.visits(self.start)[:, None] * self._backup(values)
        return policy * (slopes - (policy * slopes).sum(axis=1, keepdims=True))

    def optimal_policy(self) -> Table:
        """A policy with the highest value in every state: [S, A], or [T, S, A] with a horizon."""
        choices = np.eye(self.rewards.shape[1])
        if self.horizon:
            plan, values = [], np.zeros_like(self.start)
            for _ in range(self.horizon):
                worth = self._backup(values)
                plan.append(choices[worth.argmax(axis=1)])
                values = worth.max(axis=1)
            return np.array(plan[::-1])
        # With γ = 1 a tie may be a loop that never collects the reward, so only gains count.
        policy, tried = self._first_guess(), set()
        while policy.tobytes() not in tried:
            tried.add(policy.tobytes())
            values = self._solve(policy)[1]
            worth = self._backup(values)
            gains = worth.max(axis=1) - (policy * worth).sum(axis=1)
            better = gains > _TIE * abs(values).max()
            policy[better] = choices[worth.argmax(axis=1)[better]]
        return policy

    def estimate_value(
        self, policy: ArrayLike, samples: int, seed: int = 0, *, workers: int | None = None
    ) -> Moments:
        """The `.mean` return of sampled episodes, and its `.standard_error`."""
        policy = self._policy(policy)
        samples, seed = entries.count("samples", samples, 2), entries.count("seed", seed, 0)
        workers = None if workers is None else entries.count("workers", workers, 1)
        onward, ending = self._onward, self._ending
        if not self.horizon:
            # Ending with chance 1 - γ stands in for the discount, so that no return is cut short.
            resolvent, endless = self._resolvent(policy)
            self._require_finite(policy, endless)
            longest = resolvent.values(np.ones_like(self.start))[self.start > 0].max()
            if longest > MAX_EPISODE:
                raise ValueError(f"episodes average {longest:.3g} steps: over {MAX_EPISODE:,}")
            onward = self.gamma * onward * ~endless
            ending = 1 - self.gamma * (1 - ending - self._onward @ endless)
        walk = rollouts.Walk(policy, onward, ending.clip(0), self.rewards, self.start)
        return walk.estimate(self.gamma, self.horizon, samples, seed, workers)

    def _policy(self, policy: ArrayLike) -> Table:
        shape = self.rewards.shape
        timed = [(self.horizon, *shape)] if self.horizon else []
        return entries.distributions("policy", policy, shape, *timed)

    def _moves(self, policy: Table) -> Table:
        return np.matmul(policy[:, None, :], self._onward)[:, 0]

    def _ahead(self, values: Table) -> Table:
        return (self._onward.reshape(-1, len(values)) @ values).reshape(self.rewards.shape)

    def _backup(self, values: Table) -> Table:
        return self.rewards + self.gamma * self._ahead(values)

    def _stages(self, policy: Table) -> Table:
        return np.broadcast_to(policy, (self.horizon or 0, *self.rewards.shape))

    def _backward(self, policy: Table) -> Iterator[Table]:
        """The values with 0, 1, ..., `horizon` steps to go."""
        values = np.zeros_like(self.start)
        yield values
        for stage in self._stages(policy)[::-1]:
            values = (stage * self._backup(values)).sum(axis=1)
            yield values

    def _forward(self, policy: Table) -> Iterator[Table]:
        """γ^t P(S_t = s) at each step."""
        here = self.start
        for stage in self._stages(policy):
            yield here
            here = self.gamma * np.tensordot(here[:, None] * stage, self._onward)

    def _values(self, policy: Table) -> tuple[Table, Table]:
        """The values at the first step and at the second."""
        if not self.horizon:
            values = self._solve(policy)[1]
            return values, values
        second, first = deque(self._backward(policy), maxlen=2)
        return first, second

    def _resolvent(self, policy: Table) -> tuple[Resolvent, States]:
        """The chain, stopped at the states where undiscounted episodes stay for ever."""
        moves, endless = self._moves(policy), np.zeros(len(policy), bool)
        if self.gamma == 1:
            endless = recurrent(moves > 0, (policy * self._ending).any(axis=1))
            moves[endless] = 0
        return Resolvent(moves, self.gamma), endless

    def _require_finite(self, policy: Table, endless: States) -> None:
        earning = endless[:, None] & (policy > 0) & (self.rewards != 0)
        complaint = "is {} and can be earned for ever: give a horizon, or a gamma below 1"
        entries.require(~earning, "rewards", self.rewards, complaint)

    def _solve(self, policy: Table) -> tuple[Resolvent, Table]:
        resolvent, endless = self._resolvent(policy)
        self._require_finite(policy, endless)
        return resolvent, resolvent.values((policy * self.rewards).sum(axis=1))

    def _first_guess(self) -> Table:
        """Any action, but one that can earn nothing for ever where there is one.

        Undiscounted, idling beats paying to end, and yet ties with it until it is chosen.
        """
        idle = self.rewards == 0
        while (leaves := idle & (self._ahead(1.0 * ~idle.any(axis=1)) > 0)).any():
            idle &= ~leaves
        allowed = idle | ~idle.any(axis=1, keepdims=True)
        return allowed / allowed.sum(axis=1, keepdims=True)
