"""In a document that is only partly understood, a counterexample needs a second witness.

Such a text leans on things that it does not state in a form we can read, so a step may fail only
for want of them. It is still called wrong if it looks like a slip: it is plain arithmetic, or one
small edit mends it, or its chain is back on course a few lines later.
"""

from __future__ import annotations

from dataclasses import replace

from derive.read.discourse.trials import try_readings
from derive.read.discourse.walk import Entry
from derive.results import Result

# A document is partly understood if this many of its claims, and this share, are undecided.
MANY, SHARE = 3, 0.15
DETOUR = 3
MESSAGE = "it fails as we read it, but the text may assume more than it says"


def is_partly_understood(results: list[Result]) -> bool:
    claims = [result for result in results if result.verdict != "given"]
    undecided = sum(result.verdict == "open" for result in claims)
    return undecided >= MANY and undecided >= SHARE * len(claims)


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


def is_slip(at: int, result: Result, entry: Entry, runs: list[range]) -> bool:
    is_arithmetic = result.counterexample is not None and not result.counterexample.instance
    is_mended = result.fix is not None and result.fix.replacement is not None
    is_asked_for = "claim" in entry.link.setting.roles
    return is_arithmetic or is_mended or is_asked_for or any(at in run for run in runs)
