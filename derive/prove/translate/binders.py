"""Sums, products, extremes and rows."""

from __future__ import annotations

from derive.prove.normal import functions
from derive.prove.normal.binding import bind
from derive.prove.normal.budget import GiveUp
from derive.prove.normal.endless import series
from derive.prove.normal.expectations import supported
from derive.prove.normal.extremes import argmax, maximum, product
from derive.prove.normal.integrals import between, integral
from derive.prove.normal.poly import ONE, ZERO, Atom, Poly, add, multiply
from derive.prove.normal.signs import GE
from derive.prove.normal.state import assuming, builds, intern, local_to, tests_in, use
from derive.prove.normal.sums import converging_total, listed, member, total
from derive.prove.translate.conditions import condition
from derive.prove.translate.translator import Scope, Translator, reads
from derive.terms import Term
from derive.terms.domains import REALS, is_finite, is_infinite


def _range(reader: Translator, term: Term, scope: Scope) -> tuple[Atom, Poly, Scope]:
    """A new variable for the binder, the condition on it, and the scope of the body."""
    variable, domain, _, *extra = term.args
    x, guard = member(reader.space(domain, scope))
    inner = scope.bind({variable.data: x.poly})
    if extra and term.op != "mean":
        with assuming(tests_in(guard)):
            guard *= condition(reader, extra[0], inner)
    return x, guard, inner


def _summand(reader: Translator, term: Term, scope: Scope) -> Poly:
    body, *extra = term.args[2:]
    if not extra:
        return reader.value(body, scope)
    if term.op != "mean":
        return reader.guarded(condition(reader, extra[0], scope), body, scope)
    weight = reader.value(extra[0], scope)
    with assuming():
        value = reader.value(body, scope) if weight else ZERO
    return supported(weight, value) * value


@reads("sum", "mean")
def _sum(reader: Translator, term: Term, scope: Scope) -> Poly:
    variable, space = term.args[0].data, reader.space(term.args[1], scope)
    if (values := listed(space)) is not None:
        use("splitting a sum")
        return add([_summand(reader, term, scope.bind({variable: v})) for v in values])
    if not space.is_discrete:
        return _integral(reader, term, scope)
    x, guard = member(space)
    with local_to(x) if guard == ONE else assuming(tests_in(guard)):
        body = _summand(reader, term, scope.bind({variable: x.poly}))
    if is_finite(term.args[1]):
        return total([x], guard * body)
    if space.low is None or space.high is not None:
        return converging_total([x], guard * body)
    return series(x, body, space.low)


@reads("integral")
def _integral(reader: Translator, term: Term, scope: Scope) -> Poly:
    space = reader.space(term.args[1], scope)
    ends = term.args[1].args
    if any(is_infinite(end) and end != usual for end, usual in zip(ends, REALS.args, strict=True)):
        raise GiveUp("an integral from infinity")
    x = between(space.low, space.high)
    with local_to(x):
        body = _summand(reader, term, scope.bind({term.args[0].data: x.poly}))
    return integral(x, body, space.low, space.high)


@reads("prod", "max", "min", "argmax", "argmin")
def _gathered(reader: Translator, term: Term, scope: Scope) -> Poly:
    """A product or an extreme."""
    variable, domain, body, *filters = term.args
    side = -1 if term.op.endswith("min") else 1
    if not is_finite(domain):
        raise GiveUp("a product or an extreme over an infinite set")
    values = listed(reader.space(domain, scope))
    if values is not None and term.op in ("prod", "max", "min"):
        scopes = [scope.bind({variable.data: value}) for value in values]
        guards = [condition(reader, filters[0], s) if filters else ONE for s in scopes]
        if term.op == "prod":
            use("products")
            pairs = zip(guards, scopes, strict=True)
            return multiply([reader.guarded(g, body, s) + ONE - g for g, s in pairs])
        if any(guards) and all(guard.number is not None for guard in guards):
            kept = [reader.value(body, s) for g, s in zip(guards, scopes, strict=True) if g]
            return functions.function(term.op, *kept)
    if term.op != "prod" and domain.op == "range":
        reader.need(reader.value(domain.args[1] - domain.args[0], scope), GE)
    x, guard, inner = _range(reader, term, scope)
    with assuming(tests_in(guard)):
        value = reader.value(body, inner) * side if guard else ZERO
    if term.op == "prod":
        return product(x, value, guard)
    return argmax(x, value, guard) if term.op.startswith("arg") else maximum(x, value, guard) * side


@reads("tuple", "seq")
def _row(reader: Translator, term: Term, scope: Scope) -> Poly:
    if term.op == "tuple":
        return intern("tuple", None, tuple(reader.values(term, scope))).poly
    x, guard, inner = _range(reader, term, scope)
    with assuming(tests_in(guard)):
        body = reader.value(term.args[2], inner)
    return bind("seq", None, [x], [body, guard]).poly


@reads("at")
def _at(reader: Translator, term: Term, scope: Scope) -> Poly:
    variable, value, body = term.args
    return reader.value(body, scope.bind({variable.data: reader.value(value, scope)}))


@builds("seq")
def _rebuild_row(_: Atom, variables: list[Atom], args: list[Poly]) -> Poly:
    return bind("seq", None, variables, args).poly
