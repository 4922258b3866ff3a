import re

from hypothesis import example, given, settings
from hypothesis import strategies as st

from derive.read.parse import show

FRAGMENTS = re.split(
    r"\s+",
    r"""{ } { } ( ) [ ] | | \| = < + - , ; : . & \\ ^ _ ' ! x y 1 0 \quad \text{ \text{if} \left
    \right \left. \right| \right. \begin{cases} \end{cases} \begin{aligned} \end{aligned} \def\a \a
    #1 \newcommand \let \dots \forall \to $ ² 的 % \frac \sqrt \hat \mathbf \over \cdot \abs \not
    \underbrace \overset""",
)
soup = st.lists(st.sampled_from(FRAGMENTS) | st.characters(), max_size=20).map(" ".join)

FORMS = [
    "{} + {}",
    "{} - {}",
    r"({}) \cdot ({})",
    r"\frac{{{}}}{{{}}}",
    "({})^{{{}}}",
    r"\sqrt{{{}}} \left|{}\right|",
    r"f({} \mid {})",
    r"\mathbb{{E}}_{{{}}}\left[{}\right]",
    r"\log({}, {})",
    r"P({} \le {})",
]
expressions = st.recursive(
    st.sampled_from(["x", "2", "0.5", r"\theta", "s_t'", r"\hat{y}", r"\text{old}", "n!"]),
    lambda inner: st.builds(str.format, st.sampled_from(FORMS), inner, inner),
    max_leaves=8,
)
quick = settings(derandomize=True, deadline=None, max_examples=150)


@settings(quick, max_examples=400)
@given(soup, soup)
@example(r"\begin{cases} \left.", "")
@example(r"\begin{bmatrix} \left.", "")
@example(r"a \right| ' \dots \| ^2 b", "")
def test_any_text_gives_well_formed_chains(read, latex, preamble):
    for chain in read(latex, preamble).chains:
        assert len(chain.sides) == len(chain.signs) + 1
        for side in chain.sides + chain.signs:
            assert isinstance(show(side), str)
            for node in side.walk():
                assert 0 <= node.start <= node.end <= len(latex)
                assert node is side or node.kind != "unreadable"


@quick
@given(expressions)
def test_what_is_shown_reads_back(tree, latex):
    node = tree(latex)
    assert node.kind != "unreadable"
    assert tree(show(node)) == node


@quick
@given(expressions)
def test_the_span_of_a_part_reads_as_that_part(tree, latex):
    for node in tree(latex).walk():
        if node.kind in ("sum", "product", "fraction", "group", "script", "name", "number"):
            assert tree(latex[node.start : node.end]) == node


@quick
@given(st.lists(expressions, min_size=2, max_size=4), st.data())
def test_a_broken_row_leaves_the_other_sides_and_every_sign(read, tree, sides, data):
    broken = data.draw(st.integers(0, len(sides) - 1))
    damage = data.draw(st.sampled_from(["(", ")", "[", "{", "}", r"\foo", "^", r"\frac", "@"]))
    rows = [side + f" {damage}" * (at == broken) for at, side in enumerate(sides)]
    (chain,) = read(r" \\ &= ".join(rows)).chains
    for at, (side, latex) in enumerate(zip(chain.sides, sides, strict=True)):
        assert side.kind == "unreadable" if at == broken else side == tree(latex)
