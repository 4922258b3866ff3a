"""A step holds if the difference of its two normal forms has the sign that it claims."""

from collections.abc import Sequence

from derive.prove.normal.budget import Exhausted, GiveUp, allowance
from derive.prove.normal.state import assume, new_state
from derive.prove.rules import RULES
from derive.prove.search.goals import Search
from derive.prove.translate import SIGNS, Translator
from derive.results import Proof
from derive.terms import Step

# Units of work for one attempt at a step; each is about three microseconds.
WORK = 150_000


def prove(step: Step, lemmas: Sequence[Step] = ()) -> Proof | None:
    """A proof that the step holds wherever its facts do and both sides are defined, or None."""
    if step.relation not in SIGNS:
        return None
    proof = _attempt(step, standing=False)
    if proof is None and step.relation != "=":
        proof = _attempt(step, standing=True)
    return proof


def _attempt(step: Step, standing: bool) -> Proof | None:
    with allowance(WORK), new_state() as state:
        translator = Translator(standing)
        try:
            for fact in step.facts:
                holds = translator.condition(fact, translator.top)
                if not holds:
                    return None
                assume(holds)
            left, right = (translator.value(s, translator.top) for s in (step.left, step.right))
            if not Search(translator.unfolded).shows(left - right, SIGNS[step.relation]):
                return None
        except (GiveUp, Exhausted, RecursionError):
            return None
        rules = [name for name in RULES if name in state.rules] or ["algebra"]
        conditions = (RULES[name].condition for name in rules)
        return Proof(tuple(rules), tuple(dict.fromkeys(filter(None, conditions))))
