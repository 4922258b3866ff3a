import pytest

from derive.read.parse import show

ONE_CHAIN = [
    r"a = b - c \le d.",
    r"a &= b - c \\ &\le d \\",
    r"a \\ =& b - c \\[2pt] \le{}& d",
    r"a = \\ = b - \\ - c \le \\ \le d",
    r"\begin{align*} a &= b \nonumber \\ &\quad - c \label{x} \\ &\leq d, \tag{1} \end{align*}",
    r"\begin{eqnarray} a &=& b \\ & & - c \\ &\le& d \end{eqnarray}",
    r"\begin{alignat}{2} a &= b - c &&\le d \end{alignat}",
    r"\begin{array}{rcl} a & = & b - c \\ & \le & d \end{array}",
    r"\begin{equation}\begin{split} a &= b - c \\ &\vdots \\ &\le d \end{split}\end{equation}",
    r"\begin{multline} a = b \\ - c \\ \le d \end{multline}",
    r"a &\overset{(i)}{=} b - c && \text{linearity} \\ &\le d \quad (\text{by Jensen})",
    r"\begin{multline} a = b \\ - c \le d \end{multline}",
    r"a &= b - c \quad (ii) \\ &\le d \quad \leftarrow \text{by parts}",
    r"a &= b - c \quad // \text{why} \\ &\le d && \gamma \text{ is constant}",
    r"a = \alert<2>{b} \onslide<3->{- c} \le d",
    r"a = \color<2>{red} b - \textcolor<3->{blue}{c} \le d",
    r"\MoveEqLeft a \\[\jot] &= b - c \\[-.5\baselineskip] &\le d \eqno(3)",
    r"\resizebox{\linewidth}{!}{$a = b - c \le d$}",
    r"\begin{empheq}[left=\empheqlbrace]{align} a &= b - c \\ &\le d \end{empheq}",
    "a ＝ b − c ≦ d ②。",
    r"(1) \quad \boxed{a = b - c} \color{red}{\le} d \qquad (2)",
]

