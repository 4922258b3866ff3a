"""What checking a step yields. Plain data, which every report reads."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from derive.terms import Step

Verdict = Literal["proved", "tested", "refuted", "open", "given"]


class InternalError(Exception):
    """The witnesses disagree, so `derive` itself is at fault."""


@dataclass(frozen=True)
class Proof:
    rules: tuple[str, ...]
    conditions: tuple[str, ...] = ()


@dataclass(frozen=True)
class Counterexample:
    """The two sides' values where each (name, value) of `instance` holds. All are plain text."""

    left: str
    right: str
    instance: tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class MonteCarlo:
    """`term` is LaTeX. `trace` holds (draws so far, estimate, standard error), for plots."""

    term: str
    samples: int
    estimate: float
    standard_error: float
    exact: float
    interval: tuple[float, float]
    trace: tuple[tuple[int, float, float], ...] = ()


@dataclass(frozen=True, order=True)
class Position:
    """Lines and columns count from 1; in a notebook, within the cell."""

    line: int
    column: int


@dataclass(frozen=True)
class Span:
    """From `start` up to, and without, `end`."""

    start: Position
    end: Position


@dataclass(frozen=True)
class Place:
    """Where a step is: its relation sign, the text to underline, and that text's first line."""

    file: str
    sign: Position
    span: Span
    source_line: str
    display: bool
    cell: int | None = None


@dataclass(frozen=True)
class Fix:
    """A checked repair: text to put in place of a span, or a missing hypothesis."""

    span: Span | None = None
    replacement: str | None = None
    hypothesis: str | None = None
    # The edited symbol or call as it should read, for people.
    reads: str | None = None


@dataclass(frozen=True)
class Result:
    verdict: Verdict
    latex: str
    # Why it is open, what kind of given it is, or how it was tested.
    message: str = ""
    step: Step | None = None
    proof: Proof | None = None
    counterexample: Counterexample | None = None
    monte_carlo: MonteCarlo | None = None
    fix: Fix | None = None

    # From a derivation written in Python. `expected` is "refuted" for a recorded misprint.
    derivation: str | None = None
    reason: str = ""
    expected: Verdict | None = None

    # From a document.
    place: Place | None = None
    reading: tuple[str, ...] = ()
    # The step and its hypotheses as they were understood, in LaTeX.
    read_as: str | None = None
    assuming: tuple[str, ...] = ()
    # The comment that would settle an open step.
    declaration: str | None = None
    # The previous step is refuted too, and the line between them explains both.
    same_mistake: bool = False

    def annotated_latex(self) -> str:
        return rf"{self.latex} \qquad \textsf{{{self.verdict}}}"

    def _repr_latex_(self) -> str:
        return f"$${self.annotated_latex()}$$"
