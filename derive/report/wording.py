"""The sentences about a result that every format shares. Notes are facts, and help is advice."""

from __future__ import annotations

import re
from collections.abc import Sequence
from fractions import Fraction

from derive.results import Fix, MonteCarlo, Place, Result

# Control characters, those that reorder or hide text, and the halves of surrogate pairs.
_UNSAFE = re.compile("[\0-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
# How much of a long source line is shown, and how much of that comes before the span.
_WINDOW, _LEAD = 110, 40
_ROW = 84


def printable(text: str) -> str:
    """One line that cannot steer a terminal."""
    return _UNSAFE.sub(lambda match: ascii(match[0])[1:-1], text)


def one_line(text: str) -> str:
    return " ".join(text.split())


def headline(result: Result) -> str:
    if result.expected == "refuted":
        is_caught = result.verdict == "refuted"
        return "a recorded misprint" + (", as expected" if is_caught else " was NOT refuted")
    return result.message or ("it holds in every case" if result.proof else "")


def location(place: Place) -> str:
    cell = f"cell {place.cell}:" if place.cell else ""
    return f"{place.file}:{cell}{place.span.start.line}:{place.span.start.column}"


def excerpt(place: Place) -> tuple[str, str, str]:
    """The source line before, in and after the span, cut to a window around it."""
    line, span = place.source_line.replace("\t", " "), place.span
    start = span.start.column - 1
    end = span.end.column - 1 if span.end.line == span.start.line else len(line.rstrip())
    first = max(0, min(start - _LEAD, len(line) - _WINDOW))
    last = first + _WINDOW
    before = ("…" if first else "") + line[first:start].lstrip()
    after = line[end:last].rstrip() + ("…" if last < len(line) else "")
    return printable(before), printable(line[start : min(end, last)]), printable(after)


def number(text: str) -> str:
    """A fraction too long to size up at a glance is followed by its decimal."""
    is_long = re.fullmatch(r"-?\d{1,99}/\d{3,99}", text)
    return f"{text} ≈ {float(Fraction(text)):.5g}" if is_long else text


def values(result: Result, is_underlined: bool = False) -> str:
    """Both sides' values. Under a source line, the side that is pointed at comes first."""
    found, place = result.counterexample, result.place
    if not found:
        return ""
    left, right = number(found.left), number(found.right)
    if not (is_underlined and place) or place.span.start < place.sign:
        return f"the left side is {left}, but the right side is {right}"
    before_sign = place.source_line[: place.sign.column - 1]
    if place.sign.line == place.span.start.line and not before_sign.strip(" \t&$>"):
        return f"this line is {right}, but the line above is {left}"
    return f"this side is {right}, but the left side is {left}"


def estimate(sampled: MonteCarlo) -> str:
    low, high = sampled.interval
    return (
        f"{sampled.estimate:.6g} from {sampled.samples:,} draws, "
        f"interval [{low:.6g}, {high:.6g}], exact {sampled.exact:.6g}"
    )


def instance(result: Result) -> list[str]:
    pairs = result.counterexample.instance if result.counterexample else ()
    return [f"{name} = {value}" for name, value in pairs]


def context(result: Result, consequences: Sequence[Result] = ()) -> list[str]:
    """How the step was read, and which other steps fall with it."""
    lines = (other.place.sign.line for other in consequences if other.place)
    return [
        *([f"reading: {'; '.join(result.reading)}"] if result.reading else []),
        *(f"the same mistake breaks the next step, on line {line}" for line in lines),
    ]


def notes(result: Result, consequences: Sequence[Result] = ()) -> list[str]:
    found = []
    if pairs := instance(result):
        rows = ["when"]
        for pair in map(one_line, pairs):
            if len(rows[-1] + pair) > _ROW and rows != ["when"]:
                rows.append("    ")
            rows[-1] += f" {pair};"
        found.append("\n".join(rows).removesuffix(";"))
    if result.proof:
        found.append(f"by {', '.join(result.proof.rules) or 'both sides being the same'}")
        if result.proof.conditions:
            found.append(f"provided {'; '.join(result.proof.conditions)}")
    return found + context(result, consequences)


def advice(result: Result) -> list[str]:
    found = [_repair(result.fix, result.place)] if result.fix else []
    if result.declaration:
        found.append(f"to settle it, declare `{result.declaration}`")
    return found


def _repair(fix: Fix, place: Place | None) -> str:
    if fix.hypothesis:
        return f"it holds if {fix.hypothesis.removeprefix('holds if ')}"
    is_elsewhere = fix.span and place and fix.span.start.line != place.span.start.line
    where = f" on line {fix.span.start.line}" if fix.span and is_elsewhere else ""
    if text := one_line(fix.reads or fix.replacement or ""):
        return f"with `{text}`{where} the step holds"
    assert fix.span
    start = fix.span.start
    return f"without what stands at {start.line}:{start.column} the step holds"
