"""A claim tried under each of its readings, and the vote that gives a section one reading."""

from __future__ import annotations

from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal

from derive.evaluate import Evidence
from derive.judge.verdict import weigh
from derive.read.meaning.reader import CIRCULAR, Question
from derive.read.meaning.steps import SLIPS, UNFORESEEN, Claim, Reading, read_claim
from derive.results import Result

MAX_READINGS = 20
CLAIM_WORK = 200_000
MAX_DEPARTURES = 3
Standing = Literal["accepted", "alone", "unsupported", "outvoted"]


@dataclass(frozen=True)
class Attempt:
    answers: Mapping[str, str]
    reading: Reading
    # None if the claim cannot be read this way.
    result: Result | None
    work: int = 0

    @property
    def holds(self) -> bool:
        return self.result is not None and self.result.verdict in ("proved", "tested")

    @property
    def fails(self) -> bool:
        return self.result is not None and self.result.verdict == "refuted"

    @property
    def departures(self) -> list[tuple[Question, str]]:
        return [(q, a) for q, a in self.reading.reader.asked.items() if a != q.options[0]]


@dataclass(frozen=True)
class Trial:
    """The attempts in order, the usual reading first. Only the last one can hold."""

    claim: Claim
    attempts: tuple[Attempt, ...]
    # Readings were left when the work allowed for one claim ran out.
    is_cut_short: bool = False

    @property
    def holds(self) -> bool:
        return self.attempts[-1].holds

    @property
    def failure(self) -> Attempt | None:
        """The failing attempt that makes the most of what the text says."""
        failing = [attempt for attempt in self.attempts if attempt.fails]
        return min(failing, key=_vagueness, default=None)

    @property
    def unfinished(self) -> Attempt | None:
        """A reading that the text supports, and under which the claim could not be decided."""
        failure = self.failure
        undecided = (
            a
            for a in self.attempts
            if not a.fails and not a.holds and str(a.reading.obstacle) != CIRCULAR
        )
        return next((a for a in undecided if failure and _vagueness(a) < _vagueness(failure)), None)


def _vagueness(attempt: Attempt) -> tuple[int, int]:
    informed = sum(question.informed == answer for question, answer in attempt.departures)
    return -informed, len(attempt.departures)


def attempt(claim: Claim, answers: Mapping[str, str], seed: int) -> Attempt:
    reading = read_claim(claim, answers)
    if reading.step is None:
        return Attempt(answers, reading, None)
    evidence = Evidence(reading.step, seed)
    try:
        result = weigh(evidence, "")
    except SLIPS as fault:
        result = Result("open", "", f"{UNFORESEEN} ({type(fault).__name__})", reading.step)
    if result.verdict == "proved" and reading.reader.is_special:
        result = replace(result, verdict="tested", proof=None, message="it holds in a special case")
    return Attempt(answers, reading, result, evidence.work)


def try_readings(claim: Claim, seed: int) -> Trial:
    """Depart from the usual reading one answer at a time, until the claim holds."""
    pending: deque[dict[str, str]] = deque([{}])
    seen = {frozenset[tuple[str, str]]()}
    attempts: list[Attempt] = []
    while pending and len(attempts) < MAX_READINGS:
        if sum(attempt.work for attempt in attempts) > CLAIM_WORK:
            return Trial(claim, tuple(attempts), is_cut_short=True)
        answers = pending.popleft()
        attempts.append(attempt(claim, answers, seed))
        if attempts[-1].holds:
            break
        for question in attempts[-1].reading.reader.asked if len(answers) < MAX_DEPARTURES else ():
            for option in question.options[1:] if question.text not in answers else ():
                other = {**answers, question.text: option}
                is_rare = question.is_unusual(option) and len(other) > 1
                is_rare |= any(map(_is_rare, attempts[-1].departures))
                if frozenset(other.items()) not in seen and not is_rare:
                    seen.add(frozenset(other.items()))
                    pending.append(other)
    return Trial(claim, tuple(attempts))


def _is_rare(departure: tuple[Question, str]) -> bool:
    return departure[0].is_unusual(departure[1])


def standing(trial: Trial, section: list[Trial], seed: int) -> Standing:
    """How well the rest of the section supports the reading under which a claim holds."""
    found: set[Standing] = set()
    for question, answer in trial.attempts[-1].departures:
        voters = [t for t in section if t.holds and question in t.attempts[-1].reading.reader.asked]
        allies = [t for t in voters if (question, answer) in t.attempts[-1].departures]
        others = [t for t in voters if not any(t is ally for ally in allies)][:8]
        dissent = (
            attempt(t.claim, {**t.attempts[-1].answers, question.text: answer}, seed)
            for t in others
        )
        if not question.local and sum(other.fails for other in dissent) >= len(allies):
            return "outvoted"
        if question.is_unusual(answer) and (question.local or len(allies) == 1):
            found.add("unsupported")
        elif len(allies) == 1 and not question.local and answer != question.informed:
            found.add("alone")
    return max(found, default="accepted")