OUTLINES = {
    "= a": "= a",
    "a =": "a = ?",
    r"a = 2 \cancel{b + c}": "a = 2 (b + c)",
    r"a &= (b - \\ &- c)": "a = (b - c)",
    r"a &= \left( b \right. \\ &\left. + c \right)": "a = (b + c)",
    r"a &= b \\ &\quad c": "a = b c",
    r"a = b \quad c": "a = b c",
    r"a &= b \\ &\cdots \\ &+ z": r"a = b \dots + z",
    r"a &= b + \\ &\cdots \\ &+ z": r"a = b + \dots + z",
    r"a &= b \\ -a &= -b": "a = b ;; -a = -b",
    r"& a \\ &= b \\ & c \\ &= d": "a = b ;; c = d",
    r"a &= b & -c &= d \\ &= e & &= f": "a = b = e ;; -c = d = f",
    r"\text{One:} & a = b \\ \text{Two:} & -c": "a = b ;; -c",
    r"\begin{cases} x = 1 \\ y = 2 \end{cases}": "x = 1 ;; y = 2",
    "a = 1, b = 2; c = 3": "a = 1 ;; b = 2 ;; c = 3",
    "a, b > 0": "a, b > 0",
    "a = 1, b, c > 0, t = 0, ..., T": r"a = 1 ;; [b, c > 0] ;; [t = 0, \dots, T]",
    r"x^2 > x, \quad x > 1": "x^2 > x ;; [x > 1]",
    r"a = \frac{1}{r} (r > 0)": r"a = \frac{1}{r} ;; [r > 0]",
    r"a = b \quad \text{and} \quad c = d": "a = b ;; and: c = d",
    r"a = b \text{, where } c = d \text{ and } e = f": "a = b ;; [where: c = d] ;; [and: e = f]",
    r"a &= b \\ &\quad \text{where } c = d \\ &= e": "a = b = e ;; [where: c = d]",
    r"a = b \text{ if x > 0}": "a = b ;; [if: x > 0]",
    r"a = b \text{ (since $x > 0$)}": "a = b ;; [because: x > 0]",
    r"a &= b && c = d \\ &= e \quad (\text{by } u = v)": "a = b = e ;; [c = d] ;; [u = v]",
    r"a = b \quad \forall s \in S, t": "a = b ;; [for all: s in S, t]",
    r"\forall s \in S: a = b": "for all: s in S ;; a = b",
    r"a = b \implies c = d \iff e = f": "a = b ;; implies: c = d ;; iff: e = f",
    r"a = b \quad \rightarrow \quad c = d": "a = b ;; implies: c = d",
    r"a &= b \\ \therefore c &= d": "a = b ;; therefore: c = d",
    r"& f \\ \text{s.t.} & g \le 0 \\ & h = 0": "f ;; [s.t.: g <= 0] ;; [s.t.: h = 0]",
    r"a = 1, \quad \text{Var}(X) = 2": r"a = 1 ;; \text{Var}(X) = 2",
    r"\text{OR} = 2": r"\text{OR} = 2",
    r"a \overset{\text{def}}{=} b \stackrel{\triangle}{=} c :&= d =: e": "a := b := c := d =: e",
    r"a \overset{d}{=} b \not\le c": "a =d b not <= c",
    r"a \xrightarrow{n \to \infty} b": r"a to b ;; [n to \infty]",
    r"a \overset{!}{=} b \overset{x=1}{=} c": "a =! b = c ;; [x = 1]",
    r"a = b \quad (1) \qquad c = d \quad (2)": "a = b ;; c = d",
    r"a = b \quad for\ all\ s": "a = b ;; [for all: s]",
    r"a = x^2 \ (x > 0)": "a = x^2 ;; [x > 0]",
    r"a = P \, (X > 0)": "a = P(X > 0)",
    r"a = 1,234 = b": "a = 1234 = b",
    r"a = {}^n C_k": "a = ?",
    r"\left. \begin{aligned} a &= b \\ c &= d \end{aligned} \right\}": "a = b ;; c = d",
    "n! = m!=3 != 4": "n! = m! = 3 != 4",
    r"\forall x > 0 \; f(x) = 0": "for all: x > 0 ;; f(x) = 0",
    r"\forall x \, x^2 \ge 2 \, x - 1": "for all: x ;; x^2 >= 2 x - 1",
    r"a = b \quad \forall\, s,\, t \in S": "a = b ;; [for all: s, t in S]",
    r"a &= b \\ \intertext{and, as $x = 1$,} &= c": "a = b = c ;; [x = 1]",
    r"a = b \qif x > 0": "a = b ;; [if: x > 0]",
    r"a = b \text{ 所以 } c = d \text{ где } e = f": "a = b ;; therefore: c = d ;; [where: e = f]",
    "1/2 = 0,5 = a": "1 / 2 = 0, 5 = a",
    # A fault spoils its own side, and any side that a misplaced sign would make up.
    r"a &= \foo \\ &= b \\ &= c": "a = ? = b = c",
    r"a &= (b \\ &= c \\ &= d) \\ &= e": "a = ? = c = ? = e",
    "P(X = 1 = 0.5 = 1/2": "? = ? = 0.5 = 1 / 2",
    r"\Prb{X = 1} = 0.5": "? = 0.5",
    r"\odd{a = P(X = 1) = c}.": "? = ? = ?",
    r"a &= b \\ \only<2>{&= c} \\ &= d": "a = b = ? = d",
    r"\Pr{X = 1} = 0.5": r"\Pr {X = 1} = 0.5",
    r"\begin{odd} a = b = c \end{odd}": "? = ? = ?",
    "||x|| = ||x| - |y||": r"\|x\| = \left||x| - |y|\right|",
}


@pytest.mark.parametrize("latex", ONE_CHAIN)
def test_layouts_of_one_chain(outline, latex):
    assert outline(latex) == "a = b - c <= d"


@pytest.mark.parametrize("latex", OUTLINES)
def test_statements(outline, latex):
    assert outline(latex) == OUTLINES[latex]


def test_reasons_and_marks_become_words(read):
    formula = read(r"a &= b && \text{by parts} \\ &\overset{iid}{=} c \tag{Jensen}")
    assert formula.words == "by parts iid Jensen"


def test_braces_label_their_parts(read):
    formula = read(r"\underbrace{r + v}_{\delta} - \overbrace{b}^{=0}")
    assert [tuple(map(show, pair)) for pair in formula.labels] == [
        (r"\delta", "r + v"),
        ("= 0", "b"),
    ]
