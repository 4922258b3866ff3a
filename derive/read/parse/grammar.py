"""Build the tree of one expression from atoms whose brackets are matched."""

from __future__ import annotations

from dataclasses import replace

from derive.read.parse.atoms import (
    LAYOUT,
    OPERAND_ENDS,
    OPERANDS,
    POSTFIXES,
    Atom,
    has,
    split,
    strip,
)
from derive.read.parse.brackets import match
from derive.read.parse.limits import MAX_DEPTH, TOO_DEEP
from derive.read.parse.phrases import lead_of
from derive.read.parse.spans import extent
from derive.read.syntax import Node

_PUNCTUATION = LAYOUT | {",", ";", "."}
_SEPARATORS = frozenset({"versus", "given", ";", ",", "lead", "sign", ":", "join", "plus", "text"})
_LOGIC = {"and": "∧", "or": "∨"}
_QUANTIFIERS = {"for all": r"\forall", "exists": r"\exists"}


class _Unreadable(Exception):
    def __init__(self, cause: str, place: Atom) -> None:
        self.node = Node("unreadable", cause, (), place.start, place.end)


def expression(atoms: list[Atom], at: int = 0) -> Node:
    """The tree, or an `unreadable` node at the first fault. No atoms give `empty`, placed `at`."""
    try:
        return _expression(atoms, at, 0)
    except _Unreadable as fault:
        return fault.node


def _node(kind: str, text: str, children: list[Node], atoms: list[Atom]) -> Node:
    return Node(kind, text, tuple(children), *extent(atoms))


def _empty(at: int) -> Node:
    return Node("empty", "", (), at, at)


def _part(atom: Atom, index: int, depth: int) -> Node:
    return _expression(match(atom.parts[index]), atom.end, depth + 1)


def _expression(atoms: list[Atom], at: int, depth: int) -> Node:
    atoms = [atom for atom in atoms if atom.kind not in LAYOUT]
    if atoms and depth > MAX_DEPTH:
        raise _Unreadable(TOO_DEEP, atoms[0])
    if len(atoms) > 1 and atoms[-1].kind == "." and atoms[-2].kind in OPERAND_ENDS:
        atoms.pop()  # a sentence may end inside a bracket
    for atom in atoms:
        if atom.kind == "unreadable":
            raise _Unreadable(atom.text, atom)
    if len(atoms) == 1 and (atoms[0].kind, atoms[0].text) == ("group", ""):
        return _part(atoms[0], 0, depth)
    return _separated(atoms, at, depth)


def _separated(atoms: list[Atom], at: int, depth: int) -> Node:
    """Split at the loosest kind of separator that is present."""
    if not atoms:
        return _empty(at)
    kinds = _SEPARATORS.intersection([atom.kind for atom in atoms])
    if not kinds:
        return _product(atoms, depth)
    if kinds & {"text", "lead"}:
        return _separated(_read_words(atoms), at, depth)
    for mark in ("versus", "given"):
        if mark in kinds:
            return _nested("given", atoms, mark, depth)
    if ":" in kinds and (builder := _set_builder(atoms)):
        return _nested("given", builder, "given", depth)
    for mark in ";,":
        if mark in kinds:
            runs, marks = split(atoms, {mark})
            items = [_separated(run, marks[0].start, depth) for run in runs if run]
            if not items:
                raise _Unreadable(f"{mark} stands alone", marks[0])
            return _node("list", mark, items, atoms) if len(items) != 1 else items[0]
    if "join" in kinds and all(has(run, "sign") for run in split(atoms, {"join"})[0]):
        return _nested("join", atoms, "join", depth)
    for kind, mark in (("relation", "sign"), ("span", ":"), ("join", "join")):
        if mark in kinds:
            return _nested(kind, atoms, mark, depth)
    return _sum(atoms, depth)


