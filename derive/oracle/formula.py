"""A formula from a derivation, evaluated with a bound on how rounding can move its value.

Every input and every function's result is blurred by the same tiny relative amount, and ball
arithmetic carries the blur along. So the result's midpoint is its exact value, and its radius, in
units of the blur, is the sum of the absolute terms that a rounding error is proportional to.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np
from flint import arb

from derive import library
from derive.derivation import Derivation
from derive.evaluate import BALLS, Evaluator, Instance, Scope
from derive.terms import Definition, Term
from derive.terms.declare import generic
from derive.terms.latex import latex, readable

BLUR = 2.0**-120
_ONE = arb(1, BLUR)
# Stands in for a logit of minus infinity: its exponential is far below the smallest float.
_BOTTOM = -(2.0**50)


def _rounding(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda x, *rest: function(x * _ONE, *rest) * _ONE


def _root(x: Any) -> arb:
    """A sum of squares that is 0 has a ball that reaches below 0."""
    return arb(0, arb(x).abs_upper().sqrt().upper()) if arb(x).contains(0) else arb(x).sqrt()


_INEXACT = ("exp", "log", "tanh", "div", "sin", "cos", "tan", "atan", "sinh", "cosh", "erf")
BLURRED = replace(
    BALLS,
    functions={
        **BALLS.functions,
        **{name: _rounding(BALLS.functions[name]) for name in _INEXACT},
        "sqrt": _rounding(_root),
    },
)


def blurred(value: Any, blur: float = BLUR) -> Any:
    """Floats as balls, and flags and counts as integers. An array becomes nested lists."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, list):
        return [blurred(entry, blur) for entry in value]
    if isinstance(value, float):
        return max(value, _BOTTOM) * arb(1, blur)
    return int(value) if isinstance(value, bool) else value


@dataclass(frozen=True)
class Formula:
    term: Term
    page: Derivation | None = None

    def given(self, values: dict[str, Any], labels: int = 0) -> Callable[..., Any]:
        """The formula as a function of its indices, with a value for each other symbol's name.

        A list is a function of one index, and `labels` is the size of the finite sets.
        """
        symbols = {s.name: s for s in self.term.free if not isinstance(s, Definition)}
        known = {
            symbols[name]: value.__getitem__ if isinstance(value, list) else value
            for name, value in values.items()
            if name in symbols
        }
        instance = Instance(0, 0, known)
        instance.sets = dict.fromkeys(_sets(self.term), tuple(range(labels)))
        evaluator = Evaluator(instance, BLURRED)

        def at(**indices: Any) -> Any:
            scope = Scope({symbols[name]: x for name, x in indices.items() if name in symbols})
            value = evaluator.value(self.term, scope)
            assert not instance.entries, f"no value was given for {list(instance.entries)}"
            return value

        return at

    def mistakes(self) -> Iterator[tuple[str, "Formula"]]:
        """The wrong versions of this formula that its derivation records."""
        for line in self.page.steps if self.page else ():
            if line.expected == "refuted" and line.left == self.term:
                yield line.reason, Formula(line.right)

    def lines(self) -> list[str]:
        """The formula, and then the definitions that it rests on."""
        defined = [generic(symbol) for symbol in definitions(self.term)]
        shown = [f"{latex(call)} = {latex(call.data.body)}" for call in defined]
        return list(map(readable, shown if self.term in defined else [latex(self.term), *shown]))


def definitions(term: Term) -> list[Definition]:
    found: dict[Definition, None] = {}
    pending = [term]
    while pending:
        for part in pending.pop(0).walk():
            if isinstance(part.data, Definition) and part.data not in found:
                found[part.data] = None
                pending.append(part.data.body)
    return list(found)


def parts(term: Term) -> Iterator[Term]:
    """Every node of the term and of the definitions under it."""
    for body in (term, *(symbol.body for symbol in definitions(term))):
        yield from body.walk()


@cache
def _sets(term: Term) -> list[Term]:
    return [part for part in parts(term) if part.op == "set"]


@cache
def formula(topic: str, name: str) -> Formula:
    """A built-in derivation's definition of this name, or the right side of its labelled step."""
    page = library.load(topic)[topic]
    for line in page.lines:
        if line.expected == "given" and line.left.data.name == name:
            return Formula(line.left, page)
    return Formula(page[name].right, page)
