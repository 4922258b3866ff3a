"""Terms as plain SymPy expressions, and back.

What SymPy has no node for, such as an expectation or a sum over any finite set, becomes an
undefined function of every variable that it depends on. So SymPy never takes it for a constant.
"""

from __future__ import annotations

import itertools
from collections.abc import Mapping
from fractions import Fraction
from functools import cache, reduce
from typing import Any

import sympy

from derive.terms import build
from derive.terms.domains import INFINITY, integers, interval
from derive.terms.latex import latex, readable
from derive.terms.lower import lower
from derive.terms.rewrite import substitute, unfold
from derive.terms.symbols import Definition, Function, Random, Symbol, Variable
from derive.terms.term import EVENTS, FUNCTIONS, Term, as_term

_CONSTANTS = {"pi": sympy.pi, "e": sympy.E, "inf": sympy.oo}
_FUNCTIONS = {
    name: getattr(sympy, name.title() if name in ("abs", "max", "min") else name)
    for name in FUNCTIONS
}
_COMBINING = {"add": sympy.Add, "mul": sympy.Mul, "pow": sympy.Pow}
_LOGIC = {"and": sympy.And, "or": sympy.Or, "not": sympy.Not}
_RANGED = {"sum": sympy.Sum, "prod": sympy.Product, "integral": sympy.Integral}

Outcomes = Mapping[Symbol, sympy.Expr]


class Named(sympy.Symbol):
    """The SymPy symbol of a variable. `subs` also finds it by its name."""

    __slots__ = ("variable",)

    def __new__(cls, variable: Variable) -> Named:
        symbol: Named = sympy.Symbol.__xnew__(cls, variable.name, **_assumptions(variable.domain))
        symbol.variable = variable
        return symbol

    def __getnewargs_ex__(self) -> tuple[tuple[Variable], dict[str, Any]]:
        return (self.variable,), {}

    def _hashable_content(self) -> tuple[Any, ...]:
        return (*super()._hashable_content(), self.variable.identity)

    def _eval_subs(self, old: sympy.Basic, new: sympy.Basic) -> sympy.Basic | None:
        return new if type(old) is sympy.Symbol and old.name == self.name else None


class _Borrowed(Variable):
    """The variable that stands for a symbol of the user's."""

    original: sympy.Symbol


def _assumptions(domain: Term) -> dict[str, bool]:
    found = {"integer" if domain.op == "range" else "real": True}
    if domain.op in ("range", "interval") and domain.args[0].op == "num":
        low, is_open = domain.args[0].data, domain.op == "interval" and domain.data[0]
        if low >= 0:
            found["positive" if low > 0 or is_open else "nonnegative"] = True
    return found


class _StillRandom(Exception):
    """An outcome would have to be put inside something that SymPy cannot look into."""


def to_sympy(term: Term) -> sympy.Basic:
    """Definitions are unfolded. Expectations stay as they are, until `doit`."""
    return _condition(term, {}) if term.op in EVENTS else _plain(term, {})


def _condition(term: Term, known: Outcomes) -> sympy.Basic:
    if term.op == "rel":
        sign = "==" if term.data == "=" else term.data
        return sympy.Rel(*(_plain(arg, known) for arg in term.args), sign)
    if term.op in _LOGIC:
        return _LOGIC[term.op](*(_condition(arg, known) for arg in term.args))
    return sympy.Ne(_plain(term, known), 0)


