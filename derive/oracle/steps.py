"""A step of any derivation as a quantity, whose inputs are those of `Line.numpy`."""

import itertools
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from flint import arb

from derive.derivation.numpy_form import Source, Tables, has_series, named_sources
from derive.evaluate import Evaluator, Instance, TooMuchWork, Undefined
from derive.evaluate.facts import meet
from derive.oracle.formula import BLUR, BLURRED, Formula, blurred, parts
from derive.oracle.quantity import Case, Input, Quantity
from derive.terms import Step, Symbol, Term
from derive.terms.domains import NATURALS, is_finite
from derive.terms.term import AVERAGES

_BUDGET = 20_000
_LEVELS = (0, 0, 1, 1, *(2, 3, 4) * 6, *(5, 6) * 6)
# A blur does not survive differences and extrapolation, so these get a fixed number of terms.
_ANALYTIC, _ANALYTIC_TERMS = {"diff", "limit", "integral", "mean", *AVERAGES}, 64
# Right code stops a series somewhere.
_SERIES_EPS = 1e-12


def from_step(step: Step) -> Quantity:
    if getattr(step, "expected", None) == "refuted":
        raise ValueError("this step is a recorded mistake, so it cannot be a reference")
    term = step.right
    sources = named_sources(term)
    # Those of the left side are offered too if they can be, since code may follow either side.
    if all(map(_is_array, (both := named_sources(step.left - term)).values())):
        sources = both
    for name, source in sources.items():
        if not _is_array(source):
            raise ValueError(f"{name} is an unknown function of a real number, not an array")
    letters = map(chr, itertools.count(ord("A")))
    inputs = {name: _input(source, letters) for name, source in sources.items()}
    return Quantity(
        getattr(step, "label", "") or "the step",
        inputs,
        lambda case: Formula(term),
        partial(_reference, sources),
        partial(_cases, step, sources),
        least_eps=lambda case: _SERIES_EPS if has_series(term) else 0.0,
        shrinks=False,
    )


def _is_array(source: Source) -> bool:
    if isinstance(source, Term):
        return True
    has_real = any(param.domain.op == "interval" for param in source.params)
    return not has_real and not getattr(source, "depends", ())


def _input(source: Source, letters: Iterator[str]) -> Input:
    domain, axes = (source, 1) if isinstance(source, Term) else (source.domain, len(source.params))
    is_label = domain.op == "set" and domain.args[0] == NATURALS
    is_whole = domain.op == "values" and all(
        x.op == "num" and x.data.denominator == 1 for x in domain.args
    )
    kind = int if is_label or is_whole or domain.op == "range" else float
    return Input("".join(itertools.islice(letters, axes)), kind)


class _Balls(Tables):
    def __init__(self, given: dict[Source, Any], is_endless: bool, blur: float) -> None:
        self.blur = blur
        numbers = {s: blurred(x, blur) for s, x in given.items() if not getattr(s, "params", ())}
        super().__init__(given | numbers, is_endless)

    def lookup(self, symbol: Symbol, value: Callable[[Term], Any], *args: Any) -> Any:
        return blurred(super().lookup(symbol, value, *args), self.blur)


def _reference(sources: dict[str, Source], formula: Formula, case: Case) -> Any:
    term, given = formula.term, {source: case[name] for name, source in sources.items()}
    is_endless = has_series(term)
    try:
        if not is_endless and all(part.op not in _ANALYTIC for part in parts(term)):
            return Evaluator(_Balls(given, is_endless, BLUR), BLURRED).value(term)
        value = arb(Evaluator(_Balls(given, is_endless, 0)).value(term))
    except (Undefined, TooMuchWork, ValueError):
        return np.nan
    error = float(value.rad()) / np.finfo(float).eps
    return arb(value.mid(), BLUR * (_ANALYTIC_TERMS * (1 + abs(float(value))) + error))


def _cases(
    step: Step, sources: dict[str, Source], rng: np.random.Generator, eps: float
) -> Iterator[Case]:
    for level in _LEVELS:
        instance = Instance(int(rng.integers(2**32)), level)
        evaluator = Evaluator(instance, budget=_BUDGET)
        try:
            if meet(instance, step.facts, _BUDGET):
                gap = evaluator.value(step.left - step.right)
                if arb(gap).is_finite():
                    yield {name: _table(evaluator, source) for name, source in sources.items()}
        except (Undefined, TooMuchWork):
            continue


def _table(evaluator: Evaluator, source: Source) -> np.ndarray:
    """A sequence is as long as the part of it that the step reads."""
    if isinstance(source, Term):
        return np.array([float(x) for x in evaluator.members(source)])
    instance = evaluator.instance
    read = [at for symbol, at in instance.entries if symbol == source]
    axes: list[Any] = []
    for position, param in enumerate(source.params):
        if is_finite(param.domain):
            axes.append(evaluator.members(param.domain))
        else:
            first = evaluator.value(param.domain.args[0])
            axes.append(range(first, max((at[position] for at in read), default=first) + 1))
    entries = [instance.lookup(source, evaluator.value, *at) for at in itertools.product(*axes)]
    return np.array([float(x) for x in entries]).reshape([len(axis) for axis in axes])
