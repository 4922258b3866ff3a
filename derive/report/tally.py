"""What a run amounts to: its mistakes, its counts and its exit status."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import get_args

from derive.batch.jobs import Problem
from derive.results import Result, Verdict

VERDICTS: tuple[Verdict, ...] = get_args(Verdict)
PASSED, FAILED, BAD_INPUT, INTERNAL_ERROR = range(4)


def fails(result: Result, strict: bool = False) -> bool:
    """A recorded misprint fails when it is not refuted, and any other step when it is."""
    if result.expected == "refuted":
        return result.verdict != "refuted"
    return result.verdict == "refuted" or (strict and result.verdict == "open")


def by_mistake(results: Iterable[Result]) -> Iterator[tuple[Result, list[Result]]]:
    """Each result, with the later refutations that the same mistake explains."""
    held: list[Result] = []
    for result in results:
        if held and not result.same_mistake:
            yield _merged(held)
            held = []
        if held or result.verdict == "refuted":
            held.append(result)
        else:
            yield result, []
    if held:
        yield _merged(held)


def _merged(results: list[Result]) -> tuple[Result, list[Result]]:
    fix = next((result.fix for result in results if result.fix), None)
    return replace(results[0], fix=fix), results[1:]


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


@dataclass
class Tally:
    """`unit` is what a job is called: a file or a derivation."""

    unit: str
    strict: bool = False
    jobs: int = 0
    verdicts: Counter[Verdict] = field(default_factory=Counter)
    mistakes: int = 0
    misprints: int = 0
    missed_misprints: int = 0
    sampled: int = 0
    failed: bool = False
    problems: list[Problem] = field(default_factory=list)

    def add(self, result: Result) -> None:
        self.verdicts[result.verdict] += 1
        self.failed |= fails(result, self.strict)
        self.sampled += result.monte_carlo is not None
        if result.expected == "refuted":
            self.misprints += result.verdict == "refuted"
            self.missed_misprints += result.verdict != "refuted"
        elif result.verdict == "refuted":
            self.mistakes += not result.same_mistake

    @property
    def status(self) -> int:
        if self.problems:
            return max(INTERNAL_ERROR if each.internal else BAD_INPUT for each in self.problems)
        return FAILED if self.failed else PASSED

    @property
    def scope(self) -> str:
        return f"{counted(self.verdicts.total(), 'step')} in {counted(self.jobs, self.unit)}"

    def remarks(self) -> list[str]:
        remarks = (
            (self.mistakes, counted(self.mistakes, "mistake")),
            (self.misprints, f"{counted(self.misprints, 'recorded misprint')} refuted as expected"),
            (self.missed_misprints, f"{counted(self.missed_misprints, 'misprint')} NOT refuted"),
            (self.sampled, f"{counted(self.sampled, 'step')} sampled"),
            (len(self.problems), f"{counted(len(self.problems), self.unit)} not fully checked"),
        )
        return [text for number, text in remarks if number]

    def summary(self) -> str:
        counts = ", ".join(f"{self.verdicts[verdict]:,} {verdict}" for verdict in VERDICTS)
        remarks = "; ".join(self.remarks())
        return f"{self.scope}: {counts}" + (f" ({remarks})" if remarks else "")
