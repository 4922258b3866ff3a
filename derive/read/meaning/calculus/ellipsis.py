"""Dots: finding the general term that the written terms are instances of."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from fractions import Fraction
from typing import TYPE_CHECKING

from flint import arb

from derive.evaluate import Evaluator, Instance, Undefined
from derive.read.meaning.arrays import scalar
from derive.read.meaning.trees import Unclear, bare, head
from derive.read.syntax import Node
from derive.terms import Symbol, Term, Variable, as_term, substitute
from derive.terms.domains import INFINITY, NATURALS, integers

if TYPE_CHECKING:
    from derive.read.meaning.reader import Reader

MAX_PLACES = 7
_WORK = 300_000
Path = tuple[int, ...]
_JOINS = {"sum": "add", "prod": "mul"}


def is_ahead(nodes: list[Node]) -> bool:
    """Whether the factors from here on are a product with dots in it."""
    for node in nodes:
        if node.kind == "dots":
            return True
        if head(node) in ("\\sum", "\\int", "\\prod", "\\nabla", "\\mathbb{E}"):
            return False
    return False


def progression(reader: Reader, op: str, nodes: list[Node]) -> Term:
    """`op` over the terms, of which one is dots. Terms outside the pattern are kept beside it."""
    gaps = [at for at, node in enumerate(nodes) if _is_dots(node)]
    if len(gaps) != 1 or not gaps[0]:
        raise Unclear(
            "the pattern around the dots is not understood", nodes[gaps[0]] if gaps else None
        )
    before, after = (
        [scalar(reader.read(node)) for node in part]
        for part in (nodes[: gaps[0]], nodes[gaps[0] + 1 :])
    )
    found = [*_by_last_term(reader, before, after), *_by_first_terms(before, after)]
    if not found:
        raise Unclear("the pattern around the dots is not understood", nodes[gaps[0]])
    variable, first, last, body, used_before, used_after = max(found, key=lambda f: f[4] + f[5])
    if not after and used_before == 2 < len(before):
        reader.doubt("the pattern is inferred from the last two terms alone", nodes[gaps[0]])
    whole = Term(op, (variable, integers(first, last), body))
    parts = (*before[: len(before) - used_before], whole, *after[used_after:])
    if len(parts) == 1:
        return whole
    return Term(_JOINS[op], parts) if op in _JOINS else Term("fn", parts, op)


def _is_dots(node: Node) -> bool:
    return bare(node.children[0] if node.kind == "signed" else node).kind == "dots"


class _Probe:
    """Tells whether terms are equal, on a few instances."""

    def __init__(self) -> None:
        self.evaluators = [Evaluator(Instance(seed, 2), budget=_WORK) for seed in range(5)]

    def same(self, one: Term, other: Term) -> bool:
        try:
            gaps = (arb(e.value(one)) - e.value(other) for e in self.evaluators)
            return all(gap.is_finite() and gap.contains(0) for gap in gaps)
        except (Undefined, TypeError):
            return False

    def run(self, body: Term, k: Term, start: Term, terms: list[Term], step: int) -> int:
        """How many of the terms are the body at start, start + step, and so on."""
        for count, term in enumerate(terms):
            if not self.same(Term("at", (k, start + step * count, body)), term):
                return count
        return len(terms)


Found = tuple[Term, Term, Term, Term, int, int]


def _by_last_term(reader: Reader, before: list[Term], after: list[Term]) -> Iterator[Found]:
    """The last term, such as γ^{n-1} r_{t+n}, is the general one at k = n."""
    probe, k = _Probe(), Variable("k", NATURALS)()
    for count, last in reversed(list(enumerate(after[:3], 1))):
        letters = [symbol for symbol in _shown(last) if isinstance(symbol, Variable)]
        earlier = set(_shown(before[-1]))
        for end in (symbol for symbol in letters if symbol not in earlier):
            reader.findings.note("integer", end.name)
            body = substitute(last, {end: k})
            if probe.run(body, k, end(), after[count - 1 :: -1], -1) < count:
                continue
            origins = [[], *([s()] for s in letters if s != end and s.domain.op == "range")]
            for origin, offset in itertools.product(origins, range(-1, 7)):
                if used := probe.run(body, k, _plus(origin, offset), before[::-1], -1):
                    yield k, _plus(origin, offset - used + 1), end(), body, used, count


def _shown(term: Term) -> list[Symbol]:
    return list(dict.fromkeys(part.data for part in term.walk() if part.op == "sym"))


def _plus(origin: list[Term], offset: int) -> Term:
    if not origin:
        return as_term(offset)
    return origin[0] + offset if offset else origin[0]


def _by_first_terms(before: list[Term], after: list[Term]) -> Iterator[Found]:
    """Each whole number in the term before the dots may go up or down from term to term."""
    if len(before) < 2:
        return
    probe, k = _Probe(), Variable("k", NATURALS)()
    for body, used in _generalise(probe, k, before):
        if not after or (used > 1 and not _ends(probe, k, body, used, after)):
            yield k, as_term(0), INFINITY, body, used, 0
        for last in _ends(probe, k, body, used, after):
            yield k, as_term(0), last, body, used, 1


def _ends(probe: _Probe, k: Term, body: Term, used: int, after: list[Term]) -> list[Term]:
    """The value of k at which the body is the term after the dots."""
    if not after:
        return []
    parts = [
        part for part in after[0].walk() if part.op in ("num", "sym", "add") and not part.randoms
    ]
    counts = [part for part in parts if part.op != "sym" or not part.args][:8]
    guesses = (count + shift for count in counts for shift in (0, -1, 1, -2))
    return [n for n in guesses if probe.same(Term("at", (k, n, body)), after[0])][:1]


def _generalise(probe: _Probe, k: Term, terms: list[Term]) -> Iterator[tuple[Term, int]]:
    """General terms, with k = 0 at the first term they match, and how many they match."""
    model = _with_exponents(_rolled(probe, terms[-1]), _shown(terms[-2]))
    alternates = (terms[-1].op == "neg") != (terms[-2].op == "neg")
    places = [
        path for path, part in _paths(model) if part.op == "num" and part.data.denominator == 1
    ]
    if len(places) > MAX_PLACES:
        return
    options = (1, 0, -1, 2) if len(places) <= 4 else (1, 0)
    best = 1
    for slopes in itertools.product(options, repeat=len(places)):
        moves = dict(zip(places, slopes, strict=True))

        def general(back: int, moves: dict[Path, int] = moves) -> Term:
            body = _moved(model, moves, k, back)
            return as_term(-1) ** (k + back) * body if alternates else body

        used = probe.run(general(0), k, as_term(0), terms[::-1], -1) if any(slopes) else 0
        if used > best:
            best = used
            yield general(used - 1), used
            if used == len(terms):
                return


def _with_exponents(term: Term, earlier: list[Symbol]) -> Term:
    """The γ that the second term is the first to have is γ¹."""
    if term.op == "sym" and isinstance(term.data, Variable) and term.data not in earlier:
        return term**1
    if term.op == "div" and term.args[0].op == "sym":
        return term.with_args((_with_exponents(term.args[0], []), term.args[1]))
    if term.op in ("mul", "neg"):
        return term.with_args(tuple(_with_exponents(arg, earlier) for arg in term.args))
    return term


def _paths(term: Term, path: Path = ()) -> Iterator[tuple[Path, Term]]:
    yield path, term
    for at, arg in enumerate(term.args):
        yield from _paths(arg, (*path, at))


def _moved(term: Term, moves: dict[Path, int], k: Term, back: int, path: Path = ()) -> Term:
    if slope := moves.get(path):
        start = int(term.data) - slope * back
        return _plus([k if slope == 1 else as_term(slope) * k], start)
    args = (_moved(arg, moves, k, back, (*path, at)) for at, arg in enumerate(term.args))
    return term.with_args(tuple(args))


def _rolled(probe: _Probe, term: Term) -> Term:
    """The term with each written-out progression as a sum, so that its length can grow."""
    if term.op == "add" and len(term.args) >= 2 and term.args[1].op != "neg":
        j = Variable("j", NATURALS)()
        for body, used in _generalise(probe, j, list(term.args)):
            if used == len(term.args):
                return Term("sum", (j, integers(0, Fraction(used - 1)), body))
    if term.op in ("mul", "neg"):
        return term.with_args(tuple(_rolled(probe, arg) for arg in term.args))
    return term
