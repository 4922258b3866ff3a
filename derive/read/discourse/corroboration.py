"""A counterexample needs a second witness where the text may assume more than could be read.

That is so throughout a document that is only partly understood, or in which more fails than holds.
A step there is still called wrong if it looks like a slip: it is plain arithmetic, or mending a
typo makes it hold, or its chain is back on course a few lines later.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from difflib import SequenceMatcher

from derive.read.discourse import assumptions, trust
from derive.read.discourse.forms import VALUE_LETTERS
from derive.read.discourse.traits import is_closed
from derive.read.discourse.trials import Trial, try_readings
from derive.read.discourse.walk import Entry
from derive.read.meaning.trees import Unclear
from derive.results import Result
from derive.terms import Definition, Random, Variable

# A document is partly understood if this many of its claims, and this share, are undecided.
MANY, SHARE = 3, 0.05
# With fewer claims than this, only the displayed ones are counted.
SHORT = 10
# With this many relations the share alone counts, and so does a third of the claims failing.
LONG = 25
DETOUR = 3
# A typo is at most so many tokens, in a step with so many parts that no edit mends it by luck.
TYPO, SUBSTANTIAL = 2, 25
_TOKEN = re.compile(r"\\[a-zA-Z]+|[^\s{}^\\,]")


@dataclass(frozen=True)
class Grasp:
    """How well a document was understood."""

    # Much of it is undecided.
    is_partial: bool
    # How many mistakes and undecided steps it has, if they outnumber the confirmed ones.
    troubles: int

    @classmethod
    def of(cls, results: list[Result]) -> Grasp:
        confirmed = sum(r.verdict in ("proved", "tested") for r in results)
        troubles = sum(r.verdict in ("refuted", "open") and not r.same_mistake for r in results)
        return cls(_is_partly_understood(results), troubles * (troubles > confirmed))


def _is_partly_understood(results: list[Result]) -> bool:
    claims = [r for r in results if r.verdict != "given"]
    if len(claims) < SHORT:
        claims = [result for result in claims if result.place and result.place.display]
    undecided = sum(result.verdict == "open" for result in claims)
    if len(results) < LONG:
        return undecided >= MANY and undecided >= SHARE * len(claims)
    failing = sum(result.verdict == "refuted" for result in results)
    return undecided >= SHARE * len(claims) or 3 * failing > len(claims)


def detours(entries: list[Entry], results: list[Result], seed: int) -> list[range]:
    """The runs of links, each starting at a refuted one, whose two ends agree after all."""
    found: list[range] = []
    for first, result in enumerate(results):
        if result.verdict != "refuted" or (found and first in found[-1]):
            continue
        for last in range(first + 1, min(first + DETOUR, len(entries))):
            trial = entries[last].outcome.trial
            if trial is None or entries[last].link.left is not entries[last - 1].link.right:
                break
            relations = {entry.link.sign.text for entry in entries[first : last + 1]}
            if results[last].verdict in ("proved", "tested") or len(relations - {"="}) > 1:
                continue
            relation = max(relations, key=lambda sign: sign != "=").replace("approx", "~")
            whole = replace(trial.claim, left=entries[first].link.left, relation=relation)
            if relation != ":=" and try_readings(whole, seed).holds:
                found.append(range(first, last + 1))
                break
    return found


def missing(result: Result, entry: Entry, grasp: Grasp, is_detour: bool) -> Unclear | None:
    """Why a refutation cannot stand, if it needs a second witness and has none."""
    trial, setting = entry.outcome.trial, entry.link.setting
    assert trial is not None
    if is_detour or "claim" in setting.roles:
        return None
    if grasp.is_partial and _may_be_a_variant(entry, trial):
        return Unclear("it differs from an earlier definition, which it may replace", None, "claim")
    if _is_typo(result, entry):
        return None
    doubt = trust.reservation(trial, setting) if trial.failure else None
    is_wary = grasp.is_partial and not _is_identity(result)
    is_wary |= grasp.troubles >= (MANY if result.fix else 2) and _is_interpreted(result)
    if doubt is None and is_wary and not trust.is_arithmetic(result):
        doubt = Unclear(
            "it fails as read, but the text may assume more than it says", None, "claim"
        )
    return doubt


def _may_be_a_variant(entry: Entry, trial: Trial) -> bool:
    """A lone equation for one of the text's own names: a special case, or another version."""
    claim = trial.claim
    name = assumptions.subject(claim.left, claim.usage)
    if name is None or entry.link.setting.is_chained or claim.relation != "=":
        return False
    is_standard = claim.usage.is_rl and name.base in VALUE_LETTERS | {"G"}
    return not is_standard and name.label in claim.context.definitions and not is_closed(trial)


def _is_interpreted(result: Result) -> bool:
    """Whether it rests on definitions or distributions, which is where a text is misread."""
    assert result.step is not None
    parts = (part.data for side in (result.step.left, result.step.right) for part in side.walk())
    return any(isinstance(x, Definition | Random) or trust.is_table(x) for x in parts)


def _is_identity(result: Result) -> bool:
    """Whether it only rearranges the same few numbers, and so owes nothing to the text."""
    step = result.step
    if step is None or step.relation != "=" or step.left.free != step.right.free:
        return False
    is_conditional = bool(step.facts or (result.fix and result.fix.hypothesis))
    return not is_conditional and all(isinstance(symbol, Variable) for symbol in step.left.free)


def _is_typo(result: Result, entry: Entry) -> bool:
    """Whether a few tokens mend it. Nearly any edit can mend a bound, so there it shows nothing."""
    fix = result.fix
    if fix is None or fix.span is None or fix.replacement is None or result.place is None:
        return False
    start, end = fix.span.start, fix.span.end
    if entry.link.sign.text[0] in "<>" or start == result.place.sign or start.line != end.line:
        return False
    line = entry.block.source.line(start.line)
    old, new = map(_TOKEN.findall, (line[start.column - 1 : end.column - 1], fix.replacement))
    edits = [op for op in SequenceMatcher(None, old, new, False).get_opcodes() if op[0] != "equal"]
    size = sum(1 for side in (entry.link.left, entry.link.right) for _ in side.walk())
    changed = sum(max(b - a, d - c) for _, a, b, c, d in edits)
    if len(old) == len(new):
        changed = min(changed, sum(x != y for x, y in zip(old, new, strict=True)))
    is_reordered = sorted(filter(_is_content, old)) == sorted(filter(_is_content, new))
    return (changed <= TYPO or is_reordered) and size >= SUBSTANTIAL


def _is_content(token: str) -> bool:
    return token not in "()[]+-" and not token.startswith(("\\left", "\\right", "\\big", "\\Big"))
