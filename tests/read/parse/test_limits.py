import pytest

from derive.read.parse.limits import MAX_DEPTH, MAX_DIGITS, MAX_LENGTH

DOUBLING = " ".join(
    rf"\def\m{a}{{\m{b} \m{b}}}"
    for a, b in zip("abcdefghijklmnopqrstuvwxy", "bcdefghijklmnopqrstuvwxyz", strict=True)
)


def assert_refused(formula, cause):
    """The middle side of `a = ... = b` is refused, and its neighbours are read."""
    (chain,) = formula.chains
    assert [side.kind for side in chain.sides] == ["name", "unreadable", "name"]
    assert cause in chain.sides[1].text


@pytest.mark.parametrize(
    ("preamble", "cause"),
    [
        (r"\def\ma{\ma}", "calls itself"),
        (r"\def\ma{x \mb \mb} \def\mb{\ma \ma}", "calls itself"),
        (r"\def\ma{\mb{x}} \def\mb#1{\mb{#1#1#1}}", "expands to more than"),
        (DOUBLING + r"\def\mz{x}", "expands to more than"),
    ],
    ids=["itself", "each other", "growing argument", "doubling"],
)
def test_runaway_macros(read, preamble, cause):
    assert_refused(read(r"a = \ma = b", preamble), cause)


@pytest.mark.parametrize(
    ("opener", "closer", "count"),
    [
        ("(", ")", 10_000),
        ("{", "}", 10_000),
        ("x^{", "}", 1_000),
        (r"\frac1{", "}", 1_000),
        (r"\sqrt ", "", 1_000),
        ("-", "", 1_000),
        ("", "'", 1_000),
        (r"x \cup ", "", 1_000),
    ],
)
def test_deep_nesting(read, opener, closer, count):
    assert_refused(read(f"a = {opener * count}x{closer * count} = b"), "nested more than")


def test_nesting_up_to_the_limit_is_read(tree):
    assert tree("(1 + 2" * MAX_DEPTH + "x" + ")^2" * MAX_DEPTH).kind == "script"


def test_a_long_number(read):
    assert_refused(read(f"a = {'9' * (MAX_DIGITS + 1)} = b"), "digits")


def test_a_long_formula(tree):
    assert "longer than" in tree("x" * (MAX_LENGTH + 1)).text
