"""Send random true and nearly true steps straight to the prover, and check each proof by numbers.

    python -m benchmarks.soundness [--pairs 100000] [--first 0]

The exit status is 1 if the evaluator contradicts any proof, or if either crashes. Pair number n is
the same in every run.
"""

from __future__ import annotations

import argparse
import sys
import traceback
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from random import Random

from benchmarks.pairs.moves import edited
from benchmarks.pairs.read_back import about_normal_form
from benchmarks.pairs.terms import EDGES, FACTS, THEMES, Grower
from derive.evaluate import Evidence
from derive.prove import prove
from derive.terms import Step, as_term, substitute

INSTANCES, EDGE_CASES = 5, 3


def pair(number: int) -> Step:
    rng = Random(number)
    grower = Grower(rng, rng.choice(THEMES))
    left = grower.rooted(rng.choice((2, 2, 3, 3, 3, 4) if grower.theme != "process" else (2, 3)))
    kind = rng.random()
    if kind < 0.4 and (step := about_normal_form(left, as_bound=kind < 0.06)):
        return step if kind < 0.36 else replace(step, right=edited(step.right, grower, True))
    right = edited(left, grower, is_slip=False)
    while rng.random() < 0.35:
        right = edited(right, grower, is_slip=rng.random() < 0.4)
    relation = rng.choice(("=",) * 9 + ("<=", ">=") * 2 + ("<", ">", "!="))
    if relation != "=" and rng.random() < 0.3:
        right = rng.choice((as_term(0), grower.term(1)))
    facts = tuple(fact for fact in FACTS if rng.random() < 0.12 and fact.free <= left.free)
    return Step(left, relation, right, facts, exact=True)


def special_cases(step: Step, rng: Random) -> Iterator[Step]:
    """The step at values where rules tend to fail: zero, one, equal variables, empty ranges."""
    free = step.left.free | step.right.free
    bounds = frozenset().union(*(symbol.domain.free for symbol in free))
    present = [x for x in EDGES if x.data in free - bounds]
    for _ in range(EDGE_CASES if present else 0):
        chosen = rng.sample(present, rng.randint(1, len(present)))
        values = {x.data: as_term(rng.choice(EDGES[x])) for x in chosen}
        left, right, *facts = (substitute(t, values) for t in (step.left, step.right, *step.facts))
        yield Step(left, step.relation, right, tuple(facts), exact=True)


def outcome(number: int) -> str:
    step = pair(number)
    if prove(step) is None:
        return "not proved"
    trials = [Evidence(step, number).run(INSTANCES)]
    if trials[0].agreed:
        trials += [Evidence(case, number).run(2) for case in special_cases(step, Random(number))]
    if failed := next((trial for trial in trials if trial.failure), None):
        print(f"pair {number}: {failed.step}\n  {failed.counterexample}", flush=True)
        return "contradicted"
    return "proved and confirmed" if trials[0].agreed else "proved, but nowhere computable"


def outcome_or_crash(number: int) -> str:
    try:
        return outcome(number)
    except Exception:
        print(f"pair {number}: {traceback.format_exc(limit=-3)}", flush=True)
        return "crashed"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", type=int, default=100_000)
    parser.add_argument("--first", type=int, default=0)
    options = parser.parse_args()
    counts = Counter(map(outcome_or_crash, range(options.first, options.first + options.pairs)))
    print(f"{options.pairs} pairs")
    for name in sorted({*counts, "contradicted", "crashed"}):
        print(f"{counts[name]:8} {name}")
    return int(counts["contradicted"] + counts["crashed"] > 0)


if __name__ == "__main__":
    sys.exit(main())
