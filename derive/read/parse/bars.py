"""Decide what each upright bar is: half of `|x|`, conditioning, or evaluated-at."""

from __future__ import annotations

from dataclasses import replace

from derive.read.parse import vocabulary as known
from derive.read.parse.atoms import LAYOUT, OPERANDS, POSTFIXES, Atom, grouped, has, split, stray

_OPENING = frozenset({r"\lvert", r"\lVert", *(size for size in known.SIZES if size[-1] == "l")})
_MIDDLE = frozenset({r"\mid", r"\middle", r"\parallel", *(s for s in known.SIZES if s[-1] == "m")})
_DOUBLED = "||"


def pair_bars(atoms: list[Atom]) -> list[Atom]:
    """Settle the bars between one pair of brackets. No pair reaches over a relation sign."""
    if not has(atoms, "pipe"):
        return atoms
    sides, signs = split(atoms, {"sign"})
    result = _side(sides[0])
    for sign, side in zip(signs, sides[1:], strict=True):
        result += [sign, *_side(side)]
    return result


def _side(atoms: list[Atom]) -> list[Atom]:
    """The typography is trusted if it makes sense: two bars that touch are a double bar (unlike
    in `||x| - |y||`), partners have one size, and `\\mid` conditions."""
    strict = _Pairing(atoms, strict=True)
    if strict.complete:
        return strict.result
    loose = _Pairing(atoms, strict=False)
    return (loose if loose.complete else strict).result


class _Pairing:
    """A bar after an operand closes if it can. Otherwise it opens, and if nothing closes it, it
    conditions. `complete` says that every bar found a role."""

    def __init__(self, atoms: list[Atom], strict: bool) -> None:
        self.result: list[Atom] = []
        self.complete = True
        self._strict = strict
        self._opened: list[tuple[int, bool]] = []  # where, and whether it could condition
        self._after_operand = False
        at = 0
        while at < len(atoms):
            atom = atoms[at]
            at += 1
            if atom.kind != "pipe":
                self._other(atom)
                continue
            if at < len(atoms) and self._doubles(atom, atoms[at]):
                atom = replace(atom, text="‖", end=max(atom.end, atoms[at].end), written=_DOUBLED)
                at += 1
            self._bar(atom, atoms[at].kind if at < len(atoms) else "")
        while self._opened:
            self._give_up()

    def _other(self, atom: Atom) -> None:
        while atom.kind == "," and self._opened and self._opened[-1][1]:
            self._give_up()
        self.result.append(atom)
        if atom.kind not in LAYOUT and atom.kind not in POSTFIXES:
            is_placeholder = atom.text in ("·", "*", ".") and not self._after_operand
            is_prefix = atom.kind == "word" or atom.text in (r"\sum", r"\prod", r"\int")
            self._after_operand = is_placeholder or (atom.kind in OPERANDS and not is_prefix)

    def _bar(self, bar: Atom, following: str) -> None:
        may_close = self._after_operand and bar.written not in _OPENING
        # The conditioning bar in `\|a|b\|` must not keep the outer pair apart.
        must_close = may_close and following not in OPERANDS and not self._closes(bar, 1)
        if must_close and self._closes(bar, 2) and self._opened[-1][1]:
            self._give_up()
        if may_close and self._closes(bar, 1):
            first = self._opened.pop()[0]
            self.result[first:] = [grouped(self.result[first], self.result[first + 1 :], bar)]
        elif self._after_operand and following in ("_", "^"):
            self.result.append(replace(bar, kind="bar"))
        else:
            self._opened.append((len(self.result), self._after_operand and bool(following)))
            self.result.append(bar)
            self._after_operand = False

    def _closes(self, bar: Atom, level: int) -> bool:
        """Whether `bar` is the partner of the innermost open bar, or at level 2 of the next."""
        if len(self._opened) < level:
            return False
        opener = self.result[self._opened[-level][0]]
        if opener.text != bar.text or (opener.written in _MIDDLE) != (bar.written in _MIDDLE):
            return False
        conditions = opener.written in _MIDDLE and self._opened[-level][1]
        return not self._strict or (_size(opener) == _size(bar) and not conditions)

    def _doubles(self, first: Atom, second: Atom) -> bool:
        if not self._strict or second.kind != "pipe" or first.written != second.written:
            return False
        opener = self.result[self._opened[-1][0]] if self._opened else None
        if opener and opener.text == first.text and opener.written != _DOUBLED:
            return False  # the first one closes, as in `|x||y|`
        return first.text == second.text and (first.written != "|" or second.start <= first.end)

    def _give_up(self) -> None:
        index, conditions = self._opened.pop()
        bar = self.result[index]
        kind = "given" if bar.text == "|" else "versus"
        self.result[index] = replace(bar, kind=kind) if conditions else stray(bar)
        self.complete &= conditions


def _size(bar: Atom) -> str:
    return bar.written.rstrip("lr") if bar.written in known.SIZES else ""
