"""`MDP.estimate_value` beside JAX.

Our time includes building the alias tables. JAX is timed after compilation, with its tables ready,
in float32, and with whichever of two ways to draw, and whichever batch size, is fastest.
"""

import functools
import timeit
import tracemalloc
from collections.abc import Callable, Iterator

import numpy as np

from benchmarks.timing import Row, side_by_side
from derive.oracle.tabular import MDP

ACTIONS, STEPS, EPISODES = 4, 20, 1_000_000


def problem(states: int) -> tuple[MDP, np.ndarray]:
    rng = np.random.default_rng(0)
    transitions = rng.dirichlet(np.ones(states), (states, ACTIONS))
    rewards, start = rng.normal(size=(states, ACTIONS)), rng.dirichlet(np.ones(states))
    return MDP(transitions, rewards, start, 0.95, STEPS), rng.dirichlet(np.ones(ACTIONS), states)


def with_jax(mdp: MDP, policy: np.ndarray, bisect: bool, batch: int) -> Callable[[], float]:
    """Inverse-CDF draws, by comparing with a whole row or by bisection. On a CPU both are several
    times faster than `jax.random.categorical`."""
    import jax
    import jax.numpy as jnp

    def cumulative(table: np.ndarray) -> jax.Array:
        rows = table.reshape(-1, table.shape[-1]).cumsum(axis=1)
        rows[:, -1] = 2
        return jnp.asarray(rows, jnp.float32)

    starts, actions, moves = map(cumulative, (mdp.start, policy, mdp.transitions))
    rewards = jnp.asarray(mdp.rewards.ravel(), jnp.float32)

    def draw(table: jax.Array, rows: jax.Array, uniform: jax.Array) -> jax.Array:
        if not bisect:
            return (uniform[:, None] >= table[rows]).sum(axis=1)
        width, found = table.shape[1], jnp.zeros_like(rows)
        for bit in reversed(range((width - 1).bit_length())):
            probe = jnp.minimum(found + (1 << bit), width)
            found = jnp.where(uniform >= table.ravel()[rows * width + probe - 1], probe, found)
        return found

    def step(carry: tuple, inputs: tuple) -> tuple:
        (states, returns), (key, discount) = carry, inputs
        first, second = jax.random.uniform(key, (2, batch))
        pairs = states * ACTIONS + draw(actions, states, first)
        return (draw(moves, pairs, second), returns + discount * rewards[pairs]), None

    def episodes(key: jax.Array) -> jax.Array:
        keys = jax.random.split(key, STEPS + 1)
        states = draw(starts, jnp.zeros(batch, jnp.int32), jax.random.uniform(keys[0], (batch,)))
        inputs = keys[1:], mdp.gamma ** jnp.arange(STEPS)
        (_, returns), _ = jax.lax.scan(step, (states, jnp.zeros(batch)), inputs)
        return returns

    @jax.jit
    def estimate(key: jax.Array) -> tuple[jax.Array, jax.Array]:
        returns = jax.lax.map(episodes, jax.random.split(key, EPISODES // batch))
        return returns.mean(), returns.std()

    return lambda: float(estimate(jax.random.key(0))[0])


def speed(states: int, target: float) -> Row:
    mdp, policy = problem(states)
    ways = (True, False) if states <= 64 else (True,)
    rivals = [with_jax(mdp, policy, way, batch) for way in ways for batch in (50_000, EPISODES)]
    ours = functools.partial(mdp.estimate_value, policy, EPISODES)
    estimate = ours()
    for mean in (estimate.mean, *(rival() for rival in rivals)):
        assert abs(mean - mdp.expected_return(policy)) < 5 * estimate.standard_error
    theirs = min(rivals, key=lambda rival: timeit.timeit(rival, number=1))
    work = f"`MDP.estimate_value`, {states} states, a million episodes"
    return Row(work, "JAX `jit` + `scan`", *side_by_side(ours, theirs, 3), faster=target)


def peak_megabytes(episodes: int) -> float:
    mdp, policy = problem(16)
    tracemalloc.start()
    mdp.estimate_value(policy, episodes)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def measure() -> Iterator[Row]:
    yield speed(16, 2)
    yield speed(500, 1)
    work = "`MDP.estimate_value`, 10^8 episodes, peak memory"
    peaks = peak_megabytes(10**8), peak_megabytes(10**6)
    yield Row(work, "a million episodes", *peaks, within=1.5, unit="MB")
