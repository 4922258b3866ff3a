"""Conditions, which are 1 where they hold and 0 elsewhere."""

from __future__ import annotations

from derive.prove.normal.budget import GiveUp
from derive.prove.normal.extremes import product
from derive.prove.normal.intervals import ANY, NEG, NIL, POS
from derive.prove.normal.poly import ONE, ZERO, Poly, add, multiply
from derive.prove.normal.signs import GE, LE, NE, test
from derive.prove.normal.state import assuming, tests_in
from derive.prove.normal.sums import listed, member
from derive.prove.translate.translator import Scope, Translator, reads
from derive.terms import Definition, Term, Variable
from derive.terms.domains import is_infinite
from derive.terms.term import EVENTS

SIGNS = {"=": NIL, "!=": NE, "<": NEG, "<=": LE, ">": POS, ">=": GE}


def condition(reader: Translator, term: Term, scope: Scope, wanted: bool = True) -> Poly:
    """1 where the condition has the wanted truth value: a sum of disjoint conjunctions."""
    match term:
        case Term("not", (inner,)):
            return condition(reader, inner, scope, not wanted)
        case Term("and" | "or", parts):
            so_far, stopped = ONE, ZERO
            for part in parts:
                if wanted != (term.op == "and"):
                    stopped += so_far * condition(reader, part, scope, wanted)
                so_far *= condition(reader, part, scope, term.op == "and")
            return so_far if wanted == (term.op == "and") else stopped
        case Term("rel", (left, right), sign):
            signs = SIGNS[sign] if wanted else ANY & ~SIGNS[sign]
            left, right = row_or_self(left), row_or_self(right)
            if {left.op, right.op} & {"tuple", "seq"} and signs in (NIL, NE):
                same = _same_rows(reader, left, right, scope, scope)
                return same if signs == NIL else ONE - same
            if is_infinite(left) != is_infinite(right):
                return _against_infinity(reader, term, scope, signs, wanted)
            return test(reader.value(left, scope) - reader.value(right, scope), signs)
    return test(reader.value(term, scope), NE if wanted else NIL)


def _against_infinity(
    reader: Translator, term: Term, scope: Scope, signs: int, wanted: bool
) -> Poly:
    """A variable is finite. That anything else is, is just what such a condition asks."""
    left, right = term.args
    other = right if is_infinite(left) else left
    if other.op != "num" and not isinstance(other.data, Variable):
        return test(reader.opaque(term, scope), NE if wanted else NIL)
    is_above = left.op == "const" if is_infinite(left) else right.op == "neg"
    return ONE if signs & (POS if is_above else NEG) else ZERO


def _same_rows(reader: Translator, left: Term, right: Term, scope: Scope, other: Scope) -> Poly:
    if left.op != right.op or len(left.args) != len(right.args):
        raise GiveUp("rows of different shapes")
    if left.op == "tuple":
        pairs = zip(left.args, right.args, strict=True)
        return multiply([_same(reader, x, y, scope, other) for x, y in pairs])
    space = reader.space(left.args[1], scope)
    if len(left.args) > 3 or space != reader.space(right.args[1], other):
        raise GiveUp("rows of different shapes")

    def same_at(x: Poly) -> Poly:
        scopes = scope.bind({left.args[0].data: x}), other.bind({right.args[0].data: x})
        return _same(reader, left.args[2], right.args[2], *scopes)

    if (values := listed(space)) is not None:
        return multiply(map(same_at, values))
    x, guard = member(space)
    with assuming(tests_in(guard)):
        body = same_at(x.poly)
    return product(x, body, guard)


def _same(reader: Translator, left: Term, right: Term, scope: Scope, other: Scope) -> Poly:
    left, right = row_or_self(left), row_or_self(right)
    if {left.op, right.op} & {"tuple", "seq"}:
        return _same_rows(reader, left, right, scope, other)
    return test(reader.value(left, scope) - reader.value(right, other), NIL)


@reads("cases")
def _cases(reader: Translator, term: Term, scope: Scope) -> Poly:
    if len(term.args) == 1:
        return reader.value(term.args[0], scope)
    asked, chosen, *rest = term.args
    branches = (True, chosen), (False, term.with_args(tuple(rest)))
    return add([reader.guarded(condition(reader, asked, scope, w), b, scope) for w, b in branches])


def row_or_self(term: Term) -> Term:
    """The row that a name without arguments stands for, or the term itself."""
    if isinstance(term.data, Definition) and not term.args and not term.data.is_recursive:
        body = row_or_self(term.data.body)
        return body if body.op in ("tuple", "seq") else term
    return term


reads(*EVENTS)(condition)
