"""What is a claim, and when a counterexample is not to be trusted."""

# A step must stay on the line that holds its label.
# ruff: noqa: E501

from pathlib import Path

import pytest

import derive

NOTES = {
    "definitions and updates": r"""
        $$g = 3u + 1$$ @given
        $$g^2 = 9u^2 + 6u + 1$$ @holds
        $$\theta = \theta - \alpha g$$ @given
    """,
    "a decay and a recurrence": r"""
        $$\eta = 0.5 \eta$$ @given
        $$C(n) = 2 C(n - 1) + n$$ @given
    """,
    "a primed name is no update": r"""
        Let $r'(x) = r(x) + c$. @given
        $$r'(x) - r'(y) = r(x) - r(y)$$ @holds
    """,
    "an equation for a defined name is a claim": r"""
        Define $h(u) = (u + 1)^2$. Expanding,
        $$h(u) = u^2 + u + 1$$ @wrong
    """,
    "solving": r"""
        Define $L(w) = (w - 2)^2 + w$. Setting the derivative to zero,
        $$2(w - 2) + 1 = 0$$ @given
    """,
    "a name that a later section introduces anew": r"""
        $$f(u) = 0$$ @given
        ## Later
        Let $f$ be any function.
        $$f(u + v) = f(u) + f(v)$$ @wrong
    """,
    "a definition that is restated holds again": r"""
        Define $f(u) = u / c$.
        ## Later
        Define $f(u) = u / c$.
        $$\left. f(u) \right|_{c = 2c} = f(u)$$ @wrong
    """,
    "an estimate": r"""
        $$\nabla J = \frac1m \sum_{i=1}^m R(\tau^{(i)}) \nabla \log \pi_\theta(\tau^{(i)})$$ @given
    """,
    "an order between letters": r"""
        Take integers with $1 \le k \le n$. @given
        $$\binom{n}{k} = \frac{n}{k} \binom{n - 1}{k - 1}$$ @holds
    """,
    "a supposition": r"""
        Suppose, for the sake of argument, that
        $$u(1 - u) = 3$$ @given
    """,
    "values in words": r"""
        The label $y$ is either $-1$ or $1$.
        $$y^4 = y^2$$ @holds
        $$y^3 = y^2$$ @wrong
    """,
    "a word that restricts a symbol": r"""
        Let $f$ be a convex function. Then
        $$f\left(\frac{u + v}{2}\right) \le \frac{f(u) + f(v)}{2}$$ @open
    """,
    "unknowns that only one side has": r"""
        Let $u$, $v$ and $w$ be real.
        $$\sum_{k=1}^3 k u v = w v$$ @open
    """,
    "declarations": r"""
        <!-- derive: z > 0; n positive integer -->
        $$\sqrt{z^{2n}} = z^n$$ @holds
        <!-- derive: skip -->
        $$1 + 1 = 3$$ @given
        <!-- derive: given -->
        $$u + v = 1$$ @given
        $$u^2 - v^2 = u - v$$ @holds
        <!-- derive: claim -->
        $$w + 1 = 2w$$ @wrong
    """,
    "a misspelt declaration is not passed over": r"""
        <!-- derive: X, Y indepndent --> @open
    """,
    "an unreadable side costs no other step": r"""
        $$\frac{u}{2} + \frac{u}{2} = u @holds
        = \unknownmacro{u}$$ @open
        $$2 \cdot 3 = 7$$ @wrong
    """,
    "a letter may be given one number after another": r"""
        $$M = 2K + 1$$ @given
        ## Two runs
        We compare $M = 7$ @given
        with $M = 8$, @given
        from $z[0] = 1$ @given
        and from $z[0] = 2$. @given
    """,
    "two definitions by cases": r"""
        $$w_k = \begin{cases} k & k < c \\ c & k \ge c \end{cases}$$ @given
        $$w_k = \begin{cases} k & k < c \\ 0 & k \ge c \end{cases}$$ @open
    """,
    "an error function and a loss are no expectation and no divergence": r"""
        $$E_1(v) = \frac12 \sum_{j=1}^m (v z_j)^2$$ @given
        $$\frac{\partial E_1(v)}{\partial v} = v \sum_{j=1}^m z_j^2$$ @holds
        $$\ell_{KL}(m, v) = m^2 + v - \ln v$$ @given
        $$\frac{\partial}{\partial m} \ell_{KL}(m, v) = 2m$$ @holds
    """,
    "a derivative is set to zero at the end of its chain": r"""
        $$\frac{d}{dc} E[(X - c)^2] = 2c - 2E[X] @holds
        = 0$$ @open
    """,
    "ranges in words": r"""
        Let the rate $u$ and the share $v$ lie in $(0, 1]$.
        $$\frac{2uv}{u + v} \le \frac{u + v}{2}$$ @holds
        The weight $w$ is between 0 and 1.
        $$w^2 \le w$$ @holds
        $$w^2 \le w / 2$$ @wrong
    """,
    "an assignment through a function": r"""
        $$F(z) = z^2 + 1$$ @given
        $$z = F(z)$$ @given
    """,
    "a step may rest on what an earlier section said": r"""
        Let $X$ and $Y$ be independent random variables.
        ## Products
        $$E[XY] = E[X] E[Y]$$ @holds
        ## In general
        Let $X$ and $Y$ be any random variables.
        $$E[XY] = E[X] E[Y]$$ @wrong
    """,
    "the next case is no condition of the last": r"""
        For $c > 0$:
        $$|c| = c$$ @holds
        and for $c < 0$:
        $$|c| = -c$$ @holds
    """,
    "words in brackets inside a list of symbols": r"""
        For positive integers $j$ (a length) and $w$ (a width),
        $$\lceil j / w \rceil = \lfloor (j + w - 1) / w \rfloor$$ @holds
    """,
    "a remark between two signs": r"""
        $$(u + 1)^2 = \{\text{multiply out}\} @given
        = u^2 + u + 1$$ @wrong
    """,
    "an equation whose solution is wanted is no assumption": r"""
        We want the solution of
        $$z^3 - c = 0$$ @given
        For any $z$, one step gives
        $$z - \frac{z^3 - c}{3 z^2} = z - \frac{z^3 - c}{z^2}$$ @wrong
    """,
    "an assignment that is called one": r"""
        Each pass repeats the assignment
        $$z = \frac{z^2 + 3}{2z}$$ @given
    """,
    "what follows a whole condition is a claim": r"""
        The payments are discounted, and if they stop after $m$ years,
        $$\sum_{j=0}^{m} 2^j = 2^m - 1$$ @wrong
    """,
    "a slip in restating a definition does not spread": r"""
        Define $Z = \sum_{n=1}^M e^{-c x_n}$. @given
        The mean is $U = \sum_{n=1}^M x_n e^{-c x_n} / Z$. @given
        $$U = \frac{\partial \log Z}{\partial c}$$ @open
        $$Z U = \sum_{n=1}^M x_n e^{-c x_n}$$ @holds
    """,
    "a relation in words that no reading models": r"""
        Let the event $A$ be contained in the event $B$.
        $$P(A \cap B) = P(A)$$ @open
    """,
    "a skew-symmetric matrix is not symmetric": r"""
        Let $S$ be a skew-symmetric matrix.
        $$S^\top = S$$ @open
    """,
    "a custom does not refute a condition": r"""
        $$\frac{2}{p} + \frac{1}{q} = 1$$ @open
    """,
    "one piecewise definition after another": r"""
        Define $h(x) = \begin{cases} x & x > 0 \\ 0 & x \le 0 \end{cases}$. @given
        The leaky version is
        $$h(x) = \begin{cases} x & x > 0 \\ x / 10 & x \le 0 \end{cases}$$ @open
    """,
}


