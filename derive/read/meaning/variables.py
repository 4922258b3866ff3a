"""Symbols that stand for anything of their kind: variables, families and functions."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from derive.read.meaning import references
from derive.read.meaning.arrays import Array, Value, shaped
from derive.read.meaning.context import Bound
from derive.read.meaning.decisions import matrices
from derive.read.meaning.findings import GUESSED, KNOWN, SUMMED, Holder, Sort
from derive.read.meaning.names import INDEX_LETTERS, THETA, Name, is_reference, kind
from derive.read.meaning.trees import Unclear, bare, is_capital, name_node, neighbours
from derive.read.parse import show
from derive.read.syntax import Node
from derive.terms import Function, Symbol, Term, Variable, as_term
from derive.terms.build import At
from derive.terms.domains import (
    COUNTS,
    INFINITY,
    NATURALS,
    NONNEGATIVE,
    POSITIVE,
    PROBABILITY,
    REALS,
    finite_set,
    integers,
    interval,
    values,
)

if TYPE_CHECKING:
    from derive.read.meaning.reader import Reader

# What these letters range over, unless the text says otherwise.
STANDARD_RANGES = {
    "n": COUNTS,
    "N": COUNTS,
    "\\sigma": POSITIVE,
    "\\epsilon": POSITIVE,
    "p": PROBABILITY,
}
RL_RANGES = {"\\gamma": PROBABILITY, "\\lambda": PROBABILITY, "\\beta": POSITIVE}
_MATRICES = ("matrix", "symmetric", "stochastic", "definite", "diagonal")
_KIND_RANGES = {"positive": POSITIVE, "nonnegative": NONNEGATIVE, "probability": PROBABILITY}
_KIND_RANGES |= {"negative": interval(-INFINITY, 0)}


def domain_of(reader: Reader, sort: Sort) -> Term:
    if isinstance(sort, Term):
        return sort
    with reader.setting("bound", {}):
        return integers(*map(reader.integer, sort))


def letter_set(reader: Reader, base: str) -> Term:
    """The finite set that a letter ranges over when nothing names one."""
    if base in INDEX_LETTERS:
        return finite_set("I")
    if base == "\\tau":
        return finite_set("\\mathcal{T}")
    lower, upper = (base.lower(), base.upper()) if len(base) == 1 else (base, base)
    stated = (declared_range(reader, label) for label in (upper, lower))
    within = next((domain for domain in stated if domain is not None), REALS)
    return within if within.op == "values" else finite_set(f"\\mathcal{{{upper}}}", within)


def declared_range(reader: Reader, label: str, is_integer: bool = False) -> Term | None:
    context = reader.context
    is_integer = is_integer or context.is_a(label, "integer")
    stated = context.ranges.get(label)
    if stated is None:
        by_kind = [domain for kind, domain in _KIND_RANGES.items() if context.is_a(label, kind)]
        if context.is_a(label, "integer"):
            return NATURALS if by_kind == [NONNEGATIVE] else COUNTS
        return by_kind[0] if by_kind and not is_integer else None
    if stated.elements:
        return values(*map(reader.number, stated.elements))
    low = stated.low
    if low is None and (is_integer or context.is_a(label, "positive", "nonnegative")):
        low = Bound(Node("number", "0"), context.is_a(label, "positive"))
    ends = [
        default if bound is None else reader.number(bound.value)
        for bound, default in ((low, -INFINITY), (stated.high, INFINITY))
    ]
    opens = [bound is None or bound.is_open for bound in (low, stated.high)]
    if not is_integer:
        return interval(ends[0], ends[1], "[("[opens[0]] + "])"[opens[1]])
    last = ends[1] - 1 if opens[1] and ends[1] != INFINITY else ends[1]
    return integers(_successor(ends[0]) if opens[0] else ends[0], last)


def _successor(number: Term) -> Term:
    return as_term(number.data + 1) if number.op == "num" else number + 1


def standard_range(reader: Reader, name: Name) -> Term | None:
    if reader.context.is_a(name.label, "real") or (name.base in "nN" and not name.is_plain):
        return None
    rl_range = RL_RANGES.get(name.base) if reader.usage.is_rl else None
    return rl_range if rl_range is not None else STANDARD_RANGES.get(name.base)


def variable(reader: Reader, name: Name) -> Term:
    """The one variable of this name, whether it is free or bound."""
    key = name.key
    if reader.is_counting:
        reader.findings.note("integer", key)

    def make() -> Symbol:
        is_integer = reader.findings.has("integer", key)
        sort, domain = reader.findings.sort(key), declared_range(reader, name.label, is_integer)
        is_endless = isinstance(sort, tuple) and any(end.text == "\\infty" for end in sort)
        is_loose = domain is None or (domain.op == "interval" and isinstance(sort, Term))
        if sort is not None and is_loose and not is_endless and not _mentions(sort, name):
            domain = domain_of(reader, sort)
        elif domain is None and is_integer:
            # In one dimension all matrices commute, so an instance there would show nothing.
            domain = integers({"t": 0, "h": 0, "dim": 2}.get(name.base, 1))
        standard = standard_range(reader, name)
        symbol = Variable(key, next(d for d in (domain, standard, REALS) if d is not None))
        is_plain_number = domain is None and standard is None
        is_understood = (
            is_integer
            and name.base in (*"ijkt", reader.context.dimension.text)
            or (not is_plain_number and name.base in RL_RANGES)
        )
        is_understood |= reader.usage.is_rl and symbol.domain.op == "set"
        if is_plain_number and key in ("i", "j") and not reader.context.is_a(key, "real"):
            reader.doubt(f"{key} may be the imaginary unit, which is not supported", name.node)
        if key == "d" and not reader.context.knows(key) and _is_prefix(name.node, reader.claimed):
            reader.doubt("d may be a differential", name.node)
        if key in ("E", "P") and (key in reader.usage.calls or reader.context.has("random")):
            reader.doubt(f"{key} may be an operator", name.node)
        if not reader.context.knows(name.label) and not is_understood:
            reader.unexplained[symbol] = name
        return symbol

    symbol: Symbol = reader.once(("variable", key), make)
    return symbol()


def _is_prefix(node: Node, claimed: list[Node]) -> bool:
    return any(factor == node for factor, _ in neighbours(claimed))


def _mentions(sort: Sort, name: Name) -> bool:
    return isinstance(sort, tuple) and any(name.node in end.walk() for end in sort)


def dimension(reader: Reader) -> Term:
    """Vectors and matrices share one dimension, which a sum over their entries may name."""
    if matrices.policy_of(reader) is not None:
        return reader.process.states
    stated = Node("number", "1"), reader.context.dimension
    reader.findings.offer(("dimension", 0), stated, GUESSED)
    return domain_of(reader, reader.findings.sort(("dimension", 0)) or stated)


def is_array(reader: Reader, name: Name) -> bool:
    if reader.is_opaque or (
        reader.usage.is_rl and name.args and name.base in "VQRrvq" and not name.bold
    ):
        return False
    if reader.findings.has("array", name.key):
        return True
    if name.base == THETA or (name.indices and not name.bold):
        # Weights are one number, and x_i is an entry of x, unless the step uses them as vectors.
        return False
    return name.bold or reader.context.is_a(name.label, "vector", *_MATRICES)


def parameter(reader: Reader, node: Node) -> Symbol:
    """The weights that a function depends on: one number, unless the step uses their entries."""
    name = reader.name(node)
    if reader.findings.has("entries", name.key):
        return _family(reader, replace(name, indices=()), 1)
    symbol: Symbol = variable(reader, name).data
    reader.unexplained.pop(symbol, None)
    return symbol


def at_parameter(reader: Reader, name: Name, value: Term, usual: Node | None = None) -> Term:
    """The value where θ is what this reference puts in its place, such as θ'."""
    usual = usual or name_node(THETA)
    if name.parameter is None:
        return value
    own, standard = reader.name(name.parameter), reader.name(usual)
    if own.base != standard.base or own.key == standard.key:
        return value
    symbols = parameter(reader, usual), parameter(reader, name.parameter)
    if symbols[0].params or symbols[1].params:
        raise Unclear("a function is taken at two different vectors of weights", name.node)
    return At(value, symbols[0](), symbols[1]())


