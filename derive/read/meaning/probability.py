"""Random variables, events and probabilities outside a decision process.

Unless the text says otherwise, the random variables of a step have any joint distribution.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from derive.read.meaning import (
    conditions,
    distributions,
    expectations,
    histories,
    references,
    variables,
)
from derive.read.meaning.arrays import Value
from derive.read.meaning.findings import GUESSED, KNOWN
from derive.read.meaning.names import MAIN, PI, THETA, Name, is_reference
from derive.read.meaning.trees import (
    Unclear,
    bare,
    factors,
    has_dots,
    head,
    items,
    letter,
    name_node,
    scripts,
)
from derive.read.syntax import Node
from derive.terms import Definition, Function, Random, Symbol, Term, Variable, as_term
from derive.terms.build import And, At, E, Eq
from derive.terms.domains import COUNTS, PROBABILITY, finite_set, values

if TYPE_CHECKING:
    from derive.read.meaning.reader import Reader

_USUAL_LAWS = MAIN | {"q", PI}
MAX_VARIABLES = 6


def standard(reader: Reader, name: Name) -> Value | None:
    if name.args:
        return _probability(reader, name)
    is_drawn = name.label in reader.context.laws or reader.context.is_a(name.label, "random")
    if is_drawn and reader.findings.has("averaged"):
        reader.findings.note("random", name.label)
    if reader.findings.has("random", name.label):
        return random_variable(reader, name)
    is_listed = name.base in ("p", "q") and len(name.indices) == 1 and not name.tags
    if is_listed and name.label not in reader.context.ranges and name.indices[0].kind != "number":
        is_listed = reader.choose(f"the {name.label}_i", "sum to 1", "are any") == "sum to 1"
    else:
        is_listed = False
    if len(name.indices) == 1 and (is_listed or reader.context.is_a(name.label, "distribution")):
        reader.findings.offer((variables.holder_of(name), 0), finite_set("I"), GUESSED)
        return variables.arbitrary(reader, name, outcomes=1)
    return None


def is_law(reader: Reader, name: Name) -> bool:
    if reader.context.is_a(name.label, "distribution") or reader.findings.has("law", name.label):
        return True
    is_cumulative_or_weight = name.base == "F" or (
        name.base not in MAIN and reader.context.is_a(name.label, "function")
    )
    is_usual = name.base in _USUAL_LAWS or name.base in reader.usage.laws or name.bar is not None
    return is_usual and not is_cumulative_or_weight


def _probability(reader: Reader, name: Name) -> Value | None:
    if (family := distributions.family(name_node(name.base))) and len(name.args) == 3:
        law = distributions.law(reader, family, list(name.args[1:]))
        return law.density(reader.number(name.args[0]))
    subscript = scripts(name.node.children[0] if name.node.kind == "product" else name.node)[1]
    named = [part.text for part in subscript.walk() if part.kind == "name" and part.text.isupper()]
    is_subscripted = len(named) == len(name.args) and name.base in MAIN | {"f"}
    if not is_subscripted and not is_law(reader, name):
        return None
    if (
        name.base not in MAIN | {"q"}
        and any(map(conditions.is_condition, name.args))
        or name.base == "q"
        and name.policy
    ):
        raise Unclear("an equation stands where an argument belongs", name.node)
    if any(map(has_dots, name.args)) and name.bar and reader.usage.is_rl:
        return histories.chance(reader, name)
    if any(map(has_dots, name.args)):
        raise Unclear("a joint distribution of any number of variables is not supported", name.node)
    if name.base == "Q" and not reader.usage.is_rl:
        name = replace(name, base="q")
    owner = "" if name.base in MAIN and not name.tags or is_subscripted else name.label
    labels = named if is_subscripted else [_variable_of(reader, arg) for arg in name.args]
    outcomes = name.bar or len(name.args)
    is_event = not is_subscripted and any(_is_event(reader, name, arg) for arg in name.args)
    reader.findings.note("shapes " + owner, (*labels, outcomes))
    is_alone = len(reader.findings.all("shapes " + owner)) == 1
    is_joint = "" not in labels and len(set(labels)) == len(labels) and not name.indices
    is_timed = all(
        is_reference(arg) and reader.process.is_random(reader.name(arg)) for arg in name.args
    )
    if (
        not is_event
        and not (is_timed and name.base in MAIN)
        and (not is_joint or (is_alone and not _is_shared(reader, owner, labels)))
    ):
        if not is_alone:
            reader.doubt(f"nothing says how the uses of {name.label} are related", name.node)
        return _table(reader, name, outcomes)
    if name.parameter is not None:
        reader.findings.note("weights of " + owner, name.parameter)
    held: list[tuple[Term, Term]] = []
    events = [
        _holds(reader, name, owner, label, arg, held, is_subscripted)
        for label, arg in zip(labels, name.args, strict=True)
    ]
    model = reader.process.model
    acting = model.law(model.policy(name.policy)) if reader.usage.is_rl else ()
    if any(map(reader.process.is_random, mentioned(reader, Node("list", ",", name.args)))):
        reader.findings.note("process")
    term = E(And(*events[:outcomes]), *events[outcomes:], law=acting)
    for variable, value in held:
        term = At(term, variable, value)
    return variables.at_parameter(reader, name, term)


def _variable_of(reader: Reader, arg: Node) -> str:
    """The random variable of which an argument is a value: X for x, x' and x_i."""
    if not is_reference(arg):
        return ""
    name = reader.name(arg)
    return name.base.upper() if len(name.base) == 1 else name.base


