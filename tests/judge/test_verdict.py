import pytest

from derive.api import INFINITY, POSITIVE, Bandit, E, Sum, exp, log, number, sqrt, variable
from derive.judge import judge, verdict
from derive.results import InternalError, Proof
from derive.terms import Step

x, size, k = variable("x"), variable("b", POSITIVE), variable("k")
SQUARE = Step((x + 1) ** 2, "=", x**2 + 2 * x + 1)


@pytest.fixture
def proving(monkeypatch):
    """Replaces the prover by one that always gives this answer."""
    return lambda answer: monkeypatch.setattr(verdict, "prove", lambda step, lemmas: answer)


def test_a_true_step_is_proved_with_its_rules():
    result = judge(SQUARE)
    assert (result.verdict, result.latex) == ("proved", "(x + 1)^{2} = x^{2} + 2 x + 1")
    assert result.proof.rules


def test_without_a_proof_it_is_tested(proving):
    proving(None)
    assert judge(SQUARE).message == "it held in all 24 instances"


def test_a_false_step_gets_both_values_and_the_instance():
    example = judge(Step((x + 1) ** 2, "=", x**2 + 1)).counterexample
    value = int(dict(example.instance)["x"])
    assert (int(example.left), int(example.right)) == ((value + 1) ** 2, value**2 + 1)


def test_a_rounded_decimal_is_never_proved(proving):
    proving(Proof(("algebra",)))
    result = judge(Step(exp(1), "~", number(2.718)))
    assert (result.verdict, result.message) == ("tested", "it holds to its printed digits")


@pytest.mark.parametrize(
    ("step", "why"),
    [
        (Step(log(-size), "=", log(-size)), "undefined"),
        (Step(x, "=", x, facts=(x > 1, x < 0)), "assumptions"),
        (Step(Sum(2**k, k, 0, INFINITY), "=", number(-1)), "diverges"),
    ],
)
def test_a_proof_does_not_count_where_no_numbers_agree(step, why, proving):
    proving(Proof(("algebra",)))
    result = judge(step)
    assert result.verdict == "open"
    assert why in result.message


def test_a_proof_that_the_numbers_contradict_is_never_reported(proving):
    proving(Proof(("algebra",)))
    outcomes = set()
    for seed in range(20):
        try:
            outcomes.add(judge(Step(sqrt(x**2), "=", x), seed).verdict)
        except InternalError:
            outcomes.add("internal error")
    assert outcomes == {"refuted", "internal error"}


def test_sampling_is_on_request():
    bandit = Bandit()
    step = Step(E(bandit.r(bandit.A)), "=", Sum(bandit.pi(bandit.a) * bandit.r(bandit.a), bandit.a))
    assert judge(step).monte_carlo is None
    assert judge(step, samples=1000).monte_carlo.samples == 1000
