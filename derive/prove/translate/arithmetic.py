"""Numbers, arithmetic and the standard functions."""

from __future__ import annotations

from collections.abc import Callable

from derive.prove.normal import functions, scalars
from derive.prove.normal.budget import GiveUp
from derive.prove.normal.intervals import NEG, POS
from derive.prove.normal.poly import ONE, Poly, add, constant, multiply
from derive.prove.normal.signs import GE, NE, has_sign
from derive.prove.translate.translator import Scope, Translator, reads
from derive.terms import Term


@reads("const")
def _constant(reader: Translator, term: Term, scope: Scope) -> Poly:
    if term.data == "inf":
        raise GiveUp("infinity is not a number")
    return functions.pi() if term.data == "pi" else scalars.exp(ONE)


@reads("div")
def _quotient(reader: Translator, term: Term, scope: Scope) -> Poly:
    return reader.value(term.args[0], scope) * _reciprocal(reader, term.args[1], scope)


def _reciprocal(reader: Translator, term: Term, scope: Scope) -> Poly:
    """Factor by factor, which spares multiplying out what must be factored again."""
    match term:
        case Term("mul", parts):
            return multiply([_reciprocal(reader, part, scope) for part in parts])
        case Term("pow", (base, Term("num", _, n))) if n.denominator == 1 and n > 0:
            return _reciprocal(reader, base, scope) ** n.numerator
    p = reader.value(term, scope)
    reader.need(p, NE)
    return scalars.power(p, -1)


@reads("pow")
def _power(reader: Translator, term: Term, scope: Scope) -> Poly:
    base, e = reader.values(term, scope)
    if e.number is not None and type(e.offset) is not int:
        reader.need(base, GE)
    if has_sign(e, NEG):
        reader.need(base, NE)
    return scalars.general_power(base, e)


@reads("fn")
def _function(reader: Translator, term: Term, scope: Scope) -> Poly:
    args = reader.values(term, scope)
    if term.data in ("log", "sqrt"):
        reader.need(args[0], POS if term.data == "log" else GE)
    if term.data == "factorial" and args[0].is_integer:
        reader.need(args[0], GE)
    if term.data in _FUNCTIONS:
        return _FUNCTIONS[term.data](*args)
    return functions.function(term.data, *args)


_FUNCTIONS: dict[str, Callable[..., Poly]] = {
    "log": scalars.log,
    "exp": scalars.exp,
    "abs": scalars.absolute,
    "sqrt": lambda p: scalars.power(p, scalars.HALF),
}
reads("num")(lambda _, term, __: constant(term.data))
reads("add")(lambda reader, term, scope: add(reader.values(term, scope)))
reads("mul")(lambda reader, term, scope: multiply(reader.values(term, scope)))
reads("neg")(lambda reader, term, scope: -reader.value(term.args[0], scope))
