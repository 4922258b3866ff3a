import pytest

TREES = {
    r"\sum_a f(a) \log x": r"product<script<\sum a empty> f group()<a> log x>",
    "a - b": "sum<signed+<a> signed-<b>>",
    r"a \cdot -b / c": "product<a * signed-<b> / c>",
    "x^2y": "product<script<x empty 2> y>",
    r"\frac12 3": "product<fraction<1 2> 3>",
    r"\sqrt[3]{x}": "root<x 3>",
    r"{n \choose k}": "binomial<n k>",
    "s_t'": "script<prime<s> t empty>",
    "{x^2}'": "prime<script<x empty 2>>",
    "{x^2}^3": "script<script<x empty 2> empty 3>",
    "n!": "factorial<n>",
    "V^*": "script<V empty *>",
    "0^+": "script<0 empty +>",
    "G_{t:h}": "script<G span<t h> empty>",
    "y_{<t}": "script<y relation<<empty t> empty>",
    r"\{x : x > 0\}": "group{}<given|<x relation><x 0>>>",
    r"(a | s, b; \theta)": r"group()<given|<a list;<list,<s b> \theta>>>",
    "(|X| > a | Y)": "group()<given|<relation><group||<X> a> Y>>",
    "(A | |X| > a)": "group()<given|<A relation><group||<X> a>>>",
    r"(\cdot|s)": r"group()<given|<\cdot s>>",
    r"(p \| q)": "group()<given‖<p q>>",
    r"\|x\|\|y\|": "product<group‖‖<x> group‖‖<y>>",
    "|x||y|": "product<group||<x> group||<y>>",
    r"(A \cap B)": "group()<join∩<A B>>",
    r"(X = 1 \text{ and } Y = 2)": "group()<join∧<relation=<X 1> relation=<Y 2>>>",
    "[0, 1)": "group[)<list,<0 1>>",
    "[0,255]": "group[]<list,<0 255>>",
    r"\left. a + b \right|_0": "product<group<sum<signed+<a> signed+<b>>> script<bar 0 empty>>",
    r"f \Big|_a": "product<f script<bar a empty>>",
    r"\exp{-x}": "product<exp group<signed-<x>>>",
    r"\log{xy} z": "product<log group<product<x y>> z>",
    "1/{2n}": "product<1 / group<product<2 n>>>",
    r"2 \cancel{a + b}": "product<2 group<sum<signed+<a> signed+<b>>>>",
    "cost": "product<c o s t>",
    r"\begin{pmatrix} 1 & 2 \\ 3 & 4 \end{pmatrix}": "matrix()<list,<1 2> list,<3 4>>",
    r"\begin{cases} 1 & \text{if } x > 0, \\ 0 & \text{otherwise.} \end{cases}": (
        "cases<list,<1 relation><x 0>> list,<0 otherwise>>"
    ),
}

