"""LaTeX as MathML. latex2mathml copies text and links through, so only known parts are kept."""

from __future__ import annotations

import html
import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element
from markupsafe import Markup, escape

from derive.read.find.scanner import DEFINITION
from derive.report.wording import one_line, printable

_TAGS = re.compile(
    r"m(?:[ino]|row|text|space|frac|sqrt|root|sub|sup|subsup|under|over|underover|table|tr|td"
    r"|style|phantom)"
)
_ATTRIBUTES = re.compile(
    r"accent|accentunder|displaystyle|fence|form|largeop|linethickness|[lr]space|mathvariant"
    r"|m(?:in|ax)size|movablelimits|stretchy|width"
)
# A keyword, or a length too small to push anything off the page.
_VALUE = re.compile(r"[a-z-]+|-?\d?(?:\.\d+)?(?:em|ex|px|pt)?")
_RESPELT = {
    r"\{(?:aligned|gathered)\}": "{align*}",
    ":=": "≔",
    r"\\arg(?![a-zA-Z])": r"\\operatorname{arg}",
}
_SCRIPTED = ("msub", "msup", "msubsup", "munder", "munderover")
_RELATIONS, _TERMS = "=≔≠≈≤≥<>", "+−∑∏∫"
_MAX_LENGTH = 5000
_MATH = Markup('<math display="block">{}</math>')


def mathml(latex: str) -> Markup:
    """Typeset maths, or its source where that cannot be done."""
    latex = one_line(latex)
    # The converter would expand definitions, and has no limit on how far.
    if len(latex) <= _MAX_LENGTH and not DEFINITION.search(latex):
        try:
            known = latex
            for unknown, spelling in _RESPELT.items():
                known = re.sub(unknown, spelling, known)
            tree = convert_to_element(known, display="block")
            return Markup().join(_sides(tree[0]))
        except Exception:  # it raises many unrelated kinds for malformed input
            pass
    return Markup("<code>{}</code>").format(printable(latex))


def _sides(row: Element) -> Iterator[Markup]:
    """Browsers do not wrap inside one `math` element. So each side is a span, to be kept whole
    if it fits, and each of its outermost terms is an element."""
    sides, depth, follows_sign = [[Markup()]], 0, True
    for element in row:
        sign = (_text(element[0]) if element.tag in _SCRIPTED else _text(element)) or " "
        depth += (sign in "([{") - (sign in ")]}")
        if sign in _RELATIONS and not depth:
            sides.append([Markup()])
        elif sign in _TERMS and not (depth or follows_sign):
            element.set("form", "infix")
            sides[-1].append(Markup())
        sides[-1][-1] += _written(element)
        follows_sign = sign in _RELATIONS + _TERMS
    for terms in sides:
        yield Markup("<span>{}</span>").format(Markup().join(map(_MATH.format, terms)))


def _text(element: Element) -> str:
    """The converter leaves character references in its text."""
    return re.sub(r"&#x[0-9A-Fa-f]+;", lambda match: html.unescape(match[0]), element.text or "")


def _unraised(element: Element) -> Element:
    """A font's prime is drawn high already, and few browsers undo that in a superscript."""
    if element.tag not in ("msup", "msubsup") or _text(element[-1]) not in ("′", "″"):
        return element
    base, *below, prime = element
    primed = Element("mrow")
    primed.extend([base, prime])
    whole = Element("msub" if below else "mrow")
    whole.extend([primed, *below])
    return whole


def _written(element: Element) -> Markup:
    element = _unraised(element)
    tag = element.tag if _TAGS.fullmatch(element.tag) else "mrow"
    text = _text(element)
    attributes = {
        name: value
        for name, value in element.attrib.items()
        if _ATTRIBUTES.fullmatch(name) and _VALUE.fullmatch(value)
    }
    # The converter marks some operators as identifiers, which browsers set without spaces.
    if tag in ("mi", "mo") and len(text) > 1 and text.isalpha():
        tag, attributes = "mo", attributes | {"lspace": "0.1em", "rspace": "0.15em"}
    elif tag == "mi" and text in ("~", "·", "×", "±", "≔"):
        tag, text = "mo", text.replace("~", "∼")
    elif text == "∇":
        tag, attributes = "mi", {"mathvariant": "normal"}
    written = "".join(f' {name}="{value}"' for name, value in attributes.items())
    inside = escape(printable(text)) + Markup().join(map(_written, element))
    return Markup(f"<{tag}{written}>{inside}</{tag}>")
