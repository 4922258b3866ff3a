"""Test vectors in JSON for implementations in other languages, and the grading of their answers.

A file holds all that grading needs, so it is graded alike by every later release.
"""

import json
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from derive.oracle.calling import Fault, as_array
from derive.oracle.compare import judge
from derive.oracle.errors import unknown
from derive.oracle.precision import precision
from derive.oracle.quantities import named
from derive.oracle.trial import Trial, size

FORMAT, VERSION = "derive-vectors", 1
# JSON has no such numbers. JavaScript's `Number` and Python's `float` read these strings.
_SPELT = ("NaN", "Infinity", "-Infinity")


def write(
    quantity: str,
    conventions: Mapping[str, Any] | None = None,
    dtype: Any = "float64",
    seed: int = 0,
    extra: Collection[str] = (),
) -> str:
    """The file's text, with one case a line. `extra` adds optional inputs and views by name."""
    target = named(quantity)
    for name in extra:
        if name not in (offered := [*target.inputs, *target.views]):
            raise unknown("input", name, offered)
    trial = Trial.of(target, precision(dtype), conventions or {}, extra)
    usual = [n for n, spec in target.inputs.items() if not spec.optional or n not in trial.pins]
    names = [*(name for name in usual if name not in target.fixed), *extra]
    lines = []
    for case in sorted(trial.cases(seed), key=size):
        if expected := trial.expected(case):
            tolerance = expected.tolerance(trial.precision.eps)
            entry = {
                "inputs": {name: _spell(x) for name, x in trial.shown(case, names).items()},
                "expected": _spell(expected.values),
                "tolerance": _spell(tolerance),
                "failure": expected.check,
            }
            lines.append(json.dumps(entry))
    if not lines:
        raise ValueError(f"{quantity} is defined at none of the inputs")
    head = {
        "format": FORMAT,
        "version": VERSION,
        "quantity": quantity,
        "convention": {**trial.conventions, **trial.pins},
        "dtype": trial.precision.name,
        "seed": seed,
        "formula": trial.formula.lines(),
    }
    fields = [f"{json.dumps(key)}: {json.dumps(value)}" for key, value in head.items()]
    return "{\n" + ",\n".join([*fields, '"cases": [\n' + ",\n".join(lines)]) + "\n]\n}\n"


def _spell(value: Any) -> Any:
    value = value.tolist() if isinstance(value, np.ndarray) else value
    if isinstance(value, list):
        return [_spell(entry) for entry in value]
    return json.dumps(value) if isinstance(value, float) and not np.isfinite(value) else value


@dataclass(frozen=True)
class Failure:
    index: int
    fault: Fault
    inputs: Any
    expected: Any
    actual: Any


@dataclass(frozen=True)
class Grade:
    quantity: str
    cases: int
    failures: tuple[Failure, ...]

    def lines(self) -> list[str]:
        """The first failure of each kind, which is its smallest, and a count."""
        firsts = {failure.fault.kind: failure for failure in reversed(self.failures)}
        lines = []
        for failure in sorted(firsts.values(), key=lambda failure: failure.index):
            lines.append(f"case {failure.index}: {failure.fault}")
            for part in ("inputs", "expected", "actual"):
                lines.append(f"  {part + ':':<10}{json.dumps(getattr(failure, part))}")
        passed = self.cases - len(self.failures)
        return [*lines, f"{self.quantity}: {passed} of {self.cases} cases passed"]


def grade(vectors: str | bytes, outputs: str | bytes) -> Grade:
    """Judge a JSON list with one answer a case. A malformed file raises `ValueError`."""
    file, answers = _load("vectors", vectors), _load("outputs", outputs)
    if _field(file, "vectors", "format", str) != FORMAT:
        raise ValueError(f"vectors: format must be {FORMAT!r}")
    if (version := _field(file, "vectors", "version", int)) != VERSION:
        raise ValueError(f"vectors: version is {version}, but this release reads version {VERSION}")
    quantity, cases = (
        _field(file, "vectors", "quantity", str),
        _field(file, "vectors", "cases", list),
    )
    if not cases:
        raise ValueError("vectors: cases is empty")
    if not isinstance(answers, list) or len(answers) != len(cases):
        found = f"has {len(answers)} entries" if isinstance(answers, list) else "is not a list"
        raise ValueError(f"outputs: it {found}, but there are {len(cases)} cases to answer")
    failures = []
    for index, (case, answer) in enumerate(zip(cases, answers, strict=True)):
        place = f"vectors: cases[{index}]"
        inputs, check = _field(case, place, "inputs", dict), _field(case, place, "failure", str)
        expected, tolerance = (_array(case, place, name) for name in ("expected", "tolerance"))
        if not np.isfinite(expected).all():
            raise ValueError(f"{place}.expected must be finite")
        if tolerance.shape != expected.shape or not (tolerance >= 0).all():
            raise ValueError(f"{place}.tolerance must be shaped like expected, and not negative")
        try:
            if isinstance(answer, dict) and "error" in answer:
                raise Fault("exception", str(answer["error"]))
            judge(as_array(_numbers(answer, f"outputs: [{index}]")), expected, tolerance, check)
        except Fault as fault:
            failures.append(Failure(index, fault, inputs, case["expected"], answer))
    return Grade(quantity, len(cases), tuple(failures))


def _load(place: str, text: str | bytes) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"{place}: not JSON: {error}") from None


def _field(owner: Any, place: str, name: str, kind: type = object) -> Any:
    if not isinstance(owner, dict):
        raise ValueError(f"{place} must be an object")
    if name not in owner:
        raise ValueError(f"{place} has no {name!r}")
    if kind is not object and type(owner[name]) is not kind:
        raise ValueError(f"{place}: {name} must be of type {kind.__name__}")
    return owner[name]


def _array(case: Any, place: str, name: str) -> np.ndarray:
    try:
        return as_array(_numbers(_field(case, place, name), f"{place}.{name}"))
    except Fault:
        raise ValueError(f"{place}.{name} is ragged") from None


def _numbers(value: Any, place: str, depth: int = 0) -> Any:
    """JavaScript writes a NaN as null."""
    if isinstance(value, list) and depth < 8:
        return [_numbers(entry, f"{place}[{at}]", depth + 1) for at, entry in enumerate(value)]
    if value is None:
        return np.nan
    if type(value) not in (int, float) and value not in _SPELT:
        raise ValueError(f"{place} is not a number")
    return float(str(value))
