"""Vectors and matrices, which become indexed scalars as they are read."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

from derive.read.meaning.trees import Unclear
from derive.terms import Definition, Term, Variable, as_term
from derive.terms.build import Eq, cases, indicator, sqrt
from derive.terms.domains import NATURALS


@dataclass(frozen=True)
class Array:
    """`rows` and `columns` are the domains of the two indices; a vector has only one of them."""

    rows: Term | None
    columns: Term | None
    entry: Callable[..., Term]

    @property
    def domains(self) -> list[Term]:
        return [domain for domain in (self.rows, self.columns) if domain is not None]

    @property
    def is_matrix(self) -> bool:
        return len(self.domains) == 2


Value = Term | Array


def index(domain: Term, name: str = "i") -> Term:
    return Variable(name, domain)()


def total(domain: Term, summand: Callable[[Term], Term]) -> Term:
    variable = index(domain, "k")
    return Term("sum", (variable, domain, summand(variable)))


def each(function: Callable[..., Term], *values: Value) -> Value:
    """Apply a function entry by entry. A scalar stands for every entry."""
    arrays = [value for value in values if isinstance(value, Array)]
    if not arrays:
        return function(*values)
    if len({array.is_matrix for array in arrays}) > 1:
        raise Unclear("a vector and a matrix are combined entry by entry")

    def entry(*at: Term) -> Term:
        return function(*(v.entry(*at) if isinstance(v, Array) else v for v in values))

    return Array(arrays[0].rows, arrays[0].columns, entry)


def scalar(value: Value) -> Term:
    if isinstance(value, Array):
        raise Unclear("a vector or a matrix stands where a number belongs")
    return value


def transpose(value: Value) -> Value:
    if not isinstance(value, Array):
        return value
    return Array(value.columns, value.rows, lambda *at: value.entry(*reversed(at)))


def multiply(left: Value, right: Value, is_dot: bool = False) -> Value:
    if not isinstance(left, Array) or not isinstance(right, Array):
        return each(lambda x, y: x * y, left, right)
    if is_dot and left.columns is None and right.columns is None:
        left = Array(None, left.rows, left.entry)
    if left.columns is None and right.rows is None:
        return Array(left.rows, right.columns, lambda i, j: left.entry(i) * right.entry(j))
    if left.columns is None or right.rows is None:
        raise Unclear("the shapes in a product of vectors or matrices do not fit")
    inner, before = left.columns, int(left.rows is not None)

    def entry(*at: Term) -> Term:
        return total(inner, lambda k: left.entry(*at[:before], k) * right.entry(k, *at[before:]))

    is_scalar = left.rows is None and right.columns is None
    return entry() if is_scalar else Array(left.rows, right.columns, entry)


def identity(domain: Term) -> Array:
    return Array(domain, domain, lambda i, j: indicator(Eq(i, j)))


def _as_table(matrix: Array) -> Term:
    if not matrix.is_matrix:
        raise Unclear("a vector stands where a matrix belongs")
    rows, columns = matrix.domains
    i, j = index(rows), index(columns, "j")
    return Term("seq", (i, rows, Term("seq", (j, columns, matrix.entry(i, j)))))


def power(base: Array, exponent: Term) -> Value:
    if exponent == as_term(-1):
        table, domain = _as_table(base), base.domains[0]
        return Array(domain, domain, lambda i, j: Term("inverse", (table, domain, i, j)))
    if not base.is_matrix or exponent.op in ("neg", "div"):
        raise Unclear("this power of a vector or a matrix is not supported")
    if exponent == as_term(2):
        return multiply(base, base)
    domain = base.domains[0]
    n, i, j = Variable("n", NATURALS)(), index(domain), index(domain, "j")
    raised = Definition("power", params=(n.data, i.data, j.data))
    once_more = total(domain, lambda k: raised(n - 1, i, k) * base.entry(k, j))
    raised.define(cases((n <= 0, indicator(Eq(i, j))), otherwise=once_more))
    return Array(domain, domain, lambda row, column: raised(exponent, row, column))


def determinant(matrix: Array) -> Term:
    return Term("det", (_as_table(matrix),))


def trace(matrix: Array) -> Term:
    if not matrix.is_matrix:
        raise Unclear("a vector has no trace")
    return total(matrix.domains[0], lambda k: matrix.entry(k, k))


def fold(op: str, array: Array, of: Callable[[Term], Term]) -> Term:
    """A sum or a maximum over every entry."""
    at = [index(domain, name) for domain, name in zip(array.domains, "ij", strict=False)]
    term = of(array.entry(*at))
    for variable in reversed(at):
        term = Term(op, (variable, variable.data.domain, term))
    return term


def norm(array: Array, order: str) -> Term:
    if order == "\\infty" and not array.is_matrix:
        return fold("max", array, abs)
    if order == "1" and not array.is_matrix:
        return fold("sum", array, abs)
    if order in ("", "F") or (order == "2" and not array.is_matrix):
        return sqrt(fold("sum", array, lambda x: x**2))
    raise Unclear("this norm is not supported")


def shaped(array: Array, kinds: frozenset[str]) -> Array:
    """Any array with the stated property, made from an arbitrary one."""
    entry, domain = array.entry, array.domains[0]
    if not array.is_matrix:
        is_unit = "unit" in kinds
        return replace(array, entry=lambda i: entry(i) / norm(array, "")) if is_unit else array
    if "diagonal" in kinds:
        return replace(array, entry=lambda i, j: indicator(Eq(i, j)) * entry(i, i))
    if "definite" in kinds:
        return replace(array, entry=lambda i, j: total(domain, lambda k: entry(i, k) * entry(j, k)))
    if "symmetric" in kinds:
        return replace(array, entry=lambda i, j: (entry(i, j) + entry(j, i)) / 2)
    return array


def components(left: Value, right: Value) -> tuple[Term, Term]:
    """The two sides of a relation, at one arbitrary entry."""
    arrays = [value for value in (left, right) if isinstance(value, Array)]
    if not arrays:
        return scalar(left), scalar(right)
    others = [value for value in (left, right) if not isinstance(value, Array)]
    if len({array.is_matrix for array in arrays}) > 1 or others not in ([], [as_term(0)]):
        raise Unclear("the two sides seem to have different shapes")
    at = [index(domain, name) for domain, name in zip(arrays[0].domains, "ij", strict=False)]
    first, second = (v.entry(*at) if isinstance(v, Array) else v for v in (left, right))
    return first, second
