"""What each LaTeX command and character stands for."""

from __future__ import annotations

import unicodedata


def _table(rows: dict[str, str]) -> dict[str, str]:
    """From each of the spellings in a row to the row's key."""
    return {spelling: key for key, spellings in rows.items() for spelling in spellings.split()}


def words(text: str) -> list[str]:
    return text.split()


def _commands(names: str) -> list[str]:
    return ["\\" + name for name in names.split()]


GREEK = words(
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau "
    "upsilon phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"
)
_SYMBOLS = (
    "ell hbar aleph Re Im wp sum prod int oint bigcup bigcap bigoplus bigotimes "
    "bigwedge bigvee nabla partial infty top bot neg emptyset "
    "dagger triangle triangleright square angle # % $"
)

NAMES = {
    **{name: name for name in _commands(" ".join([*GREEK, _SYMBOLS]))},
    **{f"\\{variant}{name}": f"\\{name}" for name in GREEK for variant in ("var", "up")},
    **_table(
        {
            r"\top": r"\intercal",
            r"\neg": r"\lnot",
            r"\emptyset": r"\varnothing \empty",
            r"\nabla": r"\triangledown \bigtriangledown",
            r"\triangle": r"\vartriangle \bigtriangleup",
            r"\infty": r"\infin",
            r"\%": "%",
            "i": r"\imath",
            "j": r"\jmath",
        }
    ),
}

# Letters that make a word without a backslash: anywhere, before a bracket, or as a label.
PLAIN_FUNCTIONS = words(
    "argmax argmin arcsin arccos arctan softmax softplus sigmoid sinh cosh tanh sqrt "
    "log exp sin cos tan max min lim det arg Var Cov ln"
)
PLAIN_CALLS = words(
    "KL MSE Pr tr Tr var cov Corr Bias std mean clip sign sgn abs relu ReLU diag "
    "Bernoulli Bern Binomial Binom Bin Poisson Pois Geometric Geom Exponential Uniform Unif "
    "Normal Laplace Beta"
)
PLAIN_LABELS = words(
    "KL old new ref prev next init targ target true data model train test const "
    "and for all where when with since then if otherwise"
)
WORDS = frozenset(
    _commands(
        "log ln lg exp sin cos tan cot sec csc sinh cosh tanh coth arcsin arccos arctan max min "
        "sup inf lim limsup liminf arg det dim ker deg gcd Pr"
    )
)

# Each sign's first spelling is the one that is printed.
SIGN_SPELLINGS = {
    "=": "=",
    ":=": r":= \coloneqq \coloneq \Coloneqq \doteq \triangleq \equiv",
    "=:": r"=: \eqqcolon \eqcolon",
    "!=": r"\ne \neq",
    "<": r"< \lt \lneq",
    "<=": r"\le \leq \leqslant \leqq",
    ">": r"> \gt \gneq",
    ">=": r"\ge \geq \geqslant \geqq",
    "approx": r"\approx \simeq \cong \approxeq \thickapprox \eqsim \fallingdotseq",
    "propto": r"\propto \varpropto",
    "sim": r"\sim \thicksim",
    "in": r"\in \isin",
    "notin": r"\notin",
    "subset": r"\subset \subseteq \subsetneq",
    "to": r"\to \rightarrow \longrightarrow \mapsto \longmapsto \rarr"
    r" \uparrow \downarrow \nearrow \searrow",
    "gets": r"\gets \leftarrow \longleftarrow \larr",
    "succ": r"\succ \succeq",
    "prec": r"\prec \preceq",
    "perp": r"\perp \Perp",
    "ll": r"\ll",
    "gg": r"\gg",
    "supset": r"\supset \supseteq \supsetneq",
    "ni": r"\ni",
    "lesssim": r"\lesssim \lessapprox",
    "gtrsim": r"\gtrsim \gtrapprox",
    "not <": r"\nless",
    "not <=": r"\nleq",
    "not >": r"\ngtr",
    "not >=": r"\ngeq",
    "asymp": r"\asymp",
    "=d": r"\overset{d}{=}",
    "=c": r"\overset{c}{=}",
    "=!": r"\overset{!}{=}",
}
# What an equals sign becomes with one of these above it.
MARKS = _table(
    {
        ":=": r"def Def defn definition \triangle \Delta · .",
        "=d": r"d D \mathcal{D} \mathcal{L} law dist",
        "=c": "c C + +c +C const",
        "=!": "! set",
    }
)

