"""Symbols that are written in several pieces: `:=`, `...`, `arg max`."""

from __future__ import annotations

from derive.read.parse.atoms import BIG_OPERATORS, LAYOUT, OPERATORS, Atom
from derive.read.parse.spans import extent

# Two atoms in a row, as (kind, text, text), and the kind and text of what they make.
_PAIRS = {
    (":", ":", "="): ("sign", ":="),
    ("sign", "=", ":"): ("sign", "=:"),
    ("sign", "=", "="): ("sign", "="),
    ("sign", "<", "="): ("sign", "<="),
    ("sign", ">", "="): ("sign", ">="),
    ("sign", "<", "<"): ("sign", "ll"),
    ("sign", ">", ">"): ("sign", "gg"),
    ("sign", "perp", "perp"): ("sign", "perp"),
    ("sign", "=", ">"): ("lead", "implies"),
    ("sign", "<=", ">"): ("lead", "iff"),
    ("plus", "-", ">"): ("sign", "to"),
    (".", ".", "."): ("dots", "."),
    ("dots", ".", "."): ("dots", "."),
    ("times", "·", "·"): ("dots", "·"),
    ("dots", "·", "·"): ("dots", "·"),
    ("text", "for", "all"): ("text", "for all"),
    ("times", "/", "/"): ("name", r"\#"),
    ("name", r"\mathbb{V}", "ar"): ("word", "Var"),
    ("name", r"\mathbb{C}", "ov"): ("word", "Cov"),
    **{
        (kind, "arg", goal): ("word", "arg" + goal)
        for kind in ("word", "text")
        for goal in ("max", "min")
    },
}


def append(atoms: list[Atom], atom: Atom) -> None:
    """Append an atom, or merge it with what it completes."""
    if atom.kind == "sign" or atom.kind in OPERATORS:
        _drop_repeat(atoms, atom)
    if not atoms:
        atoms.append(atom)
        return
    last = atoms[-1]
    merged = _PAIRS.get((last.kind, last.text, atom.text))
    # `n! = 6` and `n!=6` hold factorials; only `a != b` is an inequality.
    if last.kind == "!" and atom.text == "=" and len(atoms) > 1:
        merged = ("sign", "!=") if atoms[-2].end < last.start and last.end == atom.start else None
    if last.text == r"\Delta" and atom.kind == "name" and atom.text not in BIG_OPERATORS:
        merged = "name", rf"\Delta {atom.text}"
    if merged and atom.kind != "close":
        atoms[-1] = Atom(*merged, *extent((last, atom)))
    elif last.kind == "&" and atom.text == "=" and len(atoms) > 1 and atoms[-2].kind == ":":
        atoms[-2:] = [last, Atom("sign", ":=", *extent((atoms[-2], atom)))]
    else:
        atoms.append(atom)


def _drop_repeat(atoms: list[Atom], atom: Atom) -> None:
    """A sign or operator at the end of one row and the start of the next counts once."""
    at, new_row = len(atoms) - 1, False
    while at >= 0 and (atoms[at].kind in LAYOUT or atoms[at].kind == "blank"):
        new_row |= atoms[at].kind == "row"
        at -= 1
    if new_row and at >= 0 and (atoms[at].kind, atoms[at].text) == (atom.kind, atom.text):
        del atoms[at]
