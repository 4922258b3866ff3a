"""The macros that every document starts with. A document's own definitions replace them."""

from string import ascii_letters, ascii_uppercase

# Decoration is defined away: what remains is the decorated part, in invisible braces.
_DECORATION = r"""
\newcommand\color[2][]{} \newcommand\textcolor[3][]{{#3}} \newcommand\colorbox[2]{\text{#2}}
\newcommand\bbox[2][]{{#2}} \newcommand\smash[2][]{{#2}} \newcommand\href[2]{{#2}}
\newcommand\class[2]{{#2}} \newcommand\style[2]{{#2}} \newcommand\cssId[2]{{#2}}
\newcommand\vdotswithin[1]{\vdots}
\newcommand\eqref[1]{\text{(#1)}} \newcommand\ref[1]{\text{#1}}
\newcommand\intertext[1]{\\ \text{ #1 } \\} \let\shortintertext\intertext
\newcommand\cancelto[2]{\overbrace{#2}^{#1}}
"""
_WRAPPERS = (
    "boxed fbox Aboxed cancel bcancel xcancel underline mathop mathrel mathbin mathord mathopen "
    "mathclose mathinner mathpunct mathclap mathllap mathrlap clap llap rlap lefteqn shoveleft "
    "shoveright ensuremath red blue green orange purple gray"
)
_INVISIBLE = "label phantom hphantom vphantom vspace require"

_COMMON = r"""
\def\E{\mathbb{E}} \def\P{\mathbb{P}} \def\R{\mathbb{R}} \def\N{\mathbb{N}} \def\Z{\mathbb{Z}}
\let\EE\E \let\bbE\E \let\Expect\E \let\PP\P \let\Prob\P \let\RR\R \let\Reals\R \let\reals\R
\def\S{\mathcal{S}} \def\A{\mathcal{A}} \def\eps{\epsilon} \def\T{\top} \def\transpose{\top}
\def\grad{\nabla} \def\dd{\mathrm{d}} \let\d\dd \let\diff\dd \def\given{\mid} \def\half{\frac12}
\def\defeq{\coloneqq} \let\eqdef\defeq \def\indep{\perp} \def\1{\mathbf{1}} \let\one\1
\let\Ind\1 \let\indicator\1 \def\iid{\overset{\text{iid}}{\sim}} \def\_{_}
\def\underE#1#2{\mathbb{E}_{#1}\left[#2\right]}
\def\norm#1{\left\|#1\right\|} \def\abs#1{\left|#1\right|}
\def\floor#1{\lfloor#1\rfloor} \def\ceil#1{\lceil#1\rceil}
\newcommand\pdv[3][]{\frac{\partial^{#1}#2}{\partial{#3}^{#1}}}
\newcommand\dv[3][]{\frac{\mathrm{d}^{#1}#2}{\mathrm{d}{#3}^{#1}}}
"""
_OPERATORS = (
    "argmax argmin KL Var Cov Corr var cov tr Tr trace diag rank sign sgn softmax sigmoid "
    "softplus logit relu ReLU clip erf sech"
)

USUAL = " ".join(
    [
        _DECORATION,
        *(rf"\def\{name}#1{{{{#1}}}}" for name in _WRAPPERS.split()),
        *(rf"\def\{name}#1{{}}" for name in _INVISIBLE.split()),
        _COMMON,
        *(rf"\def\bf{letter}{{\mathbf {letter}}}" for letter in ascii_letters),
        *(rf"\def\cal{letter}{{\mathcal {letter}}}" for letter in ascii_uppercase),
        *(rf"\DeclareMathOperator\{name}{{{name}}}" for name in _OPERATORS.split()),
    ]
)
# These are also written with one argument, and must not take what follows as a second.
BRACED = (r"\pdv", r"\dv")