def arguments(reader: Reader, name: Name, holder: str) -> list[Term]:
    """The indices and arguments of a reference, each linked to the position that it fills."""

    found = []
    for at, node in enumerate((*name.indices, *name.args)):
        is_outcome = reader.usage.is_rl and kind(node) in "sa" and bare(node).kind == "script"
        is_index = at < len(name.indices) and node.text != "\\lambda" and not is_outcome
        with reader.setting("is_counting", is_index):
            term = references.argument(reader, node)
        found.append(term)
        link(reader, (holder, at), node, term)
    return found


def link(reader: Reader, slot: Holder, node: Node, term: Term) -> None:
    if term.op == "sym" and isinstance(term.data, Variable):
        sort = reader.bound.get("sort of " + term.data.name)
        if sort is None:
            reader.findings.link(slot, term.data.name)
        elif sort:
            reader.findings.offer(slot, sort, SUMMED)
    elif term.op in ("seq", "tuple"):
        reader.findings.offer(slot, finite_set("tuples"), KNOWN)
    elif term.op == "sym" and term.data.domain.op == "set" and not term.data.domain.free:
        reader.findings.offer(slot, term.data.domain, KNOWN)
    elif term.op == "sym" and is_reference(node) and isinstance(term.data, Function):
        reader.findings.link(slot, term.data.name)


