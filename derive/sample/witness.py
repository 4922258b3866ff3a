"""The third witness: a step's expectations, drawn and compared with their exact values."""

import functools
import zlib
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

import numpy as np
from flint import arb

from derive.evaluate import FLOATS, Evaluator, Instance, Undefined
from derive.evaluate.compare import INSTANCE_WORK
from derive.evaluate.facts import meet
from derive.evaluate.scope import TOP
from derive.results import InternalError, MonteCarlo
from derive.sample.average import Average, Plan, enter
from derive.sample.slope import Slope
from derive.sample.targets import targets
from derive.terms import Step, Symbol, Term, parts
from derive.terms.domains import PROBABILITY, REALS
from derive.terms.latex import side

# One in a million for a run of 10,000 comparisons.
ERROR_RATE = 1e-10
# How many targets of a side, instances for a target, and tries at meeting the facts.
_CANDIDATES, _INSTANCES, _ATTEMPTS = 4, 4, 120
# An estimate this many standard errors from zero can tell a wrong value from the right one.
_CLEAR = 20
_WORK = 4 * INSTANCE_WORK
_OBSTACLES = Undefined, RecursionError, ArithmeticError


def monte_carlo(
    step: Step,
    samples: int,
    seed: int = 0,
    *,
    error_rate: float = ERROR_RATE,
    workers: int | None = None,
) -> MonteCarlo | None:
    """Check an expectation on each side that has one, and report the more telling of the two.

    Raises InternalError if an exact value is outside its interval.
    """
    found = []
    for term in (step.left, step.right):
        for target in islice(targets(term), _CANDIDATES):
            plan = Plan(max(samples, 2), (seed % 2**64, _name(target)), error_rate, workers)
            if result := _sample(target, step.facts, plan):
                found.append(result)
                break
    for result in found:
        if not result.interval[0] <= result.exact <= result.interval[1]:
            raise InternalError(
                f"{result.term} is {result.exact:.6g} exactly, but {result.estimate:.6g}"
                f" ± {result.standard_error:.2g} from {result.samples} draws"
            )
    return max(found, key=lambda result: result.standard_error > 1e-12, default=None)


def _name(term: Term) -> int:
    """A number that is the same in every process, which `hash` is not."""
    return zlib.crc32(repr(term).encode())


# In a chain, each term is a side of two steps.
@functools.lru_cache(maxsize=512)
def _sample(target: Term, facts: tuple[Term, ...], plan: Plan) -> MonteCarlo | None:
    """The estimate in the first instance where it would be clear, or else in the clearest."""
    ready: list[tuple[Average | Slope, Instance]] = []
    with np.errstate(all="ignore"):
        for instance in islice(_instances(target, facts, plan.seed[0]), _INSTANCES):
            with suppress(*_OBSTACLES):
                evaluator = Evaluator(instance, FLOATS, _WORK)
                inside, scope = enter(evaluator, target, TOP)
                sampler = (Slope if inside.op == "diff" else Average)(
                    evaluator, inside, scope, plan
                )
                if sampler.clarity >= _CLEAR:
                    return _compare(target, sampler, instance)
                ready.append((sampler, instance))
        for unclear in sorted(ready, key=lambda pair: -pair[0].clarity):
            with suppress(*_OBSTACLES):
                return _compare(target, *unclear)
    return None


def _instances(target: Term, facts: tuple[Term, ...], seed: int) -> Iterator[Instance]:
    """Small instances that meet the facts. The first ones are also easy to sample."""
    easy = dict(_easy_values(target))
    for attempt in range(_ATTEMPTS):
        instance = Instance(seed * _ATTEMPTS + attempt, attempt // 3 % 4)
        if attempt < _ATTEMPTS // 4:
            instance.entries.update({(symbol, ()): value for symbol, value in easy.items()})
        with suppress(Undefined):
            if meet(instance, facts, _WORK):
                yield instance


def _easy_values(term: Term) -> Iterator[tuple[Symbol, arb]]:
    """A small discount ends a series soon, and a small parameter leaves a policy unsaturated."""
    for part in parts(term):
        if part.op == "pow" and part.args[1].free:
            discounts = (s for s in part.args[0].free if s.domain.args == PROBABILITY.args)
            yield from ((s, arb(1) / 5) for s in discounts if s.domain.op == "interval")
        if part.op == "diff" and part.args[1].data.domain == REALS:
            yield part.args[1].data, arb(1) / 3


def _compare(target: Term, sampler: Average | Slope, instance: Instance) -> MonteCarlo:
    ball = arb(Evaluator(instance, budget=_WORK).value(target))
    exact, blur = 0.0 if ball.contains(0) else float(ball), float(ball.rad())
    if not ball.is_finite() or blur > 1e-4 * (1 + abs(exact)):
        raise Undefined("the exact value is undefined, or not known accurately")
    estimate, slack = sampler.estimate(), 10 * blur + 1e-9
    samples, mean, error = estimate.trace[-1]
    interval = estimate.low - slack, estimate.high + slack
    return MonteCarlo(side(target), samples, mean, error, exact, interval, tuple(estimate.trace))
