"""Expectations that are left standing.

An atom of kind `mean` binds a world in its first argument. Its data names the law and the
conditions, and its other arguments are the values that these depend on. If it stands only because
no rule takes it apart, the data can be called with a world and those values, and gives the model.
"""

from __future__ import annotations

from collections.abc import Hashable, Sequence

from derive.prove.normal.binding import bind
from derive.prove.normal.poly import Atom, Poly, add, of, separate
from derive.prove.normal.state import builds, use


def standing_mean(law: Hashable, world: Atom, body: Poly, context: Sequence[Poly]) -> Poly:
    use("expectation")
    terms = []
    for m, c in body.terms.items():
        own, others = separate(m, {world})
        mean = bind("mean", law, [world], [of(own), *context]).poly if own else of(())
        terms.append(mean * of(others) * c)
    return add(terms)


@builds("mean")
def _rebuild(atom: Atom, variables: list[Atom], args: list[Poly]) -> Poly:
    return standing_mean(atom.data, variables[0], args[0], args[1:])
