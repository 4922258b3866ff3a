"""What one attempt at a proof remembers: its atoms, its assumptions and the rules it has used."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from typing import Any

from derive.prove.normal.budget import spend
from derive.prove.normal.poly import ONE, REAL, ZERO, Atom, Poly, Space


class State:
    def __init__(self) -> None:
        self.atoms: dict[Hashable, Atom] = {}
        self.heads: dict[Hashable, int] = {}
        # Tests that hold here, and tests that the domains of the free variables give everywhere.
        self.assumed: frozenset[Atom] = frozenset()
        self.declared: list[Atom] = []
        self.caches: dict[frozenset[Atom], dict[Hashable, Any]] = {}
        self.rules: dict[str, None] = {}
        self.ancestors: dict[Any, frozenset[Any]] = {}


_state: ContextVar[State] = ContextVar("proof_state")
current = _state.get
_NOTHING: frozenset[Atom] = frozenset()


@contextmanager
def new_state() -> Iterator[State]:
    token = _state.set(State())
    try:
        yield current()
    finally:
        _state.reset(token)


def use(rule: str) -> None:
    current().rules[rule] = None


def cache() -> dict[Hashable, Any]:
    """A place for results that hold under the present assumptions."""
    state = current()
    found = state.caches.get(state.assumed)
    if found is None:
        found = state.caches[state.assumed] = {}
    return found


class assuming:
    """A scope in which tests hold. Whatever is assumed inside it ends with it."""

    __slots__ = ("tests", "state", "before")

    def __init__(self, tests: Iterable[Atom] = ()) -> None:
        self.tests = tests

    def __enter__(self) -> None:
        self.state = state = current()
        self.before = state.assumed
        if self.tests:
            state.assumed = state.assumed.union(self.tests)

    def __exit__(self, *_: object) -> None:
        self.state.assumed = self.before


@contextmanager
def assuming_only(tests: frozenset[Atom] = _NOTHING) -> Iterator[None]:
    """A scope for a result that is kept, and so may not rest on passing assumptions."""
    with assuming():
        current().assumed = tests
        yield


def unaware_of(bound: tuple[Atom, ...]) -> AbstractContextManager[None]:
    """A scope without what is assumed about these bound variables."""
    if not bound:
        return nullcontext()
    return assuming_only(frozenset(a for a in current().assumed if a.loose.isdisjoint(bound)))


@contextmanager
def local_to(variable: Atom) -> Iterator[None]:
    """A scope that ends only what is assumed about a variable, which surely takes some value."""
    state = current()
    before = state.assumed
    try:
        yield
    finally:
        state.assumed = before.union(a for a in state.assumed - before if variable not in a.inside)


def tests_in(guard: Poly) -> list[Atom]:
    """The tests that hold wherever the polynomial is not zero."""
    if len(guard.terms) != 1:
        return []
    return [atom for atom, _ in next(iter(guard.terms)) if atom.kind == "test"]


def under(guard: Poly, value: Callable[[], Poly]) -> Poly:
    """The guard times a value that is worked out, and need be defined, only where that holds."""
    with assuming(tests_in(guard)):
        return guard * value() if guard else ZERO


def assume(guard: Poly) -> None:
    state = current()
    if tests := tests_in(guard):
        state.assumed = state.assumed.union(tests)


def declare(guard: Poly) -> None:
    if tests := tests_in(guard):
        current().declared += tests
        current().caches.clear()


def intern(
    kind: str,
    data: Hashable = None,
    args: tuple[Poly, ...] = (),
    bound: tuple[Atom, ...] = (),
    space: Space = REAL,
    fold: tuple[int, Poly] | None = None,
) -> Atom:
    state = current()
    key = kind, data, args, bound
    atom = state.atoms.get(key)
    if atom is None:
        atom = state.atoms[key] = Atom(len(state.atoms))
        atom.kind, atom.data, atom.args, atom.bound = key
        atom.space, atom.fold, atom.poly = space, fold, Poly({((atom, 1),): 1})
        if space.values and is_bit(atom):
            atom.fold = 2, atom.poly
        atom.head = state.heads.setdefault((kind, data), len(state.heads))
        inside, loose, height = {atom}, _NOTHING, 0
        for arg in args:
            for m in arg.terms:
                for below, _ in m:
                    inside |= below.inside
                    loose = loose | below.loose if below.loose else loose
                    height = max(height, below.height)
        atom.inside, atom.height = frozenset(inside), height + bool(bound)
        atom.loose = loose.difference(bound) if bound else loose
        spend(4 + len(inside) // 4)
    return atom


def is_bit(atom: Atom) -> bool:
    return len(atom.space.values) == 2 and set(atom.space.values) == {ZERO, ONE}


def fresh(name: str, space: Space = REAL) -> Atom:
    """A variable that occurs nowhere yet."""
    return intern("var", (name, len(current().atoms)), (), (), space)


# How to make an atom of each kind again from new bound variables and arguments.
Builder = Callable[[Atom, list[Atom], list[Poly]], Poly]
BUILDERS: dict[str, Builder] = {}


def builds(*kinds: str) -> Callable[[Builder], Builder]:
    def register(builder: Builder) -> Builder:
        BUILDERS.update(dict.fromkeys(kinds, builder))
        return builder

    return register
