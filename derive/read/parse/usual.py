"""The macros that every document starts with. A document's own definitions replace them."""

from string import ascii_letters, ascii_lowercase, ascii_uppercase

from derive.read.parse.vocabulary import GREEK

# Decoration is defined away: what remains is the decorated part, in invisible braces.
_DECORATION = r"""
\newcommand\color[2][]{} \newcommand\textcolor[3][]{{#3}} \let\mathcolor\textcolor
\newcommand\colorbox[2]{\text{#2}} \newcommand\fcolorbox[3]{\text{#3}}
\let\scalebox\colorbox \let\raisebox\colorbox \let\resizebox\fcolorbox
\newcommand\bbox[2][]{{#2}} \let\smash\bbox \let\smashoperator\bbox \let\cramped\bbox
\newcommand\href[2]{{#2}} \let\class\href \let\style\href \let\cssId\href \let\enclose\href
\let\htmlClass\href \let\htmlId\href \let\htmlStyle\href \let\tikzmarknode\textcolor
\newcommand\vdotswithin[1]{\vdots} \newcommand\cancelto[2]{\overbrace{#2}^{#1}}
\newcommand\eqref[1]{\text{(#1)}} \newcommand\ref[1]{\text{#1}} \let\cref\eqref \let\Cref\eqref
\newcommand\addtocounter[2]{} \let\setcounter\addtocounter \newcommand\MoveEqLeft[1][]{}
\def\eqno{\qquad} \def\footnote{\tag} \def\condition#1{\quad\text{#1}}
"""
_WRAPPERS = (
    "boxed fbox Aboxed cancel bcancel xcancel sout hl underline mathop mathrel mathbin mathord "
    "mathopen mathclose mathinner mathpunct mathclap mathllap mathrlap clap llap rlap lefteqn "
    "shoveleft shoveright ensuremath mathlarger mathsmaller red blue green orange purple gray"
)
_INVISIBLE = "label phantom hphantom vphantom vspace require noalign tikzmark stepcounter"

_PACKAGES = r"""
\let\mleft\left \let\mright\right \let\delimsize\middle \def\splitfrac#1#2{#1#2}
\let\splitdfrac\splitfrac \def\num#1{{#1}}
\def\eqalign#1{\begin{aligned}#1\end{aligned}} \let\displaylines\eqalign
\def\qty{} \def\pqty#1{(#1)} \def\bqty#1{[#1]} \def\vqty#1{\left|#1\right|}
\def\vb{\mathbf} \let\va\vb \def\vdot{\cdot} \def\flatfrac{\frac} \def\eval#1{\left.#1\right|}
\def\pmqty#1{\begin{pmatrix}#1\end{pmatrix}} \def\bmqty#1{\begin{bmatrix}#1\end{bmatrix}}
\def\qq#1{\quad\text{#1}\quad} \def\qc{,\quad} \def\qif{\qq{if}} \def\qand{\qq{and}}
\def\qfor{\qq{for}} \def\order#1{O(#1)}
\newcommand\pdv[2][]{\frac{\partial^{#1}}{\partial{#2}^{#1}}}
\newcommand\dv[2][]{\frac{\mathrm{d}^{#1}}{\mathrm{d}{#2}^{#1}}}
"""
_COMMON = r"""
\def\E{\mathbb{E}} \def\P{\mathbb{P}} \def\R{\mathbb{R}} \def\N{\mathbb{N}} \def\Z{\mathbb{Z}}
\let\EE\E \let\Ex\E \let\Expect\E \let\expect\E \let\bE\E \let\NN\N \let\ZZ\Z
\let\PP\P \let\Prob\P \let\prob\P \let\pr\P \let\bP\P \let\RR\R \let\Reals\R \let\reals\R \let\bR\R
\def\iint{\int\int} \def\iiint{\int\int\int}
\def\S{\mathcal{S}} \def\A{\mathcal{A}} \def\eps{\epsilon} \def\T{\top} \def\transpose{\top}
\def\grad{\nabla} \def\dd{\mathrm{d}} \let\d\dd \let\diff\dd \def\given{\mid} \def\half{\frac12}
\def\defeq{\coloneqq} \let\eqdef\defeq \def\indep{\perp} \def\1{\mathbf{1}} \let\one\1
\let\Ind\1 \let\indicator\1 \def\iid{\overset{\text{iid}}{\sim}} \def\_{_}
\def\underE#1#2{\mathbb{E}_{#1}\left[#2\right]} \def\DKL{\KL} \def\kl{\KL}
\DeclarePairedDelimiter\norm\|\| \DeclarePairedDelimiter\abs|| \DeclarePairedDelimiter\paren()
\DeclarePairedDelimiter\floor\lfloor\rfloor \DeclarePairedDelimiter\ceil\lceil\rceil
\DeclarePairedDelimiter\set\{\} \DeclarePairedDelimiter\inner\langle\rangle \let\ip\inner
"""
_OPERATORS = (
    "argmax argmin KL Var Cov Corr var cov tr Tr trace diag rank sign sgn softmax sigmoid "
    "softplus logit relu ReLU clip erf sech csch Bias MSE tg ctg arctg sh ch th"
)
# With a `b` before it, η would spell β.
_GREEK = [name for name in GREEK if name != "eta"]
# A prefix, its font, and the letters that take it. Those left out spell something else.
_LETTERS = (
    ("bf", "mathbf", ascii_letters),
    ("b", "mathbf", [*sorted(set(ascii_letters) - set("efmEPR")), *_GREEK]),
    ("v", "mathbf", [*sorted(set(ascii_lowercase) - set("abuv")), *_GREEK]),
    ("cal", "mathcal", ascii_uppercase),
    ("c", "mathcal", ascii_uppercase),
    ("bb", "mathbb", ascii_uppercase),
)

USUAL = " ".join(
    [
        _DECORATION,
        *(rf"\def\{name}#1{{{{#1}}}}" for name in _WRAPPERS.split()),
        *(rf"\def\{name}#1{{}}" for name in _INVISIBLE.split()),
        _PACKAGES,
        _COMMON,
        *(rf"\DeclareMathOperator\{name}{{{name}}}" for name in _OPERATORS.split()),
    ]
)
# The macros that each stand for one letter in a font, with their bodies.
LETTERS = {
    f"\\{prefix}{letter}": (f"\\{font}", letter if len(letter) == 1 else f"\\{letter}")
    for prefix, font, letters in _LETTERS
    for letter in letters
}
LETTERS |= {f"\\{letter}cal": ("\\mathcal", letter) for letter in ascii_uppercase}
# What some of the above mean if two, or three, arguments follow them in braces.
LONGER_FORMS = (
    r"""
    \newcommand\pdv[3][]{\frac{\partial^{#1}#2}{\partial{#3}^{#1}}}
    \newcommand\dv[3][]{\frac{\mathrm{d}^{#1}#2}{\mathrm{d}{#3}^{#1}}}
    \def\KL#1#2{\operatorname{KL}(#1 \| #2)} \def\inner#1#2{\langle#1, #2\rangle} \let\ip\inner
    """,
    r"\def\pdv#1#2#3{\frac{\partial^2#1}{\partial{#2}\partial{#3}}}",
)
