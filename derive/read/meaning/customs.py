"""What a letter means by custom, where the text has not said: μ is a mean, and q is 1 - p."""

from __future__ import annotations

from typing import TYPE_CHECKING

from derive.read.meaning.arrays import Value
from derive.read.meaning.names import TAU, Name
from derive.read.meaning.trees import (
    EMPTY,
    ONE,
    head,
    is_constant,
    letter,
    name_node,
    product,
    scripts,
)
from derive.read.parse import show
from derive.read.syntax import Node

if TYPE_CHECKING:
    from derive.read.meaning.reader import Reader

_OUTCOMES = frozenset({*"AQRGr", "\\hat{A}", "\\hat{Q}", "\\hat{R}", "\\delta"})
_STATISTICS = _OUTCOMES | {*"UVyzw", "\\hat{V}", "\\hat{G}", "\\Psi", "\\Phi", "\\rho"}


def read(reader: Reader, name: Name) -> Value | None:
    """The customary value, under the reading that uses it."""
    is_described = reader.context.knows(name.label) or name.label in reader.context.definitions
    is_described |= name.node in (reader.claimed[0], reader.concluded[0])
    if name.args or name.bold or name.primes or is_described:
        return None
    meaning = _reward(reader, name) if reader.usage.is_rl else _statistic(reader, name)
    if meaning is None:
        return None
    # Set against a number, as in 1/p + 1/q = 1, the letter may be getting a meaning of its own.
    informed = None if is_constant(reader.concluded[0]) else show(meaning)
    answer = reader.choose(
        f"{name.key} is", "anything", show(meaning), local=True, informed=informed
    )
    if answer == "anything":
        return None
    reader.is_special = True
    return reader.read(meaning)


def hidden_arguments(reader: Reader, name: Name) -> tuple[Node, ...]:
    """What an undefined advantage or return depends on. As a constant it would prove too much."""
    if not reader.usage.is_rl or name.base not in _STATISTICS or reader.context.knows(name.label):
        return ()
    time, is_on_paths = reader.process.time_node(name), reader.findings.has("averaged over paths")
    if not is_on_paths or (time is None and name.indices):
        drawn = (name_node(key) for key in ("a", TAU, "y") if key in reader.bound)
        return (*drawn,) if name.is_plain and name.base in _OUTCOMES else ()
    if time is None and name.base not in _OUTCOMES:
        return ()
    if reader.process.model.is_finite:
        return (name_node(TAU),)
    reader.is_special = True
    return tuple(
        Node("script", "", (name_node(text), time or name_node("t"), EMPTY)) for text in "sa"
    )


def _call(function: Node, *args: Node) -> Node:
    return product([function, Node("group", "()", (Node("list", ",", args),))])


def _reward(reader: Reader, name: Name) -> Node | None:
    step = name_node("s"), name_node("a"), Node("prime", "", (name_node("s"),))
    is_shown = all(node in reader.claimed for node in step)
    return _call(name_node(name.base), *step) if name.key in ("r", "R") and is_shown else None


def _statistic(reader: Reader, name: Name) -> Node | None:
    if name.indices:
        return None
    if name.label == "q" and name_node("p") in reader.claimed:
        return Node(
            "sum", "", (Node("signed", "+", (ONE,)), Node("signed", "-", (name_node("p"),)))
        )
    if name.label.startswith(("\\bar{", "\\overline{")) and not name.tags:
        return _average(reader, name.label.partition("{")[2][:-1])
    if name.base not in ("\\mu", "\\sigma"):
        return None
    randoms = reader.findings.all("random")
    if any(
        label in reader.context.laws or name_node(label) not in reader.claimed for label in randoms
    ):
        return None
    own = list("".join(name.tags)) or randoms[: len(randoms) == 1]
    if (
        not own
        or not set(own) <= {*randoms}
        or any(reader.findings.has("families", x) for x in own)
    ):
        return None
    nodes = map(name_node, own)
    if name.base == "\\mu":
        return _call(name_node("\\mathbb{E}"), *nodes)
    if len(own) == 2:
        return _call(Node("word", "Cov"), *nodes)
    return Node("root", "", (_call(Node("word", "Var"), *nodes), EMPTY))


def _average(reader: Reader, base: str) -> Node | None:
    """The mean of the x_i over which the step sums."""
    if base not in reader.usage.indexed:
        return None
    for node in reader.claimed:
        _, sub, sup = scripts(node)
        if head(node) == "\\sum" and sub.text == "=" and sub.children[1] == ONE and letter(sup):
            member = Node("script", "", (name_node(base), sub.children[0], EMPTY))
            return product([Node("fraction", "", (ONE, sup)), node, member])
    return None
