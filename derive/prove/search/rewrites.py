"""Ways to write a polynomial anew, with the same value, so that more of it may cancel."""

from __future__ import annotations

import itertools

from derive.prove.normal.binding import (
    Substitution,
    bound_variable,
    in_order,
    opened,
    rename,
    substitute,
)
from derive.prove.normal.extremes import maximum, product
from derive.prove.normal.functions import function
from derive.prove.normal.intervals import NIL
from derive.prove.normal.poly import INTEGER, ONE, Atom, Poly, add, multiply, of
from derive.prove.normal.ranges import has_elements
from derive.prove.normal.regions import conjunction, split_tests
from derive.prove.normal.scalars import divide, general_power
from derive.prove.normal.signs import GE, NE, has_sign, negation, sign
from derive.prove.normal.state import assuming, cache, current, fresh, intern, tests_in, use
from derive.prove.normal.sums import flattened, listed, total


def reachable(p: Poly, *kinds: str) -> list[Atom]:
    """The atoms of these kinds, at any depth, that mention no bound variable."""
    return sorted(atom for atom in p.inside if atom.kind in kinds and not atom.loose)


def solve(form: Poly, avoid: str = "") -> dict[Atom, Poly] | None:
    """An atom in terms of the others, where the form is zero."""
    options = []
    for atom in form.atoms:
        line = form.linear(atom)
        if line and atom.kind not in ("test", avoid) and has_sign(line[0], NE):
            is_unit = line[0].number in (1, -1) or not atom.space.integer
            rank = line[0].number is not None, is_unit, atom.kind == "var", not atom.space.integer
            options.append((rank, atom, line))
    if not options:
        return None
    _, atom, (a, b) = max(options, key=lambda option: option[:2])
    return {atom: divide(-b, a)}


def by_equations(p: Poly) -> Poly:
    """Use each assumed equation to remove one atom."""
    forms = [atom.args[0] for atom in sorted(current().assumed) if atom.data == NIL]
    if not forms:
        return p
    known = cache()
    if "solutions" not in known:
        solutions = []
        forms.sort(key=lambda form: any(atom.kind != "var" for atom in form.atoms))
        while forms:
            if solution := solve(forms.pop(0)):
                solutions.append(solution)
                forms = [substitute(form, solution) for form in forms]
        known["solutions"] = solutions
    for solution in known["solutions"]:
        if not p.inside.isdisjoint(solution):
            use("assumed equations")
            p = substitute(p, solution)
    return p


def by_regions(p: Poly) -> Poly:
    """Cut sums and products of one body along each other's limits, into pieces that are alike."""
    atoms = [a for a in reachable(p, "sum", "product") if any(x.space == INTEGER for x in a.bound)]
    regions = {}
    for atom in atoms:
        tests, core = split_tests(next(iter(atom.args[-1].terms)))
        regions[atom] = (atom.kind, atom.bound, core, atom.args[:-1]), tests
    values = {}
    for atom, (key, tests) in regions.items():
        if pieces := _cut(tests, [others for k, others in regions.values() if k == key]):
            variables = [fresh("i", x.space) for x in atom.bound]
            names = dict(zip(atom.bound, variables, strict=True))
            *body, region = (rename(arg, names) for arg in atom.args)
            parts = [region * rename(piece, names) for piece in pieces]
            if atom.kind == "sum":
                values[atom] = total(variables, add(parts))
            else:
                values[atom] = multiply(product(variables[0], body[0], part) for part in parts)
    if values:
        use("splitting a sum")
        return substitute(p, values)
    return _by_joint_regions(p) if any(len(atom.bound) > 1 for atom in atoms) else p


def _by_joint_regions(p: Poly) -> Poly:
    """The same for products of sums, which a limit that joins their variables may cut."""
    height, entries = max(atom.height for atom in p.atoms), []
    for m in p.terms:
        sums = tuple((a, e) for a, e in m if a.kind == "sum" and type(e) is int and 0 < e < 4)
        flat = list(flattened(of(sums), {atom for atom, _ in sums}))
        if sums and len(flat) == 1 and flat[0][2] == 1:
            variables, body, _ = flat[0]
            ordered = enumerate(in_order(variables, body))
            names = {x: bound_variable(height, i, x.space) for i, x in ordered}
            tests, core = split_tests(next(iter(rename(of(body), names).terms)))
            entries.append((m, sums, names, body, core, tests))
    changes = []
    for m, sums, names, body, core, tests in entries:
        if pieces := _cut(tests, [entry[-1] for entry in entries if entry[-2] == core]):
            use("splitting a sum")
            cut = rename(add(pieces), {name: x for x, name in names.items()})
            rest = of(factor for factor in m if factor not in sums)
            changes.append((rest * total(list(names), of(body) * cut) - of(m)) * p.terms[m])
    return p + add(changes)


