"""Numbers go first, because they refute at once. A proof counts only if they agree."""

from collections.abc import Sequence
from dataclasses import replace

from derive.evaluate import Evidence
from derive.prove import prove
from derive.results import InternalError, Result
from derive.terms import Step
from derive.terms.latex import latex

# How many instances must agree before a proof is sought.
BEFORE_PROOF = 2
# Cheap instances that spare a false inequality the search for a proof, and that check a proof.
BEFORE_BOUND, AFTER_PROOF = 6, 10


def judge(step: Step, seed: int = 0, lemmas: Sequence[Step] = (), samples: int = 0) -> Result:
    """With `samples`, the step's expectations are also estimated from that many draws."""
    result = weigh(Evidence(step, seed), latex(step), lemmas)
    if samples and result.verdict != "open":
        from derive.sample import monte_carlo

        return replace(result, monte_carlo=monte_carlo(step, samples, seed))
    return result


def weigh(evidence: Evidence, written: str, lemmas: Sequence[Step] = ()) -> Result:
    """The verdict on a step, going on from whatever instances have been tried."""
    step = evidence.step
    evidence.run(BEFORE_PROOF)
    if step.relation not in ("=", "~"):
        evidence.glance(BEFORE_BOUND)
    is_plausible = evidence.agreed and not evidence.failure and not evidence.rounded
    claim = replace(step, relation="=") if step.relation == "~" else step
    proof = prove(claim, lemmas) if is_plausible else None
    if proof:
        evidence.glance(AFTER_PROOF)
    else:
        evidence.run()
    if evidence.failure:
        if proof:
            raise InternalError(f"a proof and a counterexample were both found for {latex(step)}")
        message = "the two sides differ" if step.relation in ("=", "~") else "the inequality fails"
        return Result("refuted", written, message, step, counterexample=evidence.counterexample)
    if proof:
        return Result("proved", written, step=step, proof=proof)
    if evidence.doubt and evidence.agreed:
        return Result("open", written, evidence.doubt, step)
    if evidence.closed and evidence.agreed:
        how = "to its printed digits" if evidence.rounded else "in high-precision arithmetic"
        return Result("tested", written, f"it holds {how}", step)
    if evidence.agreed >= evidence.enough:
        return Result("tested", written, f"it held in all {evidence.agreed} instances", step)
    causes = evidence.obstacles.most_common(1) or [("too few instances could be computed", 0)]
    return Result("open", written, causes[0][0], step)
