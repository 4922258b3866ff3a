"""What a name refers to: a bound variable, a definition, a standard object, or anything at all."""

from __future__ import annotations

import zlib
from dataclasses import replace
from typing import TYPE_CHECKING

from derive.read.meaning import arrays, customs, definitions, variables
from derive.read.meaning.arrays import Array, Value, scalar
from derive.read.meaning.calculus import binders, derivatives
from derive.read.meaning.chance import distributions, probability
from derive.read.meaning.decisions import matrices, quantities
from derive.read.meaning.names import (
    COEFFICIENTS,
    PI,
    THETA,
    USUAL_LAWS,
    VALUE_FUNCTIONS,
    Name,
    is_reference,
    kind,
)
from derive.read.meaning.trees import (
    Unclear,
    bare,
    factors,
    head,
    items,
    letter,
    scripts,
)
from derive.read.parse import show
from derive.read.syntax import Node
from derive.terms import Term, as_term
from derive.terms.build import EULER, Eq, indicator
from derive.terms.build import PI as HALF_TURN
from derive.terms.domains import INFINITY

if TYPE_CHECKING:
    from derive.read.meaning.reader import Reader

FUNCTION_LETTERS = frozenset("fghFG") | {"\\phi", "\\psi", "\\Phi", "\\Psi", "\\sigma", "\\ell"}
_CONSTANTS = {"e": EULER, PI: HALF_TURN, "\\infty": INFINITY, "\\%": as_term(1) / 100}
_CONSTANTS |= dict.fromkeys(("bit", "bits", "nat", "nats"), as_term(1))
_NUMBER_KINDS = ("real", "integer", "constant", "probability")
_NOT_VALUES = frozenset({"\\cdot", "*", "\\forall", "\\emptyset", "\\top", "\\neg", "\\partial"})


def is_entry(reader: Reader, name: Name) -> bool:
    """Whether it is like P_{ss'}^a, which is complete without a bracket."""
    return reader.usage.is_rl and [*map(kind, name.indices)].count("s") == 2


def is_function(reader: Reader, name: Name, group: Node) -> bool:
    """Whether `name(...)` applies a function, or multiplies by a bracket."""
    content, context, usage = bare(group.children[0]), reader.context, reader.usage
    if content.kind in ("list", "given", "relation", "join") or bare(name.node).kind == "word":
        return True
    is_own = content.kind == "sum" and all(part.text != "()" for part in content.walk())
    if name.key in reader.bound or (is_own and name.node in content.walk()):  # p(1 - p)
        return False
    is_simple = is_reference(content) and scripts(content)[2].kind != "number"
    if is_entry(reader, name):
        return is_simple and kind(content) == "a"
    clauses = context.definitions.get(name.label) or context.definitions.get(
        name.base * bool(name.primes), ()
    )
    shapes = [bool(clause.name.args or clause.name.operands) for clause in clauses]
    is_number = name.label in context.ranges or context.is_a(name.label, *_NUMBER_KINDS)
    is_number &= name.base in usage.uncalled or not context.is_a(name.label, "function")
    if any(shapes) and not (all(shapes) and is_number and not is_simple):
        return is_simple or name.base not in usage.uncalled or name.base not in "pq"
    is_weight = (name.indices or is_number) and not is_simple and name.base not in FUNCTION_LETTERS
    if context.is_a(name.label, "function", "distribution") and not is_weight:
        return True
    if shapes and name.base in USUAL_LAWS and distributions.named_law(reader, name.node):
        return True
    if shapes:
        return (
            kind(content) == "s"
            and usage.is_rl
            and name.base not in COEFFICIENTS
            or letter(content) == THETA
            or (usage.is_rl and (PI in letter(content) or letter(content) in usage.policies))
        )
    if name.base in COEFFICIENTS:
        return is_simple and name.base in usage.calls and name.base not in usage.uncalled
    if is_number:
        return is_simple and name.base in usage.calls and name.base not in usage.uncalled
    if is_simple:
        return True
    is_known = name.base in usage.calls or name.base in FUNCTION_LETTERS
    if not is_known or name.base not in usage.uncalled:
        return is_known
    options = (
        ("a call", "a product")
        if name.base in "fghP" and not name.indices
        else ("a product", "a call")
    )
    return reader.choose(f"the bracket at {group.start}", *options, local=True) == "a call"


