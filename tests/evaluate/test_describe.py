from fractions import Fraction

from derive.api import (
    INFINITY,
    MDP,
    NATURALS,
    Sum,
    finite_set,
    function,
    integers,
    number,
    values,
    variable,
)
from derive.evaluate import Evaluator, Instance, compare
from derive.evaluate.describe import MOST_ROWS, describe
from derive.terms import Step, Term


def described(term):
    instance = Instance(0, 0)
    Evaluator(instance).value(term)
    return dict(describe(instance))


def test_a_distribution_comes_a_row_at_a_time():
    mdp = MDP()
    rows = described(mdp.V(mdp.s))
    assert {"γ", "π(· | 0)", "P(· | 1, 0)", "r(1, ·)"} <= set(rows)
    assert sum(map(Fraction, rows["π(· | 0)"].strip("()").split(", "))) == 1


def test_a_label_keeps_its_fraction_and_a_row_with_a_gap_is_spelt_out():
    p = function("p", variable("x", values(Fraction(3, 5), 1, 2)))
    assert list(described(p(Fraction(3, 5)) + p(2))) == ["p(3/5)", "p(2)"]


def test_equal_lists_are_one_label():
    f = function("f", variable("h", finite_set("H")))
    one, other = (Term("tuple", (Term("tuple", (number(1) / 3,)), number(2))) for _ in range(2))
    assert list(described(f(one) - f(other))) == ["f(((1/3), 2))"]


def test_a_sequence_says_where_it_settles():
    k = variable("k", NATURALS)
    assert list(described(Sum(function("r", k)(k) / 2**k, k, 0, INFINITY))) == ["r(0..9+)"]


def test_large_tables_are_cut_short():
    i, j = (variable(name, integers(1, 40)) for name in "ij")
    rows = described(Sum(Sum(function("m", i, j)(i, j), j), i))
    assert len(rows) == MOST_ROWS
    assert rows["…"] == "17 more rows"
    assert rows["m(1, 1..40)"].endswith(", …)")


def test_a_failure_in_a_large_instance_is_shown_in_a_small_one():
    a = variable("a", finite_set("A"))
    total = Sum(function("r", a)(a), a)
    examples = [compare(Step(total, "<", number(5)), seed) for seed in range(10)]
    assert any(evidence.failure[0].level >= 2 for evidence in examples)
    assert not any("/" in value for e in examples for _, value in e.counterexample.instance)
