"""The derivative of an expectation that no rule takes apart, such as that of any return R(τ).

It is the product rule on a finite sum over every variable up to the last time that the body reads.
"""

from __future__ import annotations

from derive.prove.normal.binding import opened
from derive.prove.normal.budget import GiveUp
from derive.prove.normal.derivatives import SLOPES, derivative
from derive.prove.normal.intervals import POS
from derive.prove.normal.network import Network, ancestors, random_atom
from derive.prove.normal.paths import Paths
from derive.prove.normal.poly import INTEGER, ZERO, Atom, Poly, add
from derive.prove.normal.scalars import divide
from derive.prove.normal.signs import GE, has_sign, test
from derive.prove.normal.state import fresh, under, use
from derive.prove.normal.sums import total
from derive.terms import Random


def _of_mean(atom: Atom, x: Atom) -> Poly:
    if not callable(atom.data):
        raise GiveUp("a derivative of an expectation that is left standing")
    use("score function")
    (world,), (body, *context) = opened(atom)
    network = Paths(atom.data(world, context))
    atoms, runs = network.own_variables(body)
    atoms += [run.atom for run in runs]
    families = {family for a in atoms for family in (a.data, *ancestors(a.data))}
    last = _latest([a.args[1] for a in atoms if a.data.params])
    score = add(_of_family(network, family, last, x) for family in sorted(families, key=repr))
    return network.mean(derivative(body, x) + body * score)


def _latest(times: list[Poly]) -> Poly | None:
    return next((t for t in times if all(has_sign(t - other, GE) for other in times)), None)


def _of_family(network: Network, family: Random, last: Poly | None, x: Atom) -> Poly:
    """The sum of the scores of its members up to the last time."""
    if not family.params:
        return _score(network, family, (), x)
    start = network.model.start(family)
    if len(family.params) > 1 or start is None or last is None:
        raise GiveUp("the variables cannot be listed in time")
    t, skipped = fresh("t", INTEGER), int(family.first is not None)
    span = test(t.poly - start - skipped, GE) * test(last - t.poly, GE)
    later = total([t], under(span, lambda: _score(network, family, (t.poly,), x)))
    has_first = test(last - start, GE) * skipped
    return later + under(has_first, lambda: _score(network, family, (start,), x))


def _score(network: Network, family: Random, index: tuple[Poly, ...], x: Atom) -> Poly:
    space = network.model.space(family)
    outcome = random_atom(family, network.world, index, space)
    law = network.model.density(family, index, outcome.poly)
    times = [a.args[1] for a in network.own_atoms(law) if a.data.params]
    if not space.is_finite or not all(index and has_sign(index[0] - t, GE) for t in times):
        raise GiveUp("the outcomes up to a time are not finitely many")
    if x not in law.inside:
        return ZERO
    if not has_sign(law, POS):
        raise GiveUp("an outcome may have probability zero")
    return divide(derivative(law, x), law)


SLOPES["mean"] = _of_mean