def _plain(term: Term, known: Outcomes) -> sympy.Expr:
    def each(*terms: Term) -> list[sympy.Expr]:
        return [_plain(part, known) for part in terms]

    match term := lower(term):
        case Term("num", _, value):
            return sympy.Rational(value.numerator, value.denominator)
        case Term("const", _, name):
            return _CONSTANTS[name]
        case Term("sym", _, symbol) if symbol in known:
            return known[symbol]
        case Term("sym", _, _Borrowed() as borrowed):
            return borrowed.original
        case Term("sym", _, Variable() as variable):
            return Named(variable)
        case Term("sym", _, Definition(is_recursive=False)):
            return _plain(unfold(term), known)
        case Term("sym", args, symbol):
            slots = tuple(_slot(symbol, position) for position in range(len(args)))
            call = Term("sym", tuple(slot() for slot in slots), symbol)
            return _opaque(call, known, dict(zip(slots, each(*args), strict=True)))
        case Term(op, args) if op in _COMBINING:
            return _COMBINING[op](*each(*args))
        case Term("neg", (x,)):
            return -_plain(x, known)
        case Term("div", (x, y)):
            return _plain(x, known) / _plain(y, known)
        case Term("fn", args, name):
            return _FUNCTIONS[name](*each(*args))
        case Term(op) if op in EVENTS:
            return sympy.Piecewise((1, _condition(term, known)), (0, True))
        case Term("cases", (*branches, otherwise)):
            conditions = [_condition(condition, known) for condition in branches[::2]]
            values = each(*branches[1::2], otherwise)
            return sympy.Piecewise(*zip(values, [*conditions, True], strict=True))
        case Term("diff", (body, Term("sym", _, Variable()) as target)):
            return sympy.Derivative(*each(body, target))
        case Term("at", (Term("sym", _, Variable()) as variable, value, body)):
            return sympy.Subs(*each(body, variable, value))
        case Term("limit", (variable, point, body), side):
            return sympy.Limit(*each(body, variable, point), side or "+-")
        case Term("sum", (variable, Term("values", elements), body)):
            summand, bound = each(body, variable)
            return sympy.Add(*(summand.subs(bound, element) for element in each(*elements)))
        case Term(op, (variable, Term("range" | "interval", ends), body)) if op in _RANGED:
            return _RANGED[op](_plain(body, known), tuple(each(variable, *ends)))
    return _opaque(term, known, {})


@cache
def _slot(symbol: Symbol, position: int) -> Variable:
    """A stand-in for a parameter, which the symbol may also depend on in other ways."""
    return symbol.params[position].fresh()


def _opaque(term: Term, known: Outcomes, arguments: dict[Variable, sympy.Expr]) -> sympy.Expr:
    if not term.randoms.isdisjoint(known):
        raise _StillRandom
    hidden = (s for s in term.free if isinstance(s, Variable) and s not in arguments)
    arguments |= {variable: _plain(variable(), known) for variable in sorted(hidden)}
    name = term.data.name if term.op == "sym" else repr(term)
    hooks = {"_latex": _opaque_latex, "_sympystr": _opaque_text, "doit": _opaque_doit}
    node = sympy.Function(name, real=True, term=term, slots=tuple(arguments), **hooks)
    return node(*arguments.values())


def _opaque_latex(node: sympy.Expr, printer: object, exp: str | None = None) -> str:
    text = latex(from_sympy(node))
    if node.term.op not in ("sym", "expect"):
        text = rf"\left({text}\right)"
    return text if exp is None else f"{{{text}}}^{{{exp}}}"


def _opaque_text(node: sympy.Expr, printer: object) -> str:
    return readable(_opaque_latex(node, printer))


def _opaque_doit(node: sympy.Expr, **hints: Any) -> sympy.Expr:
    """An expectation is worked out if its random variables list their values."""
    args = [arg.doit(**hints) for arg in node.args]
    try:
        mean = _mean(node.term).doit(**hints)
    except _StillRandom:
        return node.func(*args)
    places = (_plain(slot(), {}) for slot in node.slots)
    return mean.subs(dict(zip(places, args, strict=True)), simultaneous=True)


def _mean(term: Term) -> sympy.Expr:
    if term.op != "expect" or term.data or term.randoms:
        raise _StillRandom
    randoms: list[Random] = sorted({r for arg in term.args for r in arg.randoms})
    if any(r.params or r.domain.op != "values" or r.density.randoms for r in randoms):
        raise _StillRandom
    total = evidence = sympy.S.Zero
    for outcome in itertools.product(*(random.domain.args for random in randoms)):
        drawn = list(zip(randoms, outcome, strict=True))
        known: Outcomes = {random: _plain(value, {}) for random, value in drawn}
        chances = (substitute(random.density, {random.value: value}) for random, value in drawn)
        weight = sympy.Mul(*(_plain(factor, known) for factor in (*chances, *term.args[1:])))
        total, evidence = total + weight * _plain(term.args[0], known), evidence + weight
    return total / evidence if term.args[1:] else total