def _is_shared(reader: Reader, owner: str, labels: list[str]) -> bool:
    unstated = [label for label in labels if label not in reader.context.laws]
    return not owner and any(reader.findings.has("random", label) for label in unstated)


def _is_event(reader: Reader, name: Name, arg: Node) -> bool:
    if not is_reference(arg):
        return conditions.is_condition(arg) or (
            name.base in MAIN and bare(arg).kind in ("product", "script")
        )
    event = reader.name(arg)
    is_value = event.key in reader.bound or event.bold or reader.findings.has("valued", event.label)
    is_value |= reader.process.is_random(event)
    is_capital = event.base[-2:].strip("}").isupper() or event.base in ("\\Omega", "\\emptyset")
    return name.base in MAIN and (bare(arg).kind == "word" or (is_capital and not is_value))


def _table(reader: Reader, name: Name, outcomes: int) -> Value:
    """A distribution that the step uses in one shape only, which is simply any table."""
    name = replace(name, base="p") if name.base in MAIN else name
    if name.policy is not None:
        reader.doubt(f"nothing says how {name.label} depends on the policy", name.node)
    for at, arg in enumerate(name.args[:outcomes], len(name.indices)):
        sort = variables.letter_set(reader, letter(arg) or "x")
        reader.findings.offer((variables.holder_of(name), at), sort, GUESSED)
    reader.findings.note("call " + name.label, references.call_of(name))
    return variables.arbitrary(reader, name, outcomes)


def _holds(
    reader: Reader,
    name: Name,
    owner: str,
    label: str,
    arg: Node,
    held: list[tuple[Term, Term]],
    is_value: bool,
) -> Term:
    """The event that an argument states. A random value is held outside the probability."""
    if not is_value and _is_event(reader, name, arg):
        for part in arg.walk():
            if part.kind == "relation":
                mark_random(reader, part)
        return conditions.condition(reader, arg)
    value = references.argument(reader, arg)
    drawn = reader.process.counterpart(arg)
    if drawn is None:
        reader.findings.note("random" + owner, label)
        drawn = _network(reader, owner, label)()
        reader.findings.offer(("value of " + label, 0), drawn.data.domain, KNOWN)
        variables.link(reader, ("value of " + label, 0), arg, value)
    if value.randoms:
        held.append((Variable("v", drawn.data.domain)(), value))
        value = held[-1][0]
    return Eq(drawn, value)


def event(reader: Reader, node: Node) -> Term:
    """An event that has only a name. It may depend on the others in any way."""
    if not is_reference(node):
        raise Unclear("this event is not understood", node)
    name = reader.name(node)
    if name.base in ("\\Omega", "\\emptyset"):
        return Eq(as_term(0), int(name.base != "\\Omega"))
    if not reader.context.is_a(name.label, "event") and name.base not in "ABCDEF" or name.indices:
        reader.doubt(f"nothing says which event {name.key} is", node, f"{name.label} event")
    reader.findings.note("events", name.label)
    reader.findings.note("random", name.label)
    return Eq(random_variable(reader, name), 1)


