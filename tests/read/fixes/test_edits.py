import re

import pytest

RANDOM = "Let $X$, $Y$ and $Z$ be random variables."
MDP = r"Take an MDP with policy $\pi$, dynamics $P(s' \mid s, a)$ and discount $\gamma$."

# The words before a step, and the step with «what was written¦what was meant».
SLIPS = {
    "sign": ("", r"(u - 3)^2 = u^2 «+¦-» 6u + 9"),
    "order of a difference": ("", r"\frac{d}{du} u e^{-u} = («u - 1¦1 - u») e^{-u}"),
    "coefficient": ("", r"\frac{d}{du} (3u + 1)^4 = «4¦12» (3u + 1)^3"),
    "missing constant": ("", r"\int_0^v u \, du = «¦\frac{1}{2}» v^2"),
    "missing factor": ("", r"\frac{d}{du} \sin(k u) = «¦k» \cos(k u)"),
    "factor joins its power": ("", r"\frac{d^2}{du^2} \frac{1}{1 + u} = \frac{2}{(1 + u)^«1¦3»}"),
    "extra factor": ("", r"\sum_{i=1}^n \frac{c}{n} = «n¦» c"),
    "missing term": ("", r"(u + v)^2 = u^2 + v^2 «¦+ 2 u v»"),
    "extra term": ("", r"(u + v)(u - v) = u^2 - v^2 «+ u v¦»"),
    "exponent": ("", r"\frac{d}{du} u^7 = 7 u^«7¦6»"),
    "inverted ratio": ("", r"\frac{1}{u} \cdot (u + v) - 1 = \frac«{u}{v}¦{v}{u}»"),
    "missing logarithm": ("Let $u > 0$.", r"\log(u e^v) = v + «¦\log» u"),
    "missing power": ("Let $u > 0$.", r"(5 u)^k = «5¦5^k» (u)^k"),
    "missing brackets": ("", r"c u + c v + c = c «u + v + 1¦(u + v + 1)»"),
    "limit of a sum": ("", r"1 - q^m = (1 - q) \sum_{j=«1¦0»}^{m - 1} q^j"),
    "script ends early": ("", r"\sum_{j=0}^{m} 2^j = «2^m + 1¦2^{m + 1}» - 1"),
    "script ends late": ("", r"\int_0^v e^u \, du = «e^{v - 1}¦e^v - 1»"),
    "lookalike": ("", r"-\min(u, v) = «\min¦\max»(-u, -v)"),
    "decimal": ("", r"\sqrt{5} \approx «2.326¦2.236»"),
    "small decimal": ("", r"0.001^2 = «0.00001¦0.000001»"),
    "figure": ("", r"3 \cdot 4 + 5^2 = «35¦37»"),
    "direction": ("", r"u^2 + v^2 «\leq¦\geq» 2 u v"),
    "equality for a bound": ("", r"|u + v| «=¦\le» |u| + |v|"),
    "square outside": (RANDOM, r"\mathrm{Var}(X) + E[X]^2 = «E[X]^2¦E[X^2]»"),
    "swapped condition": ("For events,", r"P(A \cap B) = P(«B \mid A¦A \mid B») P(B)"),
    "missing condition": (
        "For events,",
        r"P(A \cap B \mid C) = P(A \mid B, C) P(B«¦ \mid C»)",
    ),
    "prime": (
        MDP,
        r"Q^\pi(s, a) = r(s, a) + \gamma \sum_{s'} P(s' \mid s, a) V^\pi(«s¦s'»)",
    ),
    "prime in control notation": (
        r"Take a policy $\pi(u \mid x)$, dynamics $P(x' \mid x, u)$ and discount $\gamma$.",
        r"Q^\pi(x, u) = r(x, u) + \gamma \sum_{x'} P(x' \mid x, u) V^\pi(«x¦x'»)",
    ),
    "halved argument": ("", r"\sin(u) = 2 \sin(«u¦\frac{u}{2}») \cos(u / 2)"),
    "discount": (
        MDP,
        r"Q^\pi(s, a) = r(s, a) + «¦\gamma» \sum_{s'} P(s' \mid s, a) V^\pi(s')",
    ),
}


def written(step):
    return re.sub("«(.*?)¦.*?»", r"\1", step)


def meant(step):
    return re.sub("«.*?¦(.*?)»", r"\1", step)


@pytest.mark.parametrize("slip", SLIPS)
def test_the_edit_restores_what_was_meant(mended, slip):
    words, step = SLIPS[slip]
    text = f"{words}\n\n$$ {step} $$\n"
    assert mended(written(text)).replace(" ", "") == meant(text).replace(" ", "")


def test_one_edit_mends_both_links_of_a_bad_line(mended):
    text = "$$\n(u + 1)^2 - 1 \\\\\n= u^2 + «3¦2»u \\\\\n= u (u + 2)\n$$"
    assert mended(written(text)) == meant(text)


@pytest.mark.parametrize(
    ("format", "text"),
    [
        (
            "tex",
            r"\newcommand{\half}[1]{\frac{#1}{2}} \[ \int_0^1 (u + c) du = \half{1 «-¦+» 2c} \]",
        ),
        ("md", r"> $$ (u\_1 + u\_2)(u\_1 - u\_2) + u\_2 = u\_1^2 - u\_«1¦2»^2 + u\_2 $$"),
        ("rst", ".. math::\n\n   (u + 2)^2 &= (u + 2)(u + 2) \\\\\n   &= u^2 + 4u + «2¦4»\n"),
        ("md", "$$ (α − β)² = α² «+¦-» 2αβ + β² $$"),
    ],
)
def test_the_edit_fits_the_source_as_it_is_written(mended, format, text):
    assert mended(written(text), format) == meant(text)
