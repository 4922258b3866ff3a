"""Operators that only abbreviate others. The prover and the evaluator see them lowered.

operator     arguments                       data
decimal                                      its digits
indicator    condition
sigmoid      x
clip         x, low, high
probability  event, condition, ...           Law
variance     x, condition, ...               Law
covariance   x, y, condition, ...            Law
paths        body, probability of the path   Law           the sum over every trajectory
"""

from fractions import Fraction

from derive.terms.term import AVERAGES, Term, as_term

_ABBREVIATIONS = frozenset({"decimal", "indicator", "sigmoid", "clip", *AVERAGES} - {"expect"})


def lower(term: Term) -> Term:
    """This node without abbreviation. Its arguments stay as they are."""
    if term.op not in _ABBREVIATIONS:
        return term
    match term:
        case Term("decimal", _, digits):
            return Term("num", (), Fraction(digits))
        case Term("indicator", (condition,)):
            return lower(condition)
        case Term("sigmoid", (x,)):
            return as_term(1) / (as_term(1) + Term("fn", (-x,), "exp"))
        case Term("clip", (x, low, high)):
            return Term("fn", (Term("fn", (x, low), "max"), high), "min")
        case Term("probability", args, law):
            return Term("expect", args, law)
        case Term("variance", (x, *given), law):
            return lower(Term("covariance", (x, x, *given), law))
        case Term("covariance", (x, y, *given), law):
            both, left, right = (Term("expect", (z, *given), law) for z in (x * y, x, y))
            return both - left * right
        case Term("paths", (body, probability), law):
            return Term("expect", (body / probability,), law)
    return term
