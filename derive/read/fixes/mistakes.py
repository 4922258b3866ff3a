"""Which line of a chain to blame, and giving each refuted result its fix."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from derive.read.discourse.dialect import Spelling
from derive.read.discourse.trials import Trial
from derive.read.discourse.walk import Entry
from derive.read.fixes.bench import guarded
from derive.read.fixes.search import Mistake, Repair, suggest
from derive.read.fixes.spelling import Manuscript
from derive.read.parse import Macros
from derive.results import Result


def with_fixes(
    entries: Sequence[Entry],
    results: Sequence[Result],
    macros: Macros,
    letters: Spelling,
    seed: int,
    is_wary: bool,
) -> Iterator[Result]:
    """A document's results. Two links that one line breaks share the edit that mends both."""
    trials = [trial for entry in entries if (trial := entry.outcome.trial) and trial.holds]
    confirmed = {id(trial.claim.right) for trial in trials if trial.claim.relation == "="}
    conventions = _conventions(trials)
    repair: Repair | None = None
    for at, (entry, result) in enumerate(zip(entries, results, strict=True)):
        if result.verdict == "refuted" and not result.same_mistake:
            is_shared = any(other.same_mistake for other in results[at + 1 : at + 2])
            following = entries[at + 1].outcome.trial if is_shared else None
            is_elsewhere = entry.left_block.source is not entry.block.source
            spares_left = is_shared or is_elsewhere or id(entry.link.left) in confirmed
            around = (*entries[max(0, at - 2) : at], *entries[at + 1 : at + 2])
            nearby = [other.link.right for other in around]
            blocks = entry.left_block, entry.block
            manuscripts = [Manuscript(block, macros, letters) for block in blocks]
            mistake = Mistake(
                entry, manuscripts, following, spares_left, conventions, nearby, is_wary
            )
            repair = guarded(partial(suggest, mistake, seed))
        yield _repaired(result, repair) if repair and result.verdict == "refuted" else result


def _conventions(trials: list[Trial]) -> dict[str, str]:
    """The answers under which the document's other steps hold."""
    return {
        question.text: answer
        for trial in trials
        for question, answer in trial.attempts[-1].departures
        if not question.local and not question.is_unusual(answer)
    }


def _repaired(result: Result, repair: Repair) -> Result:
    """The underline moves to the edited part, if that is on the line that the result shows."""
    (fix, span), place = repair, result.place
    if span and place and span.start.line == place.span.start.line and not result.same_mistake:
        place = replace(place, span=span)
    return replace(result, fix=fix, place=place)
