import inspect

import numpy as np
import pytest

from derive.library import load


def step(name, label):
    return load(name)[name][label]


def test_a_closed_form_takes_arrays():
    mean = step("coin", "mean")
    for side in ("left", "right"):
        assert mean.numpy(side)(p=[[0.1], [0.3]]) == pytest.approx(np.array([[1.0], [3.0]]))


def test_a_policy_is_a_function_of_its_parameter():
    def coin(theta):
        return np.array([1, np.exp(-theta)]) / (1 + np.exp(-theta))

    for side in ("left", "right"):
        gradient = step("one-step", "theorem").numpy(side)
        assert gradient(pi=coin, r=[10, 0], theta=[0, 2]) == pytest.approx([2.5, 1.0499358])
    with pytest.raises(TypeError, match="must be a function"):
        gradient(pi=[0.5, 0.5], r=[10, 0], theta=0)
    with pytest.raises(ValueError, match="does not fit"):
        gradient(pi=coin, r=[10, 0, 3], theta=0)
    with pytest.raises(TypeError, match="theta"):
        gradient(pi=coin, r=[10, 0])


def test_the_value_of_a_state_agrees_with_a_linear_solve():
    rng = np.random.default_rng(0)
    joint, pi, rewards = rng.random((3, 2, 3, 2)), rng.random((2, 3)), np.array([-1.0, 2.5])
    joint, pi = joint / joint.sum((0, 1)), pi / pi.sum(0)
    moves = np.einsum("nrsa,as->sn", joint, pi)
    solved = np.linalg.solve(np.eye(3) - 0.9 * moves, np.einsum("nrsa,as,r->s", joint, pi, rewards))
    value = step("bellman", "v").numpy("left")
    assert list(inspect.signature(value).parameters) == ["P", "R_set", "gamma", "pi", "rho_0", "s"]
    found = value(P=joint, R_set=rewards, gamma=0.9, pi=pi, rho_0=[0.2, 0.3, 0.5], s=[0, 1, 2])
    assert found == pytest.approx(solved)


def test_a_path_is_an_array_over_time():
    discounted = step("returns", "recursion").numpy("left")
    assert discounted(R=[1, 2, 0], R_set=[0, 1, 2], gamma=0.5, t=0) == pytest.approx(2)
    n_step = step("td", "n-step").numpy()
    path = {"R": [1, 2], "R_set": [1, 2], "S": [0, 1, 1], "v": [3, 8], "gamma": 0.5, "t": 0}
    assert n_step(**path, n=2) == pytest.approx(1 + 0.5 * 2 + 0.25 * 8 - 3)
    with pytest.raises(ValueError, match="no entry"):
        n_step(**path, n=3)
