"""When an infinite sum converges absolutely."""

from __future__ import annotations

from collections.abc import Sequence

from derive.prove.normal.binding import substitute
from derive.prove.normal.budget import spend
from derive.prove.normal.intervals import NEG, NIL, POS, Row, project
from derive.prove.normal.poly import INTEGER, ONE, Atom, Monomial, Number, Poly, multiply, separate
from derive.prove.normal.regions import slope, split_tests
from derive.prove.normal.scalars import absolute, power
from derive.prove.normal.series import is_geometric
from derive.prove.normal.signs import GE, LE, NE, has_sign
from derive.prove.normal.state import assuming, use

# The slopes of a linear form in the variables of a sum.
Line = dict[Atom, Number]


def converges(variables: Sequence[Atom], m: Monomial) -> bool:
    """Whether a geometric or factorial decay outweighs the other factors in every direction."""
    moving = [x for x in variables if x.space == INTEGER]
    tests, core = split_tests(m)
    rows = [(line, False) for atom in tests for line in _directions(atom, moving)]
    moving = [x for x in moving if project({x: 1}, rows).signs != NIL]
    if not moving:
        return True
    use("absolute convergence")
    rates: dict[Poly, Line] = {}
    with assuming(tests):
        for atom, e in separate(core, moving)[0]:
            line = _line(atom.args[0], moving) if atom.data == "factorial" else None
            if line is not None and e < 0:
                rows += [(line, False), ({x: -c for x, c in line.items()}, False)]
            elif atom.kind == "exp" and (x := _exponent(atom, moving)) is not None:
                rates.setdefault(substitute(atom.poly, {x: ONE}), {})[x] = e
            elif not _is_tame(atom, e, moving):
                return False
        by_variable: dict[Poly, Line] = {
            multiply(power(base, line[x]) for base, line in rates.items() if x in line): {x: 1}
            for x in moving[:1]
        }
        options = [rates, by_variable] if len(moving) == 1 else [rates]
        return any(_decays(option, rows, moving) for option in options)


def _line(form: Poly, moving: list[Atom]) -> Line | None:
    line = {x: slope(form, x) for x in moving if x in form.inside}
    return None if None in line.values() else line


def _directions(atom: Atom, moving: list[Atom]) -> list[Line]:
    """What a test demands of a direction in which the region is endless."""
    line = _line(atom.args[0], moving)
    if not line or atom.data == NE:
        return []
    return [line, {x: -c for x, c in line.items()}] if atom.data == NIL else [line]


def _exponent(atom: Atom, moving: list[Atom]) -> Atom | None:
    own = [x for x in moving if x in atom.inside]
    return own[0] if len(own) == 1 and is_geometric(atom, own[0]) else None


def _decays(rates: dict[Poly, Line], rows: list[Row], moving: list[Atom]) -> bool:
    """No rate makes the terms grow, and no direction is left once the decaying ones are fixed."""
    fixed = list(rows)
    for base, line in rates.items():
        signs = project(line, rows).signs
        size = absolute(base) - 1
        if (signs & POS and not has_sign(size, LE)) or (signs & NEG and not has_sign(size, GE)):
            return False
        if has_sign(size, NE):
            fixed += [(line, False), ({x: -c for x, c in line.items()}, False)]
    return all(project({x: 1}, fixed).signs == NIL for x in moving)


def _is_tame(atom: Atom, e: Number, moving: list[Atom]) -> bool:
    """Whether the factor is at most a polynomial in the variables."""
    if _is_finitely_many(atom, moving):
        return True
    if (
        atom.kind in ("var", "group", "log")
        and (atom.args[0] if atom.args else atom.poly).is_integer
    ):
        return atom.kind == "var" or _is_tame_poly(atom.args[0], moving)
    if e < 0:
        return False
    if is_bounded(atom, moving):
        return True
    return atom.kind in ("abs", "group") and _is_tame_poly(atom.args[0], moving)


def is_bounded(atom: Atom, moving: list[Atom]) -> bool:
    if atom.kind == "call":
        # A function of an unbounded integer is bounded, by its declaration.
        pairs = zip(atom.args, atom.data.sequences, strict=True)
        others = [arg for arg, is_label in pairs if not is_label]
        if len(others) < len(atom.args):
            use("bounded sequences")
        return all(_is_finitely_many(a, moving) for arg in others for a in arg.atoms)
    if atom.kind == "chain" and atom.args[0].inside.isdisjoint(moving):
        return True
    is_wave = atom.kind == "fn" and atom.data in ("sin", "cos", "atan", "erf")
    return is_wave or _is_finitely_many(atom, moving)


def _is_tame_poly(p: Poly, moving: list[Atom]) -> bool:
    return all(_is_tame(atom, e, moving) for m in p.terms for atom, e in m)


def _is_finitely_many(atom: Atom, moving: list[Atom]) -> bool:
    """Whether it takes only finitely many values as the variables run."""
    if atom.inside.isdisjoint(moving) or atom.kind in ("test", "flip"):
        return True
    spend(1)
    if atom.kind == "var":
        return False
    if atom.space.is_finite:
        return True
    if atom.kind in ("random", "opaque", "recursive", "mean", "series"):
        return False
    if any(x.space == INTEGER for x in atom.bound) and any(
        not a.inside.isdisjoint(atom.bound) and not a.inside.isdisjoint(moving)
        for a in atom.inside
        if a.kind == "test"
    ):
        return False
    return all(_is_finitely_many(a, moving) for arg in atom.args for a in arg.atoms)
