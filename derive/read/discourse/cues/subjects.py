"""Which symbols a word is about."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

from derive.read.discourse.sentences import MARK, Mention
from derive.read.discourse.words import (
    APART,
    LINKING,
)
from derive.read.meaning.names import is_reference, read_name
from derive.read.meaning.trees import (
    factors,
    inside,
    is_constant,
    items,
)
from derive.read.meaning.usage import Usage
from derive.read.syntax import Node

_GLOSSED = rf"{MARK.pattern}(?: \([a-z -]+\))?"
RUN = re.compile(rf"{_GLOSSED}(?:\s*(?:,|and|, and|or|和|与|、)\s*{_GLOSSED}){{0,20}}")
_AND_NAMED = re.compile(r",? and (?:[a-z-]+ ){1,3}")


def subject_of(text: str, cue: re.Match[str], names: Callable[[str], list[str]]) -> str:
    """The marks that a word describes: "integers n, m" or "n and m are integers"."""
    following = RUN.search(text, cue.end())
    gap = text[cue.end() : following.start()] if following else ""
    if following and len(gap.split()) <= 3 and not APART.search(gap) and names(following[0]):
        is_singular = re.search(r"\b(?:an?|one) (?:\w+ )?$", text[: cue.start()]) is not None
        return following[0].partition("\ue001")[0] + "\ue001" if is_singular else following[0]
    runs = [run for run in RUN.finditer(text, 0, cue.start()) if names(run[0])]
    if not runs:
        return ""
    gap = text[runs[-1].end() : cue.start()]
    if re.search(r"\band (?:is|are) $", gap):  # "X has mean m and is ..."
        return runs[0][0]
    is_owner = len(runs) > 1 and text[runs[-2].end() : runs[-1].start()].strip() in ("of", "of the")
    if is_owner and (verb := re.search(r"\b(?:is|are)\b", gap)):
        # "the errors e of k models are ...", or "the entries of x are ..."
        return runs[-2 if verb.start() > 1 else -1][0]
    is_described = not gap.strip() or bool(LINKING.match(gap))
    is_described = is_described and not re.search("\ue001 (?:is|are) ", gap)
    if is_described and len(gap.split()) <= 12 and not re.search(r"\b(?:of|then)\b.*\bthe\b", gap):
        last = runs[-1][0]
        between = text[runs[-2].end() : runs[-1].start()] if len(runs) > 1 else ""
        if gap.startswith(" are ") and len(names(last)) == 1 and _AND_NAMED.fullmatch(between):
            return runs[-2][0] + last  # "precision P and recall R are ..."
        return "\ue000" + last.rpartition("\ue000")[2] if gap.startswith(" is ") else last
    return ""


def named(marks: str, mentions: list[Mention], usage: Usage) -> Iterator[tuple[str, Node]]:
    """The symbols that some formulas introduce, as in `x`, `a, b > 0` or `q(x)`."""
    for number in MARK.findall(marks):
        mention = mentions[int(number)]
        for chain in mention.formula.chains if mention.block.kind != "display" else ():
            is_range = all(sign.text in ("<", "<=", ">", ">=") for sign in chain.signs)
            for side in chain.sides if is_range else chain.sides[:1]:
                for item in items(inside(side)):
                    first, *rest = factors(item)
                    if is_reference(first) and all(part.text == "()" for part in rest):
                        name = read_name(first, usage)
                        if name.power is None or name.power.kind == "number":
                            yield name.label, item


def values_of(text: str, mentions: list[Mention]) -> list[Node]:
    """What the first run of formulas is about: the p of `0 < p < 1`."""
    run = RUN.search(text)
    chains = (mentions[int(at)].formula.chains for at in MARK.findall(run[0] if run else ""))
    return [min(own[0].sides, key=is_constant) for own in chains if own]
