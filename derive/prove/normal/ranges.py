"""The bounds that each kind of atom keeps."""

from __future__ import annotations

from fractions import Fraction

from flint import arb

from derive.prove.normal.budget import spend
from derive.prove.normal.intervals import INF, NEG, NIL, POS, REALS, UNIT, Interval, with_signs
from derive.prove.normal.poly import INTEGER, Atom, Poly
from derive.prove.normal.signs import GE, NE, RANGES, exp_span, has_sign, sign, span
from derive.prove.normal.state import assuming, tests_in, use


def _size(p: Poly) -> Interval:
    found = span(p).size()
    return found.meet(with_signs(POS)) if has_sign(p, NE) else found


def _log_span(atom: Atom) -> Interval:
    size = _size(atom.args[0]).meet(with_signs(POS))
    return REALS if size.is_empty else size.through(arb.log, {0: -INF, 1: 0, INF: INF})


def _sum_span(atom: Atom) -> Interval:
    ((m, _),) = atom.args[0].terms.items()
    limits = tests_in(atom.args[0])
    with assuming(limits):
        signs = sign(Poly({tuple(factor for factor in m if factor[0].kind != "test"): 1}))
    if signs & NEG and signs & POS:
        return REALS
    use("sign of a sum")
    return with_signs(signs if signs and is_inhabited(atom.bound, limits) else signs | NIL)


def is_inhabited(variables: tuple[Atom, ...], limits: list[Atom]) -> bool:
    """Whether some values of the variables surely pass the tests."""
    forms = [atom.args[0] for atom in limits]
    if any(atom.data != GE for atom in limits):
        return False
    for x in variables:
        lines = [form.linear(x) for form in forms if x in form.inside]
        if not lines:
            continue
        if x.space != INTEGER or not all(
            line and line[0].number in (1, -1) and line[1].is_integer for line in lines
        ):
            return False
        lows, highs = ([b for a, b in filter(None, lines) if a.number == c] for c in (1, -1))
        forms = [form for form in forms if x not in form.inside]
        forms += [low + high for low in lows for high in highs]
        spend(len(forms))
    return all(has_sign(form, GE) for form in forms)


def has_elements(extreme: Atom) -> bool:
    guard = extreme.args[1]
    return len(guard.terms) == 1 and is_inhabited(extreme.bound, tests_in(guard))


def _extreme_span(atom: Atom) -> Interval:
    with assuming(tests_in(atom.args[1])):
        found = span(atom.args[0] if atom.kind == "max" else atom.bound[0].poly)
    return REALS if found.is_empty else found


def _function_span(atom: Atom) -> Interval:
    if atom.data == "factorial" and atom.args[0].is_integer:
        return Interval(1, INF, False, True)
    return _FUNCTION_SPANS.get(atom.data, REALS)


_BALANCED = Interval(-1, 1, False, False)
_FUNCTION_SPANS = {
    "pi": Interval(Fraction(314159265, 10**8), Fraction(314159266, 10**8)),
    "sin": _BALANCED,
    "cos": _BALANCED,
    "erf": Interval(-1, 1),
}
RANGES |= {
    "test": lambda _: UNIT,
    "flip": lambda _: _BALANCED,
    "group": lambda atom: span(atom.args[0]).meet(with_signs(sign(atom.args[0]))),
    "abs": lambda atom: _size(atom.args[0]),
    "log": _log_span,
    "exp": lambda atom: exp_span(atom.args[0]),
    "fn": _function_span,
    "sum": _sum_span,
    "max": _extreme_span,
    "argmax": _extreme_span,
    "mean": lambda atom: span(atom.args[0]),
    "chain": lambda _: UNIT,
    "power": lambda atom: with_signs(GE) if has_sign(atom.args[0], GE) else REALS,
}
