"""A side as edits see it: nested expressions, each a sum of terms, each term a row of units."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from derive.read.meaning.calculus.derivatives import is_derivative
from derive.read.meaning.trees import EMPTY, bare, factors, head, is_constant, letter, scripts
from derive.read.syntax import Node

BINDING = frozenset({"\\sum", "\\prod", "\\int", "max", "min", "lim", "sup", "inf"})
AVERAGING = frozenset({"\\mathbb{E}", "E", "\\mathbf{E}", "Var", "Cov"})
LOGARITHMS = frozenset({"log", "ln"})
# Stands among the bound letters inside an expectation, where any symbol may be random.
ANY_LETTER = "*"
_COLLECTIONS = ("list", "given", "relation", "span", "join", "cases", "matrix")

# A `part` is the top or bottom of a fraction; an `index` is also a limit or a plain argument.
Role = Literal["value", "part", "exponent", "index"]


class Edit(NamedTuple):
    """`old` is one very node of the side. The lower the cost, the likelier the slip."""

    cost: float
    old: Node
    new: Node


@dataclass(frozen=True)
class Expression:
    node: Node
    role: Role
    bound: frozenset[str]
    # A sum that is taken as a single term, in brackets.
    is_one_term: bool = False

    @property
    def terms(self) -> list[Node]:
        return [signed("+", bracketed(self.node))] if self.is_one_term else terms(self.node)

    def with_terms(self, cost: float, new: Sequence[Node]) -> Edit:
        return Edit(cost, self.node, total(new))

    def with_term(self, cost: float, at: int, *new: Node) -> Edit:
        own = self.terms
        return self.with_terms(cost, [*own[:at], *new, *own[at + 1 :]])

    def with_units(self, cost: float, at: int, new: Iterable[Node]) -> Edit:
        return self.with_term(cost, at, signed(self.terms[at].text, times(new)))


def number(value: int) -> Node:
    return Node("number", str(value))


def signed(sign: str, node: Node) -> Node:
    return Node("signed", sign, (node,))


def negated(term: Node) -> Node:
    return signed("+" if term.text == "-" else "-", term.children[0])


def bracketed(node: Node) -> Node:
    return Node("group", "()", (node,))


def fraction(top: Node, bottom: Node) -> Node:
    return top if bottom == number(1) else Node("fraction", "", (top, bottom))


def raised(unit: Node, exponent: Node) -> Node:
    """The unit with this exponent in place of its own. A call takes it after its bracket."""
    *front, last = factors(unit)
    if last.kind == "script":
        base, sub, _ = last.children
        is_bare = sub == exponent == EMPTY
        return times([*front, base if is_bare else Node("script", "", (base, sub, exponent))])
    base = bracketed(last) if last.kind == "fraction" else last
    return times([*front, Node("script", "", (base, EMPTY, exponent))])


def terms(node: Node) -> list[Node]:
    if node.kind == "sum":
        return list(node.children)
    return [node if node.kind == "signed" else signed("+", node)]


def total(parts: Sequence[Node]) -> Node:
    if len(parts) > 1:
        return Node("sum", "", (*parts,))
    return parts[0].children[0] if parts[0].text == "+" else parts[0]


def times(parts: Iterable[Node]) -> Node:
    """A flat product. Sums get brackets, and factors of 1 and stranded operators go."""
    kept = [part for part in parts if part != number(1)] or [number(1)]
    if len(kept) == 1:
        return kept[0]
    flat = [
        bracketed(factor) if factor.kind in ("sum", "signed") else factor
        for part in kept
        for factor in (part.children if part.kind == "product" else [part])
    ]
    while len(flat) > 1 and flat[-1].kind == "operator":
        flat.pop()
    if flat[0].kind == "operator":
        flat = flat[1:] if flat[0].text == "*" else [number(1), *flat]
    return flat[0] if len(flat) == 1 else Node("product", "", (*flat,))


def is_call(function: Node, following: Node) -> bool:
    group, name = scripts(following)[0], head(function)
    if not name or name in BINDING or group.kind != "group" or name in ("\\nabla", "\\partial"):
        return False
    if name in AVERAGING or scripts(function)[0].kind == "word":
        return group.text in ("()", "[]", "{}", "")
    return group.text == "()" and bare(group.children[0]).kind != "sum"


def units(term: Node) -> list[Node]:
    """The factors of a signed term, with each function joined to its bracket."""
    body = term.children[0]
    found: list[Node] = []
    for part in body.children if body.kind == "product" else [body]:
        if found and is_call(found[-1], part):
            found[-1] = Node("product", "", (found[-1], part), found[-1].start, part.end)
        else:
            found.append(part)
    return found


def is_operator(unit: Node) -> bool:
    """Whether it acts on what follows, and has no value of its own."""
    core = scripts(unit)[0]
    return (
        head(unit) in BINDING | AVERAGING | {"\\nabla", "\\partial", "d"}
        or core.kind in ("word", "operator", "dots", "bar")
        or (core.kind == "fraction" and is_derivative(core))
    )


def size(node: Node) -> int:
    return sum(1 for _ in node.walk())


def letters(node: Node) -> set[str]:
    return {part.text for part in node.walk() if part.kind == "name"}


def bound_by(unit: Node) -> frozenset[str]:
    first = factors(unit)[0]
    if head(first) in AVERAGING or head(first) == "\\int":
        return frozenset({ANY_LETTER, *letters(scripts(first)[1])})
    return frozenset(letters(scripts(first)[1]) if head(first) in BINDING else ())


def expressions(
    node: Node, role: Role = "value", bound: frozenset[str] = frozenset()
) -> Iterator[Expression]:
    """The node and every expression inside it, outermost first."""
    if node.kind in _COLLECTIONS:
        for child in node.children[1:] if node.kind == "relation" else node.children:
            yield from expressions(child, _role(child, role), bound)
    elif node.kind != "empty":
        yield Expression(node, role, bound)
        for term in terms(node):
            inner = bound
            for unit in units(term):
                inner |= bound_by(unit)
                for part in factors(unit) if unit.kind == "product" else [unit]:
                    yield from _within(part, role, inner)


def _within(factor: Node, role: Role, bound: frozenset[str]) -> Iterator[Expression]:
    if factor.kind == "script":
        base, sub, sup = factor.children
        yield from _within(base, role, bound)
        if head(base) not in AVERAGING | {"\\nabla", "\\partial"}:
            yield from expressions(sub, "index", bound)
        if head(base) in BINDING:
            yield from expressions(sup, "index", bound)
        elif not is_title(sup):
            yield from expressions(sup, "exponent", bound)
    elif factor.kind == "fraction" and not is_derivative(factor):
        for child in factor.children:
            yield from expressions(child, "part", bound)
    elif factor.kind in ("group", "root", "factorial", "binomial"):
        for child in factor.children:
            is_count = factor.kind in ("factorial", "binomial")
            yield from expressions(child, _role(child, "index" if is_count else role), bound)
    elif factor.kind in _COLLECTIONS:
        yield from expressions(factor, role, bound)


def _role(content: Node, outer: Role) -> Role:
    """What stands in brackets is a value, unless it is a lone name or part of an index."""
    is_name = bool(head(content)) and not is_constant(scripts(content)[2])
    return "index" if outer == "index" or is_name else "value"


def is_title(superscript: Node) -> bool:
    """Whether it is part of a name, as in V^π, and no exponent."""
    core = scripts(superscript)[0]
    return core.kind == "word" or letter(core) in ("\\pi", "*", "\\star", "\\ast", "\\top")


def exchanged(node: Node, swaps: dict[Node, Node]) -> Node:
    """The node with every such part exchanged. What does not change stays the very same node."""
    if any(node.kind == old.kind for old in swaps) and node in swaps:
        return swaps[node]
    children = [exchanged(child, swaps) for child in node.children]
    if node.kind == "script" and any(new.kind == "group" for new in swaps.values()):
        children[1:] = node.children[1:]  # A bracket cannot stand for the λ in a name such as G^λ.
    return _rebuilt(node, children)


def applied(node: Node, edit: Edit) -> Node:
    if node is edit.old:
        return edit.new
    if not node.start <= edit.old.start <= node.end:
        return node
    return _rebuilt(node, [applied(child, edit) for child in node.children])


def _rebuilt(node: Node, children: list[Node]) -> Node:
    if all(new is old for new, old in zip(children, node.children, strict=True)):
        return node
    if node.kind == "script" and head(node) not in BINDING and children[2] == number(1):
        return raised(Node("script", "", (*children,)), EMPTY)
    return Node(node.kind, node.text, (*children,), node.start, node.end)
