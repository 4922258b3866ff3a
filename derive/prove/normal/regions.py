"""The integer variables of a sum run over all integers, and tests cut out their region."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from derive.prove.normal.budget import spend
from derive.prove.normal.definedness import is_defined
from derive.prove.normal.intervals import ANY, NIL, POS
from derive.prove.normal.poly import INTEGER, ONE, ZERO, Atom, Monomial, Number, Poly, add, of
from derive.prove.normal.signs import GE, NE, negation, plain_test, sign, span
from derive.prove.normal.state import assuming, tests_in, use

# A range with no more values than this is written out.
MAX_WRITTEN_OUT = 24


def split_tests(m: Monomial) -> tuple[list[Atom], Monomial]:
    return [a for a, _ in m if a.kind == "test"], tuple([f for f in m if f[0].kind != "test"])


def conjunction(tests: Sequence[Atom]) -> Poly:
    return of([(atom, 1) for atom in sorted(set(tests))])


def slope(form: Poly, x: Atom) -> Any:
    """The number that multiplies x, if x occurs in no other way. Else None."""
    key = ((x, 1),)
    if any(x in atom.inside for m in form.terms if m != key for atom, _ in m):
        return None
    return form.terms.get(key, 0)


def ends_of(x: Atom, guard: Poly) -> tuple[Poly, Poly] | None:
    """The first and last values of x, if the guard is just a range."""
    tests = tests_in(guard)
    forms = {slope(atom.args[0], x): atom.args[0] for atom in tests if atom.data == GE}
    if len(tests) != 2 or set(forms) != {1, -1} or not all(f.is_integer for f in forms.values()):
        return None
    return x.poly - forms[1], forms[-1] + x.poly


def solved(variables: Sequence[Atom], m: Monomial) -> tuple[Atom, Poly] | None:
    """A variable that an equation among the tests fixes, and its value."""
    for atom, _ in m:
        if atom.kind == "test" and atom.data == NIL:
            form = atom.args[0]
            for x in reversed(variables):
                if x in form.inside and (c := slope(form, x)) in (1, -1):
                    value = x.poly - form * c
                    if is_member(value, x):
                        return x, value
    return None


def is_member(value: Poly, x: Atom) -> bool:
    if x.space == INTEGER:
        return value.is_integer
    return value.atom is not None and value.atom.space.abstract == x.space.abstract


def complemented(variables: Sequence[Atom], m: Monomial) -> Poly | None:
    """Write a test of != or > as 1 minus its opposite, if it guards nothing undefined."""
    for atom, _ in m:
        if atom.kind == "test" and atom.data in (NE, POS) and not atom.inside.isdisjoint(variables):
            rest = [factor for factor in m if factor[0] != atom]
            with assuming(split_tests(tuple(rest))[0]):
                if all(is_defined(*factor) for factor in rest):
                    use("splitting a sum")
                    return of(rest) * (ONE - negation(atom))
    return None


def trimmed(variables: Sequence[Atom], m: Monomial) -> tuple[Poly, bool]:
    """Drop the tests that others imply. If the region is empty or thin, say so in a new form."""
    tests, core = split_tests(m)
    for atom in sorted(tests, key=lambda atom: not atom.inside.isdisjoint(variables), reverse=True):
        others, form = [other for other in tests if other != atom], atom.args[0]
        is_limit = atom.data == GE and form.is_integer
        is_limit = is_limit and any(
            x.space == INTEGER and slope(form, x) in (1, -1) for x in variables
        )
        with assuming(others):
            signs = sign(form)
            if not signs & atom.data:
                return ZERO, True
            if not signs & ~atom.data:
                tests = others
            elif atom.data == NE and signs != ANY and form.is_integer:
                return conjunction(others) * of(core) * plain_test(form, signs & NE), True
            elif is_limit and (width := span(form).high) < MAX_WRITTEN_OUT:
                use("splitting a sum")
                layers = add(plain_test(form - k, NIL) for k in range(width + 1))
                return conjunction(others) * of(core) * layers, True
    return conjunction(tests) * of(core), False


def anchoring(variables: Sequence[Atom], m: Monomial) -> tuple[Atom, Poly] | None:
    """A change of variable x -> value, one to one on the integers, that makes an index plain.

    Indices are taken in an order that no such change affects, so equal sums end up alike.
    """
    moving = [x for x in variables if x.space == INTEGER]
    if not moving:
        return None
    indices = list(dict.fromkeys(_indices(of(m), frozenset(moving))))
    if all(form.atom is not None for _, form in indices):
        return None
    lowest: dict[tuple[Any, Poly], Number] = {}
    for rank, form in indices:
        line = rank, form - form.offset
        lowest[line] = min(form.offset, lowest.get(line, form.offset))
    forms = [(rank, line + offset) for (rank, line), offset in lowest.items()]
    for _, form in sorted(forms, key=lambda item: (item[0], item[1].atom is None)):
        x = next((x for x in moving if slope(form, x) in (1, -1)), None)
        if x is not None and form.atom != x:
            return x, x.poly + (x.poly - form) * slope(form, x)
        if x is not None:
            moving.remove(x)
    return None


def _indices(p: Poly, moving: frozenset[Atom], depth: int = 0) -> Iterator[tuple[Any, Poly]]:
    spend(len(p.terms) * (depth > 1))
    for m in p.terms:
        for atom, e in m:
            if moving.isdisjoint(atom.inside) or (atom.kind == "test" and not depth):
                continue
            if atom.kind == "var" and e < 0:
                yield (1,), atom.poly
            for place, arg in enumerate(atom.args):
                if atom.kind not in _WITHOUT_INDICES and _is_index(arg, moving):
                    if atom.kind != "group":
                        yield (0, atom.kind == "log", atom.head, place), arg
                    else:
                        yield (1,), arg if any(slope(arg, x) == 1 for x in moving) else -arg
                else:
                    yield from _indices(arg, moving, depth + 1)


_WITHOUT_INDICES = ("exp", "flip", "test", "sum", "abs")


def _is_index(form: Poly, moving: frozenset[Atom]) -> bool:
    own = moving & form.inside
    if not own or not form.is_integer or any(a.loose for m in form.terms for a, _ in m):
        return False
    return all(slope(form, x) is not None for x in own)
