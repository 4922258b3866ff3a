import numpy as np
import pytest

from derive.oracle.tabular import MDP

gymnasium = pytest.importorskip("gymnasium")


def read(name, gamma=1, horizon=None):
    return MDP.from_gymnasium(gymnasium.make(name), gamma, horizon)


def test_frozen_lake():
    lake, uniform = read("FrozenLake-v1"), np.full((16, 4), 0.25)
    assert lake.values(uniform)[0] == pytest.approx(483 / 34649, rel=1e-13)
    assert lake.values(lake.optimal_policy())[0] == pytest.approx(14 / 17)
    estimate = lake.estimate_value(uniform, 200_000)
    assert abs(estimate.mean - 483 / 34649) < 4 * estimate.standard_error


def test_a_goal_that_is_not_absorbing_still_ends_the_episode():
    cliff = read("CliffWalking-v1")
    assert cliff.expected_return(cliff.optimal_policy()) == pytest.approx(-13)
    assert cliff.estimate_value(cliff.optimal_policy(), 100).mean == -13


def test_tables_that_are_missing_or_malformed():
    with pytest.raises(ValueError, match="BlackjackEnv has no table"):
        read("Blackjack-v1")
    env = gymnasium.make("FrozenLake-v1")
    env.unwrapped.P[3][1] = [(1.0, -1, 0, False)]
    with pytest.raises(ValueError, match=r"P\[3\]\[1\].*a next state is -1"):
        MDP.from_gymnasium(env, 1)


def uneven():
    rng = np.random.default_rng(0)
    tables = rng.dirichlet(np.ones(3), (3, 2)), rng.normal(size=(3, 2)), [0.2, 0.5, 0.3]
    return MDP(*tables, 0.9, horizon=3, terminated=[0, 0, 0.5])


@pytest.mark.filterwarnings("ignore:.*not having a spec")
@pytest.mark.parametrize("make", [uneven, lambda: read("FrozenLake-v1", horizon=1)])
def test_the_environment_passes_check_env(make):
    from gymnasium.utils.env_checker import check_env

    check_env(make().to_gymnasium())


def test_episodes_of_the_environment_have_the_exact_mean_return():
    mdp = uneven()
    env, returns = mdp.to_gymnasium(), np.zeros(3000)
    for episode in range(len(returns)):
        env.reset(seed=episode)
        for time in range(3):
            _, reward, terminated, truncated, _ = env.step(1)
            returns[episode] += mdp.gamma**time * reward
            assert truncated == (time == 2)
            if terminated:
                break
    exact = mdp.expected_return([[0, 1]] * 3)
    assert abs(returns.mean() - exact) < 4 * returns.std() / len(returns) ** 0.5
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(0)


def collect(env, values, fault):
    """Forty steps of a usual collector, and their advantages at λ = 0.8."""
    state, steps = env.reset(seed=0)[0], []
    for time in range(40):
        following, reward, terminated, truncated, _ = env.step(time % 2)
        done, final = terminated or truncated, following
        following = env.reset()[0] if done else following
        ahead = values[following if fault == "reset state" else final]
        ahead *= not (done if fault == "time limit as ending" else terminated)
        cut = terminated if fault == "trace crosses a time limit" else done
        steps.append((reward + 0.9 * ahead - values[state], cut))
        state = following
    advantages = [0]
    for error, cut in reversed(steps):
        advantages.append(error + 0.72 * advantages[-1] * (not cut))
    return advantages[:0:-1]


@pytest.mark.parametrize(
    "fault", [None, "reset state", "time limit as ending", "trace crosses a time limit"]
)
def test_known_advantages_tell_a_right_collector_from_a_wrong_one(fault):
    env, values = uneven().to_gymnasium(record=True), [1.0, -2.0, 3.5]
    found = collect(env, values, fault)
    assert np.allclose(found, env.advantages(values, 0.8)) == (fault is None)


def test_the_collector_of_stable_baselines3():
    sb3, torch = pytest.importorskip("stable_baselines3"), pytest.importorskip("torch")
    env = uneven().to_gymnasium(record=True)
    model = sb3.A2C("MlpPolicy", env, n_steps=50, gamma=0.9, gae_lambda=0.8, seed=0)
    values = model.policy.predict_values(torch.arange(3)).detach().numpy().ravel()
    model.learn(50)
    found = model.rollout_buffer.advantages.ravel()
    assert found == pytest.approx(env.advantages(values, 0.8), abs=1e-5)