def reference(reader: Reader, name: Name) -> Value:
    if not name.args and (value := _bound(reader, name)) is not None:
        return value
    if name.base in _NOT_VALUES or name.base.startswith("\\mathbb") and not name.args:
        raise Unclear(f"{name.base} is not a number", name.node)
    if reader.everywhere and not name.args and (name.base in VALUE_FUNCTIONS or name.operands):
        name = replace(name, args=reader.everywhere, bold=False)
    if (array := matrices.over_states(reader, name)) is not None:
        return array
    if len(name.args) == 1 and (law := distributions.named_law(reader, factors(name.node)[0])):
        return law.density(reader.number(name.args[0]))
    filled, clauses = definitions.clauses_for(reader, name)
    if clauses:
        try:
            return definitions.defined(reader, filled, clauses)
        except Unclear as unclear:
            # What holds for any value of the name holds for the value that we cannot read.
            message = f"in the definition of {name.label}, {unclear.message}"
            reader.reservations.append(Unclear(message, name.node))
    if name.primes and _is_derivative(reader, name):
        return derivatives.of_function(reader, name)
    if (found := _constant(reader, name)) is not None:
        return found
    if (found := quantities.Quantities(reader).read(name)) is not None:
        return found
    found = probability.standard(reader, name)
    found = customs.read(reader, name) if found is None else found
    return unknown(reader, name) if found is None else found


def _bound(reader: Reader, name: Name) -> Value | None:
    if name.key in reader.bound:
        value: Value = reader.bound[name.key]
        return value
    whole = reader.bound.get(name.label)
    if isinstance(whole, Array) and len(name.indices) == len(whole.domains):
        return whole.entry(*map(reader.integer, name.indices))
    family = reader.bound.get("family " + name.label)
    if family is not None and len(name.indices) == 1:
        drawn: Term = family(*variables.arguments(reader, name, variables.holder_of(name)))
        return drawn
    return None


def _is_derivative(reader: Reader, name: Name) -> bool:
    plain = replace(name, primes=0)
    if len(name.args) != 1 or (reader.usage.is_rl and name.base in (PI, *"pPqVQrR")):
        return False
    return plain.label in reader.context.definitions or name.base in FUNCTION_LETTERS | set("uvyJL")


def _constant(reader: Reader, name: Name) -> Value | None:
    if name.label in ("\\delta", "I") and len(name.indices) == 2 and not name.args:
        return _kronecker(reader, name)
    if name.label != name.base or name.indices or name.args or name.parameter:
        return None
    if name.base == "I" and (name.bold or reader.findings.all("entries")):
        return arrays.identity(variables.dimension(reader))
    if name.base in ("0", "1"):
        size, number = variables.dimension(reader), as_term(int(name.base))
        return number if name.base == "0" else Array(size, None, lambda _: number)
    kinds = "real", "integer", "probability", "vector", "random", "event"
    is_taken = name.label in reader.context.ranges or reader.context.is_a(name.label, *kinds)
    is_exponential = name.base == "e" and name.power is not None and name.power.kind != "number"
    if name.bold or (is_taken and name.base != "\\infty" and not is_exponential):
        return None
    if name.base == PI and (reader.usage.is_rl or reader.context.is_a(PI, "distribution")):
        calls = reader.findings.all("call " + PI) or [reader.usage.calls.get(PI)]
        is_policy = calls[0] is not None and not reader.findings.has("doubled", name.node.start)
        if is_policy and reader.choose("a bare π", "the policy", "3.14", local=True) != "3.14":
            return reference(reader, name.called(calls[0]))
    return _CONSTANTS.get(name.base)


