"""A term's normal form, as a term again. Comparing the two tests each rule that made it."""

from __future__ import annotations

import math
from fractions import Fraction

from derive.prove.normal.budget import Exhausted, GiveUp, allowance
from derive.prove.normal.intervals import INF
from derive.prove.normal.poly import Atom, Monomial, Poly
from derive.prove.normal.regions import slope, split_tests
from derive.prove.normal.signs import GE, span
from derive.prove.normal.state import new_state
from derive.prove.translate import SIGNS, Translator
from derive.terms import Definition, Step, Term, Variable, as_term
from derive.terms import build as b
from derive.terms.domains import INFINITY, NATURALS, REALS, integers

_RELATIONS = {signs: relation for relation, signs in SIGNS.items()}
_ZERO, _ONE = as_term(0), as_term(1)


def about_normal_form(term: Term, as_bound: bool) -> Step | None:
    """The claim that the term is its normal form, or that it keeps a bound found for that."""
    with allowance(20_000), new_state():
        translator = Translator()
        try:
            p = translator.value(term, translator.top)
            if not as_bound:
                names = {x.atom: symbol() for symbol, x in translator.free.items()}
                return Step(term, "=", _Writer(names).poly(p))
            low, high, low_open, high_open = span(p)
        except (GiveUp, Exhausted):
            return None
    if low != -INF:
        return Step(term, ">" if low_open else ">=", as_term(low))
    return None if high == INF else Step(term, "<" if high_open else "<=", as_term(high))


class _Writer:
    def __init__(self, names: dict[Atom, Term]) -> None:
        self.names = names

    def poly(self, p: Poly) -> Term:
        return Term("add", (_ZERO, _ZERO, *(self.monomial(m) * c for m, c in p.terms.items())))

    def monomial(self, m: Monomial) -> Term:
        tests, core = split_tests(m)
        factors = (self.atom(a) if e == 1 else self.atom(a) ** Fraction(e) for a, e in core)
        result = math.prod(factors, start=_ONE)
        for atom in reversed(tests):
            result = b.cases((self.atom(atom), result), otherwise=0)
        return result

    def atom(self, atom: Atom) -> Term:
        if atom in self.names:
            return self.names[atom]
        if atom.kind == "mean":
            return self._mean(atom)
        if atom.bound:
            return self._binder(atom)
        if atom.kind == "chain":
            return self._chain(atom)
        args = [self.poly(arg) for arg in atom.args[atom.kind == "random" :]]
        match atom.kind:
            case "test":
                return Term("rel", (args[0], _ZERO), _RELATIONS[atom.data])
            case "group":
                return args[0]
            case "log":
                return b.log(abs(args[0]))
            case "abs" | "exp":
                return b.function(atom.kind)(*args)
            case "flip":
                return b.cases((args[0] > 0, 1), otherwise=as_term(-1) ** args[1])
            case "power":
                return args[0] ** args[1]
            case "fn":
                return b.function(atom.data)(*args) if args else b.PI
            case "random":
                return atom.data(*args)
            case "call":
                return _call(atom, args)
        raise GiveUp(f"a {atom.kind} is not written back")

    def _within(self, variables: tuple[Atom, ...]) -> _Writer:
        made = {x: Variable("i", x.space.abstract or NATURALS)() for x in variables}
        return _Writer(self.names | made)

    def _mean(self, atom: Atom) -> Term:
        body, *context = atom.args
        worlds = {a.args[0].atom for a in body.inside if a.kind == "random"}
        plain = [symbol() for symbol in atom.data.variables]
        if worlds != {*atom.bound} or [self.names.get(p.atom) for p in context] != plain:
            raise GiveUp("a mean that is nested or moved is not written back")
        return b.E(self.poly(body), law=atom.data.law)

    def _binder(self, atom: Atom) -> Term:
        if atom.kind not in ("sum", "max", "product"):
            raise GiveUp(f"a {atom.kind} is not written back")
        inner, region = self._within(atom.bound), next(iter(atom.args[-1].terms), ())
        forms = [a.args[0] for a in split_tests(region)[0] if a.data == GE]
        result = inner.poly(atom.args[0])
        for x in atom.bound:
            domain = x.space.abstract
            if domain is None:
                # The tests stay in the body, so the limits need only be wide enough.
                lows, highs = ([f for f in forms if slope(f, x) == side] for side in (1, -1))
                if not lows or not all(f.is_integer for f in lows + highs):
                    raise GiveUp("a region without a first point")
                last = inner.poly(highs[0] + x.poly) if highs else INFINITY
                domain = integers(inner.poly(x.poly - lows[0]), last)
                forms = [f for f in forms if x not in f.inside] + [
                    f + g for f in lows for g in highs
                ]
            where = [] if atom.kind == "sum" else [inner.poly(atom.args[1]) > 0]
            op = "prod" if atom.kind == "product" else atom.kind
            result = Term(op, (inner.names[x], domain, result, *where))
        return result

    def _chain(self, atom: Atom) -> Term:
        kernel = atom.args[0].atom
        inner = self._within(kernel.bound)
        time, state, target = (inner.names[x] for x in kernel.bound)
        start, count, source, end = (self.poly(arg) for arg in atom.args[1:])
        left, first = Variable("n", NATURALS)(), state.data.fresh()()
        steps = Definition("K", REALS, (left.data, first.data, target.data))
        step = b.At(inner.poly(kernel.args[0]), time, start + left - 1)
        longer = b.Sum(steps(left - 1, first, state) * step, state)
        steps.define(b.cases((left <= 0, b.indicator(b.Eq(first, target))), otherwise=longer))
        return steps(count, source, end)


def _call(atom: Atom, args: list[Term]) -> Term:
    symbol, orders = atom.data.symbol, atom.data.orders
    if not any(orders) and not symbol.implicit:
        return symbol(*args)
    slots = [param.fresh()() for param in symbol.params]
    result, slots = symbol(*slots), slots + [hidden() for hidden in symbol.implicit]
    for slot, order in zip(slots, orders, strict=True):
        for _ in range(order):
            result = b.Gradient(result, slot)
    for slot, arg in zip(slots[::-1], args[::-1], strict=True):
        result = b.At(result, slot, arg)
    return result
