"""One JSON object a step, and nothing else."""

from __future__ import annotations

import json
import math
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from derive.batch.jobs import Job
from derive.report.base import Report
from derive.results import Counterexample, MonteCarlo, Result


class JsonReport(Report):
    def section(self, job: Job, results: Iterator[Result]) -> None:
        for result in results:
            self.write(json.dumps(record(result)))


def record(result: Result) -> dict[str, Any]:
    fields: dict[str, Any] = {"verdict": result.verdict, "latex": result.latex}
    if place := result.place:
        fields |= {"file": place.file} | ({"cell": place.cell} if place.cell else {})
        fields |= {
            "line": place.sign.line,
            "column": place.sign.column,
            "display": place.display,
            "span": asdict(place.span),
            "read_as": result.read_as,
            "assuming": result.assuming,
            "reading": result.reading,
            "declaration": result.declaration,
            "same_mistake": result.same_mistake,
        }
    else:
        fields |= {
            "derivation": result.derivation,
            "reason": result.reason,
            "expected": result.expected,
            "monte_carlo": result.monte_carlo and _sampled(result.monte_carlo),
        }
    return fields | {
        "message": result.message,
        "proof": result.proof and asdict(result.proof),
        "counterexample": result.counterexample and _counterexample(result.counterexample),
        "fix": result.fix and asdict(result.fix),
    }


def _counterexample(found: Counterexample) -> dict[str, Any]:
    instance = [{"name": name, "value": value} for name, value in found.instance]
    return {"left": found.left, "right": found.right, "instance": instance}


def _sampled(sampled: MonteCarlo) -> dict[str, Any]:
    return {
        "term": sampled.term,
        "samples": sampled.samples,
        "estimate": _number(sampled.estimate),
        "standard_error": _number(sampled.standard_error),
        "exact": _number(sampled.exact),
        "interval": [_number(end) for end in sampled.interval],
    }


def _number(value: float) -> float | None:
    """JSON has no infinity."""
    return float(value) if math.isfinite(value) else None
