import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from derive.read.find import Unreadable, find_blocks


def found(text, suffix, *kinds):
    """(kind, text, line of the first character) for each block of the kinds."""
    return [
        (block.kind, " ".join(block.text.split()), line_of(block))
        for block in find_blocks(text, suffix)
        if block.kind in (kinds or ("inline", "display"))
    ]


def line_of(block):
    first = len(block.text) - len(block.text.lstrip())
    return block.source.position(block.offsets[first]).line if block.offsets else None


def inline(text, line=1):
    return ("inline", text, line)


def display(text, line=1):
    return ("display", text, line)


MARKDOWN = [
    ("Let $a=b$ and $ c = d $.", [inline("a=b"), inline("c = d")]),
    ("设$a=b$，则$c=d$。", [inline("a=b"), inline("c=d")]),
    ("the $2$nd, and $x$2", [inline("2"), inline("x")]),
    (r"$a=1 \text{ if $b$}$", [inline(r"a=1 \text{ if $b$}")]),
    ("$a$$b$", [inline("a"), inline("b")]),
    ("$$a=b$$", [display("a=b")]),
    ("$$a=b$$ {#eq-one}", [display("a=b")]),
    ("So $$a=b$$ holds.", [inline("a=b")]),
    ("So $$\na=b\n$$ holds.", [display("a=b", 2)]),
    ("$$\na\n=\nb\n+ c\n> 0\n$$", [display("a = b + c > 0", 2)]),
    ("$$\na\n\n    = b\n$$\n$c$", [display("a = b", 2), inline("c", 6)]),
    (r"\(a=b\) \[c=d\]", [inline("a=b"), display("c=d")]),
    (r"\\( y\_i \in \\{0\\} \\)", [inline(r"y_i \in \{0\}")]),
    (r"\\[ a = \\frac12 \\\\ = b \\]", [display(r"a = \frac12 \\ = b")]),
    (r"$$a \\\\ = b \\[2pt] &lt; c$$", [display(r"a \\ = b \\[2pt] < c")]),
    ("$`a=b`$ and {math}`c=d`", [inline("a=b"), inline("c=d")]),
    ("```math\na=b\n```", [display("a=b", 2)]),
    ("```{math}\n:label: one\na=b\n```", [display("a=b", 3)]),
    ("````{note}\n$a$\n```python\n$b$\n```\n````", [inline("a", 2)]),
    ("\\begin{align}\na&=b\n\\end{align}", [display(r"\begin{align} a&=b \end{align}")]),
    ("> [!NOTE]\n> $$\n> a\n> > b\n> $$", [display("a > b", 3)]),
    ("> ```math\n> a=b\n> ```", [display("a=b", 2)]),
    ("1. One\n\n    $$a=b$$", [display("a=b", 3)]),
    ("!!! note\n\n    $$a=b$$", [display("a=b", 3)]),
    ("::: {.callout-note}\n$$a=b$$\n:::", [display("a=b", 2)]),
    ("<details>\n\n$$a=b$$\n\n</details>", [display("a=b", 3)]),
    ("| x |\n|---|\n| $P(a\\|b)=1$ |", [inline("P(a|b)=1", 3)]),
    ("# Why $a=b$", [inline("a=b")]),
    ("$$f[x](y) = 1$$ \n\n[a](http://x/$1$2)", [display("f[x](y) = 1")]),
    ("\ufeffOne\r\n\r\n$$a=b$$\r\n", [display("a=b", 3)]),
    ("$$a=b\n\nThis was never closed.\n\n$$c=d$$", [display("$$a=b"), display("c=d", 5)]),
    ("\\[ a=b\n\nThis was never closed: \\[c\\]", [display(r"\[ a=b"), display("c", 3)]),
    ("It costs $5, so $x=5$.", [inline("x=5")]),
    ("{{< katex display >}}a=b{{< /katex >}}", [display("a=b")]),
    ("{{< math >}}$a${{< /math >}} {% math %}b{% endmath %}", [inline("a"), inline("b")]),
    ('<script type="math/tex">a<b</script><d-math block>c</d-math>', [inline("a<b"), display("c")]),
    (":::{math}\n:label: one\na=b\n:::\n```{math} c\n```", [display("a=b", 3), display("c", 5)]),
    ("```ad-note\n$a$\n```\n```{lemma, name='x'}\n$b$\n```", [inline("a", 2), inline("b", 5)]),
    ("Term\n:   Words\n\n    $$a=b$$", [display("a=b", 4)]),
    (r"$$a \\, b &#124; c <br> (\#eq:one)$$", [display(r"a \, b | c")]),
    ("A stray ` here.\n\n$a$ and ` there", [inline("a", 3)]),
]

