"""Constructors for terms, named as in SymPy and in the textbooks."""

from collections.abc import Callable

from derive.terms.domains import integers, interval
from derive.terms.term import Law, Operand, Term, as_term

PI = Term("const", (), "pi")
EULER = Term("const", (), "e")


def _node(op: str, *args: Operand, data: object = None) -> Term:
    return Term(op, tuple(map(as_term, args)), data)


def function(name: str) -> Callable[..., Term]:
    """The constructor of one of the FUNCTIONS."""
    return lambda *args: _node("fn", *args, data=name)


log, exp, sqrt, tanh = map(function, ("log", "exp", "sqrt", "tanh"))
larger, smaller, binomial, factorial = map(function, ("max", "min", "binomial", "factorial"))


def sigmoid(x: Operand) -> Term:
    return _node("sigmoid", x)


def clip(x: Operand, low: Operand, high: Operand) -> Term:
    return _node("clip", x, low, high)


def Eq(left: Operand, right: Operand) -> Term:
    return _node("rel", left, right, data="=")


def Ne(left: Operand, right: Operand) -> Term:
    return _node("rel", left, right, data="!=")


def And(*conditions: Term) -> Term:
    return conditions[0] if len(conditions) == 1 else _node("and", *conditions)


def indicator(condition: Term) -> Term:
    return _node("indicator", condition)


def cases(*branches: tuple[Term, Operand], otherwise: Operand) -> Term:
    """The value of the first (condition, value) whose condition holds."""
    return _node("cases", *(part for branch in branches for part in branch), otherwise)


def _binder(op: str) -> Callable[..., Term]:
    def bind(body: Operand, over: Term, *ends: Operand, where: Term | None = None) -> Term:
        """Bind `over` between two integer ends or, without them, over its own domain."""
        domain = integers(*ends) if ends else over.data.domain
        return _node(op, over, domain, body, *([] if where is None else [where]))

    return bind


Sum, Product, Max, Min = map(_binder, ("sum", "prod", "max", "min"))
Argmax, Sequence = map(_binder, ("argmax", "seq"))


def Mean(body: Operand, over: Term, density: Term) -> Term:
    """The expectation of the body when `over` is drawn with this density."""
    return _node("mean", over, over.data.domain, body, density)


def Integral(body: Operand, over: Term, low: Operand, high: Operand) -> Term:
    return _node("integral", over, interval(low, high), body)


def Limit(body: Operand, over: Term, point: Operand, side: str = "") -> Term:
    return _node("limit", over, point, body, data=side)


def At(body: Operand, variable: Term, value: Operand) -> Term:
    return _node("at", variable, value, body)


def Gradient(body: Operand, target: Term) -> Term:
    return _node("diff", body, target)


def E(body: Operand, *given: Term, law: Law = ()) -> Term:
    return _node("expect", body, *given, data=law)


def Pr(event: Term, *given: Term, law: Law = ()) -> Term:
    return _node("probability", event, *given, data=law)


def Var(body: Operand, *given: Term, law: Law = ()) -> Term:
    return _node("variance", body, *given, data=law)


def Cov(left: Operand, right: Operand, *given: Term, law: Law = ()) -> Term:
    return _node("covariance", left, right, *given, data=law)


def PathSum(body: Operand, probability: Term, law: Law = ()) -> Term:
    """The sum over all trajectories, where `probability` is a trajectory's under the law."""
    return _node("paths", body, probability, data=law)
