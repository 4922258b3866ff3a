import pytest

from derive.read.document import Block, Source
from derive.read.parse import Macros, parse


def written(latex, node):
    return latex[node.start : node.end]


def test_signs_are_placed_exactly(read):
    latex = r"a &\leq b \overset{(i)}{=} c := d \\ & \color{red}{<} e = \\ = f"
    signs = read(latex).chains[0].signs
    assert [written(latex, sign) for sign in signs] == [r"\leq", "=", ":=", "<", "="]
    assert signs[-1].start == latex.rindex("=")


def test_positions_follow_the_offsets_of_the_block():
    source = "> x\n> = y"
    block = Block("display", "x\n= y", Source(source), [2, 3, 6, 7, 8])
    (chain,) = parse(block, Macros()).chains
    assert [written(source, node) for node in chain.sides + chain.signs] == ["x", "y", "="]


@pytest.mark.parametrize(
    "side",
    [
        r"\cancel{a b} + c",
        r"a \textcolor{red}{+ b}",
        r"\mathop{\mathbb{E}}_x \left[ x \right]",
        r"\underset{a}{\max} Q",
        r"{\rm Var}(X)",
        r"c \underbrace{a b}_{x}",
        r"\both{a}{b}",
        r"x \text{ is $y$}",
        r"\begin{aligned} a \\ + b \end{aligned} + c",
    ],
)
def test_a_side_spans_all_the_commands_that_it_cuts_through(read, side):
    latex = rf"\boxed{{z = {side}}}."
    node = read(latex, r"\def\both#1#2{#1 #2}").chains[0].sides[1]
    assert written(latex, node) == side


def test_an_argument_keeps_its_place_and_the_rest_takes_that_of_the_use(tree):
    latex = r"\norm{x + y}"
    group = tree(latex)
    assert [written(latex, node) for node in (group, *group.children)] == [latex, "x + y"]