def _read_words(atoms: list[Atom]) -> list[Atom]:
    """Inside an expression, text is a word, and only `and` and `or` join statements."""
    result = []
    for index, atom in enumerate(atoms):
        if atom.kind in ("text", "lead"):
            lead, text = lead_of(atom), atom.text.strip()
            if lead in _LOGIC and 0 < index < len(atoms) - 1:
                atom = replace(atom, kind="join", text=_LOGIC[lead])
            elif atom.kind == "lead" and lead in _QUANTIFIERS:
                atom = replace(atom, kind="name", text=_QUANTIFIERS[lead])
            elif atom.kind == "lead":
                raise _Unreadable(f"'{lead}' stands inside an expression", atom)
            elif text.isascii() and text.replace(".", "", 1).isdigit():
                atom = replace(atom, kind="number", text=text)
            else:
                letter = len(text) == 1 and text.isascii() and text.isalpha()
                atom = replace(atom, kind="name" if letter else "word", text=text)
        result.append(atom)
    return result


def _set_builder(atoms: list[Atom]) -> list[Atom] | None:
    """A colon before a condition, as in `{x : x > 0}`, is a conditioning bar."""
    at = next(index for index, atom in enumerate(atoms) if atom.kind == ":")
    if at and has(atoms[at:], "sign") and not (has(atoms[:at], "sign") and has(atoms[at:], ",")):
        return [*atoms[:at], replace(atoms[at], kind="given", text="|"), *atoms[at + 1 :]]
    return None


def _nested(kind: str, atoms: list[Atom], separator: str, depth: int) -> Node:
    """Binary nodes that nest to the left."""
    runs, marks = split(atoms, {separator})
    depth += len(marks) - 1
    if depth > MAX_DEPTH:
        raise _Unreadable(TOO_DEEP, marks[-1])
    if len({mark.text for mark in marks}) > 1 and kind == "join":
        raise _Unreadable(f"brackets must say how {marks[0].text} and others group", marks[0])
    node = _separated(runs[0], marks[0].start, depth + 1)
    seen = len(runs[0])
    for mark, run in zip(marks, runs[1:], strict=True):
        if kind in ("join", "given") and not (run and seen):
            raise _Unreadable(f"{mark.text} lacks an operand", mark)
        seen += len(run) + 1
        right = _separated(run, mark.end, depth + 1)
        node = _node(kind, "" if kind == "span" else mark.text, [node, right], atoms[:seen])
    return node


def _sum(atoms: list[Atom], depth: int) -> Node:
    if len(atoms) == 1:  # `x^+`, `0^-`
        return _node("name", atoms[0].text, [], atoms)
    terms: list[list[Atom]] = [[]]
    for atom in atoms:
        if atom.kind == "plus" and terms[-1] and terms[-1][-1].kind not in ("plus", "times"):
            terms.append([])
        terms[-1].append(atom)
    nodes = [_signed(term, depth) for term in terms]
    if len(nodes) == 1:
        return nodes[0]
    if atoms[0].kind != "plus":
        nodes[0] = _node("signed", "+", [nodes[0]], terms[0])
    return _node("sum", "", nodes, atoms)


def _signed(atoms: list[Atom], depth: int) -> Node:
    first = atoms[0]
    if first.kind != "plus":
        return _product(atoms, depth)
    if len(atoms) == 1:
        raise _Unreadable(f"nothing follows {first.text}", first)
    if depth > MAX_DEPTH:
        raise _Unreadable(TOO_DEEP, first)
    operand = _signed(atoms[1:], depth + (atoms[1].kind == "plus"))
    return _node("signed", first.text, [operand], atoms)


def _product(atoms: list[Atom], depth: int) -> Node:
    factors: list[Node] = []
    at = 0
    while at < len(atoms):
        atom = atoms[at]
        stop = at + 1
        while stop < len(atoms) and atoms[stop].kind in POSTFIXES:
            stop += 1
        between = bool(factors) and factors[-1].kind != "operator" and at + 1 < len(atoms)
        if atom.kind == "plus":  # `a \cdot -b`: the sign takes the operand after it
            stop = next((i for i in range(at, len(atoms)) if atoms[i].kind == "times"), len(atoms))
            factors.append(_signed(atoms[at:stop], depth + 1))
        elif atom.kind == "times" and between and stop == at + 1:
            text = "*" if atom.text in "·×" else atom.text
            factors.append(Node("operator", text, (), atom.start, atom.end))
        elif atom.kind == "." and len(atoms) > 1:
            raise _Unreadable("a full stop stands inside an expression", atom)
        elif atom.kind == "times" and atom.text != "*" and len(atoms) > 1:
            raise _Unreadable(f"{atom.text} lacks an operand", atom)
        else:
            factors.append(_postfixed(atoms[at:stop], depth))
        at = stop
    return factors[0] if len(factors) == 1 else _node("product", "", factors, atoms)


