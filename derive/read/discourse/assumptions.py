"""Relations that set the scene: ranges, memberships, laws and definitions."""

from __future__ import annotations

from dataclasses import replace

from derive.read.meaning.chance import distributions
from derive.read.meaning.context import Bound, Clause, Context, Range
from derive.read.meaning.definitions import same_object
from derive.read.meaning.functions import UNARY
from derive.read.meaning.names import (
    MOMENTS,
    Name,
    is_call,
    is_reference,
    is_transpose,
    operator_call,
    read_name,
)
from derive.read.meaning.trees import (
    EMPTY,
    bare,
    factors,
    has_dots,
    head,
    inside,
    is_capital,
    is_constant,
    items,
    letter,
    product,
    relations,
    scripts,
)
from derive.read.meaning.usage import Usage
from derive.read.parse import show
from derive.read.syntax import Chain, Node

ORDERS = ("<", "<=", ">", ">=")
_OPERATORS = {
    "\\nabla",
    "\\partial",
    "\\sum",
    "\\prod",
    "\\int",
    "max",
    "min",
    "lim",
    "log",
    "ln",
    "exp",
}
_DRAWN = (*"xyzrg", "\\epsilon", "\\xi", "\\hat{\\theta}")
_NUMBER_SETS = {"\\mathbb{R}": "real", "\\mathbb{N}": "integer", "\\mathbb{Z}": "integer"}


def subject(node: Node, usage: Usage) -> Name | None:
    """The name, if a side is just one name with its arguments, and so could be defined."""
    first, *rest = factors(node)
    if rest and rest[-1].text == "()":
        operator = first if len(rest) == 1 else Node("group", "()", (product([first, *rest[:-1]]),))
        if acting := operator_call(operator, usage):
            return acting.called(rest[-1])
    if not is_reference(first) or len(rest) > 1 or head(first) in _OPERATORS:
        return None
    name = read_name(first, usage)
    if rest and name.base.endswith("@"):
        return replace(name, args=(rest[0],))
    if rest and (not is_call(name, rest[0]) or _is_moment(first, rest[0], usage)):
        return None
    is_squared = (
        name.power is not None
        and name.power.text == "2"
        and ("\\sigma" in name.base or name.base == "\\chi")
    )
    if name.transposed or (name.power is not None and not is_squared):
        return None
    if rest and rest[0].text == "[]":
        return replace(name, indices=(*name.indices, *items(rest[0].children[0])))
    return name.called(rest[0]) if rest else name


def _is_moment(function: Node, bracket: Node, usage: Usage) -> bool:
    """E(w) and E(μ, β) are an error or an energy."""
    args = items(bracket.children[0])
    is_fixed = [
        is_reference(arg) and not is_capital(letter(arg)) and letter(arg) not in _DRAWN
        for arg in args
    ]
    is_of_weights = any(is_fixed) or len(args) > 1
    if bare(bracket.children[0]).text == "‖":
        return False
    if head(function) in ("D", "V") and len(args) == 1:
        return usage.is_variance(args[0])
    return head(function) in MOMENTS and not (head(function) == "E" and is_of_weights)


def is_builtin(name: Name) -> bool:
    return name.base.lower() in UNARY or (name.base in UNARY and bool(name.args))


def define(
    context: Context,
    name: Name,
    body: Node,
    guards: tuple[Node, ...] = (),
    roles: frozenset[str] = frozenset(),
) -> Context:
    """Add a defining equation. It replaces the earlier ones for the same case."""
    if name.power is not None:
        name, body = replace(name, power=None), Node("root", "", (body, EMPTY))
    slots = (*name.indices, *name.args)
    is_value = is_constant(body) and not slots
    letters = {part.text for slot in slots for part in slot.walk() if part.kind == "name"}
    own = tuple(
        g for g in guards if any(part.text in letters for part in g.walk()) and is_constant(body)
    )
    clause = Clause(
        name,
        body,
        context.section,
        own,
        is_value,
        context.paragraph,
        "define" in roles,
        "given" in roles,
    )

    def stays(old: Clause) -> bool:
        if not same_object(old.name, name):
            return True
        if is_value:
            return not old.is_value
        return old.section == context.section and (
            _case(old.name) != _case(name) or old.guards != own
        )

    kept = [old for old in context.definitions.get(name.label, ()) if stays(old)]
    if len(kept) < len(context.definitions.get(name.label, ())):
        context = context.with_kind([name.label], "redefined")
        is_near = any(
            c.section == context.section and not stays(c) for c in context.definitions[name.label]
        )
        if is_near and not is_value and not roles & {"define", "given"}:
            replaced = {**context.replaced, name.label: context.definitions[name.label]}
            context = replace(context, replaced=replaced).with_kind([name.label], "unsure")
    return context.with_clauses(name.label, [*kept[-8:], clause])


def _case(name: Name) -> list[Node | None]:
    """What a definition's pattern fixes: nothing where it has a letter of its own."""
    slots = (*name.indices, *name.args)
    is_open = [is_reference(slot) and bare(slot).kind != "word" for slot in slots]
    return [
        None if free or _is_offset(slot, slots) else slot
        for free, slot in zip(is_open, slots, strict=True)
    ]


