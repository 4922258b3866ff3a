import pickle

import pytest

from derive.api import PROBABILITY, Derivation, sqrt, variable

x, p = variable("x"), variable("p", PROBABILITY)


def verdicts(page):
    return [result.verdict for result in page.check(samples=0)]


def test_each_line_gets_a_result_with_its_reason():
    page = Derivation("square", "A square")
    f = page.define("f", x, body=(x + 1) ** 2, reason="a square")
    page.chain(f(x), ("=", x**2 + 2 * x + 1, "expand"), ("=", x**2 + 1, "a slip"))
    page.mistake(f(0), "=", 0, "on purpose")
    results = list(page.check(samples=0))
    assert [(r.verdict, r.expected, r.reason) for r in results] == [
        ("given", None, "a square"),
        ("proved", None, "expand"),
        ("refuted", None, "a slip"),
        ("refuted", "refuted", "on purpose"),
    ]
    assert results[0].latex == "f(x) := (x + 1)^{2}"
    assert {result.derivation for result in results} == {"square"}
    assert pickle.loads(pickle.dumps(results)) == results


def test_conditions_hold_for_one_claim_and_assumptions_from_there_on():
    page = Derivation("root", "A root")
    page.claim(sqrt(x**2), "=", x, "given", given=[x >= 0])
    page.claim(sqrt(x**2), "=", x, "not given")
    page.assume(x >= 0)
    page.claim(abs(x), "=", x, "assumed")
    assert [verdict == "refuted" for verdict in verdicts(page)] == [False, True, False]


def test_only_proved_steps_are_lent():
    first = Derivation("first", "First")
    true = first.claim(p + p, "=", 2 * p, "true")
    first.claim(p * p, "=", p, "false")
    first.claim(sqrt(2), "~", 1.41, "only rounded")
    second = Derivation("second", "Second", builds_on=[first])
    assert Derivation("third", "Third", builds_on=[second]).borrowed() == (true,)
    later = first.claim(p - p, "=", 0, "added after a check")
    assert second.borrowed() == (true, later)


@pytest.mark.parametrize(
    ("relations", "overall"), [(("=", "="), "="), (("=", "<="), "<="), (("<", "<="), "<")]
)
def test_a_label_names_the_conclusion_of_a_chain(relations, overall):
    page = Derivation("chain", "A chain")
    page.chain(x, (relations[0], p, "one"), (relations[1], 1, "two"), label="end")
    assert page["end"] is page.steps[-1]
    assert (page["end"].left, page["end"].relation) == (x, overall)


def test_bad_input_is_refused_and_adds_nothing():
    page = Derivation("bad", "Bad")
    page.claim(x, "=", x, "fine", label="same")
    with pytest.raises(ValueError, match="not one of the relations"):
        page.claim(x, "==", x, "Python's sign")
    with pytest.raises(ValueError, match="already has"):
        page.claim(p, "=", p, "again", label="same")
    with pytest.raises(ValueError, match="no conclusion"):
        page.chain(x, ("<", p, "up"), (">", x, "down"), label="nowhere")
    with pytest.raises(TypeError, match="Eq"):
        page.claim(x, "=", p, "Python compares the two at once", given=[x == p])
    with pytest.raises(TypeError, match="must be a variable"):
        page.define("f", x + 1, body=x, reason="not a parameter")
    with pytest.raises(KeyError, match="only same"):
        page["other"]
    assert len(page.lines) == 1


def test_the_page_introduces_its_symbols_and_escapes_its_text():
    page = Derivation("odds", "100% of the_odds")
    step = page.claim(p / (1 - p), ">", 0, "both > 0 & finite")
    for part in ("Let $0 < p < 1$.", r"100\% of the\_odds", r"\& finite"):
        assert part in page.latex()
    assert step._repr_latex_() == r"$$\frac{p}{1 - p} > 0$$"
    assert step.latex() in page._repr_latex_()
    assert str(step) == "p/(1 - p) > 0"
