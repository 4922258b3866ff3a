"""`check`: try a function on a quantity's cases, and explain the first failure."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from derive.oracle.calling import Caller, Fault
from derive.oracle.compare import judge
from derive.oracle.errors import Mismatch
from derive.oracle.precision import FLOAT32, precision
from derive.oracle.quantities import named
from derive.oracle.quantity import Case
from derive.oracle.rivals import rivals
from derive.oracle.shrink import shrink
from derive.oracle.steps import from_step
from derive.oracle.trial import Trial, size
from derive.terms import Step

# A rival explanation must hold on the failing case and on every case up to this size.
_SMALL = 24


def check(
    fn: Callable[..., Any],
    quantity: str | Step,
    *,
    dtype: Any = "float64",
    seed: int = 0,
    inputs: Mapping[str, Any] | None = None,
    **conventions: Any,
) -> int:
    """Raise `Mismatch` unless `fn` computes the quantity, or the right side of a derivation's step.

    `fn` asks for its inputs by parameter name. Other keywords choose conventions, or hold an input
    at one value. `inputs` replays a single case. The result is the number of cases that passed.
    """
    __tracebackhide__ = True
    target = from_step(quantity) if isinstance(quantity, Step) else named(quantity)
    usual = [name for name, spec in target.inputs.items() if not spec.optional]
    caller = Caller(fn, [*target.inputs, *target.views], target.conventions, usual)
    trial = Trial.of(target, precision(dtype), conventions, caller.wanted)
    passed = 0
    for case in trial.cases(seed) if inputs is None else [trial.replayed(inputs)]:
        try:
            passed += _attempt(caller, trial, case)
        except Fault as first:
            case, fault = _smallest(caller, trial, case, first) if inputs is None else (case, first)
            name = getattr(fn, "__name__", "")
            call = [
                name if name.isidentifier() else "fn",
                repr(quantity) if isinstance(quantity, str) else "step",
                *(f"{key}={value!r}" for key, value in conventions.items()),
                f"dtype={trial.precision.name!r}",
            ]
            matches = _match(caller, trial, case, seed)
            raise _mismatch(caller, trial, case, fault, matches, call) from fault.__cause__
    if not passed:
        raise ValueError(f"{target.name} is defined at none of the inputs, so nothing was checked")
    return passed


def _attempt(caller: Caller, trial: Trial, case: Case) -> bool:
    """Whether the case counts: it does not where the quantity is undefined."""
    expected = trial.expected(case)
    if expected is None:
        return False
    actual, dtype = caller(trial.shown(case, caller.wanted))
    # JAX, and many buffers, work in float32 whatever they are given.
    eps = max(trial.precision.eps, FLOAT32.eps * (dtype == FLOAT32.name))
    judge(actual, expected.values, expected.tolerance(eps), expected.check)
    return True


def _smallest(caller: Caller, trial: Trial, case: Case, first: Fault) -> tuple[Case, Fault]:
    faults = [first]

    def still_fails(candidate: Case) -> bool:
        try:
            _attempt(caller, trial, candidate)
        except Fault as fault:
            if fault.kind == first.kind and type(fault.__cause__) is type(first.__cause__):
                faults.append(fault)
                return True
        return False

    return shrink(trial, case, still_fails), faults[-1]


def _match(caller: Caller, trial: Trial, failing: Case, seed: int) -> str | None:
    small = [case for case in trial.cases(seed) if size(case) <= _SMALL]
    ordinary = [case for case in small if not trial.quantity.special(case)]
    for description, rival in rivals(trial, caller.wanted):
        try:
            first = rival.settle(failing)
            if first is not None and _attempt(caller, rival, first):
                for case in filter(None, map(rival.settle, ordinary)):
                    _attempt(caller, rival, case)
                return description
        except Fault:
            continue
    return None


def _mismatch(
    caller: Caller, trial: Trial, case: Case, fault: Fault, matches: str | None, call: list[str]
) -> Mismatch:
    expected = trial.expected(case)
    assert expected is not None
    inputs = {name: x for name, x in trial.plain(case).items() if name not in trial.pins}
    shown = trial.shown(case, [*caller.wanted, *inputs])
    free = np.where(np.isinf(expected.terms), np.array(None), expected.values)
    results = {"expected": free, "actual": fault.actual}
    page = trial.formula.page
    written = repr(inputs).replace("-inf", "float('-inf')")
    lines = [
        f"{call[0]} fails {trial.quantity.name}: {fault}",
        *([f"it matches {matches}"] if matches else []),
        "smallest input:",
        *(f"  {name} = {_text(value)}" for name, value in shown.items()),
        *(f"{name + ':':<10}{_text(x)}" for name, x in results.items() if x is not None),
        f"formula (derive show {page.name}):" if page else "formula:",
        *(f"  {line}" for line in [*trial.formula.lines(), trial.quantity.note] if line),
        "replay:",
        f"  oracle.check({', '.join(call)}, inputs={written})",
    ]
    error = Mismatch("\n".join(lines))
    error.kind, error.matches, error.inputs = fault.kind, matches, inputs
    error.expected, error.actual = expected.values, fault.actual
    return error


def _text(value: Any) -> str:
    """Nested lists on one line, in the fewest digits that matter to a reader."""
    if isinstance(value, np.ndarray):
        value = value.tolist()
    if isinstance(value, list):
        return f"[{', '.join(map(_text, value))}]"
    return f"{value:.9g}" if isinstance(value, float) else "any" if value is None else str(value)
