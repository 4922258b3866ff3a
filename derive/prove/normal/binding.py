"""Substitution, and the one way in which bound variables are named.

A binder's variables are named by its height, which exceeds that of every binder inside it, and by
their place in an order that depends on the body's structure alone. So nothing is ever captured, and
terms that differ only in their bound names are one atom.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping, Sequence

from derive.prove.normal.budget import GiveUp, spend
from derive.prove.normal.poly import (
    ONE,
    REAL,
    ZERO,
    Atom,
    Monomial,
    Poly,
    Space,
    add,
    of,
    raised,
    separate,
)
from derive.prove.normal.scalars import power, reduced
from derive.prove.normal.signs import GE, plain_test
from derive.prove.normal.state import BUILDERS, assuming, builds, fresh, intern, tests_in


class Substitution:
    """Puts polynomials in place of atoms, and brings what contains them back to normal form."""

    def __init__(self, values: Mapping[Atom, Poly], again: Iterable[Atom] = ()) -> None:
        """Whatever contains one of the atoms in `again` is made anew, too."""
        self.values, self.again = values, frozenset(again)
        self.targets = self.again.union(values)

    def __call__(self, p: Poly) -> Poly:
        if (atom := p.atom) is not None:
            return p if self.targets.isdisjoint(atom.inside) else self.atom(atom)
        if self.targets.isdisjoint(p.inside):
            return p
        return add([self.monomial(m) * c for m, c in p.terms.items()])

    def monomial(self, m: Monomial) -> Poly:
        spend(len(m))
        changed, kept = separate(m, self.targets)
        result = of(kept)
        # Tests go first: where one fails, the other factors need not be defined.
        for atom, _ in changed:
            if atom.kind == "test":
                result *= self.atom(atom)
                if not result:
                    return ZERO
        with assuming(tests_in(result)):
            for atom, e in changed:
                if atom.kind != "test":
                    result *= power(self.atom(atom), e)
        return result

    def atom(self, atom: Atom) -> Poly:
        if atom in self.values:
            return self.values[atom]
        if atom.kind == "var":
            return atom.poly
        variables, args = opened(atom)
        if self.again and variables:
            self.targets = self.targets.union(variables)
        return BUILDERS[atom.kind](atom, variables, [self(arg) for arg in args])


def substitute(p: Poly, values: Mapping[Atom, Poly]) -> Poly:
    return Substitution(values)(p)


def refresh(p: Poly) -> Poly:
    """The normal form under the present assumptions, which may be more than it was made with."""
    return Substitution({}, p.inside)(p)


class _Renaming:
    """Exchanges variables for ones that do not occur. Nothing is decided or simplified."""

    def __init__(self, names: Mapping[Atom, Atom]) -> None:
        self.names, self.targets = names, frozenset(names)
        self.done: dict[Atom, Poly] = {old: new.poly for old, new in names.items()}

    def poly(self, p: Poly) -> Poly:
        if (atom := p.atom) is not None:
            return p if self.targets.isdisjoint(atom.inside) else self.atom(atom)
        if self.targets.isdisjoint(p.inside):
            return p
        return add([self.monomial(m) * c for m, c in p.terms.items()])

    def monomial(self, m: Monomial) -> Poly:
        spend(len(m))
        exponents, rest = {}, ONE
        for atom, e in m:
            if not self.targets.isdisjoint(atom.inside):
                new = self.atom(atom)
                simple = new.atom
                if simple is None or simple.head != atom.head and atom.kind != "var":
                    rest *= power(new, e)
                    continue
                atom = simple
            if atom in exponents:
                rest *= raised(atom, e)
            else:
                exponents[atom] = e
        renamed = of(sorted(exponents.items()))
        return renamed if rest is ONE else renamed * rest

    def atom(self, atom: Atom) -> Poly:
        new = self.done.get(atom)
        if new is None:
            new = self.done[atom] = self._made_anew(atom)
        return new

    def _made_anew(self, atom: Atom) -> Poly:
        if atom.bound:
            variables = [fresh("i", x.space) for x in atom.bound]
            inner = _Renaming({**self.names, **dict(zip(atom.bound, variables, strict=True))})
            return close(atom, variables, [inner.poly(arg) for arg in atom.args])
        args = [self.poly(arg) for arg in atom.args]
        if atom.kind == "test":
            return plain_test(args[0], atom.data)
        if atom.kind in ("call", "random"):
            return intern(atom.kind, atom.data, tuple(args), space=atom.space).poly
        return BUILDERS[atom.kind](atom, [], args)


def rename(p: Poly, names: Mapping[Atom, Atom]) -> Poly:
    return _Renaming(names).poly(p)


def opened(atom: Atom) -> tuple[list[Atom], list[Poly]]:
    """New variables for the bound ones, and the arguments in terms of them."""
    if not atom.bound:
        return [], list(atom.args)
    variables = [fresh("i", x.space) for x in atom.bound]
    names = dict(zip(atom.bound, variables, strict=True))
    return variables, [rename(arg, names) for arg in atom.args]


def has_same_shape(a: Atom, b: Atom) -> bool:
    """Whether they differ in nothing but their arguments."""
    if a.head != b.head or len(a.args) != len(b.args):
        return False
    return [x.space for x in a.bound] == [x.space for x in b.bound]


def close(like: Atom, variables: Sequence[Atom], args: Sequence[Poly]) -> Poly:
    """A binder like this one, over other variables and arguments."""
    if like.kind == "sum":
        return add([close_sum(variables, m) * c for m, c in args[0].terms.items()])
    return bind(like.kind, like.data, variables, args, like.space).poly


def close_sum(variables: Sequence[Atom], m: Monomial) -> Poly:
    names, (body,) = _canonical(in_order(variables, m), [of(m)])
    return add([intern("sum", None, (of(m),), names).poly * c for m, c in body.terms.items()])


def bind(
    kind: str, data: Hashable, variables: Sequence[Atom], args: Sequence[Poly], space: Space = REAL
) -> Atom:
    names, renamed = _canonical(variables, args)
    return intern(kind, data, renamed, names, space)


def _canonical(
    variables: Sequence[Atom], args: Sequence[Poly]
) -> tuple[tuple[Atom, ...], tuple[Poly, ...]]:
    height = _height(args)
    names = tuple([bound_variable(height, i, x.space) for i, x in enumerate(variables)])
    renamed = tuple([rename(arg, dict(zip(variables, names, strict=True))) for arg in args])
    if _height(renamed) != height:
        raise GiveUp("renaming changed how binders are nested")
    return names, renamed


def _height(args: Sequence[Poly]) -> int:
    return max([a.height for arg in args for m in arg.terms for a, _ in m], default=0)


def bound_variable(height: int, place: int, space: Space) -> Atom:
    atom = intern("var", ("b", height, place, space), space=space)
    atom.loose = frozenset({atom})
    return atom


def in_order(variables: Sequence[Atom], m: Monomial) -> list[Atom]:
    """The variables in an order that their names do not affect, and tests only as a last resort."""
    if len(variables) == 1:
        return list(variables)
    colours = {x: hash((x.space.integer, x.space.abstract is None)) for x in variables}
    core = [factor for factor in m if factor[0].kind != "test"]
    for factors in (core, m) if len(core) < len(m) else (core,):
        colours = _refined(colours, factors)
    while len(set(colours.values())) < len(colours):
        shades = list(colours.values())
        tied = min((c, x) for x, c in colours.items() if shades.count(c) > 1)[1]
        colours = _refined({**colours, tied: colours[tied] + 1}, m)
    return sorted(variables, key=lambda x: colours[x])


def _refined(colours: dict[Atom, int], factors: Sequence[tuple[Atom, object]]) -> dict[Atom, int]:
    """Tell variables apart by how they occur. Ranks keep the order of those that were apart."""
    variables = frozenset(colours)
    while (count := len(set(colours.values()))) < len(colours):
        spend(len(colours) * len(factors) // 2)
        views = {}
        for x in colours:
            marked = {**colours, x: -1}
            shapes = [hash((_shape(a, marked, variables), e)) for a, e in factors if x in a.inside]
            views[x] = colours[x], sorted(shapes)
        ranking = sorted(views.values())
        colours = {x: 2 * ranking.index(view) for x, view in views.items()}
        if len(set(colours.values())) == count:
            break
    return colours


def _shape(atom: Atom, colours: dict[Atom, int], variables: frozenset[Atom]) -> int:
    if atom in colours:
        return hash((-2, colours[atom]))
    if variables.isdisjoint(atom.inside):
        return atom
    spend(1)
    # These kinds choose between p and -p by the names of their variables.
    is_signed = atom.kind not in ("group", "abs", "log") and (
        atom.kind != "test" or atom.data == GE
    )
    shapes = [
        frozenset(
            [
                (
                    c if is_signed else abs(c),
                    frozenset([(_shape(a, colours, variables), e) for a, e in m]),
                )
                for m, c in arg.terms.items()
            ]
        )
        for arg in atom.args
    ]
    return hash((atom.head, *shapes))


@builds("call", "random", "tuple", "opaque")
def _rebuild(atom: Atom, _: list[Atom], args: list[Poly]) -> Poly:
    return intern(atom.kind, atom.data, tuple(map(reduced, args)), space=atom.space).poly
