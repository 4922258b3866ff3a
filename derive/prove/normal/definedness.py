"""Whether a factor has a value everywhere, and not only where it is guarded."""

from __future__ import annotations

from derive.prove.normal.budget import spend
from derive.prove.normal.poly import ONE, Atom, Number, Poly
from derive.prove.normal.signs import GE, NE, has_power, has_sign
from derive.prove.normal.state import assuming

_TOTAL = ("pi", "sin", "cos", "atan", "erf", "floor")
_PARTIAL = ("power", "limit", "integral", "series", "opaque", "recursive")


def is_defined(atom: Atom, exponent: Number = 1) -> bool:
    """Whether the factor has a value everywhere under the assumptions, and not only if guarded."""
    if not has_power(atom, exponent):
        return False
    if atom.kind in ("log", "flip") and not has_sign(atom.args[0], NE):
        return False
    if atom.kind == "fn" and atom.data not in _TOTAL:
        return atom.data == "factorial" and has_sign(atom.args[0], GE)
    if atom.kind == "chain" and not has_sign(atom.args[2], GE):
        return False
    if atom.kind in ("max", "argmax") and atom.args[1] != ONE:
        return False
    return atom.kind not in _PARTIAL and all(map(is_total, atom.args))


def is_total(p: Poly) -> bool:
    spend(len(p.terms))
    for m in p.terms:
        with assuming([atom for atom, _ in m if atom.kind == "test"]):
            if not all(is_defined(*factor) for factor in m if factor[0].kind != "test"):
                return False
        if not all(is_defined(atom) for atom, _ in m if atom.kind == "test"):
            return False
    return True
