"""The Bellman equation in matrix form, where V^π, r^π and P^π have an entry for each state."""

from __future__ import annotations

from dataclasses import replace
from itertools import pairwise
from typing import TYPE_CHECKING

from derive.read.meaning import arrays, references
from derive.read.meaning.arrays import Array
from derive.read.meaning.names import Name, is_reference, kind, read_name
from derive.read.meaning.trees import items, name_node, split_given
from derive.read.syntax import Node
from derive.terms import Term

if TYPE_CHECKING:
    from derive.read.meaning.reader import Reader

_HERE, _NEXT = (
    Node("script", "", (name_node("s"), Node("word", w), Node("empty"))) for w in ("row", "column")
)
_KERNELS = ("P", "\\mathcal{P}")
_COLUMNS = frozenset({"V", "v", "r", "R", "\\mathcal{R}"})


def over_states(reader: Reader, name: Name) -> Array | None:
    """The vector or matrix, in a step that has a policy's bare transition matrix."""
    if name.args or name.indices or (policy := policy_of(reader)) is None:
        return None
    if name.base == "I":
        return arrays.identity(reader.process.states)
    is_kernel = name.base in _KERNELS and name.policy is not None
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


def policy_of(reader: Reader) -> Node | None:
    """The π of a bare P^π. Beside a bare Q, that matrix is over pairs, and is not modelled."""

    def find() -> Node | None:
        pairs = (
            pair
            for node in reader.claimed
            if node.kind == "product"
            for pair in pairwise(node.children)
        )
        called = {
            node for node, bracket in pairs if bracket.text == "()" and _starts_with_state(bracket)
        }
        names = [
            read_name(n, reader.usage)
            for n in reader.claimed
            if is_reference(n) and n not in called
        ]
        kernels = (n.policy for n in names if n.base in _KERNELS and n.policy and not n.indices)
        return None if any(name.base in "Qq" for name in names) else next(kernels, None)

    return reader.once("matrix form", find) if reader.usage.is_rl else None


def _starts_with_state(bracket: Node) -> bool:
    return "s" in map(kind, items(split_given(bracket.children[0])[0])[:1])
