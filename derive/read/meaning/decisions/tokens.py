"""A language model as a decision process: a token is an action, and the text before it a state.

No tables would relate π(y | x) to π(y_t | x, y_<t), so a step with both is rewritten.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from itertools import pairwise

from derive.read.meaning.context import Context
from derive.read.meaning.names import PI, TAU
from derive.read.meaning.trees import (
    EMPTY,
    ONE,
    bare,
    factors,
    head,
    items,
    letter,
    name_node,
    product,
    scripts,
    split_given,
)
from derive.read.syntax import Node

HORIZON = name_node("T")


def as_process(left: Node, right: Node, context: Context) -> tuple[Node, Node, Context] | None:
    """The two sides and the definitions, in terms of states and actions, if all of them can be."""
    nodes = [*left.walk(), *right.walk()]
    answers = {base for base, sub, _ in map(scripts, nodes) if sub.text == "<" and head(base)}
    lengths = {scripts(node)[2] for node in nodes if _is_over_tokens(node)}
    if len(answers) != 1 or len(lengths) != 1 or PI not in map(letter, nodes):
        return None
    tokens = _Tokens(answers.pop(), lengths.pop())
    lists = (node.children[0] for node in nodes if node.kind == "given" or node.text == "sim")
    is_whole = any(tokens.answer in items(node) for node in lists)
    # Outside the limits of sums, |y| would vary with the answer.
    limits = sum(scripts(node)[2] == tokens.length for node in nodes if node.kind == "script")
    if not is_whole or (tokens.length.kind != "name" and nodes.count(tokens.length) > limits):
        return None
    definitions = {
        label: tuple(replace(clause, body=tokens.rewrite(clause.body)) for clause in clauses)
        for label, clauses in context.definitions.items()
        if clauses[-1].name.base != PI
    }
    left, right = tokens.rewrite(left), tokens.rewrite(right)
    letters = set(map(letter, nodes))
    used = (c.body for clauses in definitions.values() for c in clauses if c.name.base in letters)
    if any(tokens.answer in node.walk() for node in (left, right, *used)):
        return None
    return left, right, replace(context, definitions=definitions)


def _is_over_tokens(operator: Node) -> bool:
    sub = scripts(operator)[1]
    return head(operator) in ("\\sum", "\\prod") and sub.children == (name_node("t"), ONE)


@dataclass(frozen=True)
class _Tokens:
    answer: Node
    length: Node

    def rewrite(self, node: Node) -> Node:
        base, sub, sup = scripts(node)
        if node == self.length:
            return HORIZON
        if base == self.answer and sup == EMPTY and sub.text == "<":
            return _at("s", sub.children[1])
        if base == self.answer and sup == EMPTY and sub.text == "<=":
            return _at(
                "s",
                Node(
                    "sum", "", (Node("signed", "+", sub.children[1:]), Node("signed", "+", (ONE,)))
                ),
            )
        if base == self.answer and sup == EMPTY and sub.kind == "name":
            return _at("a", sub)
        if node.text == "sim" and bare(node.children[0]) == self.answer:
            return replace(node, children=(name_node(TAU), factors(node.children[1])[0]))
        children = list(node.children)
        for at, (function, bracket) in enumerate(pairwise(node.children)):
            if node.kind == "product" and head(function) and bracket.text == "()":
                children[at : at + 2] = self._call(function, bracket)
        kept = (child for child in children if child != EMPTY or node.kind != "product")
        return replace(node, children=tuple(map(self.rewrite, kept)))

    def _call(self, function: Node, bracket: Node) -> tuple[Node, Node]:
        """The prompt is part of the first state, so it drops out of a bracket."""
        outcome, given = split_given(bracket.children[0])
        if letter(function) != PI:
            return function, _bracket(name_node(TAU)) if self.answer in items(outcome) else bracket
        if outcome == self.answer:
            time = Node("prime", "", (name_node("t"),))
            over = Node(
                "script", "", (name_node("\\prod"), Node("relation", "=", (time, ONE)), HORIZON)
            )
            step = _bracket(Node("given", "|", (_at("a", time), _at("s", time))))
            return Node("group", "[]", (product([over, function, step]),)), EMPTY
        prefixes = [node for node in given if scripts(node)[0] == self.answer]
        return function, _bracket(Node("given", "|", (outcome, *prefixes))) if len(
            prefixes
        ) == 1 else bracket


def _at(text: str, time: Node) -> Node:
    return Node("script", "", (name_node(text), time, EMPTY))


def _bracket(content: Node) -> Node:
    return Node("group", "()", (content,))