@pytest.mark.parametrize("name", NOTES)
def test_verdicts(name, judged):
    judged(NOTES[name])


UNREADABLE = "\n".join(rf"$$\mystery{{{n}}} = {n} + u$$" for n in range(4))


def test_in_a_partly_understood_document_a_counterexample_needs_a_second_witness(judged):
    leap = r"$$\sum_{i=1}^n x_i y_i = \left(\sum_{i=1}^n x_i\right) \sum_{i=1}^n y_i$$"
    typo = r"$$\sum_{i=1}^n (x_i - y_i)^2 = \sum_{i=1}^n (x_i^2 + 2 x_i y_i + y_i^2)$$"
    judged(f"{leap} @wrong")
    judged(f"{UNREADABLE}\n{leap} @open\n{typo} @wrong\n$$2 + 2 = 5$$ @wrong")


def test_where_more_fails_than_holds_a_step_about_distributions_needs_a_fix(judged):
    leaps = r"$$E[X^3] = E[X] E[X^2] + 7$$", r"$$E[|X|] = E[X^2] + P(X > 0)$$"
    judged(f"{leaps[0]} @wrong")
    judged(f"{leaps[0]} @open\n{leaps[1]} @open\n$$(u + 1)^3 = u + 7$$ @wrong")


def test_each_documented_declaration_is_understood():
    page = (Path(__file__).parents[3] / "docs" / "declarations.md").read_text("utf-8")
    cells = [row.split(" | ")[0] for row in page.splitlines() if row.startswith("| `")]
    documented = [text for cell in cells for text in cell.split("`")[1::2]]
    assert len(documented) > 20
    assert derive.check("", declarations=documented) == []
    with pytest.raises(derive.Unreadable, match="indepndent"):
        derive.check("", declarations=["X, Y indepndent"])


def test_one_wrong_line_is_one_mistake(judged):
    results = judged("$$(u + 1)^2 = u^2 + u + 1 @wrong\n= u(u + 2) + 1$$ @wrong")
    assert [result.same_mistake for result in results] == [False, True]


def test_the_declaration_that_an_open_step_prints_settles_it(judged):
    step = r"$$\mathbb{E}[x^2] \le \mathbb{E}[x]^2$$"
    (result,) = judged(f"{step} @open")
    judged(f"{result.declaration}\n{step} @wrong")