_KINDS = {
    "name": NAMES,
    "word": {word: word[1:] for word in WORDS},
    "sign": _table(SIGN_SPELLINGS),
    "plus": _table({"+": "+", "-": "-", "±": r"\pm", "∓": r"\mp"}),
    "times": _table(
        {
            "·": r"\cdot \cdotp \centerdot \bullet",
            "×": r"\times",
            "*": r"* \* \ast \star",
            "/": r"/ \div \slash",
            "∘": r"\circ",
            "⊙": r"\odot",
        }
    ),
    "join": _table(
        {
            "∪": r"\cup",
            "∩": r"\cap",
            "∖": r"\setminus \backslash \smallsetminus",
            "∧": r"\wedge \land",
            "∨": r"\vee \lor",
        }
    ),
    "open": _table(
        {
            "(": r"( \lparen",
            "[": r"[ \lbrack \llbracket",
            "{": r"\{ \lbrace",
            "<": r"\langle",
            "⌊": r"\lfloor",
            "⌈": r"\lceil",
        }
    ),
    "close": _table(
        {
            ")": r") \rparen",
            "]": r"] \rbrack \rrbracket",
            "}": r"\} \rbrace",
            ">": r"\rangle",
            "⌋": r"\rfloor",
            "⌉": r"\rceil",
        }
    ),
    "pipe": _table({"|": r"| \vert \lvert \rvert \mid", "‖": r"\| \Vert \lVert \rVert \parallel"}),
    "lead": _table(
        {
            "implies": r"\implies \Rightarrow \Longrightarrow \Rarr \rArr",
            "implied by": r"\impliedby \Leftarrow \Longleftarrow",
            "iff": r"\iff \Leftrightarrow \Longleftrightarrow \leftrightarrow \Lrarr \lrArr",
            "therefore": r"\therefore",
            "because": r"\because",
            "for all": r"\forall",
            "exists": r"\exists",
        }
    ),
    "dots": _table({"": r"\dots \ldots \cdots \vdots \ddots \dotsc \dotsb \dotsm \dotsi \dotso"}),
    "gap": _table({"": r"\quad \qquad \hfill"}),
    "row": _table({"": r"\\ \cr \newline \linebreak"}),
    "over": _table({"fraction": r"\over", "binomial": r"\choose"}),
    "prime": _table({"": r"' \prime"}),
    ":": _table({":": r": \colon \vcentcolon"}),
    **{mark: {mark: mark} for mark in ",;.!&"},
}
# The kind and text of the atom that a token makes on its own.
ATOMS = {token: (kind, text) for kind, rows in _KINDS.items() for token, text in rows.items()}

SPACES = frozenset([*_commands(", ; : > enspace space thinspace medspace thickspace"), "\\ ", "~"])
SIZES = frozenset(
    f"\\{size}{side}" for size in ("big", "Big", "bigg", "Bigg") for side in ("", "l", "r", "m")
)
IGNORED = SPACES | frozenset(
    _commands(
        "! / - displaystyle textstyle scriptstyle scriptscriptstyle limits nolimits nonumber notag "
        "negthinspace negmedspace negthickspace mathstrut strut allowbreak nobreak displaybreak "
        "relax protect hline qedhere qed blacksquare checkmark pause tiny scriptsize footnotesize "
        "small normalsize large Large LARGE huge Huge boldmath xspace centering noindent "
        "smallskip medskip bigskip allowdisplaybreaks midrule Box numberthis footnotemark "
        "IEEEnonumber IEEEyesnumber adjustlimits onslide uncover visible alert action structure"
    )
)

# "" is upright or italic type, which does not change a name.
FONTS = _table(
    {
        "": r"\mathrm \mathit \mathsf \mathsfit \mathtt \mathnormal \operatorname"
        r" \operatornamewithlimits",
        r"\mathbf": r"\mathbf \boldsymbol \bm \pmb \bold \mathbfit \symbf \vec \overrightarrow",
        r"\mathbb": r"\mathbb \mathds \mathbbm \Bbb",
        r"\mathcal": r"\mathcal \mathscr",
        r"\mathfrak": r"\mathfrak",
    }
)
FONT_SWITCHES = _table({"": r"\rm \it \sf \tt", r"\mathbf": r"\bf", r"\mathcal": r"\cal"})
ACCENTS = _table(
    {
        r"\hat": r"\hat \widehat",
        r"\tilde": r"\tilde \widetilde",
        r"\bar": r"\bar \overline",
        r"\check": r"\check \widecheck",
        **{accent: accent for accent in _commands("dot ddot breve acute grave mathring")},
    }
)
TEXTS = frozenset(
    _commands("text textrm textit textbf textsf texttt textsc textup textnormal emph mbox hbox")
)