def _is_offset(slot: Node, slots: tuple[Node, ...]) -> bool:
    terms = (
        [bare(term.children[0]) for term in bare(slot).children] if bare(slot).kind == "sum" else []
    )
    return any(is_reference(term) and term not in slots for term in terms)


def as_relation(chain: Chain) -> Node:
    node = chain.sides[0]
    for sign, side in zip(chain.signs, chain.sides[1:], strict=True):
        node = Node("relation", sign.text, (node, side), chain.sides[0].start, side.end)
    return node


def _plain(node: Node, context: Context, usage: Usage) -> list[str] | None:
    """The labels, if a side only lists symbols that nothing defines."""
    names = [subject(item, usage) for item in items(inside(node)) if item.kind != "dots"]
    if not names or any(
        name is None or name.base == "\\infty" or is_builtin(name) for name in names
    ):
        return None
    known = [name for name in names if name is not None]
    if not all(is_reference(arg) for name in known for arg in name.args):
        return None
    is_defined = any(
        not clause.is_value
        and len(clause.name.args) == len(name.args)
        and (clause.section == context.section or not name.is_plain)
        for name in known
        for clause in context.definitions.get(
            name.label.replace("'", "") if name.args else name.label, ()
        )
    )
    is_event = any(
        name.args and name.base in ("P", "Pr", "\\mathbb{P}", "H", "I", "D", "KL") for name in known
    )
    is_value = usage.is_rl and any(name.policy or "*" in name.tags for name in known)
    return None if is_defined or is_event or is_value else [name.label for name in known]


def scene(chain: Chain, context: Context, usage: Usage) -> Context | None:
    """The context with a range, a membership or a law added. None if the chain is none of them."""
    signs = [sign.text for sign in chain.signs]
    labels = _plain(chain.sides[0], context, usage)
    right = bare(chain.sides[-1])
    if signs == ["sim"]:
        outcomes = () if distributions.family(factors(right)[0]) else ("s", "a", "\\tau")
        drawn = [label for label in labels or () if label.strip("'") not in outcomes]
        if usage.is_rl and any(head(part) in ("t", "h") for part in chain.sides[0].walk()):
            drawn = []
        is_each = (
            len({label.partition("_")[0] for label in drawn}) == 1
            or has_dots(chain.sides[0])
            or not outcomes
        )
        laws = dict.fromkeys(drawn, right) if is_each else {}
        context = context.with_kind([letter(factors(right)[0])], "distribution")
        if usage.is_rl and show(chain.sides[0]).lower() in ("s_0", "s_1"):
            return context.with_kind([letter(factors(right)[0])], "start")
        return replace(context, laws={**context.laws, **laws})
    if signs == ["perp"]:
        both = frozenset(letter(item) for side in chain.sides for item in items(side))
        return replace(context, independent=(*context.independent, both))
    if signs == ["in"]:
        return member(labels or [], right, context)
    if signs == ["to"] and bare(chain.sides[0]).kind == "span" and right.kind == "group":
        function = subject(bare(chain.sides[0]).children[0], usage)  # r: S → [0, 1]
        is_reward = function is not None and function.base in ("r", "R")
        return member(["r", "R"], right, context) if is_reward else None
    if signs == ["="] and labels and right.kind == "list":
        return member(labels, Node("group", "{}", (right,)), context)
    if not signs or not all(sign in ORDERS for sign in signs):
        return None
    links = [
        (a, s, b) if s[0] == "<" else (b, s.replace(">", "<"), a)
        for a, s, b in relations(as_relation(chain))
    ]
    bounded = [_bounded(*link, context, usage) for link in links]
    for link, found in zip(links, bounded, strict=True):
        if found is not None:
            context = with_bounds(context, *found)
        elif all(_is_letter(side, context, usage) for side in link[::2]):
            context = context.with_fact(Node("relation", link[1], link[::2]))
        else:
            return None
    return context


def _is_letter(side: Node, context: Context, usage: Usage) -> bool:
    """Whether it is a letter that nothing defines, give or take a number."""
    terms = [term.children[0] for term in side.children] if side.kind == "sum" else [side]
    letters = [term for term in terms if not is_constant(term)]
    return len(letters) == 1 and bool(head(letters[0]) and _plain(letters[0], context, usage))


def _bounded(
    low: Node, sign: str, high: Node, context: Context, usage: Usage
) -> tuple[list[str], Range] | None:
    is_open = sign == "<"
    if is_constant(low) and (labels := _plain(high, context, usage)):
        return labels, Range(low=Bound(low, is_open))
    family = subject(bare(low).children[0] if bare(low).text == "||" else low, usage)
    limit = subject(high, usage)
    is_capped = (
        family is not None
        and family.base not in ("p", "q", "P")
        and bool(family.indices or family.args)
    )
    is_capped = (
        is_capped
        and limit is not None
        and limit.is_plain
        and limit.label not in context.definitions
    )
    if not is_constant(high) and not is_capped:
        return None
    if bare(low).text == "||" and (labels := _plain(bare(low).children[0], context, usage)):
        return labels, Range(Bound(Node("signed", "-", (high,)), is_open), Bound(high, is_open))
    labels = _plain(low, context, usage)
    return (labels, Range(high=Bound(high, is_open))) if labels else None


