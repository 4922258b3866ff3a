"""An instance in words: the value of everything that a step looked up, a table's row at a time."""

import math
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from derive.evaluate.curve import Curve
from derive.evaluate.evaluator import Evaluator
from derive.evaluate.instance import SETTLED, Instance
from derive.evaluate.numbers import BALLS, show
from derive.evaluate.tensor import Row, key
from derive.terms import Function, Symbol, Term
from derive.terms.domains import is_finite
from derive.terms.notation import spell
from derive.terms.readable import readable

MOST_ROWS, LONGEST_ROW = 24, 12
_SPELT_OUT = 4
Labels = tuple[Any, ...]


def describe(instance: Instance) -> tuple[tuple[str, str], ...]:
    evaluator = Evaluator(instance)
    tables: dict[Symbol, list[Labels]] = {}
    for symbol, at in instance.entries:
        tables.setdefault(symbol, []).append(at)
    rows = [
        (readable(domain.data), "{" + ", ".join(map(show, members)) + "}")
        for domain, members in instance.sets.items()
    ]
    for symbol in sorted(tables, key=lambda symbol: bool(symbol.params)):
        rows += (_row(evaluator, symbol, row) for row in _rows(instance, symbol, tables[symbol]))
    if len(rows) > MOST_ROWS:
        rows[MOST_ROWS - 1 :] = [("…", f"{len(rows) - MOST_ROWS + 1} more rows")]
    return tuple(rows)


def _domains(symbol: Symbol) -> list[Term]:
    return [param.domain for param in symbol.params if param.domain.op != "interval"]


def _outcomes(symbol: Symbol) -> int:
    return symbol.outcomes if isinstance(symbol, Function) else 0


def _rows(instance: Instance, symbol: Symbol, table: list[Labels]) -> Iterator[list[Labels]]:
    """A distribution's rows run over its outcomes, and other rows over the last argument.

    A row with a gap in it comes one entry at a time, and so does all of a tiny instance.
    """
    is_tiny = len(instance.entries) <= _SPELT_OUT
    rows: dict[Labels, list[Labels]] = {}
    for at in sorted(table, key=lambda at: list(_flat(at))):
        rows.setdefault(at[_outcomes(symbol) :] if _outcomes(symbol) else at[:-1], []).append(at)
    for row in rows.values():
        is_row = len(row) > 1 and not is_tiny
        if is_row and (_outcomes(symbol) or _is_whole(instance, _domains(symbol)[-1], row)):
            yield row
        else:
            yield from ([at] for at in row)


def _flat(labels: Labels) -> Iterator[float]:
    for label in labels:
        yield from _flat(label.items) if type(label) is Row else (label,)


def _is_whole(instance: Instance, domain: Term, row: list[Labels]) -> bool:
    labels = [at[-1] for at in row]
    if domain.op == "range":
        return type(labels[0]) is int and labels == list(range(labels[0], labels[0] + len(row)))
    return labels == list(map(key, instance.sets.get(domain, ())))


def _row(evaluator: Evaluator, symbol: Symbol, row: list[Labels]) -> tuple[str, str]:
    name, outcomes, args = _name(symbol), _outcomes(symbol), list(_arguments(symbol, row))
    if args:
        parts = (args[:outcomes], args[outcomes:]) if outcomes else (args,)
        name += "(" + " | ".join(", ".join(part) for part in parts if part) + ")"
    values = [_entry(evaluator, symbol, at) for at in row[:LONGEST_ROW]]
    text = ", ".join(values + ["…"] * (len(row) > LONGEST_ROW))
    text = f"({text})" if len(row) > 1 else text
    is_curve = type(evaluator.instance.entries[symbol, row[0]]) is Curve
    return name, f"{text}, normalised" if outcomes and is_curve else text


def _entry(evaluator: Evaluator, symbol: Symbol, at: Labels) -> str:
    entry = evaluator.instance.entries[symbol, at]
    if type(entry) is Curve:
        return entry.show(list(_reals(evaluator, symbol)))
    if _outcomes(symbol):
        entry = evaluator.instance.lookup(symbol, evaluator.value, *at)
    return show(entry)


def _arguments(symbol: Symbol, row: list[Labels]) -> Iterator[str]:
    """A dot stands for every element of a set in order, and 2..5 for those integers."""
    ends = zip(row[0], row[-1], strict=True)
    for param in symbol.params:
        if param.domain.op == "interval":
            yield _name(param)
            continue
        first, last = next(ends)
        later = "+" * (last == SETTLED and not is_finite(param.domain))
        if first == last:
            yield _label(first) + later
        else:
            yield f"{first}..{last}{later}" if param.domain.op == "range" else "·"


def _label(label: Any) -> str:
    """A label that is no integer is kept as a float, which has lost its fraction."""
    if type(label) is Row:
        return "(" + ", ".join(map(_label, label.items)) + ")"
    if type(label) is not float or not math.isfinite(label):
        return show(label)
    fraction = Fraction(label).limit_denominator(10_000)
    return show(BALLS.number(fraction) if float(fraction) == label else label)


def _name(symbol: Symbol) -> str:
    return readable(spell(symbol.name))


def _reals(evaluator: Evaluator, symbol: Symbol) -> Iterator[str]:
    yield from (_name(param) for param in symbol.params if param.domain.op == "interval")
    for on in symbol.depends if isinstance(symbol, Function) else ():
        count = 1
        for param in on.params:
            count *= len(evaluator.members(param.domain))
        yield from (f"{_name(on)}[{i + 1}]" for i in range(count)) if on.params else (_name(on),)
