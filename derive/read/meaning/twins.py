"""Two versions of one operator that a reading would merge, and so prove equal."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator

from derive.read.meaning.names import MAIN, MOMENTS, PI, THETA
from derive.read.meaning.trees import (
    EMPTY,
    Unclear,
    bare,
    head,
    inside,
    items,
    letter,
    neighbours,
    scripts,
)
from derive.read.parse import show
from derive.read.syntax import Node

_WORLD = re.compile(r"(?P<model>\bM\b)|(?P<dynamics>\bP\b)|(?P<start>\\(?:mu|nu|rho)\b)")


def refuse(claimed: list[Node], is_rl: bool) -> None:
    versions: dict[object, set[Node]] = defaultdict(set)
    for operator, following in neighbours(claimed):
        bracket = scripts(following)[0]
        for family, mark in _marks(operator, bracket, is_rl) if bracket.kind == "group" else ():
            versions[family].add(mark)
            if len(versions[family]) > 1:
                message = f"{show(operator)} cannot be told apart from its other version"
                raise Unclear(message, operator)


def _marks(operator: Node, bracket: Node, is_rl: bool) -> Iterator[tuple[object, Node]]:
    """The marks on an operator that its reading passes over, each with what it is a mark of."""
    base, sub, sup = scripts(operator)
    text = head(operator)
    if text in MOMENTS and len(text) > 1:
        yield text, base
    # In a decision process θ names a policy, which is read.
    if text in MOMENTS and letter(sub) == THETA and not is_rl:
        yield THETA, sub
    is_information = text in ("H", "I") and sub.kind != "number"
    if is_information and any(letter(part) in ("X", "Y", "Z") for part in bracket.walk()):
        yield (text, bracket), sub
    if text == "softmax" and letter(sub) not in ("i", "j", "k", "a"):
        yield (text, bracket), sub
    if sub != EMPTY and "KL" in show(sub).replace(" ", "") and sup.kind != "number":
        yield ("KL", bracket), sup
    mark = sup if sub == EMPTY and PI in letter(sup) else sub
    is_chance = text in MAIN and inside(bracket).kind == "relation"
    if not is_rl and (is_chance or text in MOMENTS) and _is_a_setting(mark, bracket):
        yield "setting", mark
    if not is_rl or sub == EMPTY:
        return
    is_timed = letter(sub) in ("t", "h") or sub.kind in ("number", "sum")
    if text in ("r", "R", "P", "p") and is_timed:
        yield (text, bracket), sub
    if is_chance:
        yield ("chance", bracket), EMPTY if PI in letter(sub) else sub
    if text in MOMENTS and any(PI in letter(part) for part in operator.walk()):
        yield from _worlds([*items(sub), *items(sup)])


def _is_a_setting(mark: Node, bracket: Node) -> bool:
    """Whether it names a hypothesis or a start, as in `P_0(X = 1)` and `E_i[T]`."""
    return mark.kind == "number" or (letter(mark) in (PI, *"ijk") and mark not in bracket.walk())


def _worlds(parts: list[Node]) -> Iterator[tuple[object, Node]]:
    """The model, dynamics and start that an expectation names beside its policy."""
    for part in parts:
        is_start = part.text == "sim" and show(part.children[0]) in ("s_0", "s_1")
        part = bare(part.children[1]) if is_start else part
        if found := _WORLD.search(letter(part)):
            yield found.lastgroup, part
