"""A step holds if the difference of its two normal forms has the sign that it claims."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from derive.prove.lemmas import applicable, assume_lemmas, strictly, waypoints
from derive.prove.normal.binding import refresh
from derive.prove.normal.budget import Exhausted, GiveUp, allowance
from derive.prove.normal.poly import Poly
from derive.prove.normal.signs import NE, test
from derive.prove.normal.state import current, new_state, use
from derive.prove.rules import RULES
from derive.prove.search.goals import Search
from derive.prove.translate import SIGNS, Translator, assume_with_factors, condition
from derive.results import Proof
from derive.terms import Definition, Random, Step, Symbol, Term

# Units of work, each about five microseconds: for the normal forms, and then for the search.
# A search that succeeds seldom takes a tenth of its share, and one that fails often takes it all.
TRANSLATION_WORK, SEARCH_WORK = 60_000, 15_000

Plan = Callable[[Step, Translator, Poly], bool]


def prove(step: Step, lemmas: Sequence[Step] = ()) -> Proof | None:
    """A proof that the step holds wherever its facts do and both sides are defined, or None.

    The lemmas are taken on trust: each must have been proved before.
    """
    if step.relation not in SIGNS:
        return None
    try:
        proofs = (_attempt(step, *plan) for plan in _plans(step, lemmas))
        return next(filter(None, proofs), None)
    except RecursionError:
        return None


def _plans(step: Step, lemmas: Sequence[Step]) -> Iterator[tuple[Plan, bool]]:
    """What to try, and whether expectations are then left standing."""
    symbols = _symbols(step)
    lemmas = applicable(step, lemmas)
    if (between := waypoints(step, lemmas)) is not None:
        yield partial(_by_chain, between, symbols), True
    if step.relation != "=" and any(isinstance(symbol, Random) for symbol in symbols):
        yield _by_search, True
    yield _by_search, False
    # A lemma with other symbols could add that their domains are not empty.
    if related := [
        lemma for lemma in lemmas if _is_news(lemma, step) and _symbols(lemma) <= symbols
    ]:
        yield partial(_by_lemmas, related), False


def _is_news(lemma: Step, step: Step) -> bool:
    """Most equations hold by their normal forms alone, so assuming them would add nothing."""
    is_recursive = any(isinstance(s, Definition) and s.is_recursive for s in _symbols(lemma))
    return is_recursive or "=" not in (lemma.relation, step.relation)


def _symbols(step: Step) -> frozenset[Symbol]:
    return frozenset().union(*(term.free for term in (step.left, step.right, *step.facts)))


def _by_search(step: Step, translator: Translator, gap: Poly) -> bool:
    search, signs = Search(translator.unfolded), SIGNS[step.relation]
    if search.shows(gap, signs):
        return True
    # What one side needs in order to be defined may simplify what was translated before it.
    return bool(translator.standing or current().assumed) and search.shows(refresh(gap), signs)


def _by_chain(
    between: list[Term], symbols: frozenset[Symbol], step: Step, translator: Translator, gap: Poly
) -> bool:
    use("lemmas")
    others = frozenset().union(*(term.free for term in between)) - symbols
    return (
        not any(symbol.domain.free for symbol in others)
        and strictly(translator, between) is not None
    )


def _by_lemmas(lemmas: list[Step], step: Step, translator: Translator, gap: Poly) -> bool:
    use("lemmas")
    return assume_lemmas(translator, lemmas) and _by_search(step, translator, gap)


def _attempt(step: Step, plan: Plan, standing: bool) -> Proof | None:
    with allowance(TRANSLATION_WORK), new_state() as state:
        translator = Translator(standing)
        try:
            for fact in step.facts:
                holds = condition(translator, fact, translator.top)
                if not holds:
                    return None
                assume_with_factors(holds if len(holds.terms) == 1 else test(holds, NE))
            left, right = (translator.value(s, translator.top) for s in (step.left, step.right))
            with allowance(SEARCH_WORK):
                if not plan(step, translator, left - right):
                    return None
        except (GiveUp, Exhausted):
            return None
        rules = [name for name in RULES if name in state.rules] or ["algebra"]
        conditions = (RULES[name].condition for name in rules)
        return Proof(tuple(rules), tuple(dict.fromkeys(filter(None, conditions))))
