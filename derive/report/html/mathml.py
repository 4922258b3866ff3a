"""LaTeX as MathML. latex2mathml copies text and links through, so only known parts are kept."""

from __future__ import annotations

import html
import re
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
_MAX_LENGTH = 5000
_MATH = Markup('<math display="block">{}</math>')


def mathml(latex: str) -> Markup:
    """Typeset maths, or its source where that cannot be done."""
    latex = one_line(latex)
    # The converter would expand definitions, and has no limit on how far.
    if len(latex) <= _MAX_LENGTH and not DEFINITION.search(latex):
        try:
            known = re.sub(r"\{(?:aligned|gathered)\}", "{align*}", latex).replace(":=", "≔")
            tree = convert_to_element(known, display="block")
            return Markup().join(map(_MATH.format, _sides(tree[0])))
        except Exception:  # it raises many unrelated kinds for malformed input
            pass
    return Markup("<code>{}</code>").format(printable(latex))


def _sides(row: Element) -> list[Markup]:
    """Cut before each outermost relation: browsers do not wrap inside one `math` element."""
    sides, depth = [Markup()], 0
    for element in row:
        sign = _text(element) or " "
        depth += (sign in "([{") - (sign in ")]}")
        if sign in "=≔≠≈≤≥<>" and not depth:
            sides.append(Markup())
        sides[-1] += _written(element)
    return sides


def _text(element: Element) -> str:
    """The converter leaves character references in its text."""
    return re.sub(r"&#x[0-9A-Fa-f]+;", lambda match: html.unescape(match[0]), element.text or "")


def _written(element: Element) -> Markup:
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
    elif text in ("′", "″"):
        attributes = {"class": "prime", "lspace": "0", "rspace": "0"}
    written = "".join(f' {name}="{value}"' for name, value in attributes.items())
    inside = escape(printable(text)) + Markup().join(map(_written, element))
    return Markup(f"<{tag}{written}>{inside}</{tag}>")
