"""Whether an estimator is unbiased, decided exactly by calling it on every trajectory."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import DTypeLike

from derive.oracle.calling import Caller
from derive.oracle.errors import unknown
from derive.oracle.tabular import entries
from derive.oracle.tabular.calls import EstimatorMismatch, answer
from derive.oracle.tabular.entries import Table
from derive.oracle.tabular.problems import MAX_CALLS, Problem, problems
from derive.oracle.tabular.targets import MISTAKES, TARGETS, Target

Verdict = Literal["unbiased", "right up to a factor", "wrong in direction", "biased"]


@dataclass(frozen=True)
class Finding:
    """The estimator on one problem. `variance` is summed over the entries."""

    problem: Problem
    mean: Table
    variance: float
    exact: Table
    tolerance: float

    def factor(self, exact: Table) -> float | None:
        """The number by which the mean is a multiple of this, if there is one."""
        if abs(self.mean - exact).max() <= self.tolerance:
            return 1.0
        if not exact.any() or abs(self.mean).max() <= self.tolerance:
            return None
        factor = float((self.mean * exact).sum() / (exact * exact).sum())
        return factor if abs(self.mean - factor * exact).max() <= self.tolerance else None

    @property
    def verdict(self) -> Verdict:
        factor = self.factor(self.exact)
        if factor == 1:
            return "unbiased"
        # Any number is a multiple of any other.
        if not self.mean.ndim:
            return "biased"
        return "right up to a factor" if factor and factor > 0 else "wrong in direction"

    def __str__(self) -> str:
        factor = self.factor(self.exact) if self.mean.ndim else None
        times = f" ({factor:.6g} times the target)" if factor not in (None, 1) else ""
        return f"{self.problem}: {self.verdict}{times}, variance {self.variance:.4g}"


@dataclass(frozen=True)
class Unbiasedness:
    findings: tuple[Finding, ...]

    @property
    def worst(self) -> Finding:
        """The smallest problem with the worst verdict."""
        rank = {"unbiased": 0, "right up to a factor": 1}
        return max(self.findings, key=lambda finding: rank.get(finding.verdict, 2))

    @property
    def verdict(self) -> Verdict:
        return self.worst.verdict

    @property
    def variance(self) -> float:
        """The mean over the problems. They are fixed, so estimators can be ranked by it."""
        return float(np.mean([finding.variance for finding in self.findings]))

    def __str__(self) -> str:
        return "\n".join([self.verdict, *(f"  {finding}" for finding in self.findings)])


def check_unbiased(
    estimator: Callable[..., Any],
    target: str = "return",
    *,
    gradient: bool = True,
    group: int | None = None,
    horizon: int | None = None,
    dtype: DTypeLike = "float64",
) -> Unbiasedness:
    """Assert that the estimator's mean is the target's gradient by `logits`, or else its value.

    It sees one trajectory of a tabular softmax policy, or with `group` that many from one first
    state, as rows. `horizon` fixes their length.
    """
    __tracebackhide__ = True
    if target not in TARGETS:
        raise unknown("target", target, TARGETS)
    if np.dtype(dtype) not in (np.float32, np.float64):
        raise ValueError(f"dtype is {dtype!r}, but must be float64 or float32")
    for name, value in (("group", group), ("horizon", horizon)):
        entries.count(name, 1 if value is None else value, 1)
    findings = tuple(
        _enumerate(estimator, problem, _exact(TARGETS[target], problem, gradient), group, dtype)
        for problem in problems(horizon, group)
    )
    if not findings:
        raise ValueError(f"this group and horizon need over {MAX_CALLS:,} calls on every problem")
    report = Unbiasedness(findings)
    if report.verdict != "unbiased":
        raise EstimatorMismatch(
            "\n".join(_explain(report, target, gradient)), report.verdict, report
        )
    return report


def _exact(target: Target, problem: Problem, gradient: bool) -> Table:
    return np.asarray(target(problem)[gradient])


def _enumerate(
    function: Callable[..., Any], problem: Problem, exact: Table, group: int | None, dtype: Any
) -> Finding:
    chances, groups = zip(*problem.groups(group or 1), strict=True)
    names = problem.inputs(groups[0], dtype)
    caller = Caller(function, names, usual=names)
    calls = (problem.inputs(paths if group else paths[0], dtype) for paths in groups)
    estimates = np.array([answer(caller, inputs, exact.shape) for inputs in calls])
    mean = np.average(estimates, axis=0, weights=chances)
    variance = np.average((estimates - mean) ** 2, axis=0, weights=chances).sum()
    # Half the digits leaves room for an estimator that differentiates numerically. A large
    # baseline costs rounding error only, so it cannot hide a bias.
    epsilon = float(max(np.finfo(dtype).eps, np.finfo(estimates.dtype).eps))
    size = np.average(abs(estimates), axis=0, weights=chances).max()
    tolerance = np.sqrt(epsilon) * abs(exact).max() + 64 * epsilon * max(size, 1)
    return Finding(problem, mean, float(variance), exact, float(tolerance))


def _explain(report: Unbiasedness, target: str, gradient: bool) -> Iterator[str]:
    worst, of = report.worst, "gradient" if gradient else "value"
    yield f"as an estimator of the {of} of {target!r}, it is {report}"
    yield f"where {worst.problem} and logits = {worst.problem.logits.tolist()}:"
    yield f"  expected {worst.exact.round(6).tolist()}"
    yield f"  its mean {worst.mean.round(6).tolist()}"
    others = {f"it is unbiased for target={name!r}": known for name, known in TARGETS.items()}
    for description, known in (others | MISTAKES).items():
        factor = _common_factor(report.findings, known, gradient)
        if factor == 1:
            yield f"note: {description}"
        elif factor == -1:
            yield f"note: with its sign changed (a loss?), {description}"
    if all(abs(f.mean - f.exact).max() < 1e-5 for f in report.findings):
        yield 'note: it is off by very little. If it computes in float32, pass dtype="float32"'
    short = [f.verdict == "unbiased" for f in report.findings if f.problem.horizon == 1]
    if short and all(short):
        yield "note: it is unbiased on one-step problems, and `horizon=1` tests only those"


def _common_factor(findings: Sequence[Finding], target: Target, gradient: bool) -> int | None:
    exacts = [_exact(target, finding.problem, gradient) for finding in findings]
    for sign in (1, -1):
        if all(f.factor(sign * exact) == 1 for f, exact in zip(findings, exacts, strict=True)):
            return sign
    return None
