"""Where a term has a jump, a kink or a narrow peak, which a grid could step over."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator, Set
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from flint import arb

from derive.evaluate.errors import Undefined
from derive.evaluate.numbers import Arithmetic
from derive.evaluate.scope import Scope
from derive.evaluate.tensor import Value, elements
from derive.terms import Definition, Symbol, Term, lower, parts, unfold
from derive.terms.build import PI, function
from derive.terms.term import AVERAGES, BINDERS

if TYPE_CHECKING:
    from derive.evaluate.evaluator import Evaluator

# A function that is 0 where the integrand switches, and whether that is only a smooth peak.
Gap = tuple[Callable[[Value], Value], bool]

_MOST_PARTS = 2000


class Switch(NamedTuple):
    """Something happens where the gap is 0."""

    gap: Term
    is_peak: bool


@lru_cache(maxsize=1024)
def switches(term: Term) -> tuple[Switch, ...]:
    """Inner ones first. Those that move with a variable bound inside the term are left out."""
    found: list[Switch] = []
    pending: list[tuple[Term, frozenset[Symbol], bool]] = [(term, frozenset(), False)]
    for count, (part, bound, is_sharp) in enumerate(pending):
        if part.op in AVERAGES or count > _MOST_PARTS:
            continue
        part = lower(part)
        found += (s for s in _own(part, is_sharp) if bound.isdisjoint(s.gap.free))
        if isinstance(part.data, Definition) and not part.data.is_recursive:
            pending.append((unfold(part), bound, is_sharp))
        inner = bound | {part.args[0].data} if part.op in BINDERS else bound
        for at, arg in enumerate(part.args):
            is_below = part.data in ("exp", "max", "min") or part.op == "rel"
            is_below |= (part.op, at) == ("div", 1)
            pending.append((arg, inner, is_sharp or is_below))
    return tuple(dict.fromkeys(reversed(found)))


def _own(term: Term, is_sharp: bool) -> Iterator[Switch]:
    """`is_sharp` holds where a square makes a peak: in an exponent, a denominator or a switch."""
    match term:
        case Term("rel", sides) | Term("fn", sides, "max" | "min"):
            pairs = itertools.islice(itertools.combinations(sides, 2), 10)
            yield from (Switch(one - other, False) for one, other in pairs)
        case Term("fn", (inside,), "abs" | "sign"):
            yield Switch(inside, False)
        case Term("fn", (inside,), "floor" | "ceiling"):
            yield Switch(function("sin")(PI * inside), False)
        case Term("pow", (base, Term("num", _, 2))) if is_sharp:
            yield Switch(base, True)


def bound_switches(binder: Term) -> list[Switch]:
    """The switches of a binder's body that move with its variable."""
    found = (switch for part in binder.args[2:] for switch in switches(part))
    return [switch for switch in found if binder.args[0].data in switch.gap.free]


def refuse_moving_jumps(term: Term, continuous: Set[Symbol]) -> None:
    """No grid for these variables can be cut at a condition that moves with an inner index."""
    for inner in (part for part in parts(term)[1:] if part.op in ("sum", "prod")):
        conditions = (part for part in inner.args[2].walk() if part.op == "rel")
        if any(inner.args[0].data in c.free and c.free & continuous for c in conditions):
            raise Undefined("a condition inside an integral moves with the index of a sum")


def along(evaluator: Evaluator, binder: Term, scope: Scope, switch: Switch) -> Gap:
    """The switch as a function of the binder's variable."""
    variable = binder.args[0].data
    return lambda x: evaluator.value(switch.gap, scope.bind(variable, x)), switch.is_peak


def linear_root(gap: Callable[[Value], Value], numbers: Arithmetic) -> Value | None:
    """Where the gap is 0 if it is linear, which is NaN if it is constant. Otherwise None."""
    start = gap(0)
    slope = gap(1) - start
    for far in (-999_983, 1_000_003):
        bend = gap(far) - start - slope * far
        if not all(abs(arb(x)) < 1e-4 for x in elements(bend)):
            return None
    return numbers.each(lambda y, dy: -arb(y) / dy, start, slope)
