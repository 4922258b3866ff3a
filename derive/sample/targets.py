"""Which parts of a term are sampled: its outermost averages, and their gradients."""

from collections.abc import Iterator

from derive.terms import Definition, Symbol, Term, substitute, unfold
from derive.terms.domains import is_infinite
from derive.terms.term import AVERAGES, BINDERS


def is_average(term: Term) -> bool:
    return term.op in AVERAGES or term.op == "mean"


def targets(term: Term) -> Iterator[Term]:
    """Candidates in order of preference: an average or a name for one, perhaps under a gradient
    or the gradient of a logarithm. A sum's index is at its first value."""
    return (found for found in _search(term, frozenset()) if not _has(found, "log", outside="diff"))


def _search(term: Term, entered: frozenset[Symbol]) -> Iterator[Term]:
    if is_average(term):
        yield term
        return
    if isinstance(term.data, Definition) and term.data not in entered:
        body = unfold(term)
        for found in _search(body, entered | {term.data}):
            yield term if found == body and not _has(found, "diff", "log") else found
    for position, part in enumerate(term.args):
        for found in _search(part, entered):
            if term.op == "diff" and term.args[1].data in found.free and not _has(found, "diff"):
                yield term.with_args((found, term.args[1]))
            if term.op == "fn" and term.data == "log" and not _has(found, "diff", "log"):
                yield term.with_args((found,))
            yield _fixed(term, found) if term.op in BINDERS and position > 1 else found


def _fixed(binder: Term, found: Term) -> Term:
    """Give the binder's variable a value. One that ranges over a set is left to the instance."""
    variable, outer = binder.args[:2]
    if binder.op == "at":
        return substitute(found, {variable.data: outer})
    if outer.op == "range" and not is_infinite(outer.args[0]):
        return substitute(found, {variable.data: outer.args[0]})
    return found


def _has(target: Term, *kinds: str, outside: str = "") -> bool:
    """Whether one of these wraps the target's average, and is not itself inside `outside`."""
    while target.op in ("at", "diff", "fn") and target.op != outside:
        if (target.data or target.op) in kinds:
            return True
        target = target.args[2 if target.op == "at" else 0]
    return False
