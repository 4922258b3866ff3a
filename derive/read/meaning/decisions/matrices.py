"""The Bellman equation in matrix form, where V^π, r^π and P^π have an entry for each state."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from derive.read.meaning import arrays, references
from derive.read.meaning.arrays import Array, Value
from derive.read.meaning.names import PI, Name, is_reference, kind, read_name
from derive.read.meaning.stream import Stream
from derive.read.meaning.trees import (
    EMPTY,
    factors,
    inside,
    items,
    letter,
    name_node,
    neighbours,
    product,
    split_given,
)
from derive.read.syntax import Node
from derive.terms import Term

if TYPE_CHECKING:
    from derive.read.meaning.reader import Reader

_HERE, _NEXT = (
    Node("script", "", (name_node("s"), Node("word", w), EMPTY)) for w in ("row", "column")
)
_KERNELS = ("P", "\\mathcal{P}")
_COLUMNS = frozenset({"V", "v", "r", "R", "\\mathcal{R}"})


def over_states(reader: Reader, name: Name) -> Array | None:
    """The vector or matrix, in a step that has a policy's bare transition matrix."""
    if name.args or name.indices or (policy := policy_of(reader)) is None:
        return None
    if name.base == "I":
        return arrays.identity(reader.process.states)
    is_kernel = name.base in _KERNELS
    if not is_kernel and name.base not in _COLUMNS:
        return None
    nodes = (_NEXT, _HERE) if is_kernel else (_HERE,)
    called = replace(name, bold=False, args=nodes, bar=1 if is_kernel else None)
    called = replace(called, policy=name.policy or policy) if "r" in name.base.lower() else called

    def entry(*at: Term) -> Term:
        keys = (reader.name(node).key for node in (_HERE, _NEXT))
        with reader.binding(dict(zip(keys, at, strict=False))):
            return arrays.scalar(references.reference(reader, called))

    states = reader.process.states
    return Array(states, states if is_kernel else None, entry)


def backup(reader: Reader, bracket: Node, stream: Stream) -> Value | None:
    """`[PV](s, a)`, the mean of V at the next state."""
    parts, call = factors(inside(bracket)), stream.bracket("()")
    if not reader.usage.is_rl or bracket.kind != "group" or call is None or len(parts) != 2:
        return None
    kernel, value = parts
    if letter(kernel) not in (*_KERNELS, "\\mathbb{P}") or letter(value) not in ("V", "v"):
        return None
    chance = Node("group", "()", (Node("given", "|", (_NEXT, stream.take().children[0])),))
    over = Node("script", "", (name_node("\\sum"), _NEXT, EMPTY))
    return reader.read(product([over, kernel, chance, value, Node("group", "()", (_NEXT,))]))


def policy_of(reader: Reader) -> Node | None:
    """The π of a bare P^π. Beside a bare Q, that matrix is over pairs, and is not modelled."""

    def find() -> Node | None:
        called = {
            node
            for node, bracket in neighbours(reader.claimed)
            if bracket.text in ("()", "[]") and _holds_outcomes(bracket)
        }
        names = [
            read_name(n, reader.usage)
            for n in reader.claimed
            if is_reference(n) and n not in called
        ]
        is_discounted = any(name.base == "\\gamma" for name in names)
        kernels = (
            n.policy or name_node(PI)
            for n in names
            if n.base in _KERNELS and not n.indices and (n.policy or is_discounted)
        )
        return None if any(name.base in "Qq" for name in names) else next(kernels, None)

    return reader.once("matrix form", find) if reader.usage.is_rl else None


def _holds_outcomes(bracket: Node) -> bool:
    first = items(split_given(bracket.children[0])[0])[:1]
    return (
        any(node.kind == "relation" or kind(node) != "?" or node.text == "\\cdot" for node in first)
        or bracket.children[0].kind == "given"
    )
