"""Each implementation is right, except for the one fault that it is asked to have."""

from functools import partial

import numpy as np
import pytest


def backwards(terms, decay):
    total, result = 0, np.zeros_like(terms)
    for t in reversed(range(len(terms))):
        total = result[t] = terms[t] + decay[t] * total
    return result


def returns(rewards, terminated, gamma, fault=None):
    if fault == "divides by powers":
        powers = gamma ** np.arange(len(rewards), dtype=rewards.dtype)[:, None] if gamma else 1
        return backwards(rewards * powers, ~terminated * (gamma > 0)) / powers
    result = backwards(rewards, gamma * (~terminated | (fault == "no cut")))
    if fault == "reshaped":
        return result.T.reshape(rewards.shape)
    if fault == "flattened":
        flat = backwards(rewards.T.ravel(), gamma * ~terminated.T.ravel())
        return flat.reshape(rewards.T.shape).T
    return result.squeeze() if fault == "squeezed" else result


def gae(rewards, values, next_values, terminated, truncated, gamma, lam, fault=None):
    done = terminated | truncated
    if fault == "flags early":
        done, terminated = (np.vstack([x[1:], x[:1] & False]) for x in (done, terminated))
    if fault == "reset value":
        next_values = np.vstack([values[1:], next_values[-1:]])
    if fault == "zero is unset":
        lam = lam or 0.95
    if fault == "any column ends":
        done = done | done.any(axis=1, keepdims=True)
    if fault == "rewards clipped":
        rewards = rewards.clip(-10, 10)
    if fault == "chunks":
        done = done | (np.arange(len(done)) % 16 == 15)[:, None]
    stops = {"terminal": done, "outranks": terminated & ~truncated, "never": done & False}
    cuts = terminated if fault == "trace runs on" else done
    errors = rewards + gamma * next_values * ~stops.get(fault, terminated) - values
    decay = lam if fault == "no discount" else gamma * lam
    return backwards(errors, decay * ~cuts) + (values if fault == "target" else 0)


def n_step(rewards, next_values, terminated, truncated, gamma, n, fault=None):
    result = np.zeros_like(rewards)
    for t, b in np.ndindex(rewards.shape):
        for k in range(t, min(t + n + (fault == "one more"), len(rewards))):
            result[t, b] += gamma ** (k - t) * rewards[k, b]
            if terminated[k, b] or (truncated[k, b] and fault != "runs on"):
                break
        power = {"once": 1, "always n": n}.get(fault, k - t + 1)
        result[t, b] += gamma**power * next_values[k, b] * ~terminated[k, b]
    return result


def td_target(rewards, next_values, terminated, truncated, gamma, fault=None):
    return rewards + gamma * next_values * ~(terminated | truncated if fault else terminated)


def td_error(rewards, values, next_values, discounts):
    return rewards + discounts * next_values - values


def lambda_returns(rewards, next_values, discounts, dones, lam):
    goes_on = lam * ~dones
    goes_on[-1] = 0
    return backwards(rewards + discounts * (1 - goes_on) * next_values, discounts * goes_on)


def vtrace(rewards, values, next_values, discounts, dones, ratios, rho_bar, c_bar, fault=None):
    rho, c = (
        np.minimum(ratios, rho_bar),
        np.minimum(ratios, rho_bar if fault == "one bar" else c_bar),
    )
    c = np.roll(c, -1, axis=0) if fault == "next ratio" else c
    errors = rho * td_error(rewards, values, next_values, discounts)
    return values + backwards(errors, discounts * c * ~dones)


def vtrace_advantages(rewards, values, next_values, terminated, dones, ratios, gamma, fault=None):
    discounts = gamma * ~terminated
    targets = vtrace(rewards, values, next_values, discounts, dones, ratios, 1, 1)
    after = np.vstack([targets[1:], next_values[-1:]])
    after = after if fault == "next episode" else np.where(dones, next_values, after)
    after = next_values if fault == "critic" else after
    return np.minimum(ratios, 1) * (rewards + discounts * after - values)


def token_gae(rewards, values, mask, gamma, lam, fault=None):
    result, after, trace = np.zeros_like(rewards), 0, 0
    for t in reversed(range(rewards.shape[1])):
        kept = mask[:, t]
        new = rewards[:, t] + gamma * after - values[:, t] + gamma * lam * trace
        after = values[:, t] if fault == "reads padding" else np.where(kept, values[:, t], after)
        trace = result[:, t] = np.where(kept, new, 0 if fault == "holes cut" else trace)
    return result


