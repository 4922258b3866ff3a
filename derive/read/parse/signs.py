"""Relation signs that are written in several pieces."""

from __future__ import annotations

from derive.read.parse.atoms import Atom

_PAIRS = {
    (":", "="): ":=",
    ("=", ":"): "=:",
    ("=", "="): "=",
    ("<", "="): "<=",
    (">", "="): ">=",
    ("<", "<"): "ll",
    (">", ">"): "gg",
    ("perp", "perp"): "perp",
}
_DEFINING = frozenset({"def", "defn", "definition", r"\triangle", r"\delta", "·", "."})


def append_sign(atoms: list[Atom], sign: Atom) -> None:
    last = atoms[-1]
    merged = _PAIRS.get((last.text, sign.text)) if last.kind in ("sign", ":") else None
    # `n! = 6` and `n!=6` are factorials; only `a != b` is an inequality.
    if (last.kind, sign.text) == ("!", "=") and len(atoms) > 1:
        merged = "!=" if atoms[-2].end < last.start and last.end == sign.start else None
    if (last.text, sign.text) == ("-", ">") and last.end == sign.start:
        merged = "to"
    if merged:
        atoms[-1] = Atom("sign", merged, min(last.start, sign.start), max(last.end, sign.end))
    else:
        atoms.append(sign)


def marked_sign(sign: Atom, mark: list[Atom]) -> Atom:
    """A sign with something above or below it, which it keeps as its part."""
    letters = "".join(atom.text for atom in mark).strip().lower()
    if sign.text == "=" and (letters in _DEFINING or letters.rstrip(".") in _DEFINING):
        return Atom("sign", ":=", sign.start, sign.end)
    return Atom(sign.kind, sign.text, sign.start, sign.end, (*sign.parts, mark))
