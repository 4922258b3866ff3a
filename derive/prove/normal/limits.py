"""Limits as a variable grows without bound, by leading terms and l'Hopital's rule.

An atom of kind `limit` binds that variable in its one argument.
"""

from __future__ import annotations

from typing import NamedTuple

from derive.prove.normal.binding import bind, substitute
from derive.prove.normal.budget import GiveUp, spend
from derive.prove.normal.convergence import is_bounded
from derive.prove.normal.derivatives import derivative
from derive.prove.normal.functions import pi
from derive.prove.normal.intervals import INF, NEG, NIL, POS
from derive.prove.normal.poly import (
    ONE,
    ZERO,
    Atom,
    Monomial,
    Number,
    Poly,
    Space,
    add,
    constant,
    of,
    raised,
    ratio,
    separate,
    tidy,
)
from derive.prove.normal.regions import split_tests
from derive.prove.normal.scalars import HALF, MOVING, exp, factored, log, power
from derive.prove.normal.signs import NE, has_sign, sign, span
from derive.prove.normal.state import BUILDERS, assuming, builds, fresh, intern, use
from derive.terms.domains import REALS

MAX_DERIVATIVES = 5


class Growth(NamedTuple):
    """c g + o(g), where g = exp(rate x) x^degree log(x)^logs. The coefficient c may be zero."""

    c: Poly
    rate: Poly = ZERO
    degree: Number = 0
    logs: Number = 0

    def times(self, other: Growth) -> Growth:
        sums = tidy(self.degree + other.degree), tidy(self.logs + other.logs)
        return Growth(self.c * other.c, self.rate + other.rate, *sums)

    def to(self, e: Number) -> Growth:
        if e < 0 and not has_sign(self.c, NE):
            raise GiveUp("the leading term of a denominator may vanish")
        return Growth(power(self.c, e), self.rate * e, tidy(self.degree * e), tidy(self.logs * e))

    def against(self, other: Growth) -> int:
        """Whether its g is smaller than the other's, the same, or larger, as a sign."""
        faster = sign(self.rate - other.rate)
        if faster not in (NEG, NIL, POS):
            raise GiveUp("two rates of growth cannot be compared")
        mine, theirs = self[2:], other[2:]
        return faster if faster != NIL else NIL if mine == theirs else POS if mine > theirs else NEG


FINITE, BOUNDED = Growth(ONE), Growth(ZERO, logs=1)


def growing(integer: bool = False) -> Atom:
    """A variable to take a limit by."""
    return (
        fresh("n", Space(True, ONE))
        if integer
        else fresh(MOVING, Space(False, ONE, None, (True, True)))
    )


def limit(x: Atom, p: Poly) -> Poly:
    try:
        return exact_limit(x, p)
    except GiveUp:
        use("equal limits")
        return bind("limit", None, [x], [p]).poly


def exact_limit(x: Atom, p: Poly) -> Poly:
    use("limits")
    p = _Asymptotics(x).settled(p)
    if x.space.integer and not any(
        a.kind in ("flip", "call", "random") or a.bound for a in p.inside if x in a.inside
    ):
        real = growing()
        x, p = real, substitute(p, {x: real.poly})
    by_guard: dict[Monomial, list[Poly]] = {}
    asymptotics = _Asymptotics(x)
    for m, c in p.terms.items():
        guard = tuple(f for f in m if f[0].kind == "test" and x not in f[0].inside)
        by_guard.setdefault(guard, []).append(of(f for f in m if f not in guard) * c)
    result = ZERO
    for guard, terms in by_guard.items():
        with assuming(split_tests(guard)[0]):
            result += of(guard) * asymptotics.value(asymptotics.without_large_logs(add(terms)))
    return result


def _eventually(atom: Atom, side: int) -> Poly:
    """The atom where its first argument has this strict sign."""
    if atom.kind == "test":
        return ONE if side & atom.data else ZERO
    if atom.kind == "abs":
        return atom.args[0] * (1 if side == POS else -1)
    if side == NEG:
        raise GiveUp("a power of a negative number")
    return ONE if atom.kind == "flip" else exp(atom.args[1] * log(atom.args[0]))


