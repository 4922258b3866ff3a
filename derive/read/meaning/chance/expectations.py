"""Expectations, variances and covariances, and the laws that their subscripts name."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from derive.read.meaning import conditions, products, references
from derive.read.meaning.arrays import Value, each, scalar
from derive.read.meaning.chance import drawing, information, randomness
from derive.read.meaning.decisions import histories
from derive.read.meaning.names import (
    MAIN,
    MOMENTS,
    PI,
    TAU,
    THETA,
    is_reference,
)
from derive.read.meaning.stream import Stream
from derive.read.meaning.trees import (
    EMPTY,
    Unclear,
    bare,
    has_dots,
    head,
    inside,
    is_capital,
    items,
    letter,
    name_node,
    product,
    scripts,
    split_given,
)
from derive.read.syntax import Node
from derive.terms import Term
from derive.terms.build import E, Eq, sqrt

if TYPE_CHECKING:
    from derive.read.meaning.reader import Reader

_BRACKETS = ("[]", "()", "{}", "")
# The operator, and the bindings under which its operand is read.
Average = tuple[Callable[[Term], Term], dict[str, object]]


def read(reader: Reader, node: Node, stream: Stream) -> Value | None:
    is_chance = head(node) in MAIN - {"p"} and not references.is_entry(reader, reader.name(node))
    if is_chance and (group := stream.bracket("[]", "{}", "")):
        value = references.reference(reader, reader.name(node).called(group))
        return products.after_bracket(reader, value, stream.take())
    _, sub, sup = scripts(node)
    group = stream.bracket(*_BRACKETS)
    if (moment := _moment(reader, node, group, stream.next)) is None:
        return None
    if group is not None and group.text == "()" and len(stream.nodes) > 1 and sub != EMPTY:
        reach = reader.choose(f"the reach of E at {node.start}", "bracket", "all", local=True)
        group = group if reach == "bracket" else None
    bracket = EMPTY if group is None else stream.take()
    body, given = split_given(product(_operand(stream)) if group is None else group.children[0])
    if body.text == ";" and letter(body.children[-1]) in (PI, THETA):
        body, given = bare(body.children[0]), [bare(body.children[-1]), *given]
    if not is_reference(sup):
        sub, power = sub, sup
    else:
        sub, power = Node("list", ",", (sub, sup)), EMPTY
    sub, more = split_given(sub)
    if len(more) == 1 and PI in letter(more[0]) and letter(sub) == TAU:  # E_{τ | π}
        sub, more = Node("relation", "sim", (sub, more[0])), []
    draws, stated = drawing.subscript(reader, sub)
    acting = [node for node in given if node.text == "sim" and letter(node.children[1]) == PI]
    draws += [drawing.Draw((name_node(TAU),), bare(node.children[1])) for node in acting]
    given = [node for node in given if node not in acting]
    average, bound = _average(reader, draws, body, given + more + stated)
    _, below, above = scripts(bracket)
    is_inside = (
        above.kind == "number" and group is not None and group.text == "()" and moment == "mean"
    )
    if is_inside and reader.choose("E(X)^2 squares", *_powers(body), local=True) == "X":
        body, bracket = Node("script", "", (Node("group", "()", (body,)), below, above)), EMPTY
    with reader.binding(bound), reader.setting("is_averaging", True):
        operands = [reader.read(item) for item in items(body)]
    if len(operands) != (2 if moment == "covariance" else 1):
        raise Unclear(f"this {moment} has the wrong number of arguments", body)
    value = each(average, operands[0])
    if moment != "mean":
        x, y = scalar(operands[0]), scalar(operands[-1])
        value = average(x**2 if x is y else x * y) - (
            average(x) ** 2 if x is y else average(x) * average(y)
        )
    value = products.after_bracket(
        reader, each(sqrt, value) if moment == "deviation" else value, bracket
    )
    return value if power == EMPTY else products.power(reader, value, power)


def _moment(reader: Reader, node: Node, group: Node | None, following: Node) -> str | None:
    """Which moment an operator takes. A plain letter needs more evidence than 𝔼 does."""
    text, usage = head(node), reader.usage
    if text and group is not None and information.kind_of(node, group):
        return None
    if len(text) > 1 or any(part.text == "sim" for part in scripts(node)[1].walk()):
        return MOMENTS.get(text)
    if not text or reader.name(node).label in reader.context.definitions:
        return None
    if group is None:
        is_operand = is_capital(letter(following)) or bare(following).kind == "word"
        is_random = letter(following) in ("X", "Y", "Z", "\\xi") or (
            is_operand and ("E" in usage.calls or reader.context.has("random"))
        )
        return "mean" if node.text == "E" and is_random and "E" not in usage.arrays else None
    operand = inside(group)
    if text == "E":
        is_energy = group.text == "()" and is_reference(operand) and letter(operand).islower()
        is_energy &= "\\mathbb{E}" in usage.letters or letter(scripts(node)[1]) == THETA
        return None if is_energy else "mean"
    return "variance" if node.text in ("D", "V") and usage.is_variance(operand) else None


def _operand(stream: Stream) -> list[Node]:
    """Without brackets, an expectation reaches to the next one, as in `EX EY`, or to the end."""
    rest = stream.take_rest()
    ends = (at for at, node in enumerate(rest) if at and node.text in ("E", "\\mathbb{E}"))
    end = next(ends, len(rest))
    if not all(is_capital(letter(node)) for node in rest[:end]):
        return rest
    stream.nodes[:0] = rest[end:]
    return rest[:end]


def _powers(body: Node) -> tuple[str, str]:
    """Many books write E(X - μ)² for a variance."""
    return ("X", "the mean") if bare(body).kind == "sum" else ("the mean", "X")


def _average(reader: Reader, draws: list[drawing.Draw], body: Node, given: list[Node]) -> Average:
    """The expectation that a subscript and some conditions describe."""
    whole = Node("list", ",", (body, *given))
    if reader.usage.is_rl:
        if (over_paths := histories.over_process(reader, draws, whole, given)) is not None:
            return over_paths
        draws, given = histories.one_step(reader, draws, body, given)
    draws = draws or ([] if given else drawing.implied(reader, body))
    if not draws and not given and not randomness.has_variable(reader, body):
        draws = drawing.again(reader, body)
    draws = [drawing.completed(reader, draw, body) for draw in draws]
    draws = [draw for draw in draws if draw.variables]
    wrappers: list[Callable[[Term], Term]] = []
    bound: dict[str, object] = {}
    is_joint = not draws or bool(given)
    for draw in draws:
        with reader.binding(bound):
            if drawing.is_shared(reader, draw):
                is_joint = True
                _refuse_partial(reader, draws, body, given)
            elif any(map(has_dots, draw.variables)) or drawing.is_family(reader, draw, body):
                is_joint = True
                bound |= drawing.copies(reader, draw)
            else:
                wrappers += drawing.weighted_sums(reader, draw, bound)
    for node in given:
        if node.kind == "name" and node.text.isupper() and node.text not in reader.bound:
            reader.findings.note("random", node.text)
    with reader.binding(bound):
        if is_joint and not randomness.mark_random(reader, whole) and not wrappers:
            _doubt_constant(reader, body)
        known = [observation(reader, node) for node in given]

    def average(term: Term) -> Term:
        term = E(term, *(c for c in known if c is not None)) if is_joint else term
        for wrap in reversed(wrappers):
            term = wrap(term)
        return term

    return average, bound


def _refuse_partial(
    reader: Reader, draws: list[drawing.Draw], body: Node, given: list[Node]
) -> None:
    """Authors disagree on what `E_X[XY]` does with Y."""
    if any(head(part) in MOMENTS for part in body.walk()):
        return
    listed = (*given, *(node for draw in draws for node in draw.variables))
    own = {letter(part) for node in listed for part in node.walk()}
    for part in body.walk():
        if part.text in {"X", "Y", "Z"} - own - {*reader.context.definitions, *reader.bound}:
            raise Unclear(f"this expectation may or may not average over {part.text}", part)


def _doubt_constant(reader: Reader, body: Node) -> None:
    names = list(randomness.mentioned(reader, body))
    context, fixed = reader.context, ("constant", "real", "integer", "probability", "positive")
    unknown = [
        n for n in names if n.label not in context.ranges and not context.is_a(n.label, *fixed)
    ]
    if any(name.base not in "abc" for name in unknown):
        message = "nothing says what is random under this expectation"
        raise Unclear(message, body, f"{unknown[0].label} random")


def observation(reader: Reader, node: Node) -> Term | None:
    """A condition of an expectation: an event, or a random variable that is observed."""
    is_event = reader.findings.has("events", letter(node)) or reader.context.is_a(
        letter(node), "event"
    )
    if is_event or conditions.is_condition(node):
        return conditions.condition(reader, node)
    if has_dots(node):
        raise Unclear("these conditions are not understood", node)
    value = references.argument(reader, node)
    if value.randoms:
        return value
    name = reader.name(node) if is_reference(node) else None
    if name is not None and reader.findings.has("random", name.label.upper()):
        return Eq(randomness.random_variable(reader, replace(name, base=name.base.upper())), value)
    if name is None or name.base != THETA:
        raise Unclear("nothing says how this condition bears on the expectation", node)
    return None
