"""Tell words that join or explain statements from words that are operands."""

from __future__ import annotations

from derive.read.parse.atoms import POSTFIXES, Atom
from derive.read.parse.vocabulary import LEADS, REMARKS


def lead_of(atom: Atom) -> str:
    """The `lead` that this atom gives the statement after it, if any."""
    if atom.kind == "text":
        text = atom.text.strip(" ,;:.")
        return LEADS.get(text[:1].lower() + text[1:], "")  # `OR` and `SO` are names
    return atom.text if atom.kind == "lead" else ""


def is_prose(atom: Atom) -> bool:
    r"""Text that is a remark wherever it stands: `\text{ (by parts)}`, `\text{, where x is}`."""
    text = atom.text.strip().lower()
    if atom.kind != "text" or not any(map(str.isalpha, text)):
        return False
    first, _, rest = text.partition(" ")
    opens_clause = bool(rest) and (first in LEADS or first in ("by", "using", "from"))
    return text[0] in "(,;[" or text[-1] == ":" or opens_clause or text.rstrip(".,") in REMARKS


def is_tag(atom: Atom) -> bool:
    """A number or star in brackets, as equations are labelled."""
    if (atom.kind, atom.text) != ("group", "()"):
        return False
    return [part.kind for part in atom.parts[0]] in (["number"], ["times"])


def starts_remark(atoms: list[Atom]) -> bool:
    """Whether atoms that are set apart from a formula are a remark rather than more of it."""
    first, following = atoms[0], atoms[1].kind if len(atoms) > 1 else ""
    if first.kind == "group" and not following:
        kinds = {atom.kind for atom in first.parts[0]}
        return is_tag(first) or (first.text != "||" and bool(kinds & {"text", "sign", "lead"}))
    if first.kind != "text":
        return False
    if is_prose(first) or following in ("", ":", "text") or first.text.strip() == "(":
        return True
    return " " in first.text and following not in ("sign", "group", *POSTFIXES)
