"""What a sentence's words say about the symbols next to them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from derive.read.discourse.cues.laws import with_laws, with_moments
from derive.read.discourse.cues.ranges import (
    with_choices,
    with_comparisons,
    with_ranges,
    with_sizes,
)
from derive.read.discourse.cues.subjects import RUN, named, subject_of
from derive.read.discourse.sentences import Mention
from derive.read.discourse.words import KINDS, roles_of
from derive.read.meaning.context import Context
from derive.read.meaning.functions import LOG_BASE
from derive.read.meaning.usage import Usage

_NEGATION = re.compile(
    r"(?:\bnot|n't|\bnever|\bno longer|\bwithout|\bне)\W+(?:\w+\W+){0,2}$|[不非未].{0,4}$",
    re.IGNORECASE,
)


def describe(text: str, mentions: list[Mention], context: Context, usage: Usage) -> Context:
    """The context once a sentence's words have been taken in."""
    found = roles_of(text)
    if "natural_log" in found:
        context = replace(context, settled={**context.settled, LOG_BASE: "e"})
    if "binary_log" in found:
        context = replace(context, settled={}).with_kind(["log"], "binary")
    described = list(_described(text, mentions, usage))
    for kind, labels in described:
        if kind == "real" and labels:
            ranges = {label: r for label, r in context.ranges.items() if label not in labels}
            kinds = {label: k for label, k in context.kinds.items() if label not in labels}
            context = replace(context, ranges=ranges, kinds=kinds)
    for kind, labels in described:
        is_introduced = "define" in found and kind in ("distribution", "arbitrary", "real")
        context = _with_kind(context.afresh(labels) if is_introduced else context, kind, labels)
    for learn in (with_choices, with_ranges, with_comparisons, with_sizes, with_laws, with_moments):
        context = learn(text, mentions, context, usage)
    return context


def _described(text: str, mentions: list[Mention], usage: Usage) -> Iterator[tuple[str, list[str]]]:
    def names(marks: str) -> list[str]:
        return [label for label, _ in named(marks, mentions, usage)]

    for kind, pattern in KINDS.items():
        for cue in pattern.finditer(text):
            before, after = text[: cue.start()], text[cue.end() :]
            if kind == "fixed":
                yield kind, names(before)[-2 if "与" in before else -1 :][:1]
            elif _NEGATION.search(before[-40:]):
                continue
            elif kind == "logistic":
                yield kind, ["\\sigma"]
            elif kind == "independent" and after.startswith((" of", " от")):
                others = names(found[0] if (found := RUN.search(after)) else "")
                own = names(subject_of(text, cue, names)) or names(before)[-1:]
                yield from ((kind, [label, other]) for label in own for other in others)
            elif kind in ("independent", "pairwise", "iid", "dependent", "centred"):
                labels = names(subject_of(text, cue, names))
                is_alone = len(labels) == 1 and labels[0] not in usage.indexed
                if not labels or (is_alone and kind == "independent"):
                    labels = [label for label in names(text) if label in (*"XYZWxyzw", *labels)]
                    labels += ["something"] * (
                        kind != "centred" and len(set(labels)) < 1 + is_alone
                    )
                yield kind, labels
            else:
                marks = subject_of(text, cue, names)
                is_loose = kind == "special" and (
                    not marks or cue[0].startswith(("same", "common", "equal", "with"))
                )
                yield kind, names(before if is_loose else marks)


def _with_kind(context: Context, kind: str, labels: list[str]) -> Context:
    if kind == "dependent":
        kept = (
            group
            for group in context.independent
            if labels != ["something"] and len(group & set(labels)) < min(2, len(labels))
        )
        return replace(context, independent=tuple(kept))
    if kind in ("independent", "iid"):
        context = replace(context, independent=(*context.independent[-20:], frozenset(labels)))
    return context.with_kind(labels, kind)