def _cut(tests: list[Atom], neighbours: list[list[Atom]]) -> list[Poly]:
    """The pieces into which regions that overlap this one cut it, if they do."""
    cuts: dict[Atom, None] = {}
    for others in neighbours:
        new = [a for a in others if a not in tests and a.data == GE and a.args[0].is_integer]
        if new and _is_possible(tests, new):
            cuts |= dict.fromkeys(new)
    pieces: list[list[Atom]] = [[]]
    for atom in cuts:
        sides = [atom], tests_in(negation(atom))
        split = []
        for piece in pieces:
            is_cut = all(_is_possible(tests + piece, side) for side in sides)
            split += [piece + side for side in sides] if is_cut else [piece]
        pieces = split
    return [conjunction(piece) for piece in pieces] if len(pieces) > 1 else []


def _is_possible(tests: list[Atom], more: list[Atom]) -> bool:
    with assuming(tests + more[:-1]):
        return bool(sign(more[-1].args[0]) & more[-1].data)


class _LastOutcome(Substitution):
    """The last of a few listed outcomes has the probability that the others leave."""

    def __init__(self, calls: list[Atom]) -> None:
        super().__init__({}, calls)
        self.heads = {call.head for call in calls}

    def atom(self, atom: Atom) -> Poly:
        if atom.head not in self.heads:
            return super().atom(atom)
        rows = _outcomes(atom)
        count = len(rows[0])
        if atom.args[:count] != rows[-1]:
            return atom.poly
        use("normalisation")
        others = (
            intern("call", atom.data, row + atom.args[count:], space=atom.space)
            for row in rows[:-1]
        )
        return ONE * (not any(atom.data.orders)) - add(other.poly for other in others)


def _outcomes(call: Atom) -> list[tuple[Poly, ...]]:
    rows: list[tuple[Poly, ...]] = [()]
    for space in call.data.outcomes:
        values = listed(space) or ()
        if len({value.number for value in values} - {None}) < len(values) or len(rows) > 64:
            return []
        rows = [(*row, value) for row in rows for value in values]
    return (
        rows if call.data.outcomes and not any(call.data.orders[: len(call.data.outcomes)]) else []
    )


def by_last_outcome(p: Poly) -> Poly:
    calls = [atom for atom in sorted(p.inside) if atom.kind == "call" and _outcomes(atom)]
    return _LastOutcome(calls)(p) if calls else p


def by_factorials(p: Poly) -> Poly:
    """(n + 1)! = (n + 1) n!, where both occur."""
    atoms = [atom for atom in reachable(p, "fn") if atom.data == "factorial"]
    for atom in atoms:
        for other in atoms:
            n, gap = other.args[0], (atom.args[0] - other.args[0]).number
            if type(gap) is int and 0 < gap <= 12 and has_sign(n, GE):
                use("standard functions")
                rising = multiply(n + k for k in range(1, gap + 1))
                return substitute(p, {atom: function("factorial", n) * rising})
    return p


def by_series(p: Poly) -> Poly:
    """Take the first terms off a series, so that it starts where another one does."""
    atoms = reachable(p, "series")
    for atom, other in itertools.permutations(atoms, 2):
        first, gap = atom.args[1], (other.args[1] - atom.args[1]).number
        if atom.args[0] == other.args[0] and type(gap) is int and 0 < gap <= 12:
            (x,), (body, _) = opened(atom)
            head = add(substitute(body, {x: first + k}) for k in range(gap))
            return substitute(p, {atom: head + other.poly})
    return p


def by_powers(p: Poly) -> Poly:
    """b^x b^y = b^(x + y), for a base of any sign."""
    terms = []
    for m, c in p.terms.items():
        base = next((atom.args[0] for atom, _ in m if atom.kind == "power"), None)
        own = [
            f
            for f in m
            if type(f[1]) is int and base in (f[0].poly, *f[0].args[: f[0].kind == "power"])
        ]
        if base is None or not own or any(e < 0 for atom, e in own if atom.kind == "power"):
            terms.append(of(m) * c)
            continue
        exponent = add(atom.args[1] * e if atom.poly != base else ONE * e for atom, e in own)
        terms.append(of(f for f in m if f not in own) * general_power(base, exponent) * c)
    if (merged := add(terms)) != p:
        use("powers")
    return merged


def by_argmax(p: Poly) -> Poly:
    """The body at the argmax is the maximum."""
    for atom in reachable(p, "argmax"):
        (x,), (body, guard) = opened(atom)
        if not has_elements(atom):
            continue
        gap = substitute(body, {x: atom.poly}) - maximum(x, body, guard)
        if (solution := solve(gap, avoid="max")) and not p.inside.isdisjoint(solution):
            use("maximum")
            return substitute(p, solution)
    return p
