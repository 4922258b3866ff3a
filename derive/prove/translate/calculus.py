"""Limits and derivatives."""

from __future__ import annotations

from typing import Any

from derive.prove.normal import scalars
from derive.prove.normal.binding import substitute
from derive.prove.normal.budget import GiveUp
from derive.prove.normal.derivatives import derivative
from derive.prove.normal.intervals import NIL
from derive.prove.normal.limits import growing, limit
from derive.prove.normal.poly import ZERO, Poly, Space, constant, raised
from derive.prove.normal.signs import span
from derive.prove.normal.state import assuming, current, fresh, local_to
from derive.prove.translate.translator import Nudge, Scope, Translator, reads
from derive.terms import Term
from derive.terms.domains import is_infinite


@reads("limit")
def _limit(reader: Translator, term: Term, scope: Scope) -> Poly:
    variable, point, body = term.args
    if is_infinite(point):
        n = growing(variable.data.domain.op == "range")
        approaches = [n.poly if point.op == "const" else -n.poly]
    else:
        n, here = growing(), reader.value(point, scope)
        sides = {"+": [1], "-": [-1]}.get(term.data, [1, -1])
        approaches = [here + raised(n, -1) * side for side in sides]
    found = []
    for near in approaches:
        with assuming():
            found.append(limit(n, reader.value(body, scope.bind({variable.data: near}))))
    if len(set(found)) > 1:
        raise GiveUp("the two sides of a limit may differ")
    return found[0]


@reads("diff")
def _derivative(reader: Translator, term: Term, scope: Scope) -> Poly:
    body, target = term.args
    symbol = target.data
    if target.args:
        x = fresh(scalars.MOVING)
        moved: Any = Nudge(scope.values.get(symbol), tuple(reader.values(target, scope)), x.poly)
        here = ZERO
    else:
        here = reader.value(target, scope)
        x = fresh(scalars.MOVING, _around(here))
        moved = x.poly
    with local_to(x):
        value = reader.value(body, scope.bind({symbol: moved}))
        slope = derivative(value, x)
        needed = [atom for atom in sorted(current().assumed) if x in atom.inside]
    for atom in needed:
        reader.need(substitute(atom.args[0], {x: here}), atom.data)
    result = substitute(slope, {x: here})
    if any(atom.kind in ("test", "abs") and x in atom.inside for atom in value.inside):
        y = fresh(scalars.MOVING, _around(-here))
        with assuming():
            from_left = -derivative(substitute(value, {x: -y.poly}), y)
        reader.need(result - substitute(from_left, {y: -here}), NIL)
    return result


def _around(p: Poly) -> Space:
    """An open interval that holds the value."""
    low, high, low_open, high_open = span(p)
    lows = [c for c in (1, 0, -1) if low > c or (low == c and low_open)]
    highs = [c for c in (-1, 0, 1) if high < c or (high == c and high_open)]
    low, high = (constant(found[0]) if found else None for found in (lows, highs))
    return Space(False, low, high, (True, True))