class _Asymptotics:
    def __init__(self, x: Atom) -> None:
        self.x, self.depth = x, 0
        self.log = intern("log", args=(x.poly,))

    def _moving(self, p: Poly, *kinds: str) -> list[Atom]:
        return sorted(a for a in p.inside if a.kind in kinds and self.x in a.inside and not a.loose)

    def settled(self, p: Poly) -> Poly:
        """With the tests and absolute values as they are for all large x."""
        while atoms := [
            a for a in self._moving(p, "test", "abs", "power", "flip") if self.x in a.args[0].inside
        ]:
            atom, form = atoms[0], atoms[0].args[0]
            side = sign(self.growth(form).c)
            if side not in (NEG, POS):
                raise GiveUp("a condition that may never settle")
            value = _eventually(atom, side)
            p = substitute(p, {atom: value})
        return p

    def without_large_logs(self, p: Poly) -> Poly:
        """log u = d log x + log(u / x^d), so that the large parts can cancel."""
        values = {}
        for atom in self._moving(p, "log"):
            found = self.growth(atom.args[0])
            if atom != self.log and (found.degree or found.rate) and not found.logs:
                large = self.log.poly * found.degree + self.x.poly * found.rate
                values[atom] = large + intern("log", args=(atom.args[0] * exp(-large),)).poly
        return substitute(p, values)

    def value(self, p: Poly) -> Poly:
        found = self.growth(p)
        order = found.against(FINITE)
        if order == POS:
            raise GiveUp("no finite limit was found")
        return found.c if order == NIL else ZERO

    def growth(self, p: Poly) -> Growth:
        spend(5)
        if self.x not in p.inside:
            return Growth(p)
        found = self._leading(p)
        if found.c or found.rate or found.logs or self.depth >= MAX_DERIVATIVES:
            return found
        self.depth += 1
        try:
            return self._by_derivative(p * raised(self.x, -found.degree)).times(
                found._replace(c=ONE)
            )
        except GiveUp:
            return found
        finally:
            self.depth -= 1

    def _by_derivative(self, p: Poly) -> Growth:
        """The growth of something that tends to zero."""
        if self.x.space.integer:
            raise GiveUp("a sequence has no derivative")
        c, factors = factored(derivative(p, self.x))
        slope = Growth(constant(c))
        for base, e in factors:
            slope = slope.times(self.growth(base).to(e))
        if slope.rate or slope.logs or slope.degree >= -1:
            raise GiveUp("l'Hopital's rule says nothing new")
        return Growth(slope.c * ratio(1, slope.degree + 1), degree=slope.degree + 1)

    def _leading(self, p: Poly) -> Growth:
        best, *rest = (self._of_monomial(m).times(Growth(constant(c))) for m, c in p.terms.items())
        for term in rest:
            order = term.against(best)
            best = (
                term if order == POS else best._replace(c=best.c + term.c) if order == NIL else best
            )
        return best

    def _of_monomial(self, m: Monomial) -> Growth:
        own, others = separate(m, {self.x})
        found = Growth(of(others))
        if exponent := add(atom.args[0] * e for atom, e in own if atom.kind == "exp"):
            found = found.times(self._of_exponential(exponent))
        for atom, e in own:
            if atom.kind != "exp":
                found = found.times(self._of_atom(atom).to(e))
        return found

    def _of_exponential(self, u: Poly) -> Growth:
        found, rate = self.growth(u), ZERO
        if found.against(Growth(ONE, degree=1)) == POS and has_sign(found.c, NEG):
            return Growth(ZERO, -ONE)
        if found[1:] == (ZERO, 1, 0):
            rate, u = found.c, u - found.c * self.x.poly
        degree = u.terms.get(((self.log, 1),), 0)
        u -= self.log.poly * degree
        found = self.growth(u)
        if found[1:] == BOUNDED[1:] and (highest := span(found.c).high) != INF and found.c:
            # A power whose exponent is not a number is smaller than one whose exponent is.
            return Growth(ZERO, rate, tidy(degree + highest + HALF))
        return Growth(exp(self.value(u)), rate, degree)

    def _of_atom(self, atom: Atom) -> Growth:
        if atom in (self.x, self.log):
            return Growth(ONE, degree=1) if atom == self.x else Growth(ONE, logs=1)
        if atom.kind == "group":
            return self.growth(atom.args[0])
        if atom.kind == "log":
            found = self.growth(atom.args[0])
            if found[1:] != FINITE[1:] or not has_sign(found.c, NE):
                raise GiveUp("the logarithm of something large or small")
            return Growth(log(found.c))
        if atom.kind == "fn" and atom.data in ("atan", "erf"):
            found = self.growth(atom.args[0])
            if found.against(FINITE) == POS and sign(found.c) in (NEG, POS):
                end = pi() * HALF if atom.data == "atan" else ONE
                return Growth(end if sign(found.c) == POS else -end)
        if is_continuous(atom, self.x) and all(
            self.growth(a).against(FINITE) != POS for a in atom.args
        ):
            return Growth(BUILDERS[atom.kind](atom, [], [self.value(arg) for arg in atom.args]))
        if is_bounded(atom, [self.x]):
            return BOUNDED
        raise GiveUp(f"no rule for the limit of a {atom.kind}")


def is_continuous(atom: Atom, x: Atom) -> bool:
    """Whether it is a function, continuous on the whole line in the arguments that hold x."""
    if atom.kind != "call":
        return atom.kind == "fn" and atom.data in ("sin", "cos", "atan", "erf")
    use("continuous functions")
    params = atom.data.symbol.params
    moving = [i for i, arg in enumerate(atom.args) if x in arg.inside]
    return all(i < len(params) and params[i].domain == REALS for i in moving)


@builds("limit")
def _rebuild(_: Atom, variables: list[Atom], args: list[Poly]) -> Poly:
    return limit(variables[0], args[0])
