"""Tell words that join or explain statements from words that are operands."""

from __future__ import annotations

from derive.read.parse.atoms import POSTFIXES, Atom, base_of, has
from derive.read.parse.vocabulary import LEADS, REMARKS

_REMARK_MARKS = frozenset({r"\triangleright", r"\#", r"\square"})
_NEVER_MEASURES = frozenset("abcejknrstuvwxyz023456789")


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
    """Digits, letters or a star in brackets, as equations are labelled: `(3.1)`, `(ii)`."""
    if (atom.kind, atom.text) != ("group", "()"):
        return False
    return {part.kind for part in atom.parts[0]} in ({"number"}, {"name"}, {"times"})


def starts_remark(atoms: list[Atom]) -> bool:
    """Whether atoms that are set apart from a formula are a remark rather than more of it."""
    first, following = atoms[0], atoms[1].kind if len(atoms) > 1 else ""
    if first.text in _REMARK_MARKS or (first.kind == "dots" and is_tag(atoms[-1])):
        return True
    if first.kind == "group" and not following:
        kinds = {atom.kind for atom in first.parts[0]}
        return is_tag(first) or (first.text != "||" and bool(kinds & {"text", "sign", "lead"}))
    if first.kind != "text":  # as in `\gamma \text{ is constant}`
        words = (atom.text.strip() for atom in atoms if atom.kind == "text" and not lead_of(atom))
        return not has(atoms, "sign") and any(" " in text for text in words)
    if is_prose(first) or following in ("", ":", "text") or first.text.strip() == "(":
        return True
    return " " in first.text and following not in ("sign", "group", *POSTFIXES)


def is_condition(group: Atom, before: list[Atom]) -> bool:
    r"""Whether a row ends as in `\frac{1}{1 - r} (|r| < 1)`, not `P(X < 1)`."""
    signs = {atom.text for atom in group.parts[0] if atom.kind == "sign"}
    base = base_of(before)
    if group.text != "()" or not signs - {"="} or not base:
        return False
    is_spaced = group.start - before[-1].end > 1
    is_variable = base.kind in ("name", "number") and base.text in _NEVER_MEASURES
    return base.kind in ("fraction", "root", "group") or (is_spaced and is_variable)
