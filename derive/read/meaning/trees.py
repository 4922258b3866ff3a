"""Small tools for looking at syntax trees."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import pairwise

from derive.read.syntax import Node

EMPTY, ONE = Node("empty"), Node("number", "1")


class Unclear(Exception):
    """The text has no meaning that we can give it. A declaration might supply one."""

    def __init__(self, message: str, node: Node | None = None, declaration: str | None = None):
        super().__init__(message)
        self.message, self.node, self.declaration = message, node, declaration


class NotAClaim(Exception):
    """The notation itself shows the relation to be something else, such as an estimate."""


def bare(node: Node) -> Node:
    """The node without invisible braces around it."""
    while (node.kind, node.text) == ("group", "") or (
        node.kind in ("product", "list") and len(node.children) == 1
    ):
        node = node.children[0]
    return node


def inside(node: Node) -> Node:
    """The node without any round, square or curly brackets around it."""
    node = bare(node)
    while node.kind == "group" and node.text in ("()", "[]", "{}"):
        node = bare(node.children[0])
    return node


def factors(node: Node) -> list[Node]:
    node = bare(node)
    return list(node.children) if node.kind == "product" else [node]


def product(nodes: list[Node]) -> Node:
    if len(nodes) == 1:
        return nodes[0]
    return Node("product", "", tuple(nodes), nodes[0].start, nodes[-1].end) if nodes else EMPTY


def items(node: Node) -> list[Node]:
    """What a list holds, at any depth. Any other node is a list of one."""
    node = bare(node)
    if node.kind == "list":
        return [item for child in node.children for item in items(child)]
    return [] if node.kind == "empty" else [node]


def split_given(node: Node) -> tuple[Node, list[Node]]:
    """What stands before a conditioning bar, and the conditions after it."""
    node = bare(node)
    if node.kind != "given":
        return node, []
    head, earlier = split_given(node.children[0])
    return head, earlier + items(node.children[1])


def scripts(node: Node) -> tuple[Node, Node, Node]:
    """The base, the subscript and the superscript; a missing script is empty."""
    node = bare(node)
    if node.kind != "script":
        return node, EMPTY, EMPTY
    base, sub, sup = map(bare, node.children)
    if base.kind == "script":  # {x_i}^2 is x_i^2
        core, inner_sub, inner_sup = scripts(base)
        if EMPTY in (sub, inner_sub) and EMPTY in (sup, inner_sup):
            return core, inner_sub if sub == EMPTY else sub, inner_sup if sup == EMPTY else sup
    return base, sub, sup


def neighbours(nodes: Iterable[Node]) -> Iterator[tuple[Node, Node]]:
    """Each factor of the products among these nodes, with the factor after it."""
    return (pair for node in nodes if node.kind == "product" for pair in pairwise(node.children))


def head(node: Node) -> str:
    """The letter, symbol or word under a node's scripts and primes; empty for anything else."""
    node = bare(node)
    while node.kind in ("script", "prime"):
        node = bare(node.children[0])
    return node.text if node.kind in ("name", "word") else ""


def letter(node: Node) -> str:
    """The head without its bold face."""
    text = head(node)
    return text[len("\\mathbf{") : -1] if text.startswith("\\mathbf{") else text


def relations(node: Node) -> list[tuple[Node, str, Node]]:
    """The links of `a < b < c`, each as (left, sign, right)."""
    left, right = map(bare, node.children)
    if left.kind != "relation":
        return [(left, node.text, right)]
    earlier = relations(left)
    return [*earlier, (earlier[-1][2], node.text, right)]


def mentions(node: Node, text: str) -> bool:
    return any(part.text == text and part.kind in ("name", "word") for part in node.walk())


def has_dots(node: Node) -> bool:
    return any(part.kind == "dots" for part in node.walk())


def is_constant(node: Node) -> bool:
    """Whether it is made of numbers alone."""
    return node.kind != "empty" and all(
        part.kind not in ("name", "word", "dots", "unreadable") or part.text == "\\infty"
        for part in node.walk()
    )


def name_node(text: str) -> Node:
    return Node("name", text)


def swap(node: Node, swaps: Mapping[Node, Node]) -> Node:
    if node in swaps:
        return replace(swaps[node], start=node.start, end=node.end)
    children = tuple(swap(child, swaps) for child in node.children)
    return Node(node.kind, node.text, children, node.start, node.end)


def is_capital(text: str) -> bool:
    core = text.rstrip("}").rpartition("{")[2].lstrip("\\")
    return core[:1].isupper()


def scientific(node: Node) -> str:
    """`3.8 × 10^{-6}` and `38%` as one decimal, whose digits say how exact it is; else empty."""
    first, *rest = factors(node)
    if first.kind != "number" or not rest or len(first.text) > 30:
        return ""
    if rest == [name_node("\\%")]:
        return first.text + "e-2"
    base, sub, sup = scripts(rest[-1])
    sign, digits = (
        (sup.text, sup.children[0].text)
        if sup.kind == "signed" and sup.children
        else ("", sup.text)
    )
    is_power = [rest[0].text, base.text, sub] == ["*", "10", EMPTY] and len(rest) == 2
    return (
        f"{first.text}e{sign}{digits}" if is_power and digits.isdigit() and len(digits) < 3 else ""
    )
