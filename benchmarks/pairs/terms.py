"""Random terms over a fixed vocabulary, in which every operator occurs."""

from __future__ import annotations

from dataclasses import dataclass, replace
from fractions import Fraction
from random import Random

from benchmarks.pairs.vocabulary import (
    X,
    Y,
    behaviour,
    bit,
    coins,
    critic,
    curve,
    die,
    draws,
    echoes,
    grid,
    hidden,
    i,
    j,
    link,
    m,
    mass,
    mdp,
    n,
    other_mass,
    p,
    points,
    q,
    rich,
    running,
    sequence,
    switching,
    table,
    taken,
    theta,
    u,
    v,
    visited,
    w,
    weight,
    x,
    y,
    z,
)
from derive.terms import Term, as_term
from derive.terms import build as b
from derive.terms.declare import function, variable
from derive.terms.domains import (
    INFINITY,
    NATURALS,
    REALS,
    maps,
)

FACTS = (
    x > 0, x >= y, b.Eq(x, y), b.Ne(x, 0), n >= 1, b.Eq(n, m), j < n, abs(x) < 1, p > 0,
    b.Eq(sequence(n), 0), x * y > 0, b.Eq(x + y, 1), b.Eq(b.Sum(table(v), v), 1),
    x >= b.Sum((i - 2) * weight(i), i, 0, n),
)  # fmt: skip
# Values at which rules are most likely to fail.
EDGES = {
    x: (0, 1, -1, y), y: (0, 1, -1), p: (0, 1), n: (0, 1), m: (1,), z: (0, -1), theta: (0,),
    mdp.gamma: (0,), rich.gamma: (0,), u: (1,), v: (w,), j: (0, n),
}  # fmt: skip
_UNARY = (
    "log log exp exp sqrt sqrt abs abs sign floor ceiling sin cos tan asin acos atan sinh cosh "
    "tanh atanh erf"
)


