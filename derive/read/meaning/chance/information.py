"""Entropy, mutual information and the Kullback-Leibler divergence."""

from __future__ import annotations

from typing import TYPE_CHECKING

from derive.read.meaning import functions, products
from derive.read.meaning.arrays import Value
from derive.read.meaning.chance import drawing, randomness
from derive.read.meaning.names import PI, TAU, is_reference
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
    product,
    scripts,
    split_given,
)
from derive.read.parse import show
from derive.read.syntax import Node
from derive.terms import Term, Variable
from derive.terms.build import And, E, Eq, Mean, Sum, cases

if TYPE_CHECKING:
    from derive.read.meaning.reader import Reader

_LAWS = ("p", "q", "m", "P", "Q", PI)
_LOSSES = ("L", "\\mathcal{L}", "\\ell", "J", "\\mathcal{J}", "r", "R")
_ENTROPIES = ("H", "\\mathcal{H}", "\\mathbb{H}", "CE")


def kind_of(node: Node, group: Node) -> str | None:
    """ "KL", "H" or "I", if the name with this bracket is one of them."""
    content = bare(group.children[0])
    is_divergence = content.kind == "given" and content.text == "‖"
    is_pair = len(items(content)) == 2 and letter(node) not in _LOSSES
    if "KL" in show(node).replace(" ", "") and (is_divergence or is_pair):
        return "KL"
    if is_divergence and letter(node) in ("D", "\\mathcal{D}") and scripts(node)[1] == EMPTY:
        return "KL"
    before, after = split_given(content)
    firsts = [letter(factors(item)[0]) for item in (*items(before), *after)]
    is_about_laws = (
        all(first in _LAWS for first in firsts) and letter(scripts(node)[1]) not in _LAWS
    )
    is_about_variables = all(len(first) == 1 and first.isupper() for first in firsts)
    if head(node) in _ENTROPIES and firsts and (is_about_laws or is_about_variables):
        return "H"
    return "I" if head(node) == "I" and is_about_variables and len(items(before)) > 1 else None


def read(reader: Reader, node: Node, stream: Stream) -> Value | None:
    group = stream.bracket("()", "[]")
    if group is None or not is_reference(node):
        return None
    own = reader.context.definitions.get(reader.name(node).label, ())
    is_of_number = any(letter(arg).islower() for clause in own for arg in clause.name.args)
    if (kind := kind_of(node, group)) is None or (kind == "H" and is_of_number):
        return None
    before, after = split_given(group.children[0])
    nodes = items(before)
    if kind == "KL" or letter(factors(nodes[0])[0]) in _LAWS:
        value = _of_laws(reader, kind, nodes + after)
    else:
        first = len(items(before.children[0])) if before.text == ";" else 1
        value = _of_variables(reader, nodes, after, first if kind == "I" else None)
    return products.after_bracket(reader, value, stream.take())


def _of_laws(reader: Reader, kind: str, nodes: list[Node]) -> Term:
    if len(nodes) > 2:
        raise Unclear("a divergence compares two distributions")
    outcome = _outcome(reader, nodes[0])
    if kind == "KL" and letter(outcome) == TAU:
        return _of_paths(reader, [factors(node)[0] for node in nodes])
    laws = [drawing.law_of(reader, outcome, node) for node in nodes]
    x, log = Variable(letter(outcome), laws[0].domain)(), functions.logarithm(reader, EMPTY)
    p, q = laws[0].density(x), laws[-1].density(x)
    drawn = {letter(part.children[0]) for part in reader.claimed if part.text == "sim"}
    for symbol in p.free - {x.data}:
        if symbol.name in drawn and symbol.name not in reader.bound:
            reader.doubt(f"it may be meant as a mean over {symbol.name}", nodes[0])
    return Mean(log(p / q), x, p) if kind == "KL" else -Mean(log(q), x, p)


def _of_paths(reader: Reader, laws: list[Node]) -> Term:
    """Trajectories are not summed over one by one, so the divergence is spelt out as a mean."""
    path = name_node(TAU)
    ratio = Node(
        "fraction", "", tuple(product([law, Node("group", "()", (path,))]) for law in laws)
    )
    mean = Node(
        "script", "", (name_node("\\mathbb{E}"), Node("relation", "sim", (path, laws[0])), EMPTY)
    )
    return reader.number(
        product([mean, Node("group", "[]", (product([Node("word", "log"), ratio]),))])
    )


def _outcome(reader: Reader, law: Node) -> Node:
    """The letter for what a distribution draws."""
    first, *rest = factors(law)
    if letter(first) == "\\rho" and reader.usage.is_rl and not rest:
        return name_node(TAU)
    label = reader.name(first).label if is_reference(first) else ""
    own = [clause.name.args[:1] for clause in reader.context.definitions.get(label, ())]
    calls = [*rest, *reader.findings.all("call " + label), reader.usage.calls.get(letter(first))]
    drawn = [items(split_given(call.children[0])[0]) for call in calls if call and call.children]
    for args in (*drawn[: len(rest)], *own, *drawn):
        is_state = bool(args) and letter(args[0]).lower() == "s" and letter(first) == PI
        if args and head(args[0]) not in ("", "\\cdot") and not is_state:
            return args[0]
    return name_node("a" if letter(first) == PI else "x")


def _of_variables(reader: Reader, nodes: list[Node], given: list[Node], split: int | None) -> Term:
    """An entropy, or the information between the variables on the two sides of `split`."""
    for node in (*nodes, *given):
        randomness.mark_random(reader, node)
    drawn = [reader.number(node) for node in (*nodes, *given)]
    if not all(term.op == "sym" and not term.args for term in drawn):
        raise Unclear("only single random variables may stand here")
    xs = [Variable(term.data.name.lower(), term.data.domain)() for term in drawn]
    events = [Eq(term, x) for term, x in zip(drawn, xs, strict=True)]
    own, known, log = events[: len(nodes)], events[len(nodes) :], functions.logarithm(reader, EMPTY)
    joint = E(And(*own), *known)
    if split is not None:
        apart = E(And(*own[:split]), *known) * E(And(*own[split:]), *known)
        term = E(And(*events)) * log(joint / apart)
    else:
        term = -E(And(*events)) * log(joint)
    term = cases((E(And(*events)) > 0, term), otherwise=0) if len(set(drawn)) < len(drawn) else term
    for x in reversed(xs):
        term = Sum(term, x)
    return term
