"""`MDP.policy_gradient` beside PyTorch's autograd through `linalg.solve`.

Both work in float64 on dense tables that are already in memory. A random problem forgets its start
at once and a grid does so slowly, which are the best and the usual case for our solver.
"""

import numpy as np

from benchmarks.timing import Row, side_by_side
from derive.oracle.tabular import MDP

STATES, ACTIONS, GAMMA = 2000, 4, 0.99


def grid() -> np.ndarray:
    """Four moves on a torus 40 cells wide."""
    steps = (1, -1, 40, -40)
    return np.stack([np.roll(np.eye(STATES), step, axis=1) for step in steps], axis=1)


def measure() -> list[Row]:
    dense = np.random.default_rng(1).dirichlet(np.ones(STATES), (STATES, ACTIONS))
    return [speed("random", dense), speed("on a grid", grid())]


def speed(kind: str, moves: np.ndarray) -> Row:
    import torch

    rng = np.random.default_rng(0)
    tables = moves, rng.normal(size=(STATES, ACTIONS)), rng.dirichlet(np.ones(STATES))
    logits, mdp = rng.normal(size=(STATES, ACTIONS)), MDP(*tables, GAMMA)
    transitions, rewards, start = map(torch.from_numpy, tables)
    identity = torch.eye(STATES, dtype=torch.float64)

    def ours() -> np.ndarray:
        return mdp.policy_gradient(logits)

    def theirs() -> np.ndarray:
        leaf = torch.tensor(logits, requires_grad=True)
        policy = leaf.softmax(dim=1)
        moves = torch.einsum("sa,sat->st", policy, transitions)
        values = torch.linalg.solve(identity - GAMMA * moves, (policy * rewards).sum(dim=1))
        (start @ values).backward()
        return leaf.grad.numpy()

    np.testing.assert_allclose(ours(), theirs(), atol=1e-12)
    work = f"`MDP.policy_gradient`, {STATES:,} states, {kind}"
    alternative = "PyTorch autograd through `linalg.solve`"
    return Row(work, alternative, *side_by_side(ours, theirs), faster=2)