NOT_MATHS = [
    "From $5 to $10, or $5-$10, or 5$ = 10$.",
    "It is $5 = five dollars, and US$ 6 = six.",
    r"\$a=b\$",
    "Set $HOME=x and $PATH",
    "`$a=b$` and ``$c`=d$``",
    "```sh\n$a=b$\n```",
    "~~~\n$$a=b$$\n~~~",
    "- item\n\n  ```\n  $a=b$\n  ```",
    "Code:\n\n    $a=b$",
    "<!-- $a=b$\n\n$$c=d$$ -->",
    "<pre>$a=b$</pre> <code>$a=b$</code>",
    "{% highlight sh %}\n$a=b$\n{% endhighlight %}",
    "---\ntitle: $a=b$\n---\n",
    '+++\ntitle = "$a=b$"\n+++\n',
    "%% $a=b$ %%",
    "$a\n\n=b$",
]

TEX = [
    (r"$a=b$, \(c\), \[d\], $$e$$", [inline("a=b"), inline("c"), display("d"), display("e")]),
    ("% $a=b$\n50\\% of $c$ % $d$", [inline("c", 2)]),
    ("\\[ a % = b \\]\n= c \\]", [display("a = c")]),
    (r"one \\[2pt] two $a$", [inline("a")]),
    (r"\verb|$%| \url{a%20$} $a$", [inline("a")]),
    ("\\begin{verbatim}\n$a=b$\n\\end{verbatim}\\iffalse $c$ \\fi $d$", [inline("d", 3)]),
    ("\\title{$a$}\\begin{document}\n$b$\\end{document}$c$", [inline("b", 2)]),
    (r"\beq a=b \eeq", [display("a=b")]),
    (r"\def\be{b} \def\ee{e} $\be \ee$", [inline(r"\be \ee")]),
    (r"\newcommand{\eq}[1]{\[#1\]} \eq{a=b} \emph{c=d}", [display("a=b")]),
    (r"\newenvironment{eq}{\begin{align}}{\end{align}} \begin{eq}a\end{eq}", [display("a")]),
    (r"\begin{proof} It is clear that \odd{a &= b} \end{proof}", [display("a &= b")]),
    (r"\begin{odd} a &= b \end{odd} \begin{tabular}{cc} c &= d \end{tabular}", [display("a &= b")]),
    (r"\begin {align} a \end {align}", [display(r"\begin {align} a \end {align}")]),
    (r"\newcommand{\x}{$a=b$} $c$", [inline("c")]),
    (
        r"\begin{equation}\begin{split}a\end{split}\end{equation}",
        [display(r"\begin{equation}\begin{split}a\end{split}\end{equation}")],
    ),
    ("\\begin{align} a=b\n\nWords $c$", [display(r"\begin{align} a=b"), inline("c", 3)]),
    (
        "\\def\\be{\\begin{equation}}\\newcommand{\\ee}{\\end{equation}}\n\\be a=\\beta \\ee",
        [display(r"a=\beta", 2)],
    ),
]

REST = [
    ("So :math:`a=\nb`, not ``:math:`c```.", [inline("a= b")]),
    (".. math:: a=b\n   :label: one\n\n   c=d\n\n   e=f", [
        display("a=b"), display("c=d", 4), display("e=f", 6),
    ]),
    (".. math::\n\n   \\begin{align}a\n\n   =b\\end{align}", [
        display(r"\begin{align}a =b\end{align}", 3),
    ]),
    (".. note::\n\n   .. unknown:: :math:`a`\n\n      .. math::\n\n         b=c\n\n:math:`d`", [
        inline("a", 3), display("b=c", 7), inline("d", 9),
    ]),
    ("`a` ` :math:`b`\n\n.. default-role:: math\n\n`c`, :ref:`d`, `e`_", [
        inline("b"), inline("c", 5),
    ]),
    ("- .. math:: a=b\n- :math:`c`", [display("a=b"), inline("c", 2)]),
    (".. math::\n\n\ta=b", [display("a=b", 3)]),
    ("Code::\n\n   :math:`a`\n\n   .. math:: b\n\n:math:`c`", [inline("c", 7)]),
    (".. code-block:: rst\n\n   .. math:: a\n\n.. :math:`b`\n\n..\n   :math:`c`\n\n$d$", []),
    ("..\n\n   :math:`a`", [inline("a", 3)]),
    ("+-----------+\n| :math:`a` |\n+-----------+", [inline("a", 2)]),
]  # fmt: skip


