"""Bound variables are never captured, and a lemma is used only after it is proved."""

import pytest

from benchmarks.pairs.vocabulary import (
    X,
    curve,
    grid,
    hidden,
    i,
    mass,
    n,
    sequence,
    table,
    theta,
    v,
    w,
    x,
    y,
)
from derive.api import INFINITY, NATURALS, At, Derivation, E, Gradient, Max, Sum, cases, variable
from derive.evaluate import compare
from derive.prove import prove
from derive.prove.lemmas import strictly
from derive.prove.normal.budget import allowance
from derive.prove.normal.state import new_state
from derive.prove.translate import Translator
from derive.terms import Step, as_term
from derive.terms.declare import definition

k = variable("k", NATURALS)
namesake = variable("k", NATURALS)
row = definition("r", i, body=Sum(grid(i, k), k, 0, n))
rows = Sum(Sum(grid(i, k), k, 0, n), i, 0, n)
diagonal = Sum(Sum(grid(k, k), k, 0, n), i, 0, n)
slope = Gradient(curve(x * y), x)

# A term, what it is, and what it would be if a variable were captured.
CAPTURES = {
    "by a definition": (Sum(row(k), k, 0, n), rows, diagonal),
    "by a namesake": (Sum(Sum(grid(namesake, k), k, 0, n), namesake, 0, n), rows, diagonal),
    "by a value": (At(Sum(grid(i, k), k, 0, n), i, k), row(k), Sum(grid(k, k), k, 0, n)),
    "in a limit of a sum": (
        Sum(sequence(k), k, 0, k),
        Sum(sequence(i), i, 0, k),
        (k + 1) * sequence(k),
    ),
    "by an inner binder": (
        Sum(table(v) * Max(table(v), v), v),
        Sum(table(v), v) * Max(table(w), w),
        Sum(table(v) ** 2, v),
    ),
    "by a derivative": (
        At(slope, y, x),
        At(Gradient(curve(theta * x), theta), theta, x),
        Gradient(curve(x * x), x),
    ),
    "of a hidden symbol": (At(hidden(y), y, x), x * theta + x, x * theta + y),
    "by an expectation": (
        At(E(X * x), x, X),
        X * Sum(mass(v) * v, v),
        Sum(mass(v) * v**2, v),
    ),
}


@pytest.mark.parametrize("name", CAPTURES)
def test_no_capture(name):
    term, meant, captured = CAPTURES[name]
    true, false = Step(term, "=", meant), Step(term, "=", captured)
    assert prove(true) and not compare(true).failure
    assert not prove(false) and compare(false).failure


def test_the_limits_of_one_sum_say_nothing_about_another():
    """Both sums have the same bound name inside the prover, and only the first has k >= 1."""
    claim = Sum(1 / (k + x), k, 1, n + 1), ">", as_term(0)
    true, false = (Step(*claim, (x >= Sum(k * curve(k) ** 2, k, low, n),)) for low in (0, -2))
    assert prove(true) and not compare(true).failure
    assert not prove(false) and compare(false).failure


def verdicts(page):
    return [result.verdict for result in page.check(samples=0)]


# True, and beyond the rules.
hard = x**6 + 1, ">=", x


def test_an_unproved_step_is_no_lemma_for_itself():
    page = Derivation("twice", "Twice")
    page.claim(*hard, "by the next step")
    page.claim(*hard, "by the previous step")
    assert verdicts(page) == ["tested", "tested"]
    assert prove(Step(*hard), [Step(*hard)]).rules.count("lemmas") == 1


def test_only_proved_steps_are_borrowed():
    first = Derivation("first", "First")
    second = Derivation("second", "Second", builds_on=[first])
    first.claim(*hard, "by the second page")
    second.claim(*hard, "by the first page")
    assert verdicts(second) == verdicts(first) == ["tested"]


def test_a_lemma_serves_later_steps_only():
    page = Derivation("order", "Order")
    ends = cases((x > 0, x), otherwise=0), x**2 + 1
    for left, right in (ends, (ends[0], abs(x)), (abs(x), ends[1]), ends):
        page.claim(left, "<=", right, "a bound")
    first, *_, last = page.check(samples=0)
    assert "lemmas" in last.proof.rules
    assert not first.proof or "lemmas" not in first.proof.rules


def test_a_lemma_does_not_bring_its_convergence_along():
    total = definition("s", body=Sum(x**k, k, 0, INFINITY))
    with allowance(10_000), new_state():
        translator = Translator()
        assert [strictly(translator, [total]) for _ in range(2)] == [None, None]
