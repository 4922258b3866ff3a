"""Distributions and moments given in words."""

from __future__ import annotations

import re
from dataclasses import replace
from itertools import cycle

from derive.read.discourse import assumptions
from derive.read.discourse.cues.subjects import RUN, named, subject_of, values_of
from derive.read.discourse.sentences import MARK, Mention
from derive.read.discourse.words import (
    LAWS,
    MOMENTS,
)
from derive.read.meaning.chance import distributions
from derive.read.meaning.context import Clause, Context
from derive.read.meaning.names import USUAL_LAWS, Name, is_reference, read_name
from derive.read.meaning.trees import (
    EMPTY,
    factors,
    inside,
    is_capital,
    is_constant,
    letter,
    product,
    scripts,
)
from derive.read.meaning.usage import Usage
from derive.read.syntax import Node

_DIGITS = re.compile(r" (\d+(?:\.\d+)?)(?![\w/%])")


def with_laws(text: str, mentions: list[Mention], context: Context, usage: Usage) -> Context:
    """ "X is N(0, 1)", "X is standard normal" and "X is Poisson with rate λ" give X a law."""

    def names(marks: str) -> list[str]:
        labels = (label for label, _ in named(marks, mentions, usage))
        return [
            x for x in labels if is_capital(x) or x in "xyz" or context.is_a(x, "random", "iid")
        ]

    for cue in (*LAWS.finditer(text), *MARK.finditer(text)):
        laws = _laws(cue, values_of(text[cue.start() :], mentions))
        labels = names(subject_of(text, cue, names)) if laws else []
        if laws and re.search(r"\ue001 (?:[\w.]+ ){0,3}from (?:an? |the )?$", text[: cue.start()]):
            labels = names(text[: cue.start()])[-1:]
        own = zip(labels, laws if len(laws) == len(labels) else cycle(laws[:1]), strict=False)
        context = replace(context, laws={**dict(own), **context.laws})
    return context


def _laws(cue: re.Match[str], values: list[Node]) -> list[Node]:
    if cue.re is MARK:
        first, *rest = factors(values[0]) if values else [EMPTY]
        is_source = cue.string[: cue.start()].endswith(" from ") and letter(first) in USUAL_LAWS
        return values[:1] if rest and (is_source or distributions.family(first)) else []
    if "standard" in cue[0]:
        values = [Node("list", ",", (Node("number", "0"), Node("number", "1")))]
    elif cue[0] == "uniform":
        values = [inside(node) for node in values if node.kind == "group" and node.text != "{}"]
    elif cue[0] == "binomial" and len(values) == 2:
        values = [Node("list", ",", (*values,))]
    word = Node("word", cue[0].split()[-1])
    return [product([word, Node("group", "()", (value,))]) for value in values]


def with_moments(text: str, mentions: list[Mention], context: Context, usage: Usage) -> Context:
    """ "X has mean μ and variance σ²" says what μ and σ are."""
    for operator, pattern in MOMENTS.items():
        start = 0
        for cue in pattern.finditer(text):
            before, is_followed = text[start : cue.start()], MARK.match(text, cue.end() + 1)
            start = cue.end() if is_followed else start
            randoms = [
                node
                for label, node in named(before, mentions, usage)
                if context.is_a(label, "random", "iid", "independent") or label in "XYZ"
            ]
            values = values_of(text[cue.end() :], mentions) if is_followed and randoms else []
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
            # Only symbols that are listed together are known to share a number.
            runs = ([x for _, x in named(run[0], mentions, usage)] for run in RUN.finditer(before))
            is_listed = any(all(subject in run for subject in subjects) for run in runs)
            for subject, value in zip(subjects, shared, strict=False):
                if is_constant(value) and not is_listed:
                    context = context.with_kind([read_name(subject, usage).label], "special")
                elif is_constant(value):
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