@pytest.mark.parametrize(
    ("suffix", "text", "expected"),
    [(".md", *case) for case in MARKDOWN]
    + [(".md", text, []) for text in NOT_MATHS]
    + [(".mdx", "<Tip>\n\n    $a$ {/* $b$ */}\n</Tip>", [inline("a", 3)])]
    + [(".tex", *case) for case in TEX]
    + [(".rst", *case) for case in REST],
)
def test_formulas(suffix, text, expected):
    assert found(text, suffix) == expected


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        (".md", "Words\n<!-- derive: x > 0 -->\n<!-- other -->"),
        (".mdx", "Words\n{/* derive: x > 0 */}"),
        (".tex", "Words\n% derive: x > 0\n% other"),
        (".tex", "\\[ a\n%% derive: x > 0\n\\]"),
        (".rst", "\n.. derive: x > 0\n\n.. other"),
    ],
)
def test_declarations(suffix, text):
    assert found(text, suffix, "declaration") == [("declaration", "x > 0", 2)]


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        (".md", "# One\n\nThe *first*.\n\nTwo\n---\n"),
        (".tex", "\\section{One}\n\nThe \\emph{first}.\n\\subsection*{Two}"),
        (".rst", "===\nOne\n===\n\nThe *first*.\n\nTwo\n---\n"),
    ],
)
def test_headings_and_prose(suffix, text):
    blocks = find_blocks(text, suffix)
    assert [(b.text, b.level) for b in blocks if b.kind == "heading"] == [("One", 1), ("Two", 2)]
    assert "The first." in [block.text for block in blocks if block.kind == "prose"]


def test_paragraphs_and_items_end_in_breaks():
    kinds = [block.kind for block in find_blocks("One $a$\ntwo\n\n- three\n- four", ".md")]
    assert kinds == ["prose", "inline", "prose", "break", "prose", "break", "prose", "break"]


@pytest.mark.parametrize("suffix", [".md", ".tex"])
@pytest.mark.parametrize(
    "definition",
    [
        r"\newcommand{\E}[2][x]{\mathbb{E}_{#1}[#2]}",
        r"\newcommand\E{E}",
        r"\DeclareMathOperator*{\argmax}{arg\,max}",
        r"\def\f#1#2{#1 = #2}",
        r"\let\eps=\varepsilon",
    ],
)
def test_definitions_in_running_text(suffix, definition):
    assert found(f"Before {definition} after", suffix, "macros") == [("macros", definition, 1)]


def test_notebook_cells_are_counted_with_the_code():
    cells = [
        {"cell_type": "code", "source": ["'$a$'"]},
        {"cell_type": "markdown", "source": ["Words\n", "$b$"]},
        {"cell_type": "markdown", "source": "$c$"},
    ]
    blocks = find_blocks(json.dumps({"cells": cells}), ".ipynb")
    places = [(b.text, b.source.cell, line_of(b)) for b in blocks if b.kind == "inline"]
    assert places == [("b", 2, 2), ("c", 3, 1)]


@pytest.mark.parametrize(
    ("suffix", "text", "cause"),
    [
        (".ipynb", "{", "not valid JSON"),
        (".ipynb", "[]", "nbformat 4"),
        (".ipynb", '{"cells": [{"cell_type": "markdown", "source": 1}]}', "nbformat 4"),
        (".md", "a\0b", "NUL"),
        (".md", "a" * 5_000_001, "limit of 5 MB"),
        (".rst", "".join(f"{' ' * depth}.. note::\n\n" for depth in range(30)), "nested"),
    ],
    ids=range(6),
)
def test_unreadable(suffix, text, cause):
    with pytest.raises(Unreadable, match=cause):
        find_blocks(text, suffix)


PIECES = [
    *"$`{}%>|\\\n\t =a#-",
    *("$$", "\n\n", "\r", "    ", "```", "```math", "```{note}", "---", "<!--", "-->", "derive: "),
    *(r"\(", r"\)", r"\\(", r"\\)", r"\[", r"\]", r"\\\\", r"\_", "&lt;", r"\def", r"\text{"),
    *(r"\begin{align}", r"\end{align}", ".. ", ".. math::", ".. note::", "::", ":math:`", "\f"),
    *("!!! note", "[^1]: ", "===", ">>> ", "- ", "\u2028"),
]


@settings(max_examples=400, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=25), st.sampled_from([".md", ".tex", ".rst"]))
def test_every_character_of_a_formula_is_where_its_offset_says(pieces, suffix):
    last = -1
    for block in find_blocks("".join(pieces), suffix):
        if block.kind in ("inline", "display"):
            for character, offset in zip(block.text, block.offsets, strict=True):
                assert offset > last
                last = offset
                # An escape stands where it begins, and a comment turns to spaces.
                assert character in (block.source.text[offset], " ") or (
                    block.source.text[offset] in "\\&"
                )


def test_a_long_rest_document_keeps_its_lines_and_levels():
    text = "One\n===\n\n" + "Two\n---\n\n.. math:: a\n\n" * 100
    blocks = find_blocks(text, ".rst")
    assert [block.level for block in blocks if block.kind == "heading"] == [1] + [2] * 100
    assert [line_of(block) for block in blocks if block.kind == "display"] == [*range(7, 503, 5)]


def test_front_matter_may_hold_a_preamble():
    text = "---\nheader-includes:\n  - \\newcommand{\\f}{x}\n---\n"
    assert [kind for kind, _, _ in found(text, ".md", "macros", "prose")] == ["macros"]
