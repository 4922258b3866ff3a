"""What an author may have taken for granted: independence, a sign, a mean of zero, symmetry."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

from flint import arb

from derive.evaluate import Instance
from derive.read.fixes.pieces import AVERAGING
from derive.read.meaning.context import Bound, Context, Range
from derive.read.meaning.reader import Reader
from derive.read.syntax import Node
from derive.terms import Variable

_MAX_SYMBOLS = 4


class Hypothesis(NamedTuple):
    cost: float
    text: str
    context: Context


def hypotheses(reader: Reader, counterexample: Instance) -> Iterator[Hypothesis]:
    context, findings = reader.context, reader.findings
    randoms = sorted(findings.all("random"))[:_MAX_SYMBOLS]
    groups = [*combinations(randoms, 2), *[tuple(randoms)] * (len(randoms) > 2)]
    for group in groups:
        if not any(set(group) <= known for known in context.independent):
            apart = replace(context, independent=(*context.independent, frozenset(group)))
            yield Hypothesis(3.0, f"{_listed(group)} are independent", apart)
    is_averaged = any(part.text in AVERAGING for part in reader.claimed)
    for label in randoms if is_averaged else ():
        yield Hypothesis(4.8, f"{label} has mean 0", context.with_kind([label], "centred"))
    mentioned = findings.all("mentions")
    for label in mentioned:
        if context.is_a(label, "matrix") or label in reader.usage.arrays and label.isupper():
            yield Hypothesis(2.6, f"{label} is symmetric", context.with_kind([label], "symmetric"))
    negative = {
        symbol.name: None
        for (symbol, _), value in counterexample.entries.items()
        if isinstance(value, int | arb) and value < 0 and isinstance(symbol, Variable)
    }
    labels = [label for label in (*negative, *randoms) if label in mentioned][:_MAX_SYMBOLS]
    for group in [*combinations(labels, 1), *[tuple(labels)] * (len(labels) > 1)]:
        for sign in "≥>":
            low = Bound(Node("number", "0"), sign == ">")
            ranges = {
                label: replace(context.ranges.get(label, Range()), low=low) for label in group
            }
            text = _listed([f"{label} {sign} 0" for label in group])
            yield Hypothesis(
                3.5 if set(group) & set(randoms) else 1.5,
                text,
                replace(context, ranges={**context.ranges, **ranges}),
            )


def _listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(items[:-1]), items[-1])))
