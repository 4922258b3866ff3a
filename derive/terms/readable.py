"""LaTeX as one line of Unicode maths, for terminals. pylatexenc parses it and knows the symbols."""

import re
from collections.abc import Callable
from functools import cache, lru_cache, partial
from typing import Any

_RAISED = str.maketrans("0123456789+-=()ijkmntT′", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ⁱʲᵏᵐⁿᵗᵀ'")
_LOWERED = str.maketrans("0123456789+-=()ahijklmnstx", "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₕᵢⱼₖₗₘₙₛₜₓ")
# Where pylatexenc, which is made for prose, gives nothing or something less plain.
_WORDS = {"mid": "|", ",": " ", "Pr": "Pr", "arg": "arg", "det": "det", "\\": ";", "ne": "≠"}
_WORDS |= {"|": "‖", "prime": "′"}
_LONE_FRACTION = re.compile(r"(^|[-+=≈<>≤≥≠,] |[(\[{⟮])⟮([^⟮⟯]*)⟯(?=$| [-+=≈<>≤≥≠]|[,)\]}⟯])")


@lru_cache(maxsize=1024)
def readable(latex: str) -> str:
    """LaTeX that is not well formed comes back as it is."""
    source = re.sub(r"\\(left|right)(?![a-zA-Z])\.?|(?<!\\)&", "", latex)
    source = re.sub(r"(?<!\\)_", r"\\lowered ", re.sub(r"(?<!\\)\^", r"\\raised ", source))
    from pylatexenc.latexwalker import LatexWalkerError

    try:
        text = " ".join(_converter()(re.sub(r"(?<!\\)%", r"\\%", source)).split())
    except (LatexWalkerError, LookupError, AttributeError, RecursionError):
        return latex
    text = re.sub(r"(?<=[(\[{]) | (?=[)\]},;])", "", text)
    # A fraction needs no brackets where it stands alone between signs.
    while (bare := _LONE_FRACTION.sub(r"\1\2", text)) != text:
        text = bare
    return text.replace("log ⟮", "log⟮").replace("⟮", "(").replace("⟯", ")")


def _script(table: dict[int, int], mark: str, text: str) -> str:
    text = text.replace(" ", "")
    if all(ord(character) in table for character in text):
        return text.translate(table)
    return mark + (text if len(text) == 1 else f"{{{text}}}")


def _operand(text: str) -> str:
    """The text, in brackets if it has several parts outside its own brackets."""
    outside = text.strip()
    while (shorter := re.sub(r"[({\[][^(){}\[\]]*[)}\]]", "", outside)) != outside:
        outside = shorter
    return f"({text})" if re.search(r"[\s+/-]", outside) else text


# Each macro's number of arguments, and how it is written from them.
_FORMS: dict[str, tuple[int, Callable[..., str]]] = {
    "raised": (1, partial(_script, _RAISED, "^")),
    "lowered": (1, partial(_script, _LOWERED, "_")),
    "frac": (2, lambda above, below: f"⟮{_operand(above)}/{_operand(below)}⟯"),
    "binom": (2, "C({}, {})".format),
    "operatorname": (1, str),
}


@cache
def _converter() -> Callable[[str], str]:
    from pylatexenc import latex2text, latexwalker, macrospec

    def write(node: Any, l2tobj: Any) -> str:
        count, form = _FORMS[node.macroname]
        return form(*(l2tobj.node_arg_to_text(node, position) for position in range(count)))

    grammar = latexwalker.get_default_latex_context_db()
    # Prose turns '' into a quotation mark, but here it is two primes.
    grammar = grammar.filter_context(exclude_categories=["nonascii-specials"])
    macros = [macrospec.MacroSpec(name, "{" * count) for name, (count, _) in _FORMS.items()]
    grammar.add_context_category("maths", macros=macros, prepend=True)
    spellings = latex2text.get_default_latex_context_db()
    forms = _WORDS | dict.fromkeys(_FORMS, write)
    spellings.add_context_category(
        "maths",
        macros=[latex2text.MacroTextSpec(name, form) for name, form in forms.items()],
        environments=[latex2text.EnvironmentTextSpec("cases", "{%s}")],
        prepend=True,
    )
    keep_spaces = {"between-macro-and-chars": False, "between-latex-constructs": True}
    converter = latex2text.LatexNodes2Text(spellings, strict_latex_spaces=keep_spaces)
    # A space that ends a macro's name is lost in parsing, unless the macro is in a group.
    return lambda latex: converter.latex_to_text(
        re.sub(rf"\\(?!(?:{'|'.join(_FORMS)}) )([a-zA-Z]+) ", r"{\\\1} ", latex),
        latex_context=grammar,
        tolerant_parsing=False,
    )
