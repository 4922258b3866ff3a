"""Hypotheses, and the fixes that must not be offered."""

import pytest

import derive

RANDOM = "Let $U$ and $W$ be random variables."
HYPOTHESES = {
    rf"{RANDOM} $$ \mathrm{{Cov}}(U, W) = 0 $$": "U and W are independent",
    rf"{RANDOM} $$ E[U^2] E[W^2] = E[U^2 W^2] $$": "U and W are independent",
    r"For all real $u$, $$ |u^3| = u^3 $$": "u ≥ 0",
    rf"{RANDOM} $$ E[U] \le \sqrt{{\mathrm{{Var}}(U)}} $$": "U has mean 0",
    r"For a matrix $B$, $$ \nabla_w \frac12 w^\top B w = B w $$": "B is symmetric",
}


@pytest.mark.parametrize("text", HYPOTHESES)
def test_a_missing_hypothesis_is_named(refuted, text):
    (result,) = refuted(text)
    assert result.fix.hypothesis == HYPOTHESES[text]


@pytest.mark.parametrize(
    "step",
    [
        r"u v^2 = v^3 \cdot u",  # only a copy of the left side would hold
        r"\frac{u}{u^2 + 3} = \frac{u}{u^2 + 2}",
        r"\sum_{j=1}^m c_{j + 1} = \sum_{j=1}^m (c_j + 1)",
        r"\sin u + \cos u = e^u",
    ],
)
def test_no_fix_is_better_than_a_hollow_one(refuted, step):
    (result,) = refuted(f"For all real numbers, $$ {step} $$")
    assert result.fix is None


def test_a_partly_understood_document_gets_only_everyday_edits():
    unread = "\n\n".join([r"$$ \mystery{k} + 1 = 2 $$"] * 3)
    far_fetched = r"$$ (u + v)^2 = u^2 + v^2 $$"
    everyday = r"$$ (u + v)^2 = u^2 - 2uv + v^2 $$"
    assert derive.check(far_fetched)[-1].fix.replacement
    assert derive.check(f"{unread}\n\n{far_fetched}")[-1].fix is None
    assert derive.check(f"{unread}\n\n{everyday}")[-1].fix.replacement == "+"
