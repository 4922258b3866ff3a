"""Which letters are random, and the network of variables that they stand for.

Unless the text says otherwise, the random variables of a step have any joint distribution.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from derive.read.meaning import references, variables
from derive.read.meaning.chance import distributions, drawing
from derive.read.meaning.context import Range
from derive.read.meaning.names import MAIN, MOMENTS, THETA, USUAL_LAWS, WEIGHTS, Name, is_reference
from derive.read.meaning.trees import (
    ONE,
    Unclear,
    bare,
    factors,
    head,
    inside,
    is_constant,
    items,
    letter,
    name_node,
    neighbours,
    scripts,
)
from derive.read.syntax import Node
from derive.terms import Definition, Function, Random, Symbol, Term, Variable, as_term
from derive.terms.build import E, Eq, cases, sqrt
from derive.terms.domains import COUNTS, PROBABILITY, finite_set, values

if TYPE_CHECKING:
    from derive.read.meaning.reader import Reader

MAX_VARIABLES = 6
_NOISE = frozenset({*"ABDLNQRST", "\\epsilon", "\\xi", "\\eta"})
_FIXED = "constant", "integer", "real", "event"
_PARAMETERS = WEIGHTS | {"W", "\\mu", "\\beta", "\\lambda"}


def mentioned(reader: Reader, node: Node, depth: int = 0) -> Iterator[Name]:
    """The names that stand for values in a tree, also through definitions."""
    node = bare(node)
    if is_reference(node):
        name = reader.name(node)
        clauses = reader.context.definitions.get(name.label, ()) if depth < 4 else ()
        clauses = tuple(c for c in clauses if c.section == clauses[-1].section)
        for clause in clauses:
            own = {reader.name(slot).key for slot in clause.name.args if is_reference(slot)}
            inner = mentioned(reader, clause.body, depth + 1)
            yield from (found for found in inner if found.key not in own)
        if not clauses or all(clause.is_value for clause in clauses):
            yield name
        if name.power is not None:
            yield from mentioned(reader, name.power, depth)
        return
    if node.kind == "script" and scripts(node)[0] == ONE and scripts(node)[1].kind == "name":
        return  # the A of 1_A is an event
    for child, following in zip(node.children, (*node.children[1:], None), strict=False):
        group = scripts(following)[0] if following and node.kind == "product" else None
        is_call = group is not None and group.text in ("()", "[]") and is_reference(child)
        if is_call and group is not None and head(child) not in reader.context.definitions:
            is_call = head(child) == "E" or references.is_function(
                reader, reader.name(child), group
            )
        else:
            is_call = False
        if not is_call:
            yield from mentioned(reader, child, depth)


def mark_random(reader: Reader, node: Node) -> bool:
    """Decide which letters under an expectation are random. False if none can be."""
    context, findings = reader.context, reader.findings
    findings.note("averaged")
    names = [name for name in mentioned(reader, node) if name.key not in reader.bound]
    if any(map(reader.process.is_random, names)):
        return True
    names = [
        n
        for n in names
        if len(n.base) == 1
        or n.base.startswith(("\\epsilon", "\\xi", "\\hat"))
        or context.knows(n.label)
    ]
    declared = [n for n in names if _is_said_to_vary(reader, n.label)]
    free = [
        n for n in names if not context.is_a(n.label, *_FIXED) and n.base not in reader.usage.counts
    ]
    capitals = [n for n in free if n.base in "XYZWUV"]
    others = [n for n in free if n.base.isupper() and n.base not in "NTMCEPH" or "\\hat" in n.base]
    small = [n for n in free if n.base in ("x", "y", "z", "w", "\\epsilon", "r")]
    is_known = any("family " + n.label in reader.bound for n in names)
    declared += [n for n in free if n.base.isupper() and [n.node] == items(node)]
    # The N of Var(X + N) may well be noise, if it never stands outside an expectation.
    noise = [
        n
        for n in free
        if n.base in _NOISE and not context.knows(n.label) and _is_only_averaged(reader, n)
    ]
    chosen = declared + capitals + noise or ([] if is_known else others + small)
    for name in chosen:
        findings.note("random", name.label)
        findings.note("valued", name.label)
        if name not in declared + capitals:
            reader.doubt(f"{name.label} is taken to be random", name.node, f"{name.label} random")
    return bool(chosen) or is_known


def has_variable(reader: Reader, node: Node) -> bool:
    """Whether some unbound letter is clearly random."""
    return any(
        name.base in "XYZ" or _is_said_to_vary(reader, name.label) or reader.process.is_random(name)
        for name in mentioned(reader, node)
        if name.key not in reader.bound
    )


def _is_only_averaged(reader: Reader, name: Name) -> bool:
    brackets = (b for a, b in neighbours(reader.claimed) if head(a) in MOMENTS)
    inner = {id(part) for bracket in brackets for part in bracket.walk()}
    own = [node for node in reader.claimed if node == name.node]
    return bool(own) and not reader.usage.is_rl and all(id(node) in inner for node in own)


def _is_said_to_vary(reader: Reader, label: str) -> bool:
    context = reader.context
    if label in context.laws or context.is_a(label, "random", "iid"):
        return True
    is_implied = context.is_a(label, "centred", "independent") and not reader.usage.is_rl
    return is_implied and not context.is_a(label, *_FIXED)


def random_variable(reader: Reader, name: Name) -> Term:
    if name.bold or name.transposed or len(name.indices) > 1:
        raise Unclear("random vectors and tables are not supported", name.node)
    if not name.indices:
        drawn = network(reader, "", name.label)
    else:
        is_summed = any(head(part) in reader.usage.summed for part in name.indices[0].walk())
        reader.findings.note("members of " + name.label, name.key)
        if name.indices[0].text == "0":
            reader.findings.note("numbered from 0", name.label)
        if is_summed or len(reader.findings.all("members of " + name.label)) > 1:
            reader.findings.note("several", name.label)
        drawn = reader.once(("family", name.label), lambda: _family(reader, name))
    term = drawn(*variables.arguments(reader, name, variables.holder_of(name)))
    context = reader.context
    if not context.is_a(name.label, "centred") and all(x != name.label for x, _ in context.moments):
        return term
    return reader.once(("rescaled", drawn), lambda: _rescaled(reader, name, drawn))(*term.args)


def _rescaled(reader: Reader, name: Name, drawn: Symbol) -> Definition:
    """An arbitrary variable, shifted and stretched to have the moments that the text states."""
    stated = {
        moment: reader.number(value)
        for (label, moment), value in reader.context.moments.items()
        if label == name.label
    }
    if name.label in reader.context.laws or name.label in reader.context.ranges:
        stated = {}
    params = tuple(param.fresh() for param in drawn.params)
    raw = drawn(*(param() for param in params))
    mean = as_term(0) if reader.context.is_a(name.label, "centred") else stated.get("mean", E(raw))
    spread = raw - E(raw)
    if "variance" in stated or "deviation" in stated:
        size = sqrt(stated["variance"]) if "variance" in stated else stated["deviation"]
        spread = size * spread / sqrt(E(raw**2) - E(raw) ** 2)
    return Definition(name.label, params=params).define(
        spread if mean is as_term(0) else mean + spread
    )


def _stated_law(reader: Reader, label: str) -> distributions.Law | None:

    node = reader.context.laws.get(label)
    if node is None:
        return _listed_law(reader, label)
    is_named = letter(factors(node)[0]) not in (*USUAL_LAWS, "Q", "\\mu", "\\mathcal{D}")
    if is_named and distributions.named_law(reader, node) is None:
        reader.doubt(f"the distribution of {label} is not one that is known", node)
    return drawing.law_of(reader, name_node(label.lower()), node)


def _listed_law(reader: Reader, label: str) -> distributions.Law | None:
    """The law that `X ∈ {0, 1}` and `P(X = 1) = p` state together."""
    masses: dict[Node, Node] = {}
    for fact in reader.context.facts:
        parts = factors(fact.children[0])
        event = inside(parts[-1])
        is_chance = fact.text == event.text == "=" and len(parts) == 2 and head(parts[0]) in MAIN
        if is_chance and head(event.children[0]) == label and is_constant(event.children[1]):
            masses[bare(event.children[1])] = fact.children[1]
    elements = reader.context.ranges.get(label, Range()).elements
    unlisted = [element for element in elements if element not in masses]
    if not masses or not elements or len(unlisted) > 1:
        return None
    *listed, last = map(reader.number, sorted(elements, key=unlisted.count))
    chances = [reader.number(masses[e]) for e in sorted(elements, key=unlisted.count)[:-1]]
    rest = as_term(1) - sum(chances[1:], chances[0]) if chances else as_term(1)
    branches = list(zip(listed, chances, strict=True))
    return distributions.Law(
        values(*listed, last),
        lambda x: cases(*((Eq(x, v), p) for v, p in branches), otherwise=rest),
    )


def _domain(reader: Reader, label: str) -> Term:
    if reader.findings.has("events", label):
        return values(0, 1)
    if reader.usage.is_rl and (named := reader.process.named_set(name_node(label))) is not None:
        return named
    domain, taken = variables.letter_set(reader, label), reader.findings.all("values of " + label)
    if not taken or domain.op == "values":
        return domain
    # No random set of numbers would hold the very ones that the step conditions on.
    reader.is_special = True
    reader.doubt(f"nothing says which values {label} takes", None, f"{label} \\in \\{{0, 1\\}}")
    return values(*dict.fromkeys((*taken, *map(as_term, (0, 1)[: 3 - len(taken)]))))


def _weights(reader: Reader, owner: str) -> tuple[Symbol, ...]:
    nodes = reader.findings.all("weights of " + owner)
    usual = (name_node(THETA) if letter(node) == THETA else node for node in nodes)
    return tuple(dict.fromkeys(variables.parameter(reader, node) for node in usual))


def _any_law(reader: Reader, owner: str, drawn: Random, parents: list[Term]) -> Term:
    params = (drawn.value, *(Variable("y", parent.data.domain) for parent in parents))
    label = f"{owner or 'P'}_{{{drawn.name}}}"
    table = Function(label, PROBABILITY, params, depends=_weights(reader, owner), outcomes=1)
    return table(drawn.value(), *parents)


def network(reader: Reader, owner: str, label: str) -> Random:
    """The variable, given every earlier one that it is not said to be independent of."""

    def make() -> Random:
        law = None if owner else _stated_law(reader, label)
        drawn = Random(label, _domain(reader, label) if law is None else law.domain)
        if law is not None:
            return drawn.distribute(law.density(drawn.value()))
        labels = _ordered(reader, owner)
        if len(labels) > MAX_VARIABLES:
            raise Unclear(f"a step may have at most {MAX_VARIABLES} random variables")
        if len(labels) > 2 and (weights := _PARAMETERS.intersection(labels)):
            reader.doubt(f"the data may be independent given {min(weights)}")
        earlier = labels[: labels.index(label)] if label in labels else []
        alike = [x for x in earlier if all(reader.context.is_a(y, "iid") for y in (x, label))]
        if alike and not (model := network(reader, owner, alike[0])).density.randoms:
            drawn.domain, drawn.value = model.domain, model.value
            return drawn.distribute(model.density)
        related = [other for other in earlier if not _are_independent(reader, label, other)]
        parents = [network(reader, owner, other)() for other in related]
        if any(parent.data.domain.op == "interval" for parent in parents):
            reader.doubt(f"nothing says how {label} depends on the other variables")
            parents = []
        return drawn.distribute(_any_law(reader, owner, drawn, parents))

    return reader.once(("random", owner, label), make)


def _ordered(reader: Reader, owner: str) -> list[str]:
    context = reader.context
    apart = {label for group in context.independent for label in group} | set(context.laws)
    labels = reader.findings.all("random" + owner)
    single = [label for label in labels if not reader.findings.has("families", label)]
    return sorted(single, key=lambda label: (label not in apart, label))


def _are_independent(reader: Reader, one: str, other: str) -> bool:
    if reader.context.has("pairwise") and len(reader.findings.all("random")) > 2:
        reader.doubt("independence in pairs is used only for two variables at a time")
        return False
    return any(
        {one.upper(), other.upper()} <= {x.upper() for x in group}
        for group in reader.context.independent
    )


def _family(reader: Reader, name: Name) -> Random:
    """X_i: copies of X if identically distributed; tied by a hidden cause unless independent."""
    context, label = reader.context, name.label
    reader.findings.note("families", label)
    sort = reader.findings.sort((variables.holder_of(name), 0))
    is_unnumbered = isinstance(sort, Term) and sort.op == "set"
    has_zero = reader.findings.has("numbered from 0", label) or bool(reader.usage.horizons)
    has_zero |= isinstance(sort, tuple) and sort[0].text == "0"
    index = Variable("i", variables.NATURALS if has_zero or is_unnumbered else COUNTS)
    reader.is_special |= context.has("pairwise")
    law = _stated_law(reader, label)
    is_alike = context.is_a(label, "identical") and context.is_a(label, "independent")
    # Beside X, the x_i are its samples.
    is_alike |= label.islower() and reader.findings.has("random", label.upper())
    if law is None and (
        is_alike or context.is_a(label, "iid") or context.is_a(label.upper(), "iid")
    ):
        model = network(reader, "", label.upper() if label.upper() in context.laws else label)
        if label != label.upper() and reader.findings.has("random", label.upper()):
            model = network(reader, "", label.upper())
        drawn = Random(label, model.domain, (index,))
        drawn.value = model.value
        if not model.density.randoms:
            return drawn.distribute(model.density)
        return drawn.distribute(E(Eq(model(), model.value())))
    drawn = Random(label, _domain(reader, label) if law is None else law.domain, (index,))
    if law is not None:
        return drawn.distribute(law.density(drawn.value()))
    causes = [index()]
    if not any(label in group for group in context.independent):
        causes.append(reader.once("cause", lambda: _hidden_cause(reader))())
        if reader.findings.has("several", label) or len(reader.findings.all("families")) > 1:
            message = f"nothing says that the {label}_i are independent"
            reader.doubt(message, name.node, f"{label} iid")
    return drawn.distribute(_any_law(reader, "", drawn, causes))


def _hidden_cause(reader: Reader) -> Random:
    cause = Random("\\omega", finite_set("\\Omega"))
    return cause.distribute(_any_law(reader, "", cause, []))
