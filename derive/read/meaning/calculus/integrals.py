"""Integrals and limits."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from derive.read.meaning import products, variables
from derive.read.meaning.arrays import Value, each
from derive.read.meaning.calculus import binders
from derive.read.meaning.names import TAU, is_lone_sign, is_reference
from derive.read.meaning.trees import (
    EMPTY,
    ONE,
    Unclear,
    bare,
    factors,
    head,
    items,
    mentions,
    name_node,
    product,
    scripts,
    split_given,
    swap,
)
from derive.read.syntax import Node
from derive.terms import Function, Term
from derive.terms.domains import (
    INFINITY,
    REALS,
    integers,
    interval,
    is_infinite,
)

if TYPE_CHECKING:
    from derive.read.meaning.reader import Reader


def read_integral(reader: Reader, sub: Node, sup: Node, nodes: list[Node]) -> Value:
    if sum(bare(node) == name_node("d") for node in nodes) > 1 + sum(
        head(n) == "\\int" for n in nodes
    ):
        nodes = [name_node("\\int"), *nodes]
        sub = EMPTY if head(sub) == "\\mathbb{R}" or len(items(sub)) > 1 else sub
    variable, body = _differential(_with_density(nodes))
    if variable is None:
        if sub == EMPTY and any(mentions(node, TAU) for node in nodes):
            sub = name_node(TAU)
        if sub == EMPTY or sup != EMPTY:
            raise Unclear("an integral has no differential")
        return _as_sum(reader, binders.ranges_of(sub, EMPTY), body)
    name = reader.name(variable)
    is_everywhere = sup == EMPTY or all(
        any(part.text == "\\infty" for part in end.walk()) for end in (sub, sup)
    )
    if sup == EMPTY and sub != EMPTY and sub != variable and head(sub) != "\\mathbb{R}":
        within = sub.children[1] if sub.kind == "relation" else sub
        return _as_sum(reader, [binders.Over(variable, within=within)], body)
    if is_everywhere and (reader.findings.has("density", name.key) or name.base == TAU):
        return _as_sum(reader, [binders.Over(variable)], body)
    reader.findings.note("differential", variable)
    term = variables.variable(reader, name)
    with reader.binding({name.key: term}):
        value = products.product(reader, body or [ONE])

    def integral(integrand: Term) -> Term:
        unknown = any(isinstance(s, Function) and s.params for s in integrand.free)
        if is_everywhere and (unknown or term.data.domain.op == "set"):
            reader.findings.note("density", name.key)
        elif term.data.domain.op == "set":
            raise Unclear("an unknown density is integrated over part of its range", variable)
        elif sub == EMPTY:
            reader.doubt("an integral has no limits", variable)
        if sup == EMPTY:
            return Term("integral", (term, REALS, integrand))
        low = reader.number(sub.children[1] if sub.kind == "relation" else sub)
        return Term("integral", (term, interval(low, reader.number(sup)), integrand))

    return each(integral, value)


def _with_density(nodes: list[Node]) -> list[Node]:
    """The measure `P(dx | y)` as `P(x | y) dx`."""
    for node in nodes:
        outcome = split_given(node.children[0])[0] if node.text == "()" else EMPTY
        if len(parts := factors(outcome)) == 2 and parts[0] == name_node("d"):
            return [*(swap(other, {outcome: parts[1]}) for other in nodes), *parts]
    return nodes


def _as_sum(reader: Reader, ranges: list[binders.Over], body: list[Node]) -> Value:
    reader.notes["an integral of an unknown function is a sum over a finite set"] = None
    return binders.fold(reader, "sum", ranges, body)


def _differential(nodes: list[Node]) -> tuple[Node | None, list[Node]]:
    """The variable of the outermost integral, which comes last, and the integrand without it."""
    nested = sum(head(node) == "\\int" for node in nodes)
    places = [
        at
        for at, node in enumerate(nodes[:-1])
        if bare(node) == name_node("d") and is_reference(nodes[at + 1])
    ]
    if len(places) > nested or (places and not nested):
        at = places[nested]
        body = nodes[:at] + nodes[at + 2 :]
        return nodes[at + 1], body[:-1] if body and body[-1].kind == "operator" else body
    for node in nodes:
        top = factors(node.children[0]) if node.kind == "fraction" else []
        if len(top) > 1 and top[-2] == name_node("d"):
            without = replace(node, children=(product(top[:-2] or [ONE]), node.children[1]))
            return top[-1], [without if other is node else other for other in nodes]
    return None, nodes


def read_limit(reader: Reader, sub: Node, body: list[Node]) -> Value:
    if sub.kind != "relation" or sub.text != "to" or not is_reference(sub.children[0]):
        raise Unclear("this limit does not say what tends to what", sub)
    name, point = reader.name(sub.children[0]), bare(sub.children[1])
    base, _, sup = scripts(point)
    side = sup.text if is_lone_sign(sup) else ""
    target = reader.number(base if side else point)
    variable = variables.variable(reader, name)
    with reader.binding({name.key: variable}):
        value = products.product(reader, body)

    def limit(term: Term) -> Term:
        if target == INFINITY and term.op == "sum" and term.args[1].args[1:] == (variable,):
            first = term.args[1].args[0]
            if not any(variable.data in arg.free for arg in (first, *term.args[2:])):
                return term.with_args((term.args[0], integers(first), *term.args[2:]))
        varying = (
            p for p in term.walk() if p.op in ("sym", "sum", "prod") and variable.data in p.free
        )
        if is_infinite(target) and any(isinstance(s, Function) for p in varying for s in p.free):
            raise Unclear("the limit of an unknown function is not determined", sub)
        return Term("limit", (variable, target, term), side)

    return each(limit, value)