def mentioned(reader: Reader, node: Node, depth: int = 0) -> Iterator[Name]:
    """The names that stand for values in a tree, also through definitions."""
    node = bare(node)
    if is_reference(node):
        name = reader.name(node)
        clauses = reader.context.definitions.get(name.label, ()) if depth < 4 else ()
        for clause in clauses:
            own = {reader.name(slot).key for slot in clause.name.args if is_reference(slot)}
            inner = mentioned(reader, clause.body, depth + 1)
            yield from (found for found in inner if found.key not in own)
        if not clauses or all(clause.is_value for clause in clauses):
            yield name
        if name.power is not None:
            yield from mentioned(reader, name.power, depth)
        return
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
    fixed = ("constant", "integer", "real", "event")
    names = [
        n
        for n in names
        if len(n.base) == 1
        or n.base.startswith(("\\epsilon", "\\xi", "\\hat"))
        or context.knows(n.label)
    ]
    declared = [n for n in names if n.label in context.laws or context.is_a(n.label, "random")]
    free = [
        n for n in names if not context.is_a(n.label, *fixed) and n.base not in reader.usage.counts
    ]
    capitals = [n for n in free if n.base in "XYZWUV"]
    others = [n for n in free if n.base.isupper() and n.base not in "NTMCEPH" or "\\hat" in n.base]
    small = [n for n in free if n.base in ("x", "y", "z", "w", "\\epsilon", "r")]
    is_known = any("family " + n.label in reader.bound for n in names)
    declared += [n for n in free if n.base.isupper() and [n.node] == items(node)]
    chosen = declared + capitals or ([] if is_known else others + small)
    for name in chosen:
        findings.note("random", name.label)
        findings.note("valued", name.label)
        if name not in declared + capitals:
            reader.doubt(f"{name.label} is taken to be random", name.node, f"{name.label} random")
    return bool(chosen) or is_known


def random_variable(reader: Reader, name: Name) -> Term:
    if name.bold or name.transposed or len(name.indices) > 1:
        raise Unclear("random vectors and tables are not supported", name.node)
    if not name.indices:
        drawn = _network(reader, "", name.label)
    else:
        drawn = reader.once(("family", name.label), lambda: _family(reader, name))
    term = drawn(*variables.arguments(reader, name, variables.holder_of(name)))
    if not reader.context.is_a(name.label, "centred"):
        return term
    params = tuple(param.fresh() for param in drawn.params)
    raw = drawn(*(param() for param in params))
    centred = Definition(name.label, params=params).define
    return reader.once(("centred", drawn), lambda: centred(raw - E(raw)))(*term.args)


def _stated_law(reader: Reader, label: str) -> distributions.Law | None:

    node = reader.context.laws.get(label)
    if node is None:
        return None
    is_named = letter(factors(node)[0]) not in (*_USUAL_LAWS, "Q", "\\mu", "\\mathcal{D}")
    if is_named and distributions.named_law(reader, node) is None:
        reader.doubt(f"the distribution of {label} is not one that is known", node)
    return expectations.law_of(reader, name_node(label.lower()), node)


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


def _network(reader: Reader, owner: str, label: str) -> Random:
    """The variable, given every earlier one that it is not said to be independent of."""

    def make() -> Random:
        law = None if owner else _stated_law(reader, label)
        drawn = Random(label, _domain(reader, label) if law is None else law.domain)
        if law is not None:
            return drawn.distribute(law.density(drawn.value()))
        labels = _ordered(reader, owner)
        if len(labels) > MAX_VARIABLES:
            raise Unclear(f"a step may have at most {MAX_VARIABLES} random variables")
        earlier = labels[: labels.index(label)] if label in labels else []
        related = [other for other in earlier if not _are_independent(reader, label, other)]
        parents = [_network(reader, owner, other)() for other in related]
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
    return any(
        {one.upper(), other.upper()} <= {x.upper() for x in group}
        for group in reader.context.independent
    )


def _family(reader: Reader, name: Name) -> Random:
    """X_i: copies of X if identically distributed, and tied by a hidden cause unless independent."""
    context, label = reader.context, name.label
    reader.findings.note("families", label)
    index = Variable("i", COUNTS if not reader.usage.horizons else variables.NATURALS)
    law = _stated_law(reader, label)
    is_alike = context.is_a(label, "identical") and context.is_a(label, "independent")
    if law is None and (
        is_alike or context.is_a(label, "iid") or context.is_a(label.upper(), "iid")
    ):
        model = _network(reader, "", label.upper() if label.upper() in context.laws else label)
        if label != label.upper() and reader.findings.has("random", label.upper()):
            model = _network(reader, "", label.upper())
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
        reader.doubt(f"nothing says that the {label}_i are independent", name.node, f"{label} iid")
    return drawn.distribute(_any_law(reader, "", drawn, causes))


def _hidden_cause(reader: Reader) -> Random:
    cause = Random("\\omega", finite_set("\\Omega"))
    return cause.distribute(_any_law(reader, "", cause, []))
