"""Using steps that are already proved.

A lemma holds only where its own facts do and its sides are defined. So it is translated strictly:
it is dropped if anything about it would have to be assumed.
"""

from __future__ import annotations

from collections.abc import Sequence

from derive.prove.normal.budget import GiveUp
from derive.prove.normal.intervals import ANY, NIL, mirrored
from derive.prove.normal.poly import Poly
from derive.prove.normal.signs import test
from derive.prove.normal.state import assume, current
from derive.prove.translate import SIGNS, MayBeUndefined, Translator
from derive.terms import Step, Term

MAX_ASSUMED = 6
# Rules that take for granted that something is defined.
_PRESUMING = frozenset({"one-sided derivative", "convergent series", "equal limits"})


def applicable(step: Step, lemmas: Sequence[Step]) -> list[Step]:
    """The lemmas that assume no more than the step does."""
    return [
        lemma for lemma in lemmas if lemma.relation in SIGNS and set(lemma.facts) <= set(step.facts)
    ]


def waypoints(step: Step, lemmas: Sequence[Step]) -> list[Term] | None:
    """The terms through which lemmas lead from the left side to the right, if they do."""
    links: dict[Term, list[tuple[Term, int]]] = {}
    for lemma in lemmas:
        signs = SIGNS[lemma.relation]
        links.setdefault(lemma.left, []).append((lemma.right, signs))
        links.setdefault(lemma.right, []).append((lemma.left, mirrored(signs)))
    paths: dict[tuple[Term, int], list[Term]] = {(step.left, NIL): []}
    pending = list(paths)
    for term, signs in pending:
        for other, link in links.get(term, ()):
            end = other, _chained(signs, link)
            if other == step.right and not end[1] & ~SIGNS[step.relation]:
                return paths[term, signs]
            if end not in paths and end[1] != ANY:
                paths[end] = [*paths[term, signs], other]
                pending.append(end)
    return None


def _chained(first: int, second: int) -> int:
    """The signs of a sum."""
    if NIL in (first, second):
        return second if first == NIL else first
    side = (first | second) & ~NIL
    return ANY if side | NIL == ANY else side | first & second


def strictly(translator: Translator, terms: Sequence[Term]) -> list[Poly] | None:
    """The normal forms, if the terms are surely defined."""
    state = current()
    before, state.rules, translator.is_strict = state.rules, {}, True
    try:
        values = [translator.value(term, translator.top) for term in terms]
        return values if _PRESUMING.isdisjoint(state.rules) else None
    except (GiveUp, MayBeUndefined):
        return None
    finally:
        state.rules, translator.is_strict = before, False


def assume_lemmas(translator: Translator, lemmas: Sequence[Step]) -> bool:
    """Assume the latest lemmas, and say whether that adds anything."""
    before = current().assumed
    for lemma in lemmas[-MAX_ASSUMED:]:
        if (sides := strictly(translator, (lemma.left, lemma.right))) is not None:
            assume(test(sides[0] - sides[1], SIGNS[lemma.relation]))
    return current().assumed != before