RIGHT = {
    "returns": returns,
    "gae": gae,
    "n_step_returns": n_step,
    "td_target": td_target,
    "td_error": td_error,
    "lambda_returns": lambda_returns,
    "vtrace": vtrace,
    "vtrace_advantages": vtrace_advantages,
    "token_gae": token_gae,
}


@pytest.mark.parametrize("quantity", RIGHT)
def test_right_code_passes(quantity, passes):
    passes(RIGHT[quantity], quantity)


@pytest.mark.parametrize(
    ("quantity", "fault", "steps", "match"),
    [
        ("returns", "reshaped", 2, None),
        ("returns", "flattened", 1, None),
        ("returns", "squeezed", 1, None),
        ("returns", "no cut", 2, "into the next episode"),
        ("returns", "divides by powers", 200, None),
        ("gae", "flags early", 1, "one step early"),
        ("gae", "terminal", 1, "truncation='terminal'"),
        ("gae", "outranks", 1, "outranks"),
        ("gae", "never", 1, "a true ending is bootstrapped"),
        ("gae", "reset value", 2, "next episode's first state"),
        ("gae", "trace runs on", 2, "past a time limit"),
        ("gae", "no discount", 2, "the trace is not discounted"),
        ("gae", "target", 1, "lambda_returns"),
        ("gae", "zero is unset", 2, None),
        ("gae", "any column ends", 2, None),
        ("gae", "rewards clipped", 1, None),
        ("gae", "chunks", 17, None),
        ("n_step_returns", "once", 2, "only once"),
        ("n_step_returns", "always n", 1, "n times"),
        ("n_step_returns", "runs on", 2, "past a time limit"),
        ("n_step_returns", "one more", 2, None),
        ("td_target", "time limit", 1, "truncation='terminal'"),
        ("vtrace", "one bar", 2, None),
        ("vtrace", "next ratio", 2, None),
        ("vtrace_advantages", "next episode", 2, None),
        ("vtrace_advantages", "critic", 2, "from the critic"),
        ("token_gae", "reads padding", 2, "masked tokens are read"),
        ("token_gae", "holes cut", 3, None),
    ],
)
def test_faults_are_caught_shrunk_and_named(quantity, fault, steps, match, failure):
    error = failure(partial(RIGHT[quantity], fault=fault), quantity)
    assert len(error.inputs["rewards"]) <= steps
    assert match in error.matches if match else error.matches is None, error


def test_a_matrix_of_weights_with_flags_in_single_precision_passes(passes):
    def vectorised(rewards, values, next_values, terminated, dones, gamma, lam):
        errors = rewards + gamma * (1 - terminated.astype("float32")) * next_values - values
        episode = np.cumsum(dones, axis=0) - dones
        lag = np.arange(len(rewards)) - np.arange(len(rewards))[:, None]
        weights = np.triu((gamma * lam) ** abs(lag)).astype(rewards.dtype)
        return np.einsum("tk,tkb,kb->tb", weights, episode[:, None] == episode, errors)

    passes(vectorised, "gae")


def test_start_flags_and_a_last_value(passes, failure):
    def buffer(rewards, values, episode_starts, last_value, last_dones, gamma, lam):
        goes_on = ~np.vstack([episode_starts[1:], last_dones])
        errors = rewards + gamma * goes_on * np.vstack([values[1:], last_value]) - values
        return backwards(errors, gamma * lam * goes_on)

    passes(buffer, "gae", truncation="terminal")
    passes(buffer, "gae", truncated=False)
    assert failure(buffer, "gae").matches == "another convention: truncation='terminal'"


def test_layouts(passes, failure):
    def transposed(rewards, terminated, gamma):
        return returns(rewards.T, terminated.T, gamma).T

    def single(rewards, terminated, gamma):
        assert rewards.ndim == 1
        return returns(rewards, terminated, gamma)

    for layout, fn in (("batch_major", transposed), ("single", single)):
        passes(fn, "returns", layout=layout)
        assert failure(fn, "returns").matches == f"another convention: layout={layout!r}"


def test_a_worked_example(failure):
    inputs = {
        "rewards": [[1], [2], [3]],
        "values": [[1], [2], [2]],
        "next_values": [[2], [9], [4]],
        "truncated": [[0], [1], [0]],
        "gamma": 0.5,
        "lam": 0.5,
    }
    error = failure(lambda rewards: rewards, "gae", inputs=inputs)
    assert error.expected.tolist() == [[2.125], [4.5], [3]]