FRACTIONS = _commands("frac dfrac tfrac cfrac nicefrac sfrac binom dbinom tbinom")

UNSUPPORTED = _commands("bmod mod pmod oplus ominus otimes sqcup uplus dashv vdash models")

MATRICES = {
    "matrix": "",
    "smallmatrix": "",
    "pmatrix": "()",
    "bmatrix": "[]",
    "Bmatrix": "{}",
    "vmatrix": "||",
    "Vmatrix": "‖‖",
    "psmallmatrix": "()",
    "bsmallmatrix": "[]",
}
CASES = frozenset({"cases", "dcases", "rcases"})
# Environments that only arrange rows, and whether an argument follows their name.
ROWS = {
    **dict.fromkeys(words("equation displaymath math dmath align aligned flalign split"), False),
    **dict.fromkeys(words("eqnarray gather gathered multline multlined subequations"), False),
    **dict.fromkeys(words("small footnotesize scriptsize large"), False),
    **dict.fromkeys(words("array subarray alignat alignedat xalignat IEEEeqnarray empheq"), True),
}

# Words that join statements, by the `lead` that they give.
LEADS = {
    phrase: lead
    for lead, phrases in {
        "and": "and,且,并且,и",
        "or": "or,或,或者,или",
        "where": "where,here,let,其中,式中,где",
        "with": "with",
        "for": "for,для,при",
        "for all": "for all,for any,for every,for each,对任意,对所有,для всех",
        "exists": "for some,there exists",
        "if": "if,when,whenever,provided,provided that,assuming,如果,若,当,если",
        "as": "as",
        "s.t.": "s.t,s. t,subject to,such that",
        "because": "because,since,因为,由于,так как",
        "iff": "iff,if and only if,or equivalently,equivalently",
        "implies": "implies,then,则",
        "therefore": "therefore,so,so that,thus,hence,and so,and thus,and hence,i.e,that is,"
        "所以,因此,故,即,то есть",
    }.items()
    for phrase in phrases.split(",")
}
REMARKS = words("i.i.d iid a.s a.e independent independently")


def _greek(name: str) -> str:
    case = "CAPITAL" if name[0].isupper() else "SMALL"
    return unicodedata.lookup(f"GREEK {case} LETTER {name.upper().replace('MBDA', 'MDA')}")


_CHARACTERS = words(r"""
    − -  – -  ‐ -  ± \pm  ∓ \mp  × \times  · \cdot  ⋅ \cdot  ∙ \cdot  ÷ \div  ∗ *  ⋆ *  ∘ \circ
    ⊙ \odot  ≤ \le  ⩽ \le  ≥ \ge  ⩾ \ge  ≠ \ne  ≈ \approx  ≃ \simeq  ≅ \cong  ≡ \equiv  ≐ \doteq
    ≔ \coloneqq  ≜ \triangleq  ≝ \triangleq  ∝ \propto  ∼ \sim  ∈ \in  ∉ \notin  ⊂ \subset
    ⊆ \subseteq  ⊃ \supset  ⊇ \supseteq  → \to  ↦ \mapsto  ← \gets  ≻ \succ  ≺ \prec  ⊥ \perp
    ⫫ \perp  ≪ \ll  ≫ \gg  ⇒ \implies  ⟹ \implies  ⇔ \iff  ⟺ \iff  ∴ \therefore  ∵ \because
    ∀ \forall  ∃ \exists  ∑ \sum  ∏ \prod  ∫ \int  ∇ \nabla  ∂ \partial  ∞ \infty  √ \sqrt  ⊤ \top
    ¬ \neg  ∅ \emptyset  ∪ \cup  ∩ \cap  ∖ \setminus  ∧ \wedge  ∨ \vee  ∣ \mid  ‖ \|  ∥ \|
    ⟨ \langle  ⟩ \rangle  ⌊ \lfloor  ⌋ \rfloor  ⌈ \lceil  ⌉ \rceil  … \dots  ⋯ \dots  ⋮ \vdots
    ′ '  ’ '  ℓ \ell  ∆ \Delta  。 .  、 ,
    ≦ \le  ≧ \ge  ≒ \approx  ⟶ \to  ⇐ \impliedby  • \cdot
""")
UNICODE = {
    **dict(zip(_CHARACTERS[::2], _CHARACTERS[1::2], strict=True)),
    **{_greek(name): "\\" + name for name in GREEK},
}
