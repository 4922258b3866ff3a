"""Gradients and derivatives, in every spelling."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from derive.read.meaning import arrays, products, references, variables
from derive.read.meaning.arrays import Array, Value, each
from derive.read.meaning.findings import KNOWN
from derive.read.meaning.names import PI, THETA, Name, is_reference, is_transpose
from derive.read.meaning.stream import Stream
from derive.read.meaning.trees import (
    EMPTY,
    Unclear,
    bare,
    factors,
    head,
    items,
    letter,
    name_node,
    scripts,
)
from derive.read.parse import show
from derive.read.syntax import Node
from derive.terms import Function, Term, Variable
from derive.terms.build import At, Gradient

if TYPE_CHECKING:
    from derive.read.meaning.reader import Reader

_D = ("d", "\\partial")
MAX_ORDER = 3


def is_derivative(node: Node) -> bool:
    if node.kind != "fraction":
        return False
    top, bottom = map(factors, node.children)
    is_marked = all(head(side[0]) in _D and scripts(side[0])[1] == EMPTY for side in (top, bottom))
    return is_marked and len(bottom) > 1 and (is_reference(bottom[1]) or head(bottom[0]) != "d")


def is_bare(node: Node) -> bool:
    """Whether it is `d/dx`, still in need of an operand."""
    return is_derivative(node) and len(factors(node.children[0])) == 1


def starts(node: Node) -> bool:
    return head(node) in ("\\nabla", "\\partial") or is_derivative(bare(node))


def read(reader: Reader, node: Node, stream: Stream) -> Value | None:
    if not starts(node):
        return None
    reader.findings.note("derivative")
    if node.kind == "fraction":
        top, bottom = map(factors, node.children)
        targets = _targets(bottom, is_first_order=scripts(top[0])[2] == EMPTY)
        if len(top) > 1:
            return _leibniz(reader, top[1:], targets, stream)
    else:
        _, sub, sup = scripts(node)
        targets = (items(sub) or [EMPTY]) * _order(sup)
    if head(stream.next) in ("log", "ln") and head(node) == "\\nabla":
        reader.findings.note("score", stream.next.start)
    stream.skip_dot()
    before = list(stream.nodes)
    operand = products.factor(reader, stream)
    nodes = before[: len(before) - len(stream.nodes)]
    if targets[0] == EMPTY:
        targets = [_unnamed_target(reader, operand, nodes)] * len(targets)
    if stream and _goes_on(reader, node, nodes, targets, stream):
        nodes += stream.take_rest()
        operand = products.product(reader, nodes)
    return _differentiate(reader, operand, targets, nodes)


def _order(sup: Node) -> int:
    if sup != EMPTY and (not sup.text.isdigit() or int(sup.text[:4]) > MAX_ORDER):
        raise Unclear(f"only derivatives up to order {MAX_ORDER} are supported", sup)
    return 1 if sup == EMPTY else int(sup.text)


def _targets(bottom: list[Node], is_first_order: bool) -> list[Node]:
    """The variables of `∂x ∂y` or `dx^2`."""
    groups: list[list[Node]] = []
    for node in bottom:
        if head(node) == head(bottom[0]) and (not groups or groups[-1]):
            groups.append([])
        else:
            groups[-1].append(node)
    found = []
    for first, *rest in filter(None, groups):
        base, sub, sup = scripts(first)
        if sup != EMPTY and not rest and not is_first_order:
            found += [base if sub == EMPTY else Node("script", "", (base, sub, EMPTY))] * _order(
                sup
            )
        else:
            found.append(Node("product", "", (first, *rest)) if rest else first)
    return found


def _leibniz(reader: Reader, top: list[Node], targets: list[Node], stream: Stream) -> Value:
    """`df/dx`, and `df/dx (3)` where the bracket holds the point."""
    group = stream.bracket("()")
    is_named = len(top) == 1 and is_reference(top[0])
    is_function = is_named and (letter(top[0]) in reader.usage.calls or letter(top[0]) in "fgh")
    if group is None or not is_function or len(items(group.children[0])) != 1:
        return _differentiate(reader, products.product(reader, top), targets, top)
    point, x = reader.number(stream.take()), Variable("x")()
    with reader.binding({"#point": x}):
        value = products.product(reader, [top[0], Node("group", "()", (name_node("#point"),))])
    for _ in targets:
        value = each(lambda term: Gradient(term, x), value)
    return each(lambda term: At(term, x, point), value)


def _goes_on(
    reader: Reader, node: Node, taken: list[Node], targets: list[Node], stream: Stream
) -> bool:
    """Whether the operator also covers the factors after the first."""
    if scripts(stream.next)[0].kind == "bar":
        return False
    if len(taken) == 1 and all(part.kind != "name" for part in taken[0].walk()):
        return True
    if is_transpose(scripts(taken[-1])[2]) and head(taken[0]) not in ("log", "ln"):
        return True
    is_bracketed = len(taken) == 1 and scripts(taken[0])[0].text in ("()", "[]", "{}")
    is_score = head(taken[0]) in ("log", "ln") and (head(node) == "\\nabla" or reader.usage.is_rl)
    if is_score or any(map(starts, stream.nodes)):
        return False
    is_wide = head(node) != "\\nabla" and not is_bracketed and stream.next.kind != "operator"
    options = ("all", "one factor") if is_wide else ("one factor", "all")
    question = f"the reach of the derivative at {node.start}"
    # A definition has one meaning, so it may not be stretched to suit the step that uses it.
    is_borrowed = all(part is not node for part in reader.claimed)
    # In `∇π Q` the gradient is the policy's alone, as the policy gradient theorem has it.
    is_rare = not is_wide and (is_borrowed or letter(taken[0]) == PI)
    return reader.choose(question, *options, local=True, unusual=int(is_rare)) == "all"


def _unnamed_target(reader: Reader, operand: Value, nodes: list[Node]) -> Node:
    """A bare ∇ is by θ, or else by the one argument of its operand."""
    if THETA in reader.usage.letters or reader.usage.is_rl:
        return name_node(THETA)
    brackets = [node for node in nodes if node.kind == "group" and node.text == "()"]
    args = items(brackets[-1].children[0]) if brackets else []
    return args[0] if len(args) == 1 and is_reference(args[0]) else name_node(THETA)


def _differentiate(reader: Reader, operand: Value, targets: list[Node], nodes: list[Node]) -> Value:
    for node in targets:
        target = _target(reader, node)
        if isinstance(target, Array) and isinstance(operand, Array):
            operand = _jacobian(reader, operand, target, node)
        else:
            operand = each(partial(_gradient, reader, node=node), operand, target)
    return operand


def _target(reader: Reader, node: Node) -> Value:
    name = reader.name(node) if is_reference(node) else None
    if name is not None and name.base == THETA and name.key not in reader.bound:
        is_entry = bool(name.indices) and letter(name.indices[0]) not in ("t", "k", "n", "")
        if not is_entry and not any(
            reader.findings.has(how, name.key) for how in ("entries", "array")
        ):
            reader.findings.note("weights", name.key)
            return variables.parameter(reader, node)()
    with reader.setting("is_counting", False):
        return reader.read(node)


def _jacobian(reader: Reader, operand: Array, target: Array, node: Node) -> Array:
    if operand.is_matrix or target.is_matrix:
        raise Unclear("a derivative with more than two indices is not supported", node)
    by_rows = reader.choose("a Jacobian has a row for each", "output", "input") == "output"
    matrix = Array(
        operand.domains[0],
        target.domains[0],
        lambda i, j: _gradient(reader, operand.entry(i), target.entry(j), node),
    )
    return (
        matrix if by_rows else Array(matrix.columns, matrix.rows, lambda i, j: matrix.entry(j, i))
    )


def _gradient(reader: Reader, body: Term, target: Term, node: Node) -> Term:
    if target.op != "sym":
        inner = {
            part for part in target.walk() if part.op == "sym" and part.data.domain.op == "interval"
        }
        if len(inner) != 1:
            raise Unclear("a derivative by this expression is not supported", node)
        variable = inner.pop()
        return _gradient(reader, body, variable, node) / Gradient(target, variable)
    if target.data.domain.op in ("set", "range", "values") and not target.args:
        reader.findings.offer(target.data.name, variables.REALS, KNOWN + 1)
    iterates = [s for s in body.free if s.name.startswith(target.data.name + "_") and not s.params]
    if target.data not in body.free and target.data.name == THETA and len(iterates) == 1:
        target = iterates[0]()  # ∇π(a | s, θ_t)
    unknown = [
        name
        for s, name in reader.unexplained.items()
        if s in body.free and s.domain.op == "interval"
    ]
    reader.findings.note("moving" if target.data in body.free else "still", node)
    if target.data not in body.free:
        _guess_the_law(reader, body, node)
    else:
        unknown = [name for name in unknown if name.is_plain and name.label in ("f", "g")]
    # Nobody differentiates a constant letter, so it must hide the variable. So does a bare f.
    for name in unknown:
        if name.label != target.data.name and _may_vary(name, body):
            reader.findings.guess("depends " + name.label, node)
            reader.findings.guess("guessed", (name.label, show(node)))
    return Gradient(body, target)


def _guess_the_law(reader: Reader, body: Term, node: Node) -> None:
    """In `∇_θ p(x)` it is p that depends on θ. A law with a tag, such as π_ref, is held fixed."""
    tables = sorted(s.name for s in body.free if isinstance(s, Function) and s.outcomes)
    plain = [name for name in tables if "_" not in name] or tables
    for name in plain if is_idle(reader) else ():
        reader.findings.guess("depends " + name, node)
        if len(plain) > 1:
            reader.findings.guess("guessed", (name, show(node)))


def is_idle(reader: Reader) -> bool:
    """Whether every derivative is of a constant, in a step that does not say that it is zero."""
    is_zero = any(side.text == "0" for side in (reader.claimed[0], reader.concluded[0]))
    return bool(reader.findings.all("still")) and not reader.findings.all("moving") and not is_zero


def _may_vary(name: Name, body: Term) -> bool:
    is_whole = body.op == "sym" and body.data.name == name.label
    return is_whole or name.base not in ("c", "C", "a", "b", "n", "N", "k", "t", "i", "j", "s")


def of_function(reader: Reader, name: Name) -> Value:
    """`f'(x)`: the derivative by the only argument, or by θ."""

    reader.findings.note("derivative")
    point, x = reader.number(name.args[0]), Variable("x")()
    with reader.binding({"#point": x}):
        value = references.reference(reader, replace(name, primes=0, args=(name_node("#point"),)))
    for _ in range(name.primes):
        value = each(lambda term: Gradient(term, x), value)
    return each(lambda term: At(term, x, point), value)


def primed(reader: Reader, node: Node) -> Value:
    """`(fg)'`: the derivative by the one variable inside."""
    value = arrays.scalar(reader.read(node.children[0]))
    free = sorted((s for s in value.free if isinstance(s, Variable)), key=repr)
    named = [symbol for symbol in free if symbol.name == "x"] or free
    if len(named) != 1 or any(isinstance(s, Function) and not s.params for s in value.free):
        raise Unclear("the prime does not say which variable it differentiates by", node)
    return Gradient(value, named[0]())