def _postfixed(atoms: list[Atom], depth: int) -> Node:
    """An operand with its scripts, primes and factorial signs."""
    depth += len(atoms) // 4
    if depth > MAX_DEPTH:
        raise _Unreadable(TOO_DEEP, atoms[0])
    node = _operand(atoms[0], depth)
    is_braced = (atoms[0].kind, atoms[0].text) == ("group", "")
    for count, atom in enumerate(atoms[1:], 2):
        node = _postfix(node, atoms[:count], depth, may_stack=is_braced or atom.kind != "^")
    return node


def _postfix(node: Node, atoms: list[Atom], depth: int, may_stack: bool) -> Node:
    """Add the last atom to the node that the others make. Scripts on one base share a node."""
    atom, nothing = atoms[-1], _empty(atoms[-1].end)
    base, sub, sup = node.children if node.kind == "script" else (node, nothing, nothing)
    if atom.kind == "!":
        return _node("factorial", "", [node], atoms)
    if (sub if atom.kind == "_" else sup).kind != "empty":
        if not may_stack:
            raise _Unreadable("two superscripts stand on one base", atom)
        base, sub, sup = node, nothing, nothing
    if atom.kind == "prime":
        base = _node("prime", "", [base], atoms)
        return base if sub.kind == "empty" else _node("script", "", [base, sub, sup], atoms)
    script = _part(atom, 0, depth)
    scripts = [script, sup] if atom.kind == "_" else [sub, script]
    return _node("script", "", [base, *scripts], atoms)


def _operand(atom: Atom, depth: int) -> Node:
    kind, text = atom.kind, atom.text
    children: tuple[Node, ...] = ()
    if kind == "group":
        content = _part(atom, 0, depth)
        if not text and (content.kind in ("script", "prime") or not content.children):
            return replace(content, start=atom.start, end=atom.end)
        children = (content,)
    elif kind in ("fraction", "binomial", "root"):
        children = (_part(atom, 0, depth), _part(atom, 1, depth))
        if "empty" in (children[0].kind, kind != "root" and children[1].kind):
            raise _Unreadable(f"a part of the {kind} is empty", atom)
    elif kind in ("matrix", "cases"):
        matched = map(match, split(atom.parts[0], {"row"})[0])
        rows = [row for row in matched if strip(row, _PUNCTUATION)]
        read = _case if kind == "cases" else _matrix_row
        children = tuple(_node("list", ",", read(row, depth + 1), row) for row in rows)
    elif kind in ("dots", "bar"):
        text = ""
    elif kind == "times" or kind == ".":
        kind, text = "name", {"*": "*", "∘": r"\circ", "×": r"\times"}.get(text, r"\cdot")
        if atom.text in "/⊙":
            raise _Unreadable(f"unexpected {atom.text}", atom)
    elif kind in POSTFIXES:
        raise _Unreadable("a script or prime has no base", atom)
    elif kind not in OPERANDS:
        raise _Unreadable(f"unexpected {text or kind}", atom)
    return Node(kind, text, children, atom.start, atom.end)


def _matrix_row(row: list[Atom], depth: int) -> list[Node]:
    return [
        _expression(strip(cell, _PUNCTUATION), row[-1].end, depth) for cell in split(row, "&")[0]
    ]


def _case(row: list[Atom], depth: int) -> list[Node]:
    """A value and its condition, without the `if` between them."""
    row = strip(row, _PUNCTUATION)
    cut = next(
        (
            at
            for at, atom in enumerate(row)
            if at and (atom.kind in ("&", "gap", ",") or lead_of(atom))
        ),
        len(row),
    )
    value, condition = strip(row[:cut], _PUNCTUATION), strip(row[cut:], _PUNCTUATION)
    if condition and lead_of(condition[0]) in ("if", "for", "for all", "where"):
        condition = condition[1:]
    elif len(condition) == 1 and condition[0].kind == "text":
        condition = [replace(condition[0], text=condition[0].text.strip(" .,;"))]
    return [_expression(part, row[-1].end, depth) for part in (value, condition)]