@dataclass(frozen=True)
class Grower:
    """`indices`, `elements` and `reals` are the bound variables that a term may mention."""

    rng: Random
    theme: str
    indices: tuple[Term, ...] = ()
    elements: tuple[Term, ...] = ()
    reals: tuple[Term, ...] = ()
    is_random: bool = False

    def pick(self, *options):
        return self.rng.choice(options)

    def index(self) -> Term:
        base = self.pick(*self.indices * 4, n, m, j, as_term(self.pick(0, 1, 2)))
        if self.rng.random() < 0.65:
            return base
        return self.pick(base + 1, base + 1, base + 2, base + self.pick(n, *self.indices), 2 * base)

    def limit(self) -> Term:
        return self.pick(*[self.index()] * 4, self.index() - 1, n - self.index(), z)

    def element(self) -> Term:
        drawn = (X, Y, X, Y, draws[self.index()], echoes[self.index()])
        return self.pick(*self.elements * 4, v, w, *drawn * 2 * self.is_random)

    def leaf(self) -> Term:
        if self.rng.random() < 0.25:
            return as_term(self.pick(1, 2, 3, -1, 0, Fraction(1, 2), 0.5, b.EULER, b.PI))
        if self.theme == "process" and self.rng.random() < 0.85:
            return self.pick(self._step, self._step, self._step, self._rich_step)()
        if self.indices and self.rng.random() < 0.7:
            k = self.index()
            rate = self.pick(x, p, q, q, u, as_term(2), as_term(-1), mdp.gamma)
            if self.is_random and self.rng.random() < 0.6:
                return self.pick(draws[k], table(draws[k]), coins[k], echoes[k])
            return self.pick(k, sequence(k), sequence(k), weight(k), rate**k, grid(k, self.index()))
        if self.elements or self.theme == "chance":
            e = self.element()
            options = e, table(e), mass(e), other_mass(e), link(e, self.element()), coins[n], x, p
            return self.pick(*options)
        if self.reals and self.rng.random() < 0.7:
            return self.pick(*self.reals)
        rare = n, m, z, j, bit, theta, hidden(y), running(self.index()), die(self.pick(0, 1, 2))
        return self.pick(x, x, x, y, y, u, p, q, self.pick(*rare), self.pick(*rare))

    def _step(self) -> Term:
        t = self.index()
        s, a = mdp.S[t], mdp.A[t]
        if not self.is_random:
            s, a = mdp.s, mdp.a
            return self.pick(mdp.V(s), mdp.Q(s, a), mdp.r(s, a), mdp.gamma, critic(s), mdp.pi(a, s))
        ratio = mdp.pi(a, s) / behaviour(a, s)
        return self.pick(
            mdp.r(s, a), mdp.r(s, a), critic(s), critic(s), mdp.score(t), mdp.gamma**t, ratio,
            self.pick(mdp.G[t], mdp.V(s), mdp.Q(s, a)), b.indicator(b.Eq(s, mdp.s)),
        )  # fmt: skip

    def _rich_step(self) -> Term:
        return rich.R[self.index() + 1] if self.is_random else rich.V(rich.s)

    def condition(self, depth: int = 1) -> Term:
        if self.rng.random() < 0.2:
            op = self.pick("and", "or", "not")
            return Term(op, tuple(self.condition(0) for _ in range(1 if op == "not" else 2)))
        sign = self.pick("=", "!=", "<", "<=", ">", ">=")
        if self.indices and self.rng.random() < 0.7:
            return Term("rel", (self.pick(*self.indices), self.index()), sign)
        if self.elements and self.rng.random() < 0.7:
            return Term("rel", (self.pick(*self.elements), self.element()), sign)
        return Term("rel", (self.term(depth), self.pick(as_term(0), self.leaf())), sign)

    def term(self, depth: int) -> Term:
        if depth <= 0 or self.rng.random() < 0.1:
            return self.leaf()
        special = {
            "scalar": (self._function, self._function, self._piecewise, self._derivative),
            "calculus": (self._function, self._derivative, self._integral, self._limit),
            "sums": (self._range, self._range, self._range, self._series, self._piecewise),
            "sets": (self._set, self._set, self._set, self._function, self._derivative),
            "chance": (self._average, self._average, self._range, self._function, self._derivative),
            "process": (self._average, self._average, self._range, self._derivative),
        }[self.theme]
        if self.rng.random() < 0.04:
            special = self._function, self._piecewise, self._rare
        return self.pick(*special, *[self._arithmetic] * 4)(depth - 1)

    def rooted(self, depth: int) -> Term:
        """A term whose outermost operator is typical of the theme."""
        roots = {"sums": self._range, "sets": self._set, "chance": self._average}
        roots |= {"process": self._average, "calculus": self.pick(self._integral, self._limit)}
        is_typical = self.theme in roots and self.rng.random() < 0.7
        return roots[self.theme](depth - 1) if is_typical else self.term(depth)

    def _arithmetic(self, depth: int) -> Term:
        left, right = self.term(depth), self.term(depth)
        if self.theme == "process":
            return self.pick(left + right, left * right, left * right)
        e = self.pick(2, 2, 3, -1, -2, Fraction(1, 2), Fraction(3, 2), self.index(), self.leaf())
        if self.indices and self.rng.random() < 0.2:
            return left / self.pick(n, m - 1, n - j, x, self.limit())
        return self.pick(
            left + right, left - right, left * right, left * right, left / right, left**e
        )

    def _function(self, depth: int) -> Term:
        inner = self.term(depth)
        named = b.function(self.pick(*_UNARY.split()))(inner)
        return self.pick(named, named, named, b.log(inner), curve(inner), b.sigmoid(inner))

    def _piecewise(self, depth: int) -> Term:
        left, right, holds = self.term(depth), self.leaf(), self.condition()
        return self.pick(
            b.cases((holds, left), otherwise=right), b.indicator(holds) * left, abs(left),
            b.larger(left, right), b.smaller(left, right), b.clip(left, 0, 1),
        )  # fmt: skip

    def _rare(self, depth: int) -> Term:
        k, row = (
            variable("k", NATURALS),
            lambda e: b.Sequence(link(v, e) + b.indicator(b.Eq(v, e)), v),
        )
        matrix, choice = b.Sequence(row(w), w), function("mu", v, into=points)
        return self.pick(
            b.factorial(self.limit()), b.binomial(self.limit(), self.limit()),
            b.function("gamma")(self.index() + 1), b.At(self.term(depth), x, self.leaf()),
            Term("det", (matrix,)), Term("inverse", (matrix, points, v, w)),
            Term("max", (Term("sym", (), choice), maps(points, points), table(choice(v)))),
            b.Sum(b.binomial(n, k) * self.pick(x, p, u) ** k * k ** self.pick(0, 1, 2), k, z, n),
            b.indicator(b.Eq(Term("tuple", (x, n)), Term("tuple", (y, m)))),
        )  # fmt: skip

    def _derivative(self, depth: int) -> Term:
        targets = {"sets": (theta, table(self.element()), x), "chance": (theta, theta, p)}
        target = self.pick(
            *targets.get(self.theme, (theta,) if self.theme == "process" else (x, u))
        )
        return b.Gradient(self.term(depth), target)

    def _integral(self, depth: int) -> Term:
        t = variable("t")
        body = replace(self, reals=(t,), theme="scalar").term(depth)
        low, high = self.pick((0, 1), (0, u), (x, y), (-1, 1), (1, u), (0, INFINITY), REALS.args)
        decay = self.pick(b.exp(-abs(t)), b.exp(-(t**2))) if high == INFINITY else 1
        return b.Integral(body * decay, t, low, high)

    def _limit(self, depth: int) -> Term:
        t = variable("t")
        inner = replace(self, reals=(t,), theme="scalar")
        point, body = self.pick(0, 0, 1, x, INFINITY, -INFINITY), inner.term(depth)
        if point in (0, 1) and self.rng.random() < 0.5:
            body = (body - b.At(body, t, point)) / (t - point)
        return b.Limit(self.pick(body, body / inner.term(1)), t, point, self.pick("", "+", "-"))

    def _range(self, depth: int) -> Term:
        k = variable("k", NATURALS)
        inner = replace(self, indices=(*self.indices, k))
        low = self.pick(0, 0, 1, self.index())
        where = inner.condition() if self.rng.random() < 0.2 else None
        binder = self.pick(*[b.Sum] * 7, b.Product, b.Product, b.Max)
        return binder(inner.term(depth), k, low, self.limit(), where=where)

    def _series(self, depth: int) -> Term:
        k = variable("k", NATURALS)
        rate = self.pick(q / 2, p / 2, -p / 3, as_term(Fraction(1, 3)))
        decay = self.pick(
            rate**k, rate**k, rate**k / (k + 1), x**k / b.factorial(k), rate ** (2 * k)
        )
        body = replace(self, indices=(*self.indices, k)).term(min(depth, 1))
        return b.Sum(decay * body, k, self.pick(0, 0, 1, self.index()), INFINITY)

    def _set(self, depth: int) -> Term:
        e = variable("e", points)
        inner = replace(self, elements=(*self.elements, e))
        body = inner.term(depth)
        if self.rng.random() < 0.35:
            return b.Mean(body, e, self.pick(mass(e), other_mass(e), link(e, self.element())))
        op = self.pick(*["sum"] * 6, "max", "max", "min", "prod", "argmax", "argmin")
        where = [inner.condition()] if self.rng.random() < 0.15 else []
        return Term(op, (e, points, body, *where))

    def evidence(self) -> list[Term]:
        t, k = self.index(), variable("k", NATURALS)
        if self.theme != "process":
            drawn = replace(self, is_random=True).element()
            return [self.pick(drawn, b.Eq(drawn, v), drawn > v, b.Sequence(draws[k], k, 0, t))]
        S, A = mdp.S, mdp.A
        return self.pick(
            [b.Eq(S[t], mdp.s)], [b.Eq(S[t], mdp.s), b.Eq(A[t], mdp.a)], [S[t]], [S[t], A[t]],
            [A[t]], [b.Sequence(S[k], k, 0, t), b.Sequence(A[k], k, 0, t - self.pick(0, 1))],
            [rich.R[t + 1]], [b.Eq(rich.S[t], rich.s)],
        )  # fmt: skip

    def _average(self, depth: int) -> Term:
        inner = replace(self, is_random=True)
        body, given = inner.term(depth), self.evidence() if self.rng.random() < 0.45 else []
        policy = self.pick(behaviour, behaviour, switching)
        swap = (mdp.pi, policy) if self.theme == "process" else (link, link)
        law = (swap,) if self.rng.random() < 0.2 else ()
        if self.rng.random() < 0.15:
            mean = b.E(inner._of_run() * inner.term(min(depth, 1)), *given, law=law)
            return self.pick(mean, b.Gradient(mean, theta))
        if self.rng.random() < 0.12:
            return b.E(self._along_path() * body, *given, law=law)
        return self.pick(
            *[b.E(body, *given, law=law)] * 8, b.Var(body, *given),
            b.Cov(body, inner.leaf(), *given), b.Pr(inner.condition(), *given),
            b.PathSum(body * mass(X), mass(X)),
        )  # fmt: skip

    def _of_run(self) -> Term:
        """A function of a whole run of random variables, which no rule takes apart."""
        k = variable("k", NATURALS)
        body = replace(self, indices=(k,)).leaf()
        return curve(b.Sum(body, k, self.pick(0, 1, self.index()), self.limit()))

    def _along_path(self) -> Term:
        k = variable("k", NATURALS)
        if self.theme != "process":
            factor = self.pick(table(draws[k]), other_mass(draws[k]) / mass(draws[k]), 1 - coins[k])
            return b.Product(factor, k, self.pick(0, 1), self.limit())
        top, bottom = (policy(mdp.A[k], mdp.S[k]) for policy in (behaviour, mdp.pi))
        if self.rng.random() < 0.7:
            return b.Product(
                self.pick(top / bottom, bottom / top), k, self.pick(0, 0, 1, j), self.limit()
            )
        last_action = n - self.pick(0, 1, 1, 2)
        pins = [
            b.Eq(*(b.Sequence(row[k], k, self.pick(0, 0, 0, 1), last) for row in (family, path)))
            for family, path, last in ((mdp.S, visited, n), (mdp.A, taken, last_action))
        ]
        return b.indicator(b.And(*pins))


THEMES = ("scalar", "scalar", "calculus", "sums", "sums", "sets", "sets", "chance", "process")
