"""The common named distributions."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from derive.read.meaning import variables
from derive.read.meaning.findings import KNOWN
from derive.read.meaning.names import is_reference
from derive.read.meaning.trees import Unclear, factors, head, inside, items, split_given
from derive.read.syntax import Node
from derive.terms import Term
from derive.terms.build import PI, Eq, binomial, cases, exp, factorial, function, sqrt
from derive.terms.domains import (
    COUNTS,
    NATURALS,
    POSITIVE,
    PROBABILITY,
    REALS,
    integers,
    interval,
    values,
)

if TYPE_CHECKING:
    from derive.read.meaning.reader import Reader


@dataclass(frozen=True)
class Law:
    domain: Term
    density: Callable[[Term], Term]


def _normal(mean: Term, variance: Term) -> Law:
    return Law(REALS, lambda x: exp(-((x - mean) ** 2) / (2 * variance)) / sqrt(2 * PI * variance))


_gamma = function("gamma")
_LAWS: dict[str, Callable[..., Law]] = {
    "normal": _normal,
    "bernoulli": lambda p: Law(values(0, 1), lambda x: cases((Eq(x, 1), p), otherwise=1 - p)),
    "binomial": lambda n, p: Law(
        integers(0, n), lambda k: binomial(n, k) * p**k * (1 - p) ** (n - k)
    ),
    "poisson": lambda rate: Law(NATURALS, lambda k: rate**k * exp(-rate) / factorial(k)),
    "geometric": lambda p: Law(COUNTS, lambda k: p * (1 - p) ** (k - 1)),
    "exponential": lambda rate: Law(POSITIVE, lambda x: rate * exp(-rate * x)),
    "beta": lambda a, b: Law(
        PROBABILITY,
        lambda x: x ** (a - 1) * (1 - x) ** (b - 1) * _gamma(a + b) / (_gamma(a) * _gamma(b)),
    ),
    "laplace": lambda mean, b: Law(REALS, lambda x: exp(-abs(x - mean) / b) / (2 * b)),
    "uniform": lambda low, high: Law(interval(low, high), lambda _: 1 / (high - low)),
}
# Naming a distribution says where its parameters lie.
_PARAMETERS = {
    "normal": (REALS, POSITIVE),
    "bernoulli": (PROBABILITY,),
    "binomial": (COUNTS, PROBABILITY),
    "poisson": (POSITIVE,),
    "geometric": (PROBABILITY,),
    "exponential": (POSITIVE,),
    "beta": (POSITIVE, POSITIVE),
    "laplace": (REALS, POSITIVE),
    "uniform": (REALS, REALS),
}
_LETTERS = {
    "\\mathcal{N}": "normal",
    "N": "normal",
    "gaussian": "normal",
    "\\mathcal{U}": "uniform",
}
_LETTERS |= {"U": "uniform"}


def family(node: Node) -> str | None:
    """The distribution that a node such as `Bern` or `𝒩` names."""
    text = head(node)
    text = text.lower() if len(text) > 1 and "\\" not in text else text
    abbreviated = [name for name in _LAWS if len(text) > 2 and name.startswith(text)]
    return _LETTERS.get(text) or next(iter(abbreviated), None)


def law(reader: Reader, name: str, nodes: list[Node]) -> Law:
    if len(nodes) != len(_PARAMETERS[name]):
        raise Unclear(f"the parameters of this {name} distribution are not understood")
    for node, domain in zip(nodes, _PARAMETERS[name], strict=True):
        _limit(reader, node, domain)
    parameters = [reader.number(node) for node in nodes]
    is_unmarked = name == "normal" and parameters[1].op not in ("pow", "num")
    if is_unmarked and reader.choose("a normal's second parameter", "variance", "width") == "width":
        parameters[1] **= 2
    if name == "geometric" and reader.choose("a geometric variable starts at", "1", "0") == "0":
        return Law(NATURALS, lambda k: parameters[0] * (1 - parameters[0]) ** k)
    if name == "exponential" and reader.choose("an exponential has a", "rate", "mean") == "mean":
        parameters[0] **= -1
    if name == "uniform":
        reader.notes["the uniform distribution is continuous"] = None
        reader.implied.append(parameters[0] < parameters[1])
    return _LAWS[name](*parameters)


def _limit(reader: Reader, node: Node, domain: Term) -> None:
    """Give a parameter's letter its range, unless the text or custom has done so."""
    if domain is REALS or not is_reference(node):
        return
    name = replace(reader.name(node), power=None)
    if domain is COUNTS:
        reader.findings.note("integer", name.key)
    elif not reader.context.knows(name.label) and variables.standard_range(reader, name) is None:
        reader.findings.offer(name.key, domain, KNOWN)


def named_law(reader: Reader, node: Node) -> Law | None:
    """The law that `Bern(p)` or `𝒩(· | μ, σ²)` stands for."""
    clauses = reader.context.definitions.get(reader.name(node).label, ()) if head(node) else ()
    first, *rest = factors(clauses[-1].body if clauses and not clauses[-1].name.args else node)
    name = family(first)
    if name is None or len(rest) != 1 or rest[0].kind != "group":
        return None
    before, after = split_given(inside(rest[0]))
    return law(reader, name, after or items(before))
