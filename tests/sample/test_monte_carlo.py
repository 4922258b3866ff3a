import math

import numpy as np
import pytest

from derive import library
from derive.results import InternalError
from derive.sample import alias, monte_carlo, witness
from derive.sample.chunks import CHUNK
from derive.terms import Definition, Random, Step, as_term
from derive.terms.build import (
    PI,
    And,
    At,
    Cov,
    E,
    Eq,
    Gradient,
    Mean,
    Pr,
    Sum,
    Var,
    cases,
    exp,
    factorial,
    log,
    sigmoid,
    sqrt,
)
from derive.terms.declare import definition, distribution, function, random, variable
from derive.terms.domains import (
    INFINITY,
    NATURALS,
    POSITIVE,
    PROBABILITY,
    REALS,
    finite_set,
    values,
)
from derive.terms.term import AVERAGES


def coin(name, heads, *indices):
    density = lambda x: cases((Eq(x, 1), heads), otherwise=1 - heads)  # noqa: E731
    return random(name, values(0, 1), density, *indices)


def gaussian(x, mean):
    return exp(-((x - mean) ** 2) / 2) / sqrt(2 * PI)


theta, x, t = variable("theta"), variable("x"), variable("t", NATURALS)
gamma, unit = variable("gamma", PROBABILITY), variable("u", PROBABILITY)
X = coin("X", as_term(0.3))
Y = coin("Y", 0.2 + 0.6 * X)
HEADS = coin("H", sigmoid(theta))
NORMAL = random("N", REALS, lambda n: gaussian(n, 1))
CHILD = random("C", REALS, lambda c: gaussian(c, NORMAL))
TOSS = coin("T", as_term(0.3), t)
RETURN = Sum(gamma**t * TOSS[t], t, 0, INFINITY)
# A chain that starts at 0 and flips with probability 1/4.
S = Random("S", values(0, 1), (t.data,))
S.distribute(cases((Eq(S.value(), S[t - 1]), 0.75), otherwise=0.25), first=Eq(S.value(), 0))


@pytest.fixture(autouse=True)
def nothing_remembered():
    witness._sample.cache_clear()
    yield
    witness._sample.cache_clear()


def sample(term, samples=100_000, seed=0, facts=(), **options):
    return monte_carlo(Step(term, "=", as_term(0), facts), samples, seed, **options)


KNOWN = {
    "expectation": (E(10 * X), 3),
    "child": (Pr(Eq(Y, 1)), 0.38),
    "started at the parent": (E(Y, Eq(X, 1)), 0.8),
    "rejected on the child": (E(X, Eq(Y, 1)), 0.24 / 0.38),
    "rejected on an inequality": (E(X, X + Y > 0), 0.3 / 0.44),
    "between two conditions": (E(S[1], And(Eq(S[0], 0), Eq(S[2], 1))), 0.5),
    "variance": (Var(X), 0.21),
    "conditional variance": (Var(Y, Eq(X, 0)), 0.16),
    "covariance": (Cov(X, Y), 0.126),
    "inner expectation": (E(log(E(Y, X))), 0.3 * math.log(0.8) + 0.7 * math.log(0.2)),
    "through a name": (2 * definition("J", body=E(X)), 0.3),
    "at an index": (Sum(E(S[t]), t, 2, 4), 0.375),
    "series": (At(E(RETURN), gamma, 0.5), 0.6),
    "series of a chain": (E(Sum(0.5**t * S[t], t, 0, INFINITY)), 1 / 3),
    "covariance with a series": (At(Cov(TOSS[0], RETURN), gamma, 0.5), 0.21),
    "variance of a series": (At(Var(RETURN), gamma, 0.5), 0.28),
    "too many for one table": (E(Sum(TOSS[t], t, 1, 30)), 9),
    "Gaussian": (E(NORMAL**2), 2),
    "two Gaussians": (E(NORMAL * CHILD), 2),
    "exponential": (E(random("W", POSITIVE, lambda w: 2 * exp(-2 * w))), 0.5),
    "Poisson": (E(random("K", NATURALS, lambda k: exp(-3) * 3**k / factorial(k))), 3),
    "continuous mean": (Mean(unit, unit, 3 * unit**2), 0.75),
    "mean with a jump": (Mean(x > 1.5, x, gaussian(x, 1)), 0.30853753872598688),
    "mean that is not normalised": (Mean(unit, unit, as_term(4)), 2),
    "gradient": (At(Gradient(Pr(Eq(HEADS, 1)), theta), theta, 0), 0.25),
    "gradient of a logarithm": (At(Gradient(log(Pr(Eq(HEADS, 1))), theta), theta, 0), 0.5),
    "gradient of a mean": (At(Gradient(Mean(x**2, x, gaussian(x, theta)), theta), theta, 2), 4),
}


