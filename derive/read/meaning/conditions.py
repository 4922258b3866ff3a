"""Relations inside a formula: the conditions of cases, sums, events and assumptions."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from derive.read.meaning import references, variables
from derive.read.meaning.chance import probability
from derive.read.meaning.trees import (
    Unclear,
    bare,
    factors,
    head,
    inside,
    items,
    relations,
    scripts,
)
from derive.read.parse import show
from derive.read.syntax import Node
from derive.terms import Function, Term
from derive.terms.build import And, Eq
from derive.terms.domains import values
from derive.terms.term import SIGNS

if TYPE_CHECKING:
    from derive.read.meaning.reader import Reader

_CONNECTIVES = {"∪": "or", "∨": "or", "∩": "and", "∧": "and"}


def is_condition(node: Node) -> bool:
    return inside(node).kind in ("relation", "join")


def condition(reader: Reader, node: Node) -> Term:
    node = inside(node)
    base, _, sup = scripts(node)
    parts = factors(node)
    if node.kind == "relation":
        return And(*(_relation(reader, *link) for link in relations(node)))
    if node.kind == "list":
        return And(*(condition(reader, item) for item in items(node)))
    if node.kind == "join":
        left, right = (condition(reader, child) for child in node.children)
        op = _CONNECTIVES.get(node.text)
        return Term(op, (left, right)) if op else And(left, Term("not", (right,)))
    if sup.text in ("c", "C", "\\complement"):
        sub = scripts(node)[1]
        event = base if sub.kind == "empty" else Node("script", "", (base, sub, Node("empty")))
        return Term("not", (condition(reader, event),))
    if head(parts[0]) == "\\neg" and len(parts) == 2:
        return Term("not", (condition(reader, parts[1]),))
    if node.text.startswith(("\\bar{", "\\overline{")):
        return Term("not", (condition(reader, Node("name", node.text.partition("{")[2][:-1])),))
    if len(parts) > 1 and all(head(part) for part in parts):
        return And(*(condition(reader, part) for part in parts))

    return probability.event(reader, node)


def _relation(reader: Reader, left: Node, sign: str, right: Node) -> Term:

    right = bare(right)
    if sign in ("in", "notin") and right.kind == "group":
        member, ends = (
            references.argument(reader, left),
            [references.argument(reader, end) for end in items(right.children[0])],
        )
        if right.text == "{}":
            holds = Term("or", tuple(Eq(member, end) for end in ends))
        elif len(ends) == 2:
            above = ends[0] < member if right.text[0] == "(" else ends[0] <= member
            holds = And(above, member < ends[1] if right.text[1] == ")" else member <= ends[1])
        else:
            raise Unclear("this set is not understood", right)
        return holds if sign == "in" else Term("not", (holds,))
    if sign in ("in", "notin") and head(right):
        holds = membership(reader, left, right)
        return holds if sign == "in" else Term("not", (holds,))
    if sign not in SIGNS:
        raise Unclear("this condition is not understood", right)
    if (
        head(left) in ("S", "A")
        and head(right) == head(left).lower()
        and scripts(right)[1].kind != "empty"
    ):
        reader.findings.note("cased")
    read = partial(references.argument, reader) if sign in ("=", "!=") else reader.number
    sides = read(left), read(right)
    if sign == "=" and sides[0].op == "sym" and sides[0].randoms and not sides[1].free:
        reader.findings.note("values of " + sides[0].data.name, sides[1])
    is_counted = sides[1].op == "sym" and "sort of " + sides[1].data.name in reader.bound
    if sign == "=" and is_counted and any(x.domain.op == "set" for x in sides[0].randoms):
        reader.doubt(f"{show(left)} may take only the values that the sum runs over", left)
    if sign in ("=", "!="):
        slot = f"equation at {left.start}", 0
        variables.link(reader, slot, left, sides[0])
        variables.link(reader, slot, right, sides[1])
    return Term("rel", sides, sign)


def membership(reader: Reader, element: Node, subset: Node) -> Term:
    """`x ∈ A` for any set A, which is a function with the values 0 and 1."""
    if head(subset).startswith("\\mathbb"):
        raise Unclear("this set is not understood", subset)
    reader.findings.note("subsets", bare(subset))
    holder, member = f"1_{{{show(subset)}}}", references.argument(reader, element)
    variables.link(reader, (holder, 0), element, member)
    params = variables.slot_variables(reader, holder, 0, 1)
    return Eq(reader.once(holder, lambda: Function(holder, values(0, 1), params))(member), 1)
