"""A derivation as a section of a LaTeX document."""

from collections.abc import Iterator, Sequence

from pylatexenc.latexencode import unicode_to_latex

from derive.derivation.introduce import Introducer
from derive.derivation.line import Line
from derive.terms.latex import latex, side
from derive.terms.notation import RELATIONS


def section(title: str, lines: Sequence[Line]) -> str:
    introducer = Introducer()
    paragraphs = [rf"\section{{{_escape(title)}}}"]
    for chain in _chains(lines):
        first = chain[0]
        if first.expected == "given":
            introducer.met.add(first.left.data)
        terms = [term for line in chain for term in (line.left, line.right, *line.facts)]
        sentences = list(introducer.sentences(terms))
        if first.facts:
            sentences.append(f"For {' and '.join(f'${latex(fact)}$' for fact in first.facts)}:")
        if first.expected == "refuted":
            sentences += [r"\textbf{A mistake:}", "% derive: claim"]
        paragraphs.append("\n".join([*sentences, _display(chain)]))
    return "\n\n".join(paragraphs)


def _chains(lines: Sequence[Line]) -> Iterator[Sequence[Line]]:
    starts = [position for position, line in enumerate(lines) if not line.continues]
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=False):
        yield lines[start:end]


def _display(chain: Sequence[Line]) -> str:
    rows = [
        f"{'' if line.continues else side(line.left) + ' '}"
        f"&{':=' if line.expected == 'given' else RELATIONS[line.relation]} {side(line.right)}"
        rf" && \text{{({_escape(line.reason)})}}"
        for line in chain
    ]
    return "\n".join([r"\begin{align*}", " \\\\\n".join(rows), r"\end{align*}"])


def _escape(text: str) -> str:
    escaped = unicode_to_latex(text, unknown_char_policy="replace", unknown_char_warning=False)
    return " ".join(escaped.split())
