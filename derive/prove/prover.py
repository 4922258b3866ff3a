"""A step holds if the difference of its two normal forms has the sign that it claims."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from derive.prove.lemmas import applicable, assume_lemmas, strictly, waypoints
from derive.prove.normal.binding import refresh
from derive.prove.normal.budget import Exhausted, GiveUp, allowance
from derive.prove.normal.poly import Poly
from derive.prove.normal.signs import NE, test
from derive.prove.normal.state import assuming, current, new_state, use
from derive.prove.rules import RULES
from derive.prove.search.goals import Search, attempt
from derive.prove.translate import SIGNS, Translator, assume_with_factors, condition
from derive.results import Proof
from derive.terms import Definition, Random, Step, Symbol, Term

# Units of work, each about five microseconds: for the normal forms, and then for the search.
# A search that succeeds seldom takes a tenth of its share, and one that fails often takes it all.
TRANSLATION_WORK, SEARCH_WORK = 60_000, 15_000


class Goal(NamedTuple):
    translator: Translator
    gap: Poly
    signs: int


Plan = Callable[[Goal], bool]


def prove(step: Step, lemmas: Sequence[Step] = ()) -> Proof | None:
    """A proof that the step holds wherever its facts do and both sides are defined, or None.

    The lemmas are taken on trust: each must have been proved before.
    """
    if step.relation not in SIGNS:
        return None
    with suppress(RecursionError):
        for standing, plans in _plans(step, applicable(step, lemmas)):
            with suppress(GiveUp, Exhausted), allowance(TRANSLATION_WORK), new_state():
                translator = Translator(standing)
                goal = Goal(translator, _gap(step, translator), SIGNS[step.relation])
                if any(_succeeds(plan, goal) for plan in plans):
                    return _proof()
    return None


def _plans(step: Step, lemmas: list[Step]) -> Iterator[tuple[bool, list[Plan]]]:
    """What to try with the expectations left standing, and then with them worked out."""
    symbols, first = _symbols(step), list[Plan]()
    # A lemma with other symbols could add that their domains are not empty.
    if (between := waypoints(step, lemmas)) is not None:
        others = frozenset().union(*(term.free for term in between)) - symbols
        if not any(symbol.domain.free for symbol in others):
            first.append(partial(_by_chain, between))
    if step.relation != "=" and any(isinstance(symbol, Random) for symbol in symbols):
        first.append(_by_search)
    if first:
        yield True, first
    yield False, [_by_search, partial(_by_lemmas, step, lemmas)]


def _gap(step: Step, translator: Translator) -> Poly:
    """Assume the facts, and give the left side minus the right."""
    for fact in step.facts:
        holds = condition(translator, fact, translator.top)
        if not holds:
            raise GiveUp("an assumption never holds")
        assume_with_factors(holds if len(holds.terms) == 1 else test(holds, NE))
    left, right = (translator.value(side, translator.top) for side in (step.left, step.right))
    equates_limits = (step.left.op, step.relation, step.right.op) == ("limit", "=", "limit")
    if "equal limits" in current().rules and not equates_limits:
        raise GiveUp("a limit may be infinite")
    return left - right


def _succeeds(plan: Plan, goal: Goal) -> bool:
    with suppress(Exhausted), allowance(SEARCH_WORK), assuming():
        return attempt(partial(plan, goal))
    return False


def _proof() -> Proof:
    rules = [name for name in RULES if name in current().rules] or ["algebra"]
    conditions = (RULES[name].condition for name in rules)
    return Proof(tuple(rules), tuple(dict.fromkeys(filter(None, conditions))))


def _by_search(goal: Goal) -> bool:
    search = Search(goal.translator.unfolded)
    if search.shows(goal.gap, goal.signs):
        return True
    # What one side needs in order to be defined may simplify what was translated before it.
    may_simplify = goal.translator.standing or bool(current().assumed)
    return may_simplify and search.shows(refresh(goal.gap), goal.signs)


def _by_chain(between: list[Term], goal: Goal) -> bool:
    use("lemmas")
    return strictly(goal.translator, between) is not None


def _by_lemmas(step: Step, lemmas: list[Step], goal: Goal) -> bool:
    use("lemmas")
    symbols = _symbols(step)
    related = [lemma for lemma in lemmas if _is_news(lemma, step) and _symbols(lemma) <= symbols]
    return assume_lemmas(goal.translator, related) and _by_search(goal)


def _is_news(lemma: Step, step: Step) -> bool:
    """Most equations hold by their normal forms alone, so assuming them would add nothing."""
    is_recursive = any(isinstance(s, Definition) and s.is_recursive for s in _symbols(lemma))
    return is_recursive or "=" not in (lemma.relation, step.relation)


def _symbols(step: Step) -> frozenset[Symbol]:
    return frozenset().union(*(term.free for term in (step.left, step.right, *step.facts)))
