"""Ranges given in words: "between 0 and 1", "at least 2", "the temperature T"."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from derive.read.discourse import assumptions
from derive.read.discourse.cues.subjects import RUN, named
from derive.read.discourse.sentences import MARK, Mention
from derive.read.discourse.words import (
    CLAUSE,
    COMPARISONS,
    COUNTED,
    QUANTITIES,
    REWARDS,
)
from derive.read.meaning.context import Bound, Context, Range
from derive.read.meaning.names import Name, is_reference, read_name
from derive.read.meaning.trees import (
    EMPTY,
    ONE,
    bare,
    is_constant,
    items,
)
from derive.read.meaning.usage import Usage
from derive.read.meaning.variables import STANDARD_RANGES
from derive.read.syntax import Node

_ZERO = Node("number", "0")
_SIZES = {
    "positive": Range(Bound(_ZERO, True)),
    "fraction": Range(Bound(_ZERO, True), Bound(ONE, True)),
    "nonnegative": Range(Bound(_ZERO, False)),
    "probability": Range(Bound(_ZERO, False), Bound(ONE, False)),
    "count": Range(Bound(ONE, False)),
}
# These letters have their ranges already.
_STANDARD = frozenset({*STANDARD_RANGES, "\\gamma"})
_VALUE = rf"(?:{MARK.pattern}|(\d+))"
_CHOICE = re.compile(rf"{MARK.pattern} (?:[a-z]+ ){{1,4}}{_VALUE} or {_VALUE}")
_UNIT = re.compile(r"\bin the unit interval")
_WITHIN = re.compile(
    r"\b(?:(?:lies?|lying|is|are|be|values?|bounded|numbers?) (?:with)?in(?: the [a-z]+)?"
    rf"|between) {_VALUE}(?: and {_VALUE})?"
)


def with_choices(text: str, mentions: list[Mention], context: Context, usage: Usage) -> Context:
    """ "y is either -1 or 1" lists the values of y."""
    for cue in _CHOICE.finditer(text):
        elements = tuple(_value(cue, at, mentions) for at in (2, 4))
        for label, _ in named(cue[0][: cue.end(1) - cue.start() + 1], mentions, usage):
            if all(map(is_constant, elements)):
                kinds = {
                    **context.kinds,
                    label: context.kinds.get(label, frozenset()) - {"particular"},
                }
                ranges = {**context.ranges, label: Range(elements=elements)}
                context = replace(context, kinds=kinds, ranges=ranges)
    return context


def with_ranges(text: str, mentions: list[Mention], context: Context, usage: Usage) -> Context:
    """ "u and v lie in (0, 1]" and "rewards are between 0 and 1" give ranges."""
    for cue in (*_WITHIN.finditer(text), *_UNIT.finditer(text)):
        ends = [_value(cue, at, mentions) for at in (1, 3)] if cue.groups() else [_ZERO, ONE]
        ends = [end for end in ends if end != EMPTY]
        where = ends[0] if len(ends) == 1 else Node("group", "[]", (Node("list", ",", (*ends,)),))
        clause = CLAUSE.split(text[: cue.start()])[-1]
        labels = [label for label, _ in named(clause, mentions, usage)]
        labels = ["r", "R"] if REWARDS.search(text[: cue.start()]) else labels
        if where.kind == "group":
            context = assumptions.member(
                [x for x in labels if x not in context.laws], where, context
            )
    return context


def with_comparisons(text: str, mentions: list[Mention], context: Context, usage: Usage) -> Context:
    """ "x is greater than one" bounds x."""
    for sign, pattern in COMPARISONS.items():
        compared = rf"({RUN.pattern}) (?:(?:is|are|be) )?(?:strictly )?(?:{pattern.pattern})"
        for cue in re.finditer(rf"{compared} (?:{_VALUE}|(zero|one)\b)", text):
            word = {"zero": "0", "one": "1"}.get(cue.groups()[-1])
            value = Node("number", word) if word else _value(cue, len(cue.groups()) - 2, mentions)
            if is_constant(value):
                bound = Bound(value, sign in ("above", "below"))
                stated = Range(low=bound) if sign in ("above", "least") else Range(high=bound)
                labels = [name.label for name in _lone(cue[1], mentions, context, usage)]
                context = assumptions.with_bounds(context, labels, stated)
    return context


def with_sizes(text: str, mentions: list[Mention], context: Context, usage: Usage) -> Context:
    """A temperature is positive and a batch size at least 1, though no text says so."""
    for size, pattern in QUANTITIES.items():
        noun = rf"\b(?:{pattern.pattern})(?: parameter| coefficient| factor)?"
        before = rf"({RUN.pattern}) (?:is|are|be|denotes?) (?:an?|the|its|their) (?:\w+ )?{noun}\b"
        after = rf"{noun}(?: of \w+ is| is)? ({RUN.pattern})"
        counted = rf"({MARK.pattern}) (?:{COUNTED})\b"
        for form in (before, after, *([counted] if size == "count" else [])):
            for cue in re.finditer(form, text, re.IGNORECASE):
                names = (name for name in _lone(cue[1], mentions, context, usage) if name.is_plain)
                labels = [
                    name.label
                    for name in names
                    if name.label not in context.ranges
                    and name.base not in _STANDARD
                    and not context.is_a(name.label, "real", "vector", "matrix", "distribution")
                ]
                context = assumptions.with_bounds(context, labels, _SIZES[size])
    return context


def _lone(marks: str, mentions: list[Mention], context: Context, usage: Usage) -> Iterator[Name]:
    """The undefined symbols that are whole formulas."""
    for number in MARK.findall(marks):
        for chain in mentions[int(number)].formula.chains:
            for item in () if chain.signs else items(chain.sides[0]):
                name = read_name(item, usage) if is_reference(item) else None
                if name and name.power is None and name.label not in context.definitions:
                    yield name


def _value(cue: re.Match[str], at: int, mentions: list[Mention]) -> Node:
    mark, digits = cue.group(at, at + 1)
    if mark:
        return bare(next((c.sides[0] for c in mentions[int(mark)].formula.chains), EMPTY))
    return Node("number", digits) if digits else EMPTY
