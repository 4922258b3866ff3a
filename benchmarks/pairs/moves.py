"""What a careless author does to a term: laws used without their conditions, and slips."""

from __future__ import annotations

from collections.abc import Iterator
from random import Random

from benchmarks.pairs.terms import Grower
from derive.terms import Definition, Term, as_term, lower, substitute, unfold
from derive.terms import build as b
from derive.terms.domains import INFINITY, integers
from derive.terms.term import AVERAGES, BINDERS, EVENTS


def laws(term: Term, grower: Grower) -> Iterator[Term]:
    """Terms that equal this one under some condition, or that people think do."""
    other = grower.leaf()
    yield grower.pick(
        term * other / other, b.exp(b.log(term)), b.sqrt(term**2), term + other - other
    )
    if lower(term) is not term:
        yield lower(term)
    match term:
        case Term("mul", (left, Term("add", parts))) | Term("mul", (Term("add", parts), left)):
            yield Term("add", tuple(left * part for part in parts))
        case Term("pow", (Term("mul" | "div" | "add", parts) as base, e)):
            yield base.with_args(tuple(part**e for part in parts))
        case Term("pow", (Term("pow", (base, inner)), e)):
            yield base ** (inner * e)
        case Term("pow", (base, e)):
            yield from (base ** (e - 1) * base, b.exp(e * b.log(base)), base ** (e + 1) / base)
        case Term("fn", (Term("mul" | "div" | "add", parts) as inner,), name):
            each = tuple(b.function(name)(part) for part in parts)
            yield from (Term("add", each), Term("mul", each), inner.with_args(each))
        case Term("fn", (Term("pow", (base, e)),), name):
            yield from (e * b.function(name)(base), b.function(name)(base) ** e)
        case Term("fn", (inner,)) if inner.op in BINDERS:
            yield _inside(term, inner, 2)
        case Term("fn", (inner,)) if inner.op in AVERAGES:
            yield _inside(term, inner, 0)
        case Term("sym", _, Definition()):
            yield unfold(term)
        case Term("cases", (holds, chosen, otherwise)):
            yield from (chosen, otherwise, holds * chosen + (1 - holds) * otherwise)
        case Term("diff", (body, _)):
            yield body * b.Gradient(b.log(body), term.args[1])
            if body.op in BINDERS or body.op in AVERAGES:
                yield _inside(term, body, 2 if body.op in BINDERS else 0)
        case Term("expect"):
            yield from _of_expectation(term, grower)
    if term.op in ("sum", "prod", "max", "min", "mean", "integral"):
        yield from _of_binder(term, grower)


def _with(term: Term, at: int, arg: Term) -> Term:
    return term.with_args((*term.args[:at], arg, *term.args[at + 1 :]))


def _inside(outer: Term, inner: Term, body: int, own: int = 0) -> Term:
    """Swap two operators."""
    return _with(inner, body, _with(outer, own, inner.args[body]))


def _of_binder(term: Term, grower: Grower) -> Iterator[Term]:
    variable, domain, body = term.args[:3]

    def at(value: Term) -> Term:
        return substitute(body, {variable.data: value})

    if body.op in ("add", "mul", "div"):
        yield body.with_args(tuple(_with(term, 2, part) for part in body.args))
        if variable.data not in body.args[-1].free:
            yield _with(body, 0, _with(term, 2, body.args[0]))
    if body.op in BINDERS and variable.data not in body.args[1].free:
        yield _inside(term, body, 2, own=2)
    if domain.op != "range":
        yield at(grower.element())
        return
    low, high = domain.args
    join = {"sum": lambda x, y: x + y, "prod": lambda x, y: x * y}.get(term.op, b.larger)

    def between(first: Term, last: Term) -> Term:
        return _with(term, 1, integers(first, last))

    def moved(value: Term, first: Term, last: Term) -> Term:
        rest = (substitute(arg, {variable.data: value}) for arg in term.args[2:])
        return term.with_args((variable, integers(first, last), *rest))

    middle = grower.limit()
    yield join(at(low), between(low + 1, high))
    yield join(between(low, middle), between(middle + 1, high))
    yield moved(variable + 1, low - 1, high if high == INFINITY else high - 1)
    if high != INFINITY:
        yield join(between(low, high - 1), at(high))
        yield moved(high - variable, as_term(0), high - low)
        yield (high - low + 1) * at(low)
    if body.op == "sum" and body.args[1].op == "range" and body.args[1].args[0] == variable:
        inner = _with(_with(term, 2, body.args[2]), 1, integers(low, body.args[0]))
        if variable.data not in body.args[1].args[1].free and len(body.args) == 3:
            yield _with(_with(body, 2, inner), 1, integers(low, body.args[1].args[1]))


def _of_expectation(term: Term, grower: Grower) -> Iterator[Term]:
    body, *given = term.args
    more = [part for part in grower.evidence() if part.op not in EVENTS]
    yield _with(term, 0, term.with_args((body, *more)))
    yield _with(term, 0, term.with_args((body, *given, *more)))
    yield term.with_args((body, *given[:-1]))
    yield term.with_args((body, *given, *grower.evidence()))
    yield Term("expect", term.args, ())
    if body.op in ("add", "mul", "div"):
        yield body.with_args(tuple(_with(term, 0, part) for part in body.args))
    if body.op in BINDERS:
        yield _inside(term, body, 2)


def slips(term: Term, grower: Grower) -> Iterator[Term]:
    yield from (-term, term + 1, abs(term), grower.leaf())
    if term.op in ("add", "mul", "div", "pow", "neg", "fn"):
        yield from (grower.pick(*term.args), term.with_args(term.args[::-1]))


def places(term: Term, path: tuple[int, ...] = ()) -> Iterator[tuple[tuple[int, ...], Term]]:
    """The parts that stand for numbers, outside indices, domains and conditions of expectations."""
    if term.op not in EVENTS:
        yield path, term
    if term.op in ("sym", "tuple", "seq", "det", "inverse") or any(
        a.op == "seq" for a in term.args
    ):
        return
    first = 2 if term.op in BINDERS else 0
    last = AVERAGES.get(term.op, 1 if term.op == "diff" else len(term.args))
    for at in range(first, last):
        yield from places(term.args[at], (*path, at))


def put(term: Term, path: tuple[int, ...], new: Term) -> Term:
    return _with(term, path[0], put(term.args[path[0]], path[1:], new)) if path else new


def edited(term: Term, grower: Grower, is_slip: bool) -> Term:
    rng: Random = grower.rng
    found = list(places(term))
    path, part = rng.choices(found, [1 + 4 * bool(part.args) + 4 * (not at) for at, part in found])[
        0
    ]
    options = list((slips if is_slip else laws)(part, grower))
    return put(term, path, rng.choice(options[1:] * 4 + options[:1]))
