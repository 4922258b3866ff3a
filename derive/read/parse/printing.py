"""Write a syntax tree as compact LaTeX that reads back with the same meaning."""

from __future__ import annotations

import re
from collections.abc import Iterable

from derive.read.parse.vocabulary import MATRICES, SIGN_SPELLINGS, WORDS
from derive.read.syntax import Node

_SYMBOLS = {
    "{": r"\{",
    "}": r"\}",
    "<": r"\langle",
    ">": r"\rangle",
    "⌊": r"\lfloor",
    "⌋": r"\rfloor",
    "⌈": r"\lceil",
    "⌉": r"\rceil",
    "‖": r"\|",
    "±": r"\pm",
    "∓": r"\mp",
    "*": r"\cdot",
    "∘": r"\circ",
    "⊙": r"\odot",
    "∪": r"\cup",
    "∩": r"\cap",
    "∖": r"\setminus",
    "∧": r"\wedge",
    "∨": r"\vee",
}
_ENVIRONMENTS = {brackets: name for name, brackets in reversed(MATRICES.items())}
_COMMAND_AT_END = re.compile(r"\\[a-zA-Z]+$")


def show(node: Node) -> str:
    text, symbol = node.text, _SYMBOLS.get(node.text, node.text)
    if node.kind in ("cases", "matrix"):
        name = "cases" if node.kind == "cases" else _ENVIRONMENTS.get(text, "matrix")
        rows = r" \\ ".join(" & ".join(map(show, row.children)) for row in node.children)
        return rf"\begin{{{name}}} {rows} \end{{{name}}}"
    parts = [show(child) for child in node.children]
    match node.kind:
        case "word":
            return "\\" + text if "\\" + text in WORDS else rf"\text{{{text}}}"
        case "dots":
            return r"\dots"
        case "bar":
            return r"\big|"
        case "unreadable":
            return "?"
        case "script":
            base = f"{{{parts[0]}}}" if node.children[0].kind == "script" else parts[0]
            return base + _script("_", parts[1]) + _script("^", parts[2])
        case "prime":
            return parts[0] + "'"
        case "factorial":
            return parts[0] + "!"
        case "group" if not text and node.children[0].kind == "sum":
            return f"({parts[0]})"  # typeset, braces would hide how it was read
        case "group":
            left, right = (_SYMBOLS.get(bracket, bracket) for bracket in text) if text else "{}"
            if text in ("||", "‖‖") and "|" in parts[0]:
                left, right = r"\left" + left, r"\right" + right
            return _joined([left, parts[0], right])
        case "fraction" | "binomial":
            command = r"\frac" if node.kind == "fraction" else r"\binom"
            return f"{command}{{{parts[0]}}}{{{parts[1]}}}"
        case "root":
            return rf"\sqrt{f'[{parts[1]}]' if parts[1] else ''}{{{parts[0]}}}"
        case "operator":
            return symbol
        case "product":
            bases = (part.children[0] if part.kind == "script" else part for part in node.children)
            tight = [base.kind == "group" and base.text != "" for base in bases]
            spaced = (part if near else " " + part for part, near in zip(parts, tight, strict=True))
            return "".join(spaced).lstrip()
        case "signed":
            return _joined([symbol, parts[0]])
        case "sum":
            terms = " ".join(
                _term(child, part) for child, part in zip(node.children, parts, strict=True)
            )
            return (
                terms.removeprefix("+ ")
                if terms[0] == "+"
                else terms.replace(" ", "", terms[0] == "-")
            )
        case "span":
            return ":".join(parts)
        case "list":
            return f"{text} ".join(parts)
        case "given":
            return (r" \mid " if text == "|" else r" \| ").join(parts)
        case "join":
            return f" {symbol} ".join(parts)
        case "relation":
            return f" {_sign(text)} ".join(parts).strip() if parts else _sign(text)
    return text


def _term(node: Node, shown: str) -> str:
    sign = _SYMBOLS.get(node.text, node.text)
    return f"{sign} {shown.removeprefix(sign).lstrip()}"


def _sign(text: str) -> str:
    negation = r"\not" * text.startswith("not ")
    return negation + SIGN_SPELLINGS.get(text.removeprefix("not "), "?").split()[0]


def _script(mark: str, content: str) -> str:
    if len(content) > 1 and not _COMMAND_AT_END.match(content):
        return f"{mark}{{{content}}}"
    return content and mark + content


def _joined(parts: Iterable[str]) -> str:
    """Put a space only where a command would run into a letter."""
    result = ""
    for part in parts:
        result += " " * bool(part[:1].isalpha() and _COMMAND_AT_END.search(result)) + part
    return result
