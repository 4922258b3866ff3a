"""Match brackets, and decide what each upright bar is."""

from __future__ import annotations

from dataclasses import replace

from derive.read.parse.atoms import LAYOUT, OPERAND_ENDS, OPERANDS, Atom, has

_CLOSERS = dict(zip("([{<⌊⌈|‖", ")]}>⌋⌉|‖", strict=True))
_OPENING = frozenset({r"\lvert", r"\lVert", r"\bigl", r"\Bigl", r"\biggl", r"\Biggl"})
_CLOSING = frozenset({r"\rvert", r"\rVert", r"\bigr", r"\Bigr", r"\biggr", r"\Biggr"})
_MIDDLE = frozenset({r"\mid", r"\middle", r"\parallel", r"\bigm", r"\Bigm", r"\biggm", r"\Biggm"})
_BRACKETS = frozenset({"open", "close", "pipe", "blank"})
NEVER_CLOSED = "is never closed"


def match(atoms: list[Atom]) -> list[Atom]:
    """Make a `group` of each pair. Parts of atoms are left for whoever reads them."""
    if not any(atom.kind in _BRACKETS for atom in atoms):
        return atoms
    atoms = _left_and_right(atoms)
    result: list[Atom] = []
    opened: list[int] = []
    for at, atom in enumerate(atoms):
        if atom.kind == "open":
            opened.append(len(result))
        elif atom.kind == "close" and opened and _fits(result[opened[-1]], atom):
            first = opened.pop()
            result[first:] = [_group(result[first], _bars(result[first + 1 :]), atom)]
            continue
        elif atom.kind == "row" and opened and _starts_step(atoms, at + 1):
            opened.clear()
        result.append(atom)
    return [_stray(atom) if atom.kind in ("open", "close") else atom for atom in _bars(result)]


def _left_and_right(atoms: list[Atom]) -> list[Atom]:
    r"""Settle the bars that `\left` and `\right` pair up, and drop their blank partners."""
    result: list[Atom | None] = list(atoms)
    lefts: list[int] = []
    for at, atom in enumerate(atoms):
        if atom.kind == "blank":
            result[at] = None
        if atom.written == r"\left":
            lefts.append(at)
        elif atom.written == r"\right" and lefts:
            first = lefts.pop()
            left = atoms[first]
            if atom.kind == left.kind == "pipe":
                result[first], result[at] = replace(left, kind="open"), replace(atom, kind="close")
            elif (left.kind, atom.kind) == ("blank", "pipe") and _kind(atoms, at + 1) in ("_", "^"):
                result[first], result[at] = replace(left, kind="open"), replace(atom, kind="close")
    flat = []
    for kept in filter(None, result):
        flat.append(kept)
    return _evaluated_at(flat)


def _evaluated_at(atoms: list[Atom]) -> list[Atom]:
    r"""`\left. x \right|` is an invisible group and then a bar."""
    result: list[Atom] = []
    opened: list[Atom] = []
    for atom in atoms:
        if atom.kind == "open" and atom.text in ("", "|", "‖"):
            opened.append(atom)
        elif atom.kind == "close" and atom.text in ("|", "‖") and not opened.pop().text:
            result.append(replace(atom, text=""))
            atom = replace(atom, kind="bar")
        result.append(atom)
    return result


def _kind(atoms: list[Atom], at: int) -> str:
    return atoms[at].kind if at < len(atoms) else ""


def _fits(opener: Atom, closer: Atom) -> bool:
    return _CLOSERS.get(opener.text, "") == closer.text or opener.text + closer.text in ("[)", "(]")


def _starts_step(atoms: list[Atom], at: int) -> bool:
    """Whether the row from `at` has an aligned sign, which no open bracket reaches over."""
    before = "&"
    while at < len(atoms) and (kind := atoms[at].kind) != "row":
        if {before, kind} == {"&", "sign"}:
            return True
        before = before if kind == "gap" else kind
        at += 1
    return False


def _group(opener: Atom, content: list[Atom], closer: Atom) -> Atom:
    brackets = opener.text + closer.text
    start, end = min(opener.start, closer.start), max(opener.end, closer.end)
    if brackets in ("[)", "(]") and not has(content, ","):
        return Atom("unreadable", f"{opener.text} is closed by {closer.text}", start, end)
    if len(content) == 1 and content[0].kind == "matrix" and not content[0].text:
        return Atom("matrix", brackets, start, end, content[0].parts)
    content = [_stray(atom) if atom.kind == "close" else atom for atom in content]
    return Atom("group", brackets, start, end, (content,))


def _stray(atom: Atom) -> Atom:
    problem = "is never opened" if atom.kind == "close" else NEVER_CLOSED
    return Atom("unreadable", f"the bracket {atom.text} {problem}", atom.start, atom.end)


def _bars(atoms: list[Atom]) -> list[Atom]:
    """Two bars side by side are a double bar, unless that fails, as in `||x| - |y||`."""
    if not has(atoms, "pipe"):
        return atoms
    result, clean = _pair_bars(atoms, doubling=True)
    if not clean:
        second, clean = _pair_bars(atoms, doubling=False)
    else:
        second = result
    return second if clean else result


def _pair_bars(atoms: list[Atom], doubling: bool) -> tuple[list[Atom], bool]:
    """A bar after an operand closes if it can. Otherwise it opens; if nothing closes it, it
    conditions. Also says whether every bar found a role."""
    result: list[Atom] = []
    opened: list[tuple[int, bool]] = []  # where, and whether an operand stands before it
    clean = True
    after_operand = False

    def give_up() -> None:
        nonlocal clean
        index, conditions = opened.pop()
        result[index] = (
            replace(result[index], kind="given") if conditions else _stray(result[index])
        )
        clean &= conditions

    at = 0
    while at < len(atoms):
        atom = atoms[at]
        at += 1
        if atom.kind != "pipe":
            while opened and (atom.kind == "sign" or (atom.kind == "," and opened[-1][1])):
                if not opened[-1][1] and _closes_later(atoms, at):
                    break
                give_up()
            result.append(atom)
            if atom.kind not in LAYOUT:
                placeholder = atom.text in ("·", "*", ".") and not after_operand
                after_operand = atom.kind in OPERAND_ENDS or placeholder
            continue
        inner = result[opened[-1][0]].text if opened else ""
        doubled = _kind(atoms, at) == "pipe" and atom.text == atoms[at].text == "|"
        if doubling and doubled and inner != "|" and _touch(atom, atoms[at]):
            atom = replace(atom, text="‖", end=atoms[at].end)
            at += 1
        following = _kind(atoms, at)
        may_close = after_operand and atom.written not in _OPENING
        if may_close and inner != atom.text and len(opened) > 1 and opened[-1][1]:
            if result[opened[-2][0]].text == atom.text and following not in OPERANDS:
                give_up()
                inner = atom.text
        if may_close and inner == atom.text and _same_sort(result[opened[-1][0]], atom):
            first = opened.pop()[0]
            result[first:] = [_group(result[first], result[first + 1 :], atom)]
        elif after_operand and following in ("_", "^"):
            result.append(replace(atom, kind="bar"))
        else:
            opened.append((len(result), after_operand and bool(following)))
            result.append(atom)
            after_operand = False
    while opened:
        give_up()
    return result, clean


def _closes_later(atoms: list[Atom], at: int) -> bool:
    return False


def _touch(first: Atom, second: Atom) -> bool:
    return first.written == second.written and (first.written != "|" or second.start <= first.end)


def _same_sort(opener: Atom, closer: Atom) -> bool:
    return (opener.written in _MIDDLE) == (closer.written in _MIDDLE)