def _kronecker(reader: Reader, name: Name) -> Term | None:
    if any(head(index) in ("t", "h") for index in name.indices) or name.power is not None:
        return None
    reader.notes[f"{name.key} is 1 where its indices agree, and else 0"] = None
    indices = [reader.integer(node) for node in name.indices]
    for node, index in zip(name.indices, indices, strict=True):
        variables.link(reader, (name.key, 0), node, index)
    return indicator(Eq(*indices))


def unknown(reader: Reader, name: Name) -> Value:
    """A symbol that nothing defines."""
    findings, usage = reader.findings, reader.usage
    for sort in findings.all("size " + name.key):
        return arrays.total(sort, lambda _: as_term(1))
    is_count = usage.is_rl and name.key in set("mnMNK") - usage.counts and "a" in usage.summed
    is_count = is_count and name.is_plain and not reader.is_counting
    if (
        is_count
        and reader.choose(f"{name.key} is", "any number", "the number of actions") != "any number"
    ):
        return binders.size(reader, Node("name", "\\mathcal{A}"))
    if name.args:
        findings.note("call " + name.label, call_of(name))
    elif name.parameter or name.policy or name.base in FUNCTION_LETTERS | set("JLVQ"):
        calls = findings.all("call " + name.label)
        if calls and not name.indices:
            return reference(reader, name.called(calls[0]))
    if name.policy is not None and findings.has("derivative"):
        findings.note("depends " + name.label, Node("name", THETA))
    if name.policy is not None and name.args and not reader.context.knows(name.label):
        reader.doubt(f"nothing says how {name.label} depends on the policy", name.node)
    vectors = [arg for arg in name.args if _has_entries(reader, arg)]
    if vectors:
        # A function of a whole vector is a number that depends on it.
        rest = tuple(arg for arg in name.args if arg not in vectors)
        name = replace(name, tags=(*name.tags, *map(show, vectors)), args=rest, bar=None)
        findings.note("at vectors " + name.base, name.tags)
        if len(findings.all("at vectors " + name.base)) > 1 or not findings.has("derivative"):
            reader.doubt(f"nothing says how {name.base} depends on a vector", name.node)
        for vector in vectors:
            findings.note("depends " + name.label, vector)
    name = replace(name, args=name.args or customs.hidden_arguments(reader, name))
    return quantities.Quantities(reader).ended(name, variables.arbitrary(reader, name))


def call_of(name: Name) -> Node:
    """The bracket that holds a reference's arguments."""
    lists = (Node("list", ",", name.args[: name.bar]), Node("list", ",", name.args[name.bar :]))
    return Node("group", "()", (lists[0] if name.bar is None else Node("given", "|", lists),))


def _has_entries(reader: Reader, node: Node) -> bool:
    return is_reference(node) and reader.findings.has("entries", reader.name(node).key)


def argument(reader: Reader, node: Node) -> Term:
    """A value handed to a function. Only here is a letter a state, an action or a label."""
    node = bare(node)
    if node.kind == "word" and node.text not in reader.context.definitions:
        reader.findings.note("labels")
        return as_term(1000 + zlib.crc32(node.text.lower().encode()) % 9000)
    if node.kind == "group" and len(items(node.children[0])) > 1:
        return Term("tuple", tuple(argument(reader, item) for item in items(node.children[0])))
    if not is_reference(node) or reader.name(node).power is not None:
        return reader.number(node)
    name = reader.name(node)
    if (value := _bound(reader, name)) is not None:
        return scalar(value)
    if definitions.clauses_for(reader, name)[1] and name.base not in ("\\tau", "s", "a"):
        return reader.number(node)
    if not reader.is_counting and (outcome := reader.process.outcome(name)) is not None:
        return outcome
    if variables.is_array(reader, name) and not reader.findings.has("entries", name.key):
        with reader.setting("is_opaque", True):
            return scalar(reference(reader, replace(name, bold=False)))
    return scalar(reference(reader, name))
