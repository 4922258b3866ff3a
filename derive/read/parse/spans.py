r"""Keep each node's span fit to be replaced.

Decoration and macros leave no node behind, so in `\cancel{a} + b` the sum would reach from `a`
to `b`, and hold a closing brace without its partner. Such a span is widened.
"""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from typing import NamedTuple, Protocol

from derive.read.syntax import Node


class Spanned(Protocol):
    @property
    def start(self) -> int: ...
    @property
    def end(self) -> int: ...


def extent(things: Sequence[Spanned]) -> tuple[int, int]:
    """What macros yield is not in source order, so the first and last do not suffice."""
    return min([thing.start for thing in things]), max([thing.end for thing in things])


class Wrapper(NamedTuple):
    """The span of some content, and of the command that holds it."""

    start: int
    end: int
    outer_start: int
    outer_end: int


class Widener:
    def __init__(self, wrappers: Iterable[Wrapper]) -> None:
        proper = {w for w in wrappers if (w.start, w.end) != (w.outer_start, w.outer_end)}
        self._wrappers = sorted(proper, key=lambda w: (w.start, -w.end, w.outer_start, w.outer_end))
        self._starts = [wrapper.start for wrapper in self._wrappers]
        self._edges = sorted([*self._starts, *(wrapper.end for wrapper in self._wrappers)])
        self._parents: list[int] = []
        for index, wrapper in enumerate(self._wrappers):
            self._parents.append(self._holder(index - 1, wrapper.end))

    def _holder(self, index: int, end: int) -> int:
        """The first wrapper, from `index` outwards, that reaches `end`; -1 if none does."""
        while index >= 0 and self._wrappers[index].end < end:
            index = self._parents[index]
        return index

    def widened(self, node: Node) -> Node:
        if bisect_right(self._edges, node.start) >= bisect_left(self._edges, node.end):
            return node  # no wrapper starts or ends inside it
        start, end = node.start, node.end
        for edge in (node.start, node.end - 1):
            index = self._holder(bisect_right(self._starts, edge) - 1, edge + 1)
            while index >= 0:
                wrapper = self._wrappers[index]
                if wrapper.start <= node.start and node.end <= wrapper.end:
                    break
                start, end = min(start, wrapper.outer_start), max(end, wrapper.outer_end)
                index = self._parents[index]
        return Node(node.kind, node.text, tuple(map(self.widened, node.children)), start, end)
