"""An instance in words: the value of everything that a step looked up."""

from collections.abc import Iterator
from typing import Any

from derive.evaluate.evaluator import Evaluator
from derive.evaluate.instance import SETTLED, Curve, Instance
from derive.evaluate.numbers import show
from derive.terms import Function, Symbol
from derive.terms.domains import is_finite
from derive.terms.latex import readable


def describe(instance: Instance) -> tuple[tuple[str, str], ...]:
    evaluator = Evaluator(instance)
    order = {symbol: None for symbol, _ in instance.entries}
    rank = {symbol: (bool(symbol.params), at) for at, symbol in enumerate(order)}
    entries = sorted(instance.entries, key=lambda entry: (rank[entry[0]], str(entry[1])))
    sets = [
        (readable(domain.data), "{" + ", ".join(map(show, members)) + "}")
        for domain, members in instance.sets.items()
    ]
    return (*sets, *(_entry(evaluator, symbol, at) for symbol, at in entries))


def _entry(evaluator: Evaluator, symbol: Symbol, at: tuple[Any, ...]) -> tuple[str, str]:
    entry = evaluator.instance.entries[symbol, at]
    outcomes = symbol.outcomes if isinstance(symbol, Function) else 0
    args = list(_arguments(symbol, at))
    name = readable(symbol.name)
    if args:
        parts = (args[:outcomes], args[outcomes:]) if outcomes else (args,)
        name += "(" + " | ".join(", ".join(part) for part in parts if part) + ")"
    if type(entry) is Curve:
        text = entry.show(list(_reals(evaluator, symbol)))
        return name, f"{text}, normalised" if outcomes else text
    if outcomes:
        entry = evaluator.instance.lookup(symbol, evaluator.value, *at)
    return name, show(entry)


def _arguments(symbol: Symbol, at: tuple[Any, ...]) -> Iterator[str]:
    labels = iter(at)
    for param in symbol.params:
        if param.domain.op == "interval":
            yield readable(param.name)
        else:
            label = next(labels)
            settled = label == SETTLED and not is_finite(param.domain)
            yield f"{SETTLED} and later" if settled else show(label)


def _reals(evaluator: Evaluator, symbol: Symbol) -> Iterator[str]:
    yield from (readable(p.name) for p in symbol.params if p.domain.op == "interval")
    for on in symbol.depends if isinstance(symbol, Function) else ():
        count = 1
        for param in on.params:
            count *= len(evaluator.members(param.domain))
        name = readable(on.name)
        yield from (f"{name}[{i + 1}]" for i in range(count)) if on.params else (name,)