def with_bounds(context: Context, labels: list[str], new: Range) -> Context:
    ranges = dict(context.ranges)
    for label in labels:
        old = ranges.get(label, Range())
        is_recent = old.paragraph == context.paragraph and old.fits(new)
        low, high = (new.low or old.low, new.high or old.high) if is_recent else (new.low, new.high)
        if low is None and label in ("\\gamma", "\\lambda", "p"):
            low = Bound(Node("number", "0"), True)
        if high is not None and (cap := subject(high.value, Usage())) and cap.label not in ranges:
            ranges[cap.label] = Range(Bound(Node("number", "0"), True))
        ranges[label] = Range(low, high, new.elements, context.paragraph)
    return replace(context.afresh(labels), ranges=ranges)


def member(labels: list[str], where: Node, context: Context) -> Context:
    base, sub, sup = scripts(where)
    if base.text in _NUMBER_SETS:
        is_positive = any(
            part.text in ("+", ">") for part in (*sub.walk(), *sup.walk()) if part.kind != "signed"
        )
        if sup != EMPTY and not is_positive and base.text == "\\mathbb{R}":
            is_matrix = any(part.kind == "operator" for part in sup.walk())
            context = (
                context if is_matrix or sup.kind != "name" else replace(context, dimension=sup)
            )
            return context.with_kind(labels, "matrix" if is_matrix else "vector")
        ranges = {label: r for label, r in context.ranges.items() if label not in labels}
        context = replace(context, ranges=ranges).with_kind(labels, _NUMBER_SETS[base.text])
        return context.with_kind(labels, "positive") if is_positive else context
    listed = items(where.children[0]) if where.kind == "group" else []
    if any(item.kind == "dots" for item in listed) and is_constant(listed[0]):
        high = Bound(listed[-1], False) if listed[-1].kind != "dots" else None
        stated = Range(Bound(listed[0], False), high)
        return with_bounds(context.with_kind(labels, "integer"), labels, stated)
    if not listed or not all(map(is_constant, listed)):
        return context
    if where.text == "{}":
        return with_bounds(context, labels, Range(elements=(*listed,)))
    if len(listed) != 2:
        return context
    ends = Bound(listed[0], where.text[0] != "["), Bound(listed[1], where.text[1] != "]")
    return with_bounds(context, labels, Range(*ends))


def assume(context: Context, left: Node, sign: str, right: Node, usage: Usage) -> Context:
    """Take a relation as true from here on. Two common ones are properties of a single symbol."""
    first, *rest = factors(left)
    if sign == "=" and bare(right).text == "1" and (vector := _measured(left)):
        return context.with_kind([vector], "unit").with_kind([vector], "vector")
    operand = (
        subject(inside(rest[0]) if len(rest) == 1 else Node("product", "", (*rest,)), usage)
        if rest
        else None
    )
    if operand is not None and sign == "=":
        if head(first) == "\\sum" and bare(right).text == "1":
            return context.with_kind([operand.label], "distribution")
        if MOMENTS.get(head(first)) == "mean" and bare(right).text == "0":
            return context.with_kind([operand.label], "centred").with_kind(
                [operand.label], "random"
            )
        # With a script, as in E_q[X] or E²[X], it is not the variable's own moment.
        if (moment := MOMENTS.get(first.text)) and _can_be_rescaled(operand, right, context):
            moments = {**context.moments, (operand.label, moment): right}
            return replace(context, moments=moments).with_kind([operand.label], "random")
    return context.with_fact(Node("relation", sign, (left, right), left.start, right.end))


def _can_be_rescaled(name: Name, moment: Node, context: Context) -> bool:
    """Whether moving a variable to this moment breaks nothing else that is said of it."""
    is_whole = not name.args and name.power is None and not any(map(is_constant, name.indices))
    is_bound = any(
        name.label in said for said in (context.laws, context.ranges, context.definitions)
    )
    is_bound |= context.is_a(name.label, "positive", "nonnegative", "integer", "probability")
    return is_whole and is_constant(moment) and not is_bound


def _measured(side: Node) -> str:
    """The w of `‖w‖` or `wᵀw`."""
    first, *rest = factors(side)
    base, sub, sup = scripts(first)
    if not rest and base.text == "‖‖" and sub.text in ("", "2"):
        return letter(base.children[0])
    return letter(base) if rest == [base] and is_transpose(sup) else ""


def is_other_case(name: Name, clauses: list[Clause]) -> bool:
    """Whether no clause covers this case: R_2 after R_1, or the start of a recursion."""
    case = _case(name)
    parts = (part for clause in clauses for part in clause.body.walk())
    is_recursive = name.is_span and any(case) and name.base in map(letter, parts)
    is_recursive = is_recursive and not all(slot is None or is_constant(slot) for slot in case)
    return all(_case(c.name) != case and (any(_case(c.name)) or is_recursive) for c in clauses)
