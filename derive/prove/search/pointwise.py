"""Writing a whole polynomial as one sum or one expectation, to look at it point by point."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from derive.prove.normal.binding import has_same_shape, rename
from derive.prove.normal.budget import GiveUp
from derive.prove.normal.means import standing_mean
from derive.prove.normal.poly import ONE, Atom, Monomial, Poly, add, of, raised, separate
from derive.prove.normal.scalars import HALF, divide
from derive.prove.normal.signs import NE, has_sign
from derive.prove.normal.state import fresh
from derive.prove.normal.sums import converging_total

MAX_VARIABLES = 6


@dataclass(frozen=True)
class Lifted:
    """The polynomial is `gather(body)`, and `gather` is linear and keeps signs."""

    body: Poly
    gather: Callable[[Poly], Poly]


def liftings(p: Poly) -> Iterator[Lifted]:
    frames = dict.fromkeys(frame for m in p.terms for frame in _frames(m))
    done: set[object] = set()
    for frame in sorted(frames, key=lambda frame: (len(frame), -sum(len(a.bound) for a in frame))):
        if frame[0].kind == "mean":
            shape = (frame[0].data, frame[0].args[1:], len(frame))
            if shape not in done:
                done.add(shape)
                yield _over_worlds(p, frame)
            continue
        for weight in dict.fromkeys(_weights(frame)):
            if (kind := (tuple(a.bound for a in frame), weight)) not in done:
                done.add(kind)
                try:
                    yield _over_sums(p, frame, weight)
                except GiveUp:
                    continue


def _binders(m: Monomial) -> list[Atom]:
    return [a for a, e in m if a.kind in ("sum", "mean") and e in (1, 2) for _ in range(int(e))]


def _frames(m: Monomial) -> Iterator[tuple[Atom, ...]]:
    """A binder, or two alike, whose variables all terms are to share."""
    atoms = _binders(m)
    yield from ((atom,) for atom in atoms)
    yield from (pair for pair in itertools.combinations(atoms, 2) if _is_alike(*pair))


def _is_alike(a: Atom, b: Atom) -> bool:
    return has_same_shape(a, b) and a.args[1:] == b.args[1:]


def _over_worlds(p: Poly, frame: tuple[Atom, ...]) -> Lifted:
    like, worlds = frame[0], [fresh("world") for _ in frame]
    terms = []
    for m, c in p.terms.items():
        term = of(m) * c
        for world, atom in zip(
            worlds, (a for a in _binders(m) if _is_alike(a, like)), strict=False
        ):
            term *= raised(atom, -1) * rename(atom.args[0], {atom.bound[0]: world})
        terms.append(term)

    def gather(body: Poly) -> Poly:
        for world in worlds:
            body = standing_mean(like.data, world, body, like.args[1:])
        return body

    return Lifted(_symmetric(add(terms), [[world] for world in worlds]), gather)


def _weights(frame: tuple[Atom, ...]) -> Iterator[Poly]:
    """Factors of the first binder's body that could spread a constant over its points."""
    ((m, _),) = frame[0].args[0].terms.items()

    def is_law(atom: Atom, e: object) -> bool:
        return e == 1 and (
            atom.kind in ("test", "chain") or (atom.kind == "call" and bool(atom.data.outcomes))
        )

    yield of(
        f for f in m if is_law(*f) and not (f[0].kind == "test" and not f[0].args[0].is_integer)
    )
    yield of(
        f for f in m if is_law(*f) or f[0].kind == "exp" or (f[0].kind == "sum" and f[1] == -1)
    )
    yield of(
        f
        for f in m
        if f[0].kind == "test" or (f[0].kind == "call" and f[0].space.low is not None and f[1] == 1)
    )


def _over_sums(p: Poly, frame: tuple[Atom, ...], weight: Poly) -> Lifted:
    blocks = [[fresh("i", x.space) for x in frame[0].bound] for _ in frame]
    if sum(map(len, blocks)) > MAX_VARIABLES:
        raise GiveUp("too many variables")
    weights = [rename(weight, dict(zip(frame[0].bound, block, strict=True))) for block in blocks]
    terms = []
    for m, c in p.terms.items():
        term = of(m) * c
        unused = sorted((a for a in _binders(m) if a.kind == "sum"), key=lambda a: -len(a.bound))
        for block, own in zip(blocks, weights, strict=True):
            found = next(((a, names) for a in unused if (names := _embedding(a, block, own))), None)
            rest = block
            if found:
                atom, names = found
                unused.remove(atom)
                term *= raised(atom, -1) * rename(atom.args[0], names)
                rest = [x for x in block if x not in names.values()]
            term *= _spread(rest, own)
        terms.append(term)
    variables = [x for block in blocks for x in block]
    return Lifted(_symmetric(add(terms), blocks), lambda body: converging_total(variables, body))


def _embedding(atom: Atom, block: list[Atom], weight: Poly) -> dict[Atom, Atom] | None:
    """The names for a sum's variables under which it shares most factors with the weight."""
    options = []
    for chosen in itertools.permutations(block, len(atom.bound)):
        if all(x.space == y.space for x, y in zip(atom.bound, chosen, strict=True)):
            options.append(dict(zip(atom.bound, chosen, strict=True)))
    if len(options) > 1:
        wanted = set(weight.atoms)
        options.sort(key=lambda names: -len(wanted & set(rename(atom.args[0], names).atoms)))
    return options[0] if options else None


def _spread(variables: list[Atom], weight: Poly) -> Poly:
    """A term whose sum over the variables is 1."""
    if not variables:
        return ONE
    own = of(separate(next(iter(weight.terms)), variables)[0])
    mass = converging_total(variables, own)
    if not has_sign(mass, NE):
        raise GiveUp("the weights may have no mass")
    return divide(own, mass)


def _symmetric(body: Poly, blocks: list[list[Atom]]) -> Poly:
    """The mean of the body and its mirror image, which has the same sum."""
    if len(blocks) == 1:
        return body
    first, second = blocks
    spare = [fresh("i", x.space) for x in first]
    mirrored = body
    for old, new in ((first, spare), (second, first), (spare, second)):
        mirrored = rename(mirrored, dict(zip(old, new, strict=True)))
    return (body + mirrored) * HALF