SAME = [
    (r"\pi(a|s)", r"\pi(a \mid s)", r"\pi\left(a \middle\vert s\right)", r"\pi\big(a \big| s\big)"),
    ("[X | Y]", r"\left[\left. X \right| Y\right]", r"\left[X \left| Y \right.\right]"),
    (r"\|x\|", "||x||", r"\lVert x \rVert", r"\norm{x}", r"\|\|x\|\|", "‖x‖"),
    (r"2\left|x\right|", "2|x|", r"2 \lvert x \rvert", r"2\abs*{x}", r"2 \mid x \mid"),
    (r"\left| |x| - |y| \right|", "||x| - |y||"),
    (r"\left| 2|x| - 1 \right|", r"\big| 2|x| - 1 \big|"),
    (r"\left|\log\left|x\right|\right|", r"|\log|x||"),
    ("s'_t", "s_t'", r"s_{t}^{\prime}", "{s'}_t", "s′ₜ"),
    (r"x \log x", "xlogx", "x log x", r"x \operatorname{l o g} x", r"x \, \text{log} \, x"),
    (r"\argmax_a", r"\arg\max_a", r"\underset{a}{\arg\max}", r"\mathop{\rm argmax}\limits_a"),
    (r"\sum_{i, j}", r"\sum_{\substack{i \\ j}}", r"\sum_{\begin{subarray}{l}i\\j\end{subarray}}"),
    ("d x", r"\mathrm{d}x", r"\mathrm{dx}", r"\text{d} x", r"{\rm d}x", r"\dd x"),
    (r"\hat{\mathbf{x}}", r"\bm{\hat x}", r"\widehat{\vec{x}}", r"\hat{\bf x}"),
    (r"\hat{y}_i", r"\hat{y_i}"),
    (r"\mathbf{W}\mathbf{x}", r"\mathbf{Wx}"),
    (r"\theta_\text{old}", r"\theta_{old}", r"\theta_{\mathrm{o l d}}", r"\vartheta_{\rm old}"),
    (r"\Var(X)", "Var(X)", r"\mathbb{V}\mathrm{ar}(X)", r"\mathbf{Var}(X)"),
    (r"\frac{a}{b}", r"\dfrac ab", r"a \over b"),
    ("1000", "1{,}000", "1,000", r"1\,000", "1 0 0 0", "1e3"),
    ("0.5", ".5", "0{,}5", "0 . 5"),
    ("0.001", "1e-3", "1E-3", "1e{-}3", r"1\mathrm{e}{-3}", r"1\text{e-}3", r"\num{1e-3}"),
    ("0.002", r"2\text{e-3}", r"2\mathrm{e}{-3}"),
    (r"\sum_{i=1}^n x", r"\Sigma_{i=1}^n x", r"\smashoperator{\sum_{i=1}^n} x"),
    (r"5\%", "5%"),
    (r"a \dots b", "a ... b", r"a \cdot\cdot\cdot b", "a … b"),
    (r"\theta^{-1} - \sum_i x^2 \times \frac12", "θ⁻¹ − ∑ᵢ\u00a0x² × ½"),
    (r"\mathbb{E}[\sqrt{x + 1} \sqrt{25}]", "𝔼[√(x + 1) √25]"),
    ("a + b", r"a {\color{red} + b}", r"\boxed{a} + \textcolor{red}{b}", "a + % note\n b."),
    (r"f(\cdot)", "f(.)"),
    (r"\left[\begin{array}{c} 1 \\ 2 \end{array}\right]", r"\begin{bmatrix}1\\2\\\end{bmatrix}"),
    (r"\left\{\begin{array}{ll} 1 & A \end{array}\right.", r"\begin{cases} 1, & A \end{cases}"),
]

# LaTeX, the text at fault, and part of the cause.
FAULTS = [
    (r"a + \foo{x} b", r"\foo{x}", r"unknown macro \foo"),
    (r"a \otimes b", r"\otimes", "not supported"),
    ("f(x", "(", "never closed"),
    ("x]", "]", "never opened"),
    ("(x]", "(x]", "closed by"),
    ("a +", "+", "nothing follows"),
    ("2^10", "^10", "need braces"),
    ("x^2^3", "^3", "two superscripts"),
    ("3e-4", "3e-4", "Euler"),
    (r"\overline{x^2}", r"\overline{x^2}", "more than a name"),
    (r"A \cup B \cap C", r"\cup", "brackets must say"),
    (r"\frac{1}", r"\frac{1}", "lacks an argument"),
    (r"2\mathrm{e}-3", r"2\mathrm{e}-3", "Euler"),
    ("(,)", ",", "stands alone"),
]


@pytest.mark.parametrize("latex", TREES)
def test_tree(tree, latex):
    assert repr(tree(latex)) == TREES[latex]


@pytest.mark.parametrize("spellings", SAME, ids=lambda spellings: spellings[0])
def test_spellings_give_one_tree(tree, spellings):
    first, *others = map(tree, spellings)
    assert first.kind != "unreadable"
    assert others == [first] * len(others)


@pytest.mark.parametrize(("latex", "place", "cause"), FAULTS)
def test_a_fault_has_its_place_and_cause(tree, latex, place, cause):
    node = tree(latex)
    assert (node.kind, latex[node.start : node.end]) == ("unreadable", place)
    assert cause in node.text
