"""The sets that symbols range over."""

from derive.terms.term import Operand, Term, as_term

INFINITY = Term("const", (), "inf")


def interval(low: Operand, high: Operand, ends: str = "()") -> Term:
    """The real numbers between two bounds; `ends` is "()", "[]", "[)" or "(]"."""
    return Term("interval", (as_term(low), as_term(high)), (ends[0] == "(", ends[1] == ")"))


def integers(first: Operand, last: Operand = INFINITY) -> Term:
    return Term("range", (as_term(first), as_term(last)))


def values(*elements: Operand) -> Term:
    return Term("values", tuple(map(as_term, elements)))


REALS = interval(-INFINITY, INFINITY)
POSITIVE = interval(0, INFINITY)
NONNEGATIVE = interval(0, INFINITY, "[)")
PROBABILITY = interval(0, 1)
NATURALS = integers(0)
COUNTS = integers(1)


def finite_set(name: str, within: Term = NATURALS) -> Term:
    """Any finite set, named in LaTeX. Its elements are labels, or numbers from `within`."""
    return Term("set", (within,), name)


def maps(source: Term, target: Term) -> Term:
    return Term("maps", (source, target))


def is_infinite(bound: Term) -> bool:
    return bound in (INFINITY, -INFINITY)


def is_finite(domain: Term) -> bool:
    if domain.op == "range":
        return not any(map(is_infinite, domain.args))
    return domain.op != "interval"


def is_unbounded(domain: Term) -> bool:
    """Whether it is an endless range of integers."""
    return domain.op == "range" and not is_finite(domain)
