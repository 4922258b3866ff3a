"""Induction on an integer, and along a recursive definition."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from derive.prove.normal.binding import refresh, substitute
from derive.prove.normal.definedness import is_total
from derive.prove.normal.intervals import INF, NIL, POS
from derive.prove.normal.poly import ONE, ZERO, Atom, Poly, add, constant, multiply, of
from derive.prove.normal.regions import split_tests
from derive.prove.normal.scalars import divide
from derive.prove.normal.signs import GE, NE, has_sign, plain_test, span, within
from derive.prove.normal.state import assuming, current, tests_in
from derive.prove.search.rewrites import reachable

# A condition, and a polynomial that must have the wanted sign where the condition holds.
Obligation = tuple[Poly, Poly]


def _carried(values: dict[Atom, Poly]) -> Poly:
    """The condition under which everything assumed of the variables holds of these values too."""
    state = current()
    # A table whose shape depends on a variable is not the same table at another value.
    spaces = [a.space for a in state.atoms.values() if a.kind != "var" or a.loose]
    spaces += [s for a in state.atoms.values() if a.kind == "call" for s in a.data.outcomes]
    if any(space.mentions(x) for space in spaces for x in values):
        return ZERO
    tests = [
        a.poly for a in (*sorted(state.assumed), *state.declared) if not a.inside.isdisjoint(values)
    ]
    tests += [within(x.poly, x.space) for x in values]
    return multiply(substitute(p, values) for p in tests)


def _is_plain_integer(x: Atom) -> bool:
    return x.kind == "var" and x.space.integer and x.space.abstract is None and not x.space.values


def on_integers(p: Poly) -> Iterator[list[Obligation]]:
    """p has the sign at the lowest n, and each step from n - 1 to n has it."""
    sums = reachable(p, "sum")
    for n in reachable(p, "var"):
        if _is_plain_integer(n) and any(n in atom.inside for atom in sums) and is_total(p):
            if (lowest := span(n.poly).low) == -INF:
                continue
            before, later = {n: n.poly - 1}, plain_test(n.poly - lowest, POS)
            carried = _carried(before)
            with assuming(tests_in(later)):
                carries = refresh(carried) == ONE
            if carries:
                first = plain_test(n.poly - constant(lowest), NIL)
                yield [(first, p), (later, p - substitute(p, before))]


def on_recursion(p: Poly, unfold: Callable[[Atom], Poly]) -> Poly | None:
    """A polynomial whose being zero makes p zero: the claimed value must obey the recursion."""
    calls = reachable(p, "recursive")
    line = p.linear(calls[0]) if len(calls) == 1 else None
    if line is None or not has_sign(line[0], NE) or not all(map(is_total, line)):
        return None
    claimed, terms = divide(-line[1], line[0]), []
    for m, c in unfold(calls[0]).terms.items():
        term = of(m) * c
        for inner in reachable(term, "recursive"):
            values = _matching(calls[0], inner)
            if values is None:
                return None
            carried = _carried(values)
            with assuming(split_tests(m)[0]):
                if not _ends(values):
                    return None
            # Where the assumptions do not carry over, the call stays, to be unfolded.
            known = carried * substitute(claimed, values) if carried else ZERO
            term = substitute(term, {inner: known + (ONE - carried) * inner.poly})
        terms.append(term)
    return add(terms) - claimed


def _matching(call: Atom, inner: Atom) -> dict[Atom, Poly] | None:
    """Shifts of integer variables that turn one call into the other."""
    values: dict[Atom, Poly] = {}
    for outer, wanted in zip(call.args, inner.args, strict=False):
        gap = (wanted - substitute(outer, values)).number
        free = [x for x in outer.atoms if _is_plain_integer(x) and outer.terms.get(((x, 1),)) == 1]
        if type(gap) is int and gap and (x := next((x for x in free if x not in values), None)):
            values[x] = x.poly + gap
    return values if values and substitute(call.poly, values) == inner.poly else None


def _ends(values: dict[Atom, Poly]) -> bool:
    """Whether something that stays at least zero falls with each call."""
    forms = [a.args[0] for a in sorted(current().assumed) if a.data == GE]
    forms += [x.poly - x.space.low for x in values if x.space.low is not None]
    return any(((substitute(form, values) - form).number or 0) < 0 for form in forms)
