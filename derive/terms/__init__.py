"""Expressions, the symbols in them, and steps. Every other package builds on this one."""

from derive.terms.lower import lower
from derive.terms.rewrite import parts, substitute, unfold
from derive.terms.step import Step
from derive.terms.symbols import Definition, Function, Random, Symbol, Variable
from derive.terms.term import Law, Operand, Term, as_term

__all__ = [
    "Definition",
    "Function",
    "Law",
    "Operand",
    "Random",
    "Step",
    "Symbol",
    "Term",
    "Variable",
    "as_term",
    "lower",
    "parts",
    "substitute",
    "unfold",
]