@pytest.mark.parametrize("name", KNOWN)
def test_estimates_land_on_known_values(name):
    term, expected = KNOWN[name]
    result = sample(term)
    assert result.samples == 100_000
    assert result.exact == pytest.approx(expected, rel=1e-6)
    assert 0 < result.standard_error < 0.05 * abs(expected)
    assert abs(result.estimate - expected) < 4 * result.standard_error
    assert result.interval[1] - result.interval[0] < 100 * result.standard_error


def test_only_a_step_without_an_average_has_no_estimate():
    assert sample(sigmoid(theta)) is None
    assert monte_carlo(Step(as_term(0.3), "=", E(X)), 1000).exact == pytest.approx(0.3)


def test_what_cannot_be_drawn_is_left_out():
    assert sample(E(X, Eq(X, 2))) is None
    assert sample(E(random("B", values(0, 1), lambda _: 0.9))) is None


def test_instances_meet_the_facts():
    result = sample(E(coin("Z", unit)), facts=(unit > 0.7,))
    assert result.exact > 0.7


def test_an_entry_of_a_table_can_be_the_variable():
    a = variable("a", finite_set("A"))
    logits, r = function("z", a), function("r", a)
    chosen = random("A", a.data.domain, lambda b: exp(logits(b)) / Sum(exp(logits(a)), a))
    assert "z" in sample(Gradient(E(r(chosen)), logits(a))).term


def test_a_probability_that_cannot_move_alone_is_sampled_without_its_gradient():
    a = variable("a", finite_set("A"))
    pi = distribution("pi", a)
    chosen = random("A", a.data.domain, pi)
    assert sample(Gradient(E(chosen), pi(a))).term == sample(E(chosen)).term


def test_the_trace_grows_to_the_estimate():
    result = sample(E(X))
    counts = [count for count, _, _ in result.trace]
    assert counts == sorted(set(counts)) and len(counts) > 5
    assert result.trace[-1] == (100_000, result.estimate, result.standard_error)


@pytest.mark.parametrize("name", ["rejected on the child", "series", "gradient of a logarithm"])
def test_intervals_have_their_stated_coverage(name):
    # A miss raises, at a rate of at most 1%. The standard error must give its usual 95% too.
    results = [sample(KNOWN[name][0], 2000, seed, error_rate=0.01) for seed in range(120)]
    scores = np.array([(r.estimate - r.exact) / r.standard_error for r in results])
    assert 0.89 <= np.mean(abs(scores) < 1.96) < 1
    assert 0.8 < scores.std() < 1.2 and abs(scores.mean()) < 0.5


def test_a_rare_event_raises_no_false_alarm():
    rare = E(1000 * coin("R", as_term(0.001)))
    assert any(sample(rare, 300, seed).estimate == 0 for seed in range(20))


@pytest.mark.parametrize("name", ["expectation", "series", "Gaussian", "gradient of a logarithm"])
def test_a_planted_bias_is_an_internal_error(name, monkeypatch):
    build = alias._entries

    def tilted(weights, bits):
        return build(weights**0.6, bits)

    monkeypatch.setattr(alias, "_entries", tilted)
    with pytest.raises(InternalError, match="exactly, but"):
        sample(KNOWN[name][0])


def test_the_side_that_is_not_reported_is_checked_too(monkeypatch):
    build = alias._entries
    monkeypatch.setattr(alias, "_entries", lambda weights, bits: build(weights**0.9, bits))
    fair = E(coin("F", as_term(0.5)))
    assert sample(fair).exact == 0.5
    with pytest.raises(InternalError):
        monte_carlo(Step(fair, ">", E(X)), 100_000)


def test_the_seed_matters_and_the_workers_do_not():
    term = KNOWN["rejected on the child"][0]
    one, three = (sample(term, 6 * CHUNK, workers=workers) for workers in (1, 3))
    assert one == three != sample(term, 6 * CHUNK, seed=1)


def has_average(term):
    bodies = [term, *(symbol.body for symbol in term.free if isinstance(symbol, Definition))]
    return any(part.op in {*AVERAGES, "mean"} for body in bodies for part in body.walk())


def test_every_built_in_step_with_an_average_is_sampled():
    steps = [step for page in library.load().values() for step in page.steps]
    wanted = [step for step in steps if has_average(step.left) or has_average(step.right)]
    assert len(wanted) > 50
    assert [step for step in wanted if monte_carlo(step, 20_000, seed=5) is None] == []
