"""`argmax f = argmin g` over weights or functions, whose optimum cannot be computed."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from derive.read.meaning import variables
from derive.read.meaning.names import PI, is_reference
from derive.read.meaning.trees import EMPTY, Unclear, bare, factors, head, letter, product, scripts
from derive.read.syntax import Node
from derive.terms import Step, Term, as_term
from derive.terms.build import At

if TYPE_CHECKING:
    from derive.read.meaning.reader import Reader

_SENSES = {"max": 1, "argmax": 1, "min": -1, "argmin": -1}
# These range over finite sets, where the optimum is simply computed.
_FINITE = frozenset("abcijksy")


class _Optimum(NamedTuple):
    sense: int
    is_location: bool
    variable: Node
    objective: Node


def _optimum(side: Node) -> _Optimum | None:
    first, *rest = factors(side)
    is_location = head(first).startswith("arg")
    if head(first) == "arg" and rest:
        first, *rest = rest
    variable = scripts(first)[1]
    variable = bare(variable.children[0]) if variable.kind == "relation" else variable
    if head(first) not in _SENSES or not rest or not is_reference(variable):
        return None
    return _Optimum(_SENSES[head(first)], is_location, variable, product(rest))


def same_optimum(reader: Reader, left: Node, right: Node) -> Step | None:
    """A step that suffices: the objectives are equal, or rank any two candidates alike."""
    one, other = _optimum(left), _optimum(right)
    if one is not None and other is None and one.is_location and not _is_finite(one):
        return _attained(reader, one, right)
    if one is None or other is None or one.variable != other.variable:
        return None
    if _is_finite(one) or one.is_location != other.is_location:
        return None
    reader.is_special = True
    reader.doubt("the two objectives differ, but their optima might still agree")
    if not one.is_location and one.sense == other.sense:
        return Step(reader.number(one.objective), "=", reader.number(other.objective))
    reader.notes["the two sides have the same optimiser"] = None
    return Step(_gain(reader, one) * _gain(reader, other), ">=", as_term(0))


def _is_finite(optimum: _Optimum) -> bool:
    return letter(optimum.variable) in _FINITE


def _attained(reader: Reader, optimum: _Optimum, point: Node) -> Step:
    """No candidate is better than the point."""
    name = reader.name(optimum.variable)
    if name.base == PI or name.label in reader.usage.calls:
        raise Unclear("an optimum over functions cannot be computed", optimum.variable)
    reader.is_special = True
    reader.doubt("there is a better point, but a constraint may rule it out")
    value, candidate = reader.number(optimum.objective), reader.number(optimum.variable)
    if candidate.op != "sym" or candidate.args or candidate.data not in value.free:
        raise Unclear(f"nothing says how the objective depends on {name.label}", optimum.objective)
    best = At(value, candidate, reader.number(point))
    return Step(best, ">=" if optimum.sense > 0 else "<=", value)


def _gain(reader: Reader, optimum: _Optimum) -> Term:
    """How much better one candidate is than another."""
    objective, name = optimum.objective, reader.name(optimum.variable)
    rival = Node("script", "", (optimum.variable, Node("word", "other"), EMPTY))
    here = reader.number(objective)
    if (
        name.base == PI
        or name.label in reader.usage.calls
        or reader.findings.has("entries", name.key)
    ):
        with reader.setting("aliases", {optimum.variable: rival}):
            there = reader.number(objective)
    else:
        own = variables.parameter(reader, optimum.variable)
        there = At(here, own(), reader.once("rival", own.fresh)())
    if not here.free - there.free:
        raise Unclear(f"nothing says how the objective depends on {name.label}", objective)
    return (here - there) * optimum.sense
