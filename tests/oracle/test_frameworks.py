"""PyTorch's and JAX's own functions pass. These tests are skipped where they are not installed."""

import pytest

from derive import oracle


def torch_functions(torch, dtype):
    from torch.distributions import Categorical, Normal, TanhTransform

    def tensor(array):
        return torch.tensor(array, dtype=dtype, requires_grad=True)

    def log_prob(logits, actions, temperature):
        scaled = tensor(logits) / temperature
        return -torch.nn.functional.cross_entropy(scaled, torch.tensor(actions), reduction="none")

    def score(logits, actions):
        leaf = tensor(logits)
        chosen = leaf.log_softmax(-1).gather(1, torch.tensor(actions)[:, None])
        return torch.autograd.grad(chosen.sum(), leaf)[0]

    def gaussian(mean, std, actions):
        return Normal(tensor(mean), tensor(std)).log_prob(tensor(actions)).sum(-1)

    def squashed(mean, std, pre_tanh):
        slope = TanhTransform().log_abs_det_jacobian(tensor(pre_tanh), None)
        return gaussian(mean, std, pre_tanh) - slope.sum(-1)

    def grpo(rewards):
        shifted = tensor(rewards) - tensor(rewards)[:, :1]
        return (shifted - shifted.mean(1, True)) / (shifted.std(1, keepdim=True) + 1e-6)

    def returns(rewards, terminated, gamma):
        rows = [0]
        for reward, goes_on in zip(tensor(rewards).flip(0), ~terminated[::-1], strict=True):
            rows.append(reward + gamma * torch.tensor(goes_on, dtype=dtype) * rows[-1])
        return rows[:0:-1]

    def k3(log_probs, ref_log_probs):
        gap = tensor(ref_log_probs) - tensor(log_probs)
        return gap.exp() - gap - 1

    return {
        "entropy": lambda logits: Categorical(logits=tensor(logits)).entropy(),
        "sigmoid": lambda x: tensor(x).sigmoid(),
        "log_prob": log_prob,
        "softmax_score": score,
        "gaussian_log_prob": gaussian,
        "tanh_gaussian_log_prob": squashed,
        "grpo": grpo,
        "returns": returns,
        "k3": k3,
    }


@pytest.mark.parametrize("name", ["float64", "float32", "bfloat16"])
def test_pytorch(name, failure):
    torch = pytest.importorskip("torch")
    dtype = getattr(torch, name)
    functions = torch_functions(torch, dtype)
    for quantity, fn in functions.items():
        assert oracle.check(fn, quantity, dtype=dtype)
    assert failure(functions["k3"], "k1", dtype=dtype).kind == "wrong value"


def test_jax_which_works_in_single_precision_whatever_it_is_given(passes):
    jax = pytest.importorskip("jax")
    passes(jax.jit(lambda logits: jax.nn.softmax(logits)), "softmax")
    passes(lambda x: jax.vmap(jax.grad(jax.nn.sigmoid))(x), "sigmoid_derivative")
