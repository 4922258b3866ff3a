"""Probabilities and events outside a decision process."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from derive.read.meaning import conditions, references, variables
from derive.read.meaning.arrays import Value
from derive.read.meaning.chance import distributions, randomness
from derive.read.meaning.decisions import histories
from derive.read.meaning.findings import GUESSED, KNOWN
from derive.read.meaning.names import MAIN, PI, USUAL_LAWS, Name, is_reference, kind
from derive.read.meaning.trees import (
    EMPTY,
    Unclear,
    bare,
    factors,
    has_dots,
    head,
    letter,
    name_node,
    scripts,
)
from derive.read.syntax import Node
from derive.terms import Term, Variable, as_term
from derive.terms.build import And, At, E, Eq
from derive.terms.domains import finite_set

if TYPE_CHECKING:
    from derive.read.meaning.reader import Reader


def standard(reader: Reader, name: Name) -> Value | None:
    if name.args:
        return _probability(reader, name)
    is_drawn = name.label in reader.context.laws or reader.context.is_a(name.label, "random")
    if is_drawn and reader.findings.has("averaged"):
        reader.findings.note("random", name.label)
    if reader.findings.has("random", name.label):
        return randomness.random_variable(reader, name)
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
    if reader.usage.is_rl and name.base == "q" and name.bar is None and len(name.args) == 2:
        return False
    is_usual = name.base in USUAL_LAWS or name.base in reader.usage.laws or name.bar is not None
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
    is_main = name.base in MAIN and not name.tags and not name.primes
    owner = "" if is_main or is_subscripted else name.label
    labels = named if is_subscripted else [_variable_of(reader, arg) for arg in name.args]
    repeated = [label for label in labels if label and labels.count(label) > 1]
    if (
        repeated
        and "\\succ" not in name.tags
        and all(scripts(arg)[1] != EMPTY for arg in name.args if letter(arg).upper() == repeated[0])
        and not any(part.text in reader.bound for arg in name.args for part in arg.walk())
    ):
        reader.findings.note("told apart", repeated[0])
    outcomes = name.bar or len(name.args)
    is_event = not is_subscripted and any(_is_event(reader, name, arg) for arg in name.args)
    reader.findings.note("shapes " + owner, (*labels, outcomes))
    shapes = reader.findings.all("shapes " + owner)
    is_alone = len(shapes) == 1
    if not is_alone and not is_event and all(len(shape) == 2 for shape in shapes):
        options = ("one function", "a law for each letter")[:: 1 if name.base == PI else -1]
        if reader.choose(f"{name.label} is", *options, local=True) == "one function":
            return _table(reader, name, outcomes)
    stated = (reader.context.laws.get(label) for label in labels if not is_event)
    if any(law is not None and head(factors(law)[0]) == name.base for law in stated):
        return _table(reader, name, outcomes)  # X ∼ p makes p the source of X's law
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
    if any(
        map(reader.process.is_random, randomness.mentioned(reader, Node("list", ",", name.args)))
    ):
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
    label = name.base.upper() if len(name.base) == 1 else name.base
    if reader.process.is_on or not reader.findings.has("told apart", label):
        return label
    # In p(x_2 | x_1) they are values of two variables.
    reader.doubt(f"the {name.base}'s may be independent, or form a Markov chain", arg)
    return label + name.key.removeprefix(name.base)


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
    is_value |= reader.is_averaging and name.base == "p" and event.base in "XYZ"
    is_capital = event.base[-2:].strip("}").isupper() or event.base in ("\\Omega", "\\emptyset")
    return name.base in MAIN and (bare(arg).kind == "word" or (is_capital and not is_value))


def _table(reader: Reader, name: Name, outcomes: int) -> Value:
    """A distribution that the step uses in one shape only, which is simply any table."""
    name = replace(name, base="p") if name.base in MAIN else name
    if name.policy is not None:
        reader.doubt(f"nothing says how {name.label} depends on the policy", name.node)
    if name.base == PI and kind(name.args[0]) == "?" and reader.findings.has("process"):
        reader.doubt(f"{letter(name.args[0])} is not known to be an action", name.node)
    if name.base == PI and name.inferred:
        reader.doubt("π may be the prior or the posterior of the other distributions", name.node)
    for at, arg in enumerate(name.args[:outcomes], len(name.indices)):
        sort = variables.letter_set(reader, letter(arg) or "x")
        reader.findings.offer((variables.holder_of(name), at), sort, GUESSED)
    reader.findings.note("call " + name.label, references.call_of(name))
    if name.base != PI and "s" in map(kind, (*name.indices, *name.args[:outcomes])):
        reader.findings.note("laws of states", name.label)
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
                randomness.mark_random(reader, part)
        return conditions.condition(reader, arg)
    value = references.argument(reader, arg)
    if value.op == "seq" and value.randoms and name.bar and arg in name.args[name.bar :]:
        return value  # a whole history, which is observed
    drawn = reader.process.counterpart(arg)
    if drawn is None:
        reader.findings.note("random" + owner, label)
        drawn = randomness.network(reader, owner, label)()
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
    return Eq(randomness.random_variable(reader, name), 1)
