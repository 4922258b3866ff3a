"""Two versions of one operator that a reading would merge, and so prove equal."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from derive.read.meaning.names import MOMENTS, THETA
from derive.read.meaning.trees import EMPTY, Unclear, head, is_constant, letter, scripts
from derive.read.parse import show
from derive.read.syntax import Node


def refuse(claimed: list[Node], is_rl: bool) -> None:
    versions: dict[object, set[Node]] = defaultdict(set)
    products = (node.children for node in claimed if node.kind == "product")
    for operator, bracket in (pair for parts in products for pair in pairwise(parts)):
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
    if text == "H" and letter(sub) in ("p", "q", "P", "Q"):
        yield (text, bracket), sub
    if text == "softmax" and letter(sub) not in ("i", "j", "k", "a"):
        yield (text, bracket), sub
    if sub != EMPTY and "KL" in show(sub).replace(" ", "") and sup.kind != "number":
        yield ("KL", bracket), sup
    if is_rl and text in ("r", "R") and sub != EMPTY and is_constant(sub):
        yield (text, bracket), sub
