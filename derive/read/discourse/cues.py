"""What a sentence's words say about the symbols next to them."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import cycle

from derive.read.discourse import assumptions
from derive.read.discourse.sentences import MARK, Mention
from derive.read.discourse.words import (
    APART,
    CLAUSE,
    KINDS,
    LAWS,
    LINKING,
    MOMENTS,
    REWARDS,
    roles_of,
)
from derive.read.meaning.chance import distributions
from derive.read.meaning.context import Clause, Context, Range
from derive.read.meaning.functions import LOG_BASE
from derive.read.meaning.names import USUAL_LAWS, Name, is_reference, read_name
from derive.read.meaning.trees import (
    EMPTY,
    bare,
    factors,
    inside,
    is_capital,
    is_constant,
    items,
    letter,
    product,
    scripts,
)
from derive.read.meaning.usage import Usage
from derive.read.syntax import Node

_GLOSSED = rf"{MARK.pattern}(?: \([a-z -]+\))?"
_RUN = re.compile(rf"{_GLOSSED}(?:\s*(?:,|and|, and|or|和|与|、)\s*{_GLOSSED})*")
_AND_NAMED = re.compile(r",? and (?:[a-z-]+ ){1,3}")
_DIGITS = re.compile(r" (\d+(?:\.\d+)?)(?![\w/%])")
_VALUE = rf"(?:{MARK.pattern}|(\d+))"
_CHOICE = re.compile(rf"{MARK.pattern} (?:[a-z]+ ){{1,4}}{_VALUE} or {_VALUE}")
_WITHIN = re.compile(
    r"\b(?:(?:lies?|lying|is|are|be|values?|bounded|numbers?) (?:with)?in(?: the [a-z]+)?"
    rf"|between) {_VALUE}(?: and {_VALUE})?"
)
_NEGATION = re.compile(
    r"(?:\bnot|n't|\bnever|\bno longer|\bwithout|\bне)\W+(?:\w+\W+){0,2}$|[不非未].{0,4}$",
    re.IGNORECASE,
)


def _subject(text: str, cue: re.Match[str], names: Callable[[str], list[str]]) -> str:
    """The marks that a word describes: "integers n, m" or "n and m are integers"."""
    following = _RUN.search(text, cue.end())
    gap = text[cue.end() : following.start()] if following else ""
    if following and len(gap.split()) <= 3 and not APART.search(gap) and names(following[0]):
        is_singular = re.search(r"\b(?:an?|one) (?:\w+ )?$", text[: cue.start()]) is not None
        return following[0].partition("\ue001")[0] + "\ue001" if is_singular else following[0]
    runs = [run for run in _RUN.finditer(text, 0, cue.start()) if names(run[0])]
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


def _named(marks: str, mentions: list[Mention], usage: Usage) -> Iterator[tuple[str, Node]]:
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
    for learn in (_with_choices, _with_ranges, _with_laws, _with_moments):
        context = learn(text, mentions, context, usage)
    return context


def _described(text: str, mentions: list[Mention], usage: Usage) -> Iterator[tuple[str, list[str]]]:
    def names(marks: str) -> list[str]:
        return [label for label, _ in _named(marks, mentions, usage)]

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
                others = names(found[0] if (found := _RUN.search(after)) else "")
                own = names(_subject(text, cue, names)) or names(before)[-1:]
                yield from ((kind, [label, other]) for label in own for other in others)
            elif kind in ("independent", "pairwise", "iid", "dependent", "centred"):
                labels = names(_subject(text, cue, names))
                is_alone = len(labels) == 1 and labels[0] not in usage.indexed
                if not labels or (is_alone and kind == "independent"):
                    labels = [label for label in names(text) if label in (*"XYZWxyzw", *labels)]
                    labels += ["something"] * (
                        kind != "centred" and len(set(labels)) < 1 + is_alone
                    )
                yield kind, labels
            else:
                marks = _subject(text, cue, names)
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


def _with_choices(text: str, mentions: list[Mention], context: Context, usage: Usage) -> Context:
    """ "y is either -1 or 1" lists the values of y."""
    for cue in _CHOICE.finditer(text):
        elements = tuple(_value(cue, at, mentions) for at in (2, 4))
        for label, _ in _named(cue[0][: cue.end(1) - cue.start() + 1], mentions, usage):
            if all(map(is_constant, elements)):
                kinds = {
                    **context.kinds,
                    label: context.kinds.get(label, frozenset()) - {"particular"},
                }
                ranges = {**context.ranges, label: Range(elements=elements)}
                context = replace(context, kinds=kinds, ranges=ranges)
    return context


def _with_ranges(text: str, mentions: list[Mention], context: Context, usage: Usage) -> Context:
    """ "u and v lie in (0, 1]" and "rewards are between 0 and 1" give ranges."""
    for cue in _WITHIN.finditer(text):
        ends = [_value(cue, at, mentions) for at in (1, 3)]
        ends = [end for end in ends if end != EMPTY]
        where = ends[0] if len(ends) == 1 else Node("group", "[]", (Node("list", ",", (*ends,)),))
        clause = CLAUSE.split(text[: cue.start()])[-1]
        labels = [label for label, _ in _named(clause, mentions, usage)]
        labels = ["r", "R"] if REWARDS.search(text[: cue.start()]) else labels
        if where.kind == "group":
            context = assumptions.member(
                [x for x in labels if x not in context.laws], where, context
            )
    return context


def _value(cue: re.Match[str], at: int, mentions: list[Mention]) -> Node:
    mark, digits = cue.group(at, at + 1)
    if mark:
        return bare(next((c.sides[0] for c in mentions[int(mark)].formula.chains), EMPTY))
    return Node("number", digits) if digits else EMPTY


def _with_laws(text: str, mentions: list[Mention], context: Context, usage: Usage) -> Context:
    """ "X is N(0, 1)", "X is standard normal" and "X is Poisson with rate λ" give X a law."""

    def names(marks: str) -> list[str]:
        labels = (label for label, _ in _named(marks, mentions, usage))
        return [
            x for x in labels if is_capital(x) or x in "xyz" or context.is_a(x, "random", "iid")
        ]

    for cue in (*LAWS.finditer(text), *MARK.finditer(text)):
        laws = _laws(cue, _values(text[cue.start() :], mentions))
        labels = names(_subject(text, cue, names)) if laws else []
        if laws and re.search(r"\ue001 (?:[\w.]+ ){0,3}from (?:an? |the )?$", text[: cue.start()]):
            labels = names(text[: cue.start()])[-1:]
        own = zip(labels, laws if len(laws) == len(labels) else cycle(laws[:1]), strict=False)
        context = replace(context, laws={**dict(own), **context.laws})
    return context


def _values(text: str, mentions: list[Mention]) -> list[Node]:
    """What the first run of formulas is about: the p of `0 < p < 1`."""
    run = _RUN.search(text)
    chains = (mentions[int(at)].formula.chains for at in MARK.findall(run[0] if run else ""))
    return [min(own[0].sides, key=is_constant) for own in chains if own]


def _laws(cue: re.Match[str], values: list[Node]) -> list[Node]:
    if cue.re is MARK:
        first, *rest = factors(values[0]) if values else [EMPTY]
        is_source = cue.string[: cue.start()].endswith(" from ") and letter(first) in USUAL_LAWS
        return values[:1] if rest and (is_source or distributions.family(first)) else []
    if "standard" in cue[0]:
        values = [Node("list", ",", (Node("number", "0"), Node("number", "1")))]
    elif cue[0] == "uniform":
        values = [inside(node) for node in values if node.kind == "group" and node.text != "{}"]
    word = Node("word", cue[0].split()[-1])
    return [product([word, Node("group", "()", (value,))]) for value in values]


def _with_moments(text: str, mentions: list[Mention], context: Context, usage: Usage) -> Context:
    """ "X has mean μ and variance σ²" says what μ and σ are."""
    for operator, pattern in MOMENTS.items():
        start = 0
        for cue in pattern.finditer(text):
            before, is_followed = text[start : cue.start()], MARK.match(text, cue.end() + 1)
            start = cue.end() if is_followed else start
            randoms = [
                node
                for label, node in _named(before, mentions, usage)
                if context.is_a(label, "random", "iid", "independent") or label in "XYZ"
            ]
            values = _values(text[cue.end() :], mentions) if is_followed and randoms else []
            if digits := _DIGITS.match(text, cue.end()):
                values = [Node("number", digits[1])]
            is_paired = cue[0].endswith("s") and len(values) == len(randoms)
            subjects = randoms[-1:] if before.rstrip().endswith("has") else randoms
            is_named = any(map(is_reference, values[:1]))
            if (
                is_named
                and not is_paired
                and len({read_name(x, usage).label for x in subjects}) > 1
            ):
                # Only the first of them would get the moment that they share.
                context = context.with_kind(
                    (read_name(x, usage).label for x in subjects), "special"
                )
            for subject, value in zip(subjects, values if is_paired else values[:1], strict=False):
                if is_reference(value):
                    context = _with_moment(
                        context, operator, subject, read_name(value, usage), usage
                    )
            shared = values if is_paired else values[:1] * len(subjects)
            for subject, value in zip(subjects, shared, strict=False):
                if is_constant(value):
                    moment = product([Node("word", operator), Node("group", "[]", (subject,))])
                    context = assumptions.assume(context, moment, "=", value, usage)
    return context


def _with_moment(
    context: Context, operator: str, subject: Node, name: Name, usage: Usage
) -> Context:
    variable = read_name(subject, usage)
    if variable.indices and name.indices:  # X_1, ..., X_n have means μ_i
        subject = Node("script", "", (scripts(subject)[0], name.indices[0], EMPTY))
    elif variable.indices:
        context = context.with_kind([variable.label], "identical")
    body = product([Node("word", operator), Node("group", "[]", (subject,))])
    body = body if name.power is None else Node("root", "", (body, EMPTY))
    return context.with_clauses(
        name.label, [Clause(replace(name, power=None), body, context.section)]
    )
