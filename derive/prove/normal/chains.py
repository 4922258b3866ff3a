"""Several steps of a Markov chain.

An atom of kind `chain` binds a time, a state and a next state in its first argument, the law of one
step. The others are the starting time, the number of steps, and the first and last states. A law
that does not mention the time starts at 0, which is what makes a homogeneous chain look the same
from every time.
"""

from __future__ import annotations

from derive.prove.normal.binding import bind, opened, substitute
from derive.prove.normal.budget import GiveUp
from derive.prove.normal.intervals import NIL, POS
from derive.prove.normal.poly import ZERO, Atom, Monomial, Poly, Space, multiply, of, separate
from derive.prove.normal.regions import is_member
from derive.prove.normal.scalars import divide
from derive.prove.normal.signs import has_sign, test
from derive.prove.normal.state import builds, cache, intern, use
from derive.prove.normal.sums import REDUCTIONS, over, total

MAX_WRITTEN_OUT = 4


class Kernel:
    """The law of one step, as a term in a time, a state and the next state."""

    def __init__(self, variables: list[Atom], law: Poly) -> None:
        self.variables, self.law = variables, law
        self.is_homogeneous = variables[0] not in law.inside
        self.space: Space = variables[1].space
        self._closed = bind("kernel", None, variables, [law])

    def step(self, time: Poly, source: Poly, target: Poly) -> Poly:
        return substitute(self.law, dict(zip(self.variables, (time, source, target), strict=True)))

    def steps(self, time: Poly, count: Poly, source: Poly, target: Poly) -> Poly:
        n = count.number
        if n is not None and n < 0:
            raise GiveUp("a step back in time")
        if n == 0:
            return test(source - target, NIL)
        if n == 1:
            return self.step(time, source, target)
        if n is not None and n <= MAX_WRITTEN_OUT:

            def through(y: Poly) -> Poly:
                return self.step(time, source, y) * self.steps(time + 1, count - 1, y, target)

            return over(self.space, through)
        args = self._closed.poly, ZERO if self.is_homogeneous else time, count, source, target
        return intern("chain", None, args).poly


def kernel_of(chain: Atom) -> Kernel:
    return _opened_kernel(chain.args[0])


def _opened_kernel(closed: Poly) -> Kernel:
    known = cache()
    if ("kernel", closed) not in known:
        assert closed.atom is not None
        variables, (law,) = opened(closed.atom)
        known["kernel", closed] = Kernel(variables, law)
    return known["kernel", closed]


@builds("kernel")
def _rebuild_kernel(_: Atom, variables: list[Atom], args: list[Poly]) -> Poly:
    return bind("kernel", None, variables, args).poly


@builds("chain")
def _rebuild_chain(_: Atom, __: list[Atom], args: list[Poly]) -> Poly:
    return _opened_kernel(args[0]).steps(*args[1:])


def _contraction(variables: list[Atom], m: Monomial) -> tuple[list[Atom], Poly] | None:
    """Sum out a state that only links two stretches of one chain, or that ends the last."""
    for chain, e in m:
        if chain.kind != "chain" or e != 1:
            continue
        for end in (4, 3):
            y = chain.args[end].atom
            if y is None or y not in variables or y.space.abstract is None:
                continue
            if sum(y in arg.inside for arg in chain.args) > 1:
                continue
            rest = tuple(factor for factor in m if factor[0] != chain)
            if y.space == kernel_of(chain).space and (found := _join(variables, chain, y, rest)):
                return found
    return None


def _join(
    variables: list[Atom], chain: Atom, y: Atom, rest: Monomial
) -> tuple[list[Atom], Poly] | None:
    kernel = kernel_of(chain)
    _, time, count, source, target = chain.args
    is_last = target.atom == y
    own, others = separate(rest, {y})
    left = [x for x in variables if x != y]
    if not own:
        if is_last:
            use("normalisation")
        return (left, of(others)) if is_last else None
    if any(atom.kind == "chain" for atom, _ in own):
        later = own[0][0]
        if not is_last or len(own) > 1 or own[0][1] != 1 or later.args[0] != chain.args[0]:
            return None
        if later.args[3] != target or sum(y in arg.inside for arg in later.args) > 1:
            return None
        if not kernel.is_homogeneous and later.args[1] != time + count:
            return None
        use("Chapman-Kolmogorov")
        return left, of(others) * kernel.steps(time, count + later.args[2], source, later.args[4])
    heads = {atom.head for atom in kernel.law.inside}
    if len(kernel.law.terms) != 1 or any(atom.head not in heads for atom, _ in own):
        return None
    neighbours = dict.fromkeys(arg for atom, _ in own for arg in atom.args if arg.atom != y)
    for z in neighbours:
        if not is_member(z, y) or y in z.inside:
            continue
        private = [
            x
            for x in left
            if x not in z.inside and x not in chain.inside and x.space.abstract is not None
            and any(x in atom.inside for atom, _ in own)
        ]  # fmt: skip
        link, others = separate(rest, {y, *private})
        step = kernel.step(*((time + count, y.poly, z) if is_last else (time - 1, z, y.poly)))
        if any(atom.kind == "chain" for atom, _ in link) or not has_sign(step, POS):
            continue
        factor = divide(total(private, of(link)), step)
        if y not in factor.inside:
            use("Chapman-Kolmogorov")
            stretch = (time, count + 1, source, z) if is_last else (time - 1, count + 1, z, target)
            parts = of(others), factor, kernel.steps(*stretch)
            return [x for x in left if x not in private], multiply(parts)
    return None


REDUCTIONS.append(_contraction)
