import pytest

from derive.read.document import Block, Source
from derive.read.parse import Macros, parse, show
from derive.read.parse import vocabulary as known
from derive.read.parse.usual import LETTERS

# A preamble, a use, and what the use means.
USES = [
    (r"\newcommand{\f}[2]{#2 - #1}", r"\f{a}b", "b - a"),
    (r"\newcommand*\f[2][n]{#2_#1}", r"\f{x} \f[m]{y}", "x_n y_m"),
    (r"\def\f#1#2{#1^#2}", r"\f xy", "x^y"),
    (r"\def\f(#1,#2){#1/#2}", r"\f(a,b)", "a/b"),
    (r"\let\old\vec \renewcommand{\vec}[1]{\old{#1}'}", r"\vec x", r"\mathbf{x}'"),
    (r"\DeclareMathOperator*{\best}{arg\,max}", r"\best_a", r"\arg\max_a"),
    (r"\DeclarePairedDelimiter\f{\lvert}{\rvert}", r"\f{x} \f*{y} \f[\big]{z}", "|x| |y| |z|"),
    (r"\providecommand{\E}[1]{M(#1)}", r"\E{X}", "M(X)"),
    (r"\newcommand\f{a} \providecommand\f{b}", r"\f", "a"),
    ("\\def\\f{a} % \\def\\f{b}\n", r"\f", "a"),
    (r"\newcommand{\broken}[x]{ \def\f{a}", r"\f", "a"),
    (r"\def\s{a + b}", r"\sqrt\s x^\s \frac1\s", r"\sqrt{a + b} x^{a + b} \frac{1}{a + b}"),
    (r"\def\l{l} \def\n{n}", r"\l\n", "l n"),
    ("", r"\underE{a \\ b}{X}", r"\mathbb{E}_{a, b}[X]"),
    (r"\DeclarePairedDelimiterX\f[2]{(}{)}{#1 \delimsize\| #2}", r"\f*{p}{q}", r"(p \| q)"),
    (r"\NewDocumentCommand\f{O{n} m}{#2_#1}", r"\f{x} \f[m]{y}", "x_n y_m"),
    ("", r"\dv{x} \qty(x^2) \dv{f}{x}", r"\frac{d}{dx} (x^2) \frac{df}{dx}"),
    ("", r"\pdv{f}{x}{y}", r"\frac{\partial^2 f}{\partial x \partial y}"),
    ("", r"\KL{p}{q} + \KL(q \| p)", r"\mathrm{KL}(p \| q) + \mathrm{KL}(q \| p)"),
    ("", r"\norm[\big]{\bx - \vtheta}", r"\|\mathbf{x} - \bm\theta\|"),
    ("", r"\pdv[2]{f}{x}", r"\frac{\partial^2 f}{\partial x^2}"),
]


@pytest.mark.parametrize(("preamble", "use", "meaning"), USES)
def test_expansion(tree, preamble, use, meaning):
    assert tree(use, preamble) == tree(meaning)
    assert tree(meaning).kind != "unreadable"


def test_a_signature_that_is_not_understood_hides_the_usual_meaning(tree):
    assert tree(r"\E{x}", r"\NewDocumentCommand\E{s o m}{#3}").kind == "unreadable"


def test_no_letter_macro_shadows_a_command():
    commands = {*known.ATOMS, *known.FONTS, *known.FONT_SWITCHES, *known.ACCENTS, *known.IGNORED}
    assert not commands & set(LETTERS)


def test_a_definition_in_a_formula_lasts_for_that_document_only():
    def first_side(latex, macros):
        return show(parse(Block("inline", latex, Source(latex)), macros).chains[0].sides[0])

    macros = Macros()
    assert first_side(r"\renewcommand{\R}{r} \R", macros) == "r"
    assert first_side(r"\R", macros) == "r"
    assert first_side(r"\R", Macros()) == r"\mathbb{R}"
