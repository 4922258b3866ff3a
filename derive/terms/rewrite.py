"""Substitution that never captures a variable, and the unfolding of definitions."""

from collections.abc import Mapping
from functools import lru_cache

from derive.terms.symbols import Definition, Symbol, Variable
from derive.terms.term import AVERAGES, BINDERS, Term


def substitute(term: Term, values: Mapping[Symbol, Term]) -> Term:
    """Put values in place of variables, all at once.

    Where a value cannot be written in, an `at` node holds it: in a symbol that hides the variable,
    in a derivative by the variable, and for a random value in an expectation.
    """
    free = term.free
    values = {s: v for s, v in values.items() if s in free and (v.op != "sym" or v.data != s)}
    if not values:
        return term
    if term.op == "sym" and term.data in values:
        return values[term.data]
    if _must_wait(term, values):
        return _bind(term, values)
    if term.op not in BINDERS:
        return term.with_args(tuple(substitute(arg, values) for arg in term.args))
    variable, outer, *inner = term.args
    below = frozenset().union(*(arg.free for arg in inner)) - {variable.data}
    inside = {symbol: value for symbol, value in values.items() if symbol in below}
    if any(variable.data in value.free for value in inside.values()):
        if any(_hides(arg, variable.data) for arg in inner):
            return _bind(term, values)
        fresh = variable.data.fresh()()
        inside, variable = {**inside, variable.data: fresh}, fresh
    inner = [substitute(arg, inside) for arg in inner]
    outer = substitute(outer, values)
    if term.op == "at" and outer == variable:
        return inner[0]
    return term.with_args((variable, outer, *inner))


def _hides(term: Term, symbol: Symbol) -> bool:
    return any(
        symbol in part.hidden or (part.op == "diff" and part.args[1].data == symbol)
        for part in term.walk()
    )


def _must_wait(term: Term, values: Mapping[Symbol, Term]) -> bool:
    if term.op == "diff":
        target = term.args[1].data
        return target in values or any(target in value.free for value in values.values())
    if term.op in AVERAGES and any(value.randoms for value in values.values()):
        return True
    return not term.hidden.isdisjoint(values)


def _bind(term: Term, values: Mapping[Symbol, Term]) -> Term:
    """Hold the values in `at` nodes. Several go through fresh variables, to act at once."""
    if len(values) == 1:
        ((symbol, value),) = values.items()
        return Term("at", (symbol(), value, term))
    stand_ins = {symbol: Variable(symbol.name, symbol.domain)() for symbol in values}
    for symbol, stand_in in stand_ins.items():
        term = substitute(term, {symbol: stand_in})
    for symbol, stand_in in stand_ins.items():
        term = Term("at", (stand_in, values[symbol], term))
    return term


def unfold(call: Term) -> Term:
    """The body of a defined symbol, at the arguments of this call."""
    definition: Definition = call.data
    return substitute(definition.body, dict(zip(definition.params, call.args, strict=True)))


@lru_cache(maxsize=1024)
def parts(term: Term) -> tuple[Term, ...]:
    """Every node of the term and of the definitions that it uses, each definition once."""
    used = sorted(symbol for symbol in term.free if isinstance(symbol, Definition))
    return tuple(part for body in (term, *(s.body for s in used)) for part in body.walk())
