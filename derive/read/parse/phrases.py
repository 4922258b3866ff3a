"""Tell words that join or explain statements from words that are operands."""

from __future__ import annotations

from derive.read.parse.atoms import POSTFIXES, Atom
from derive.read.parse.vocabulary import LEADS


def lead_of(atom: Atom) -> str:
    """The `lead` that this atom gives the statement after it, if any."""
    if atom.kind == "text":
        return LEADS.get(atom.text.strip(" ,;:.()").lower(), "")
    return atom.text if atom.kind == "lead" else ""


def is_aside(atom: Atom) -> bool:
    r"""Text that is a remark wherever it stands: `\text{ (by parts)}`, `\text{, where x is}`."""
    text = atom.text.strip()
    if atom.kind != "text":
        return False
    first, _, rest = text.lower().partition(" ")
    return text[0] in "(,;[" or text[-1] == ":" or (bool(rest) and first in (*LEADS, "by"))


def starts_remark(atoms: list[Atom]) -> bool:
    """Whether atoms that are set apart from a formula are a remark rather than more of it."""
    first, following = atoms[0], atoms[1].kind if len(atoms) > 1 else ""
    if first.kind == "group" and not following:
        kinds = [atom.kind for atom in first.parts[0]]
        is_tag = kinds in (["number"], ["times"])
        return first.text in ("()", "[]") and (is_tag or bool({"text", "sign"} & set(kinds)))
    if first.kind != "text":
        return False
    if is_aside(first) or following in ("", ":", "text"):
        return True
    return " " in first.text and following not in ("sign", "group", *POSTFIXES)
