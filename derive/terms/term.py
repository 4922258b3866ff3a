"""The written form of an expression: a SymPy expression that never simplifies itself.

A term is an operator, its argument terms and at most one piece of other data.

    operator     arguments                  data           meaning
    num                                     Fraction
    const                                   pi, e, inf
    sym          the symbol's arguments     Symbol         see symbols.py
    add, mul     two or more                               in written order
    neg          x
    div, pow     x, y
    fn           x, ...                     name           one of FUNCTIONS
    rel          x, y                       sign           1 if it holds, else 0; one of SIGNS
    and, or, not conditions
    cases        condition, value, ..., otherwise
    diff         body, target                              target is a `sym`, maybe a table entry
    expect       body, condition, ...       Law            over every random variable inside
    inverse      matrix, domain, row, column               matrix is a `seq` of `seq` over domain
    det          matrix

A condition of `expect` is an event (`rel`, `and`, `or`, `not`), or any other random term, which
is then observed: E[Y | X] is itself random.

Binders take (variable, outer, body), and the variable is bound in all that follows `outer`:

    sum, prod, max, min, argmax, argmin, seq    outer is a domain; a fourth argument filters it
    mean         outer is a domain; the fourth argument is the density: E_{x ~ p}[body]
    integral     outer is an interval
    limit        outer is the point; data is the side: "+", "-" or ""
    at           outer is the value that the variable takes in the body

`seq` is the tuple of the body's values, such as a history, and `tuple` lists its arguments.

Domains:

    set          element range              name           any finite, non-empty set of numbers
    range        first, last                               integers, both ends included
    interval     low, high                  (open, open)
    values       the elements
    maps         domain, domain                            every function from one to the other

Operators that only abbreviate others are listed in lower.py.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import TYPE_CHECKING, Any, TypeAlias

import sympy

if TYPE_CHECKING:
    from derive.terms.symbols import Random, Symbol

FUNCTIONS = frozenset(
    {"log", "exp", "sqrt", "abs", "sign", "floor", "ceiling", "max", "min"}
    | {"sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh", "atanh"}
    | {"factorial", "binomial", "gamma", "erf"}
)
SIGNS = frozenset({"=", "!=", "<", "<=", ">", ">="})
EVENTS = frozenset({"rel", "and", "or", "not"})
BINDERS = frozenset(
    {"sum", "prod", "max", "min", "argmax", "argmin", "seq", "mean", "integral", "limit", "at"}
)
# How many leading arguments each kind of expectation averages; the rest are its conditions.
AVERAGES = {"expect": 1, "probability": 1, "variance": 1, "covariance": 2, "paths": 2}

MAX_NODES = 100_000

# Functions to exchange inside the densities of random variables: ((pi, b),) acts by b, not pi.
Law = tuple[tuple["Symbol", "Symbol"], ...]


class TooLarge(RecursionError):
    """Shared parts can double at every level, which is as hopeless as endless nesting."""


class Term(sympy.Expr):
    """An immutable expression tree, compared by structure."""

    # As a slot, `args` is read far faster than through SymPy's property.
    __slots__ = ("op", "args", "data", "_size", "_free", "_randoms", "_hash")
    __match_args__ = ("op", "args", "data")
    _op_priority = 100.0
    is_commutative = True
    # So SymPy's functions ask `_sympy_` for the plain form, and work on that.
    __sympy__ = None

    op: str
    data: Any
    args: tuple[Term, ...]
    _size: int
    _free: frozenset[Symbol] | None
    _randoms: frozenset[Random] | None
    _hash: int | None

    def __new__(cls, op: str, args: tuple[Term, ...] = (), data: Any = None) -> Term:
        term: Term = sympy.Expr.__new__(cls, *args)
        term.op, term.args, term.data, term._size = op, term._args, data, 1
        for arg in args:
            term._size += arg._size
        term._free = term._randoms = term._hash = None
        return term

    def __reduce_ex__(self, protocol: object) -> tuple[Any, ...]:
        return Term, (self.op, self.args, self.data)

    def _hashable_content(self) -> tuple[Any, ...]:
        return (self.op, repr(self.data), *self.args)

    def __hash__(self) -> int:
        if self._hash is None:
            self._hash = hash((self.op, self.data, self.args))
        return self._hash

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, Term)
            and hash(self) == hash(other)
            and (self.op, self.data, self.args) == (other.op, other.data, other.args)
        )

    def __repr__(self) -> str:
        if self.op in ("num", "const"):
            return str(self.data)
        inside = ", ".join(map(repr, self.args))
        if self.op == "sym":
            return f"{self.data.name}({inside})" if inside else str(self.data.name)
        return f"{self.op}[{self.data}]({inside})" if self.data else f"{self.op}({inside})"

    __str__ = __repr__

    @property
    def func(self) -> Callable[..., Term]:
        return lambda *args: Term(self.op, tuple(map(as_term, args)), self.data)

    def _sympy_(self) -> sympy.Expr:
        from derive.terms.sympy_form import to_sympy

        return to_sympy(self)

    def _latex(self, printer: object) -> str:
        from derive.terms.latex import latex

        return latex(self)

    def with_args(self, args: tuple[Term, ...]) -> Term:
        return Term(self.op, args, self.data)

    def check_size(self) -> None:
        """Refuse a term that would take too long to go through, part by part."""
        if self._size > MAX_NODES:
            raise TooLarge(f"a term has more than {MAX_NODES:,} parts")

    def walk(self) -> Iterator[Term]:
        """This term and all below it, in written order. Definitions are not entered."""
        self.check_size()
        pending = [self]
        while pending:
            term = pending.pop()
            yield term
            pending.extend(reversed(term.args))

    @property
    def free(self) -> frozenset[Symbol]:
        """Every symbol that the value depends on, also through definitions and laws."""
        if self._free is None:
            self.check_size()
            if self.op in BINDERS:
                variable, outer, *inner = self.args
                bound = frozenset().union(*(term.free for term in inner))
                self._free = outer.free | (bound - {variable.data})
            else:
                self._free = self.hidden.union(*(term.free for term in self.args))
                if self.op == "sym":
                    self._free |= {self.data}
        return self._free

    @property
    def hidden(self) -> frozenset[Symbol]:
        """The symbols that this very node depends on without showing them as arguments."""
        if self.op == "sym":
            return frozenset(self.data.implicit)
        if self.op in AVERAGES:
            inside = frozenset().union(*(term.randoms for term in self.args))
            return frozenset().union(*(random.law_symbols(self.data) for random in inside))
        return frozenset()

    @property
    def randoms(self) -> frozenset[Random]:
        """The random variables that are not averaged out: empty unless the term is random."""
        if self._randoms is None:
            parts = self.args
            if self.op in AVERAGES:
                parts = tuple(c for c in parts[AVERAGES[self.op] :] if c.op not in EVENTS)
            own = self.data.randoms if self.op == "sym" else frozenset()
            self._randoms = own.union(*(term.randoms for term in parts))
        return self._randoms

    def _extend(self, op: str, other: Term) -> Term:
        return Term(op, (*self.args, other) if self.op == op else (self, other))

    def __add__(self, other: Operand) -> Term:
        return self._extend("add", as_term(other))

    def __radd__(self, other: Operand) -> Term:
        return as_term(other) + self

    def __sub__(self, other: Operand) -> Term:
        return self._extend("add", -as_term(other))

    def __rsub__(self, other: Operand) -> Term:
        return as_term(other) - self

    def __mul__(self, other: Operand) -> Term:
        return self._extend("mul", as_term(other))

    def __rmul__(self, other: Operand) -> Term:
        return as_term(other) * self

    def __truediv__(self, other: Operand) -> Term:
        return Term("div", (self, as_term(other)))

    def __rtruediv__(self, other: Operand) -> Term:
        return as_term(other) / self

    def __pow__(self, other: Operand) -> Term:
        return Term("pow", (self, as_term(other)))

    def __rpow__(self, other: Operand) -> Term:
        return as_term(other) ** self

    def __neg__(self) -> Term:
        return Term("neg", (self,))

    def __abs__(self) -> Term:
        return Term("fn", (self,), "abs")

    def __lt__(self, other: Operand) -> Term:
        return Term("rel", (self, as_term(other)), "<")

    def __le__(self, other: Operand) -> Term:
        return Term("rel", (self, as_term(other)), "<=")

    def __gt__(self, other: Operand) -> Term:
        return Term("rel", (self, as_term(other)), ">")

    def __ge__(self, other: Operand) -> Term:
        return Term("rel", (self, as_term(other)), ">=")


def _from_plain_form(name: str) -> property:
    return property(lambda term: getattr(term._sympy_(), name))


for _name in ("free_symbols", "subs", "doit", "diff", "evalf", "n", "simplify", "expand", "equals"):
    setattr(Term, _name, _from_plain_form(_name))

Operand: TypeAlias = Term | int | float | Fraction | sympy.Basic


def as_term(value: Operand) -> Term:
    """A number or a SymPy expression as a term. A float keeps its digits: 0.1 is one tenth."""
    if isinstance(value, Term):
        return value
    if isinstance(value, float):
        return -as_term(-value) if value < 0 else Term("decimal", (), repr(float(value)))
    if isinstance(value, int | Fraction):
        return -as_term(-value) if value < 0 else Term("num", (), Fraction(value))
    if isinstance(value, sympy.Basic):
        from derive.terms.sympy_form import from_sympy

        return from_sympy(value)
    raise TypeError(f"expected a term or a number, not {type(value).__name__}")
