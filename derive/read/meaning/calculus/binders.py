"""Sums, products and extremes, and what they range over."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from derive.read.meaning import conditions, products, variables
from derive.read.meaning.arrays import Value, each
from derive.read.meaning.calculus import integrals
from derive.read.meaning.findings import GUESSED, KNOWN
from derive.read.meaning.names import PI, TAU, WEIGHTS, Name, is_reference
from derive.read.meaning.stream import Stream
from derive.read.meaning.trees import (
    EMPTY,
    ONE,
    Unclear,
    bare,
    factors,
    has_dots,
    head,
    inside,
    is_constant,
    items,
    letter,
    mentions,
    name_node,
    relations,
    scripts,
)
from derive.read.parse import show
from derive.read.syntax import Node
from derive.terms import Function, Term, as_term
from derive.terms.build import And
from derive.terms.domains import (
    finite_set,
    integers,
    values,
)

if TYPE_CHECKING:
    from derive.read.meaning.reader import Reader

_FOLDS = {"\\sum": "sum", "\\prod": "prod", "max": "max", "min": "min", "sup": "max", "inf": "min"}
_FOLDS |= {"argmax": "argmax", "argmin": "argmin"}


@dataclass(frozen=True)
class Over:
    """One variable of an operator: its ends if it has any, its set if one is named, its filters."""

    node: Node
    ends: tuple[Node, Node] | None = None
    within: Node | None = None
    filters: tuple[Node, ...] = ()


def read(reader: Reader, node: Node, stream: Stream) -> Value | None:
    _, sub, sup = scripts(node)
    word = head(node)
    if word == "arg" and head(stream.next) in ("max", "min"):
        node = stream.take()
        word, sub = "arg" + head(node), scripts(node)[1]
    if word == "\\int":
        return integrals.read_integral(reader, sub, sup, stream.take_rest())
    if word == "lim":
        return integrals.read_limit(reader, sub, stream.take_rest())
    if word not in _FOLDS or (sub == EMPTY and word in ("max", "min")):
        return None
    body = stream.take_rest()
    if sub == EMPTY:
        sub = _only_index(reader, body, node)
    ranges = ranges_of(sub, sup)
    if _is_over_pairs(reader, node):
        reader.findings.link(*(bare(child).text for child in sub.children))
        ranges = [replace(ranges[0], node=bare(sub.children[1]), filters=()), *ranges]
    return fold(reader, _FOLDS[word], ranges, body)


def _is_over_pairs(reader: Reader, operator: Node) -> bool:
    """`Σ_{i ≠ j}` runs over j too, if j is nowhere but under such sums."""
    sub = scripts(operator)[1]
    pair = [bare(child) for child in sub.children]
    if sub.text not in ("!=", "<", ">", "<=") or not all(
        x.text in ("i", "j", "k", "l") for x in pair
    ):
        return False
    if pair[1].text in reader.bound:
        return False
    terms = (
        node
        for node in reader.claimed
        if node.kind == "product" and any(scripts(x)[1] == sub for x in node.children)
    )
    covered = {id(part) for term in terms for part in term.walk()}
    is_loose = any(part == pair[1] and id(part) not in covered for part in reader.claimed)
    options = ("the first letter", "both")[:: 1 if is_loose else -1]
    return reader.choose(f"the sum at {operator.start} runs over", *options, local=True) == "both"


def _only_index(reader: Reader, body: list[Node], node: Node) -> Node:
    """A bare sum runs over the one index that its terms have free."""
    subscripts = (scripts(part)[1] for factor in body for part in factor.walk())
    found = {
        sub for sub in subscripts if sub.text in ("i", "j", "k") and sub.text not in reader.bound
    }
    if len(found) != 1:
        raise Unclear("this operator does not say what it ranges over", node)
    return found.pop()


def ranges_of(sub: Node, sup: Node) -> list[Over]:
    found: list[Over] = []
    waiting = 0
    for item in items(inside(sub)):
        if item.kind != "relation":
            first = Node("number", "0") if letter(item) in ("t", "h") else ONE
            found.append(Over(item, (first, sup) if sup != EMPTY else None))
            waiting += 1
            continue
        links = relations(item)
        left, sign, right = links[0]
        if len(links) == 3 and links[1][1] == "<" and is_reference(right):  # 1 ≤ i < j ≤ n
            second, last = links[2][0], _shift(links[2][2], links[2][1], "-")
            found.append(Over(right, (_shift(left, sign, "+"), last)))
            found.append(Over(second, (_shift(right, "<", "+"), last)))
        elif len(links) == 2 and sign in ("<", "<=") and is_reference(right):
            found.append(
                Over(right, (_shift(left, sign, "+"), _shift(links[1][2], links[1][1], "-")))
            )
        elif (
            sign == "="
            and sup != EMPTY
            and left not in [over.node for over in found[: len(found) - waiting]]
        ):
            found.append(Over(left, (right, sup)))
            found[-1 - waiting :] = [
                replace(over, ends=(right, sup)) for over in found[-1 - waiting :]
            ]
        elif sign in ("in", "sim"):
            found += [Over(variable, within=right) for variable in items(inside(left))]
        elif any(over.node in item.walk() for over in found):
            found[-1] = replace(found[-1], filters=(*found[-1].filters, item))
        elif sign in (">=", ">") and (is_constant(right) or letter(right) == "t"):
            last = name_node("\\infty") if sup == EMPTY else sup
            found.append(Over(left, (_shift(right, sign, "+"), last)))
        elif left.kind == "span":
            variable, rest = left.children
            found.append(Over(variable, filters=(Node("relation", sign, (rest, right)),)))
        elif sign == "=":
            raise Unclear("this operator has no upper limit", item)
        else:
            found.append(Over(left, (ONE, sup) if sup != EMPTY else None, filters=(item,)))
        waiting = 0
    return found


def _shift(end: Node, sign: str, way: str) -> Node:
    if sign not in ("<", ">"):
        return end
    return Node("sum", "", (Node("signed", "+", (end,)), Node("signed", way, (ONE,))))


def fold(reader: Reader, op: str, ranges: list[Over], body: list[Node]) -> Value:
    if not ranges:
        return products.product(reader, body)
    over, inner = ranges[0], ranges[1:]
    if not is_reference(over.node) or has_dots(over.node):
        raise Unclear("what this operator ranges over is not understood", over.node)
    name = reader.name(over.node)
    is_weights = name.base in WEIGHTS and (op != "sum" or reader.findings.has("derivative"))
    if is_weights or name.base == PI or (op != "sum" and name.label in reader.usage.calls):
        raise Unclear("an optimum over parameters or functions cannot be computed", over.node)
    if name.base == TAU and op == "sum" and over.ends is None and reader.findings.has("timed"):
        return reader.process.over_paths(fold(reader, op, inner, body))
    if op.startswith("arg") and inner:
        raise Unclear("an argmax over several variables is not supported", over.node)
    if any(mentions(node, "\\gamma") for node in body):
        reader.name(name_node("\\gamma"))  # how far time runs depends on it
    if over.within is not None and _is_subset(reader, name, over.within):
        test = Node("relation", "in", (over.node, over.within))
        over = Over(over.node, filters=(*over.filters, test))
    variable, domain, bound = bind(reader, name, over, op)
    with reader.binding(bound):
        value = fold(reader, op, inner, body)
        tests = (
            [And(*(conditions.condition(reader, test) for test in over.filters))]
            if over.filters
            else []
        )
    return each(lambda term: Term(op, (variable, domain, term, *tests)), value)


def _is_subset(reader: Reader, name: Name, within: Node) -> bool:
    """Whether the step tests membership in the set, and so does not take it for all there is."""
    is_whole = head(within)[-2:].strip("}").lower() == name.base.lower() or not head(within)
    is_one_of_several = len(reader.findings.all("sets " + name.base)) > 1 and not is_whole
    if is_one_of_several:
        reader.doubt("nothing says how the sets in these sums are related", within)
    return is_one_of_several or reader.findings.has("subsets", bare(within))


def bind(
    reader: Reader, name: Name, over: Over, op: str = "sum"
) -> tuple[Term, Term, dict[str, Any]]:
    """The variable, what it ranges over, and the bindings under which the body is read."""
    ends = over.ends or _listed_ends(over.within)
    if ends is not None and reader.process.is_numbered(name, ends):
        ends, over = None, Over(over.node)
    if ends is not None:
        ends = reader.process.until(name, ends, op)
        reader.findings.note("integer", name.key)
        if name.base in ("t", "h") or any(head(part) in ("T", "H") for part in ends[1].walk()):
            reader.findings.note("time range", ends)
        domain = integers(*map(reader.integer, ends))
        is_fixed = is_constant(ends[0]) and not any(
            part.kind == "script" or part.text in reader.bound for part in ends[1].walk()
        )
        variable = variables.variable(reader, name)
        return variable, domain, {name.key: variable, "sort of " + name.key: ends * is_fixed}
    if over.within is not None and bare(over.within).text == "{}":
        domain = values(*map(reader.number, items(bare(over.within).children[0])))
        if not domain.free:
            reader.findings.offer(name.key, domain, KNOWN)
        variable = variables.variable(reader, name)
        return variable, domain, {name.key: variable}
    if name.base in ("t", "h") and reader.usage.is_rl and op in ("sum", "prod"):
        return bind(reader, name, replace(over, ends=reader.process.usual_times()))
    if over.within is not None:
        _note_set(reader, name, over.within)
    reader.process.claim_sort(name, is_bound=True)
    reader.findings.offer(name.key, variables.letter_set(reader, name.base), GUESSED)
    variable = variables.variable(reader, name)
    if variable.data.domain == finite_set("I"):
        reader.findings.note("unsized", name.key)
    sort = reader.findings.sort(name.key)
    domain = variable.data.domain if sort is None else variables.domain_of(reader, sort)
    is_finite_by_custom = name.base in ("sabuvijk" if reader.usage.is_rl else "ijk")
    if op not in ("sum", "prod") and not is_finite_by_custom:
        reader.doubt(f"{name.key} is taken to range over a finite set", name.node)
    return variable, domain, {name.key: variable, "node " + name.key: name.node}


def _note_set(reader: Reader, name: Name, within: Node) -> None:
    first = factors(within)[0]
    if head(first) == "\\mathbb{R}" or bare(within).kind == "group":
        raise Unclear("an operator over real numbers cannot be computed", within)
    if (named := reader.process.named_set(first)) is not None and reader.usage.is_rl:
        reader.findings.offer(name.key, named, KNOWN)
        return
    reader.findings.link(name.key, "set " + show(within))
    reader.findings.note("sets " + name.base, within)
    if len(reader.findings.all("sets " + name.base)) > 1 and not reader.findings.all("subsets"):
        raise Unclear("sums over different subsets are not supported", within)
    own = head(first)[-2:].strip("}").lower()
    if (
        head(first) in ("Val", "V")
        or own in (name.base.lower(), "al")
        or (head(first).startswith("\\mathcal") and own not in "sdk")
    ):
        return
    if reader.usage.is_rl:
        raise Unclear("a sum over a subset is not supported", within)
    reader.doubt(f"{show(within)} is taken to hold every value of {name.key}", within)


def _listed_ends(within: Node | None) -> tuple[Node, Node] | None:
    """`{1, ..., n}` and `[n]`."""
    if within is None or bare(within).kind != "group":
        return None
    listed = items(bare(within).children[0])
    if len(listed) == 1 and bare(within).text == "[]":
        return ONE, listed[0]
    return (listed[0], listed[-1]) if any(item.kind == "dots" for item in listed) else None


def size(reader: Reader, content: Node) -> Term:
    """`|𝒜|` counts a set. `|a_i|`, the length of a sequence, is some positive integer."""
    reader.findings.note("sized", content)
    sort = reader.findings.sort("set " + show(content)) or reader.process.named_set(content)
    if isinstance(sort, Term):
        member = variables.slot_variables(reader, "size", 0, 1)[0]
        return Term("sum", (member(), sort, as_term(1)))
    if not is_reference(content):
        raise Unclear("the size of this is not understood", content)
    name = reader.name(content)
    length = replace(name, base=f"|{name.base}|", bold=False)
    if not name.indices:
        with reader.setting("is_counting", True):
            return variables.variable(reader, length)
    args = variables.arguments(reader, length, length.base)
    params = variables.slot_variables(reader, length.base, len(args), len(args))
    return reader.once(length.base, lambda: Function(length.base, integers(1), params))(*args)