def slot_variables(reader: Reader, holder: str, indices: int, count: int) -> tuple[Variable, ...]:
    """A variable for each position of a function, ranging over what the step puts there."""
    sorts = (reader.findings.sort((holder, at)) for at in range(count))
    return tuple(
        Variable(
            "xyzuvw"[(at - indices) % 6] if at >= indices else "ijkl"[at % 4],
            domain_of(reader, sort) if sort is not None else NATURALS if at < indices else REALS,
        )
        for at, sort in enumerate(sorts)
    )


def holder_of(name: Name, entries: int = 0) -> str:
    owners = [show(node) for node in (name.policy, *name.operands) if node is not None]
    return f"{name.label}{owners or ''}/{len(name.indices) + entries}/{len(name.args)}/{name.bar}"


def _family(reader: Reader, name: Name, entries: int = 0, outcomes: int = 0) -> Function:
    """The function behind a reference. A vector or matrix takes `entries` more indices."""
    holder, findings = holder_of(name, entries), reader.findings
    indices = len(name.indices) + entries
    if name.parameter is not None:
        is_theta = reader.name(name.parameter).base == THETA
        findings.note("depends " + name.label, name_node(THETA) if is_theta else name.parameter)
    for at in range(len(name.indices), indices):
        findings.link((holder, at), ("dimension", 0))

    def make() -> Function:
        params = list(slot_variables(reader, holder, indices, indices + len(name.args)))
        for at in range(len(name.indices), indices):
            params[at] = Variable("i", dimension(reader))
        if outcomes and name.args:
            params = params[indices:] + params[:indices]
        if any(not _is_countable(param.domain) for param in params[:outcomes]):
            raise Unclear(f"the outcomes of {name.label} do not form a finite set", name.node)
        sort = findings.sort(name.label) if name.indices and not name.args else None
        stated = declared_range(reader, name.label), standard_range(reader, name)
        domain = next(d for d in (*stated, REALS) if d is not None)
        if isinstance(sort, Term):
            domain = sort
        on = [*findings.all("depends " + name.label), *reader.context.depends.get(name.label, ())]
        depends = tuple(dict.fromkeys(_dependency(reader, node) for node in on))
        domain = PROBABILITY if outcomes else domain
        symbol = Function(name.label, domain, tuple(params), depends=depends, outcomes=outcomes)
        if not reader.context.knows(name.label) and not outcomes:
            reader.unexplained[symbol] = name
        return symbol

    return reader.once(("function", holder), make)


def _is_countable(domain: Term) -> bool:
    return domain.op != "interval" and INFINITY not in domain.args


def _dependency(reader: Reader, node: Node) -> Symbol:
    name = reader.name(node)
    if reader.findings.all("depends " + name.label):
        return _family(reader, name)
    return _family(reader, name) if name.indices and name.base != THETA else parameter(reader, node)


def arbitrary(reader: Reader, name: Name, outcomes: int = 0) -> Value:
    """A symbol about which only its kind is known. With `outcomes` it is a distribution."""
    entries = 0
    if not outcomes and not reader.is_counting and is_array(reader, name):
        is_matrix = is_capital(name.base) or reader.context.is_a(name.label, *_MATRICES)
        is_values = reader.usage.is_rl and name.base in "VRQ"
        entries = (
            2
            if is_matrix and not is_values and not reader.context.is_a(name.label, "vector")
            else 1
        )
        reader.findings.note("entries", name.key)
    elif (
        len(name.indices) == 1 and name.base == THETA and reader.name(name.indices[0]).base in "ij"
    ):
        reader.findings.note("entries", name.label)
    depends = reader.findings.all("depends " + name.label) or name.label in reader.context.depends
    if not (
        name.indices
        or name.args
        or entries
        or depends
        or name.parameter
        or name.policy
        or name.operands
    ):
        return variable(reader, name)
    holder, count = holder_of(name, entries), len(name.indices)
    given = _spaced(reader, name, holder, entries)
    is_stochastic = entries == 2 and not count and reader.context.is_a(name.label, "stochastic")
    symbol = _family(reader, name, entries, outcomes or is_stochastic)

    def entry(*at: Term) -> Term:
        indices, args = [*given[:count], *(at[::-1] if is_stochastic else at)], given[count:]
        term = symbol(*args, *indices) if outcomes else symbol(*indices, *args)
        return at_parameter(reader, name, term)

    if not entries:
        return entry()
    size = dimension(reader)
    array = Array(size, size if entries == 2 else None, entry)
    return shaped(array, reader.context.kinds.get(name.label, frozenset()))


def _spaced(reader: Reader, name: Name, holder: str, entries: int) -> list[Term]:
    """The arguments, at the positions that they have once the entries' indices are put between."""
    if not entries:
        return arguments(reader, name, holder)
    padding = (Node("number", "1"),) * entries
    found = arguments(reader, replace(name, indices=(*name.indices, *padding)), holder)
    return found[: len(name.indices)] + found[len(name.indices) + entries :]