def from_sympy(expression: sympy.Basic) -> Term:
    """A symbol that is not a variable's stands for any number that meets its assumptions."""
    kind, args = type(expression), expression.args
    if expression.is_Rational:
        return as_term(Fraction(expression.p, expression.q))
    if expression.is_Float:
        return as_term(float(expression))
    if expression.is_Symbol:
        return (expression.variable if kind is Named else _borrow(expression))()
    if isinstance(expression, sympy.core.function.AppliedUndef):
        if not hasattr(kind, "term"):
            return _unknown(expression.func, len(args))(*args)
        return substitute(kind.term, dict(zip(kind.slots, map(as_term, args), strict=True)))
    if expression.is_Relational:
        sign = expression.rel_op.replace("==", "=")
        return Term("rel", tuple(map(as_term, args)), sign)
    if expression is sympy.S.NegativeInfinity:
        return -INFINITY
    if expression.is_Mul or expression.is_Pow:
        return _quotient(expression)
    if expression.is_Add:
        return Term("add", tuple(map(as_term, expression.as_ordered_terms())))
    for table, op in ((_CONSTANTS, "const"), (_FUNCTIONS, "fn"), (_LOGIC, "")):
        for name, meaning in table.items():
            if meaning is kind or meaning is expression:
                return Term(op or name, tuple(map(as_term, args)), name if op else None)
    return _operator(expression)


def _quotient(product: sympy.Expr) -> Term:
    if product.as_coeff_Mul()[0].is_negative:
        return -as_term(-product)
    above, below = sympy.fraction(product, exact=True)
    if below != 1:
        return as_term(above.doit(deep=False) if above.is_Mul else above) / below
    if product.is_Mul:
        return Term("mul", tuple(map(as_term, product.as_ordered_factors())))
    is_root = product.exp is sympy.S.Half
    return build.sqrt(product.base) if is_root else as_term(product.base) ** product.exp


def _operator(expression: sympy.Basic) -> Term:
    match expression:
        case sympy.Derivative(expr=body, variables=targets):
            return reduce(build.Gradient, map(as_term, targets), as_term(body))
        case sympy.Subs(expr=body, variables=variables, point=point):
            values = zip(map(as_term, variables), map(as_term, point), strict=True)
            return substitute(as_term(body), {variable.data: value for variable, value in values})
        case sympy.Limit(args=(body, variable, point, side)):
            direction = "" if point.is_infinite or str(side) == "+-" else str(side)
            return build.Limit(body, as_term(variable), point, direction)
        case sympy.Piecewise(args=(*branches, last)) if last.cond is sympy.true:
            pairs = ((as_term(branch.cond), branch.expr) for branch in branches)
            return build.cases(*pairs, otherwise=last.expr)
    for op, kind in _RANGED.items():
        if type(expression) is kind and all(len(limit) == 3 for limit in expression.limits):
            term = as_term(expression.function)
            for variable, *ends in expression.limits:
                domain = interval(*ends) if op == "integral" else integers(*ends)
                term = Term(op, (as_term(variable), domain, term))
            return term
    raise TypeError(f"SymPy's {type(expression).__name__} has no counterpart in a derivation")


@cache
def _borrow(symbol: sympy.Symbol) -> Variable:
    low = 0 if symbol.is_nonnegative else -INFINITY
    high = 0 if symbol.is_nonpositive else INFINITY
    if symbol.is_integer:
        domain = integers(1 if symbol.is_positive else low, -1 if symbol.is_negative else high)
    else:
        opens = "[" if symbol.is_nonnegative and not symbol.is_positive else "("
        closes = "]" if symbol.is_nonpositive and not symbol.is_negative else ")"
        domain = interval(low, high, opens + closes)
    variable = _Borrowed(symbol.name, domain)
    variable.original = symbol
    return variable


@cache
def _unknown(function: Any, count: int) -> Function:
    params = tuple(Variable(f"x_{position + 1}") for position in range(count))
    return Function(function.name, params=params)
