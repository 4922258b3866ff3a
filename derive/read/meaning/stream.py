"""The factors of a product, taken one at a time by whatever needs them."""

from __future__ import annotations

from derive.read.meaning.trees import EMPTY, bare, head, product, scripts
from derive.read.syntax import Node

# Operators that people also type as plain letters. The second kind needs a bracket.
_FUNCTIONS = ("log", "exp")
_SPELLED = ("KL", "Var", "Cov", "SD", "Pr", "tr", "clip", "softmax", "sigmoid")


class Stream:
    def __init__(self, nodes: list[Node]) -> None:
        own = [bare(node) if _is_atom(node) else node for node in nodes]
        self.nodes = _join_words(_stack_derivative(own))

    def __bool__(self) -> bool:
        return bool(self.nodes)

    @property
    def next(self) -> Node:
        return self.nodes[0] if self.nodes else EMPTY

    def take(self) -> Node:
        return self.nodes.pop(0)

    def skip_dot(self) -> None:
        if self.next.kind == "operator" and self.next.text == "*":
            self.take()

    def take_rest(self) -> list[Node]:
        """All up to an evaluated-at bar, without a multiplication sign in front."""
        self.skip_dot()
        ends = (at for at, node in enumerate(self.nodes) if scripts(node)[0].kind == "bar")
        end = next(ends, len(self.nodes))
        rest, self.nodes = self.nodes[:end], self.nodes[end:]
        return rest

    def bracket(self, *kinds: str) -> Node | None:
        """The next node's bracket, if it is one of these; it may carry scripts."""
        group = scripts(self.next)[0] if self.next.kind == "script" else self.next
        return group if group.kind == "group" and group.text in kinds else None


def _is_atom(node: Node) -> bool:
    return bare(node).kind not in ("product", "sum", "signed", "list", "given", "relation", "join")


def _join_words(nodes: list[Node]) -> list[Node]:
    joined: list[Node] = []
    for node in nodes:
        for word in _FUNCTIONS + _SPELLED * (scripts(node)[0].kind == "group"):
            letters = joined[-len(word) :]
            if [(x.kind, x.text) for x in letters] == [("name", letter) for letter in word]:
                joined[-len(word) :] = [Node("word", word, (), letters[0].start, letters[-1].end)]
        joined.append(node)
    return joined


def _stack_derivative(nodes: list[Node]) -> list[Node]:
    """`∂f/∂x` as the fraction that it stands for."""
    for slash, node in enumerate(nodes[:-2]):
        mark = nodes[slash + 1]
        if node.text == "/" and mark.text in ("d", "\\partial"):
            starts = [at for at in range(slash) if head(nodes[at]) == mark.text]
            if starts:
                parts = product(nodes[starts[-1] : slash]), product(nodes[slash + 1 : slash + 3])
                whole = Node("fraction", "", parts, parts[0].start, parts[1].end)
                return [*nodes[: starts[-1]], whole, *_stack_derivative(nodes[slash + 3 :])]
    return nodes
