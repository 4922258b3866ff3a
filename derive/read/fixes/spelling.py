"""From an edited tree back to the author's text, and from the edited text to a tree again."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from derive.read.discourse import dialect
from derive.read.document import Block
from derive.read.fixes import pieces
from derive.read.meaning.trees import factors, scripts
from derive.read.parse import Macros, parse, show
from derive.read.syntax import Chain, Node
from derive.results import Fix, Span

_TOKEN = re.compile(r"\\[a-zA-Z]+|[^\\]")
_ESCAPABLE = re.compile(r"\\(?=[a-zA-Z])|\\.|.", re.DOTALL)
_COMMAND_AT_END = re.compile(r"(?:\\[a-zA-Z]+|[_^]\w)$")
# Marks a quoted bracket, which needs no space before it.
_TIGHT = "\0"
_TAKES_BRACES = ("script", "fraction", "binomial", "root")
# The longest text that is quoted around an edit, to show where it stands.
_CONTEXT = 30


class Patch(NamedTuple):
    """New text for a stretch of the formula, which is free of the container's escapes."""

    start: int
    end: int
    text: str


class Manuscript:
    """One formula as its author wrote it."""

    def __init__(self, block: Block, macros: Macros, letters: dialect.Spelling) -> None:
        self.block, self._macros, self._letters = block, macros, letters

    def patches(self, old: Node, new: Node, parent: Node | None = None) -> Iterator[Patch]:
        """Ways to write the change, narrowest first. Macros may spoil the narrow ones."""
        (_, body), (after, same) = _sign(old), _sign(new)
        if body is same:
            yield self._resigned(
                old, body, after if after == "-" or not _is_first(old, parent) else ""
            )
        elif _is_same_shape(old, new):
            changed = [
                pair
                for pair in zip(old.children, new.children, strict=True)
                if pair[0] is not pair[1]
            ]
            if len(changed) == 1 and all(node.kind != "empty" for node in changed[0]):
                yield from self.patches(*changed[0], old)
        elif old.kind == new.kind and old.kind in ("sum", "product"):
            yield self._middle(old, new)
        yield Patch(*self._range(old), self._child(old, new, parent))

    def _resigned(self, old: Node, body: Node, sign: str) -> Patch:
        """Only the sign changes. One that comes or goes takes the next factor with it."""
        start = self._range(old)[0]
        if sign and start < self._range(body)[0]:
            return Patch(start, start + 1, sign)
        first = self.block.text[self._range(body)[0] : (end := self._range(factors(body)[0])[1])]
        return Patch(start, end, sign + first)

    def _middle(self, old: Node, new: Node) -> Patch:
        """The terms or factors that differ, with a neighbour if some were only added or dropped."""
        before, after, skipped = list(old.children), list(new.children), 0
        while min(len(before), len(after)) > 1 and before[-1] is after[-1]:
            del before[-1], after[-1]
        while min(len(before), len(after)) > 1 and before[0] is after[0]:
            del before[0], after[0]
            skipped += 1
        text = self._text(Node(new.kind, "", (*after,)))
        if new.kind == "sum" and after[0].text == "+" and skipped:
            text = "+ " + text
        return Patch(self._range(before[0])[0], self._range(before[-1])[1], text)

    def _child(self, old: Node, new: Node, parent: Node | None) -> str:
        """The new node's text, fit to stand just where the old one does."""
        start, end = self._range(old)
        text = self._spliced(old, new) or self._text(new)
        if new.kind == "signed" and parent is not None and parent.kind == "sum":
            operand = text.removeprefix(new.text).lstrip()
            is_first = _is_first(old, parent)
            gap = " " * (self.block.text[start - 1].isspace() and not is_first)
            text = operand if is_first and new.text == "+" else new.text + gap + operand
        before, after = self.block.text[:start].rstrip(), self.block.text[end:].lstrip()
        is_argument = parent is not None and parent.kind in _TAKES_BRACES
        is_base = parent is not None and parent.kind == "script" and parent.children[0] is old
        is_braced = before.endswith("{") and after.startswith("}")
        if is_argument and not is_base and not is_braced and not _TOKEN.fullmatch(text):
            return f"{{{text}}}"
        return text

    def _spliced(self, old: Node, new: Node) -> str | None:
        """The old text with some children rewritten, which keeps its brackets and its spacing."""
        if not _is_same_shape(old, new):
            return None
        pairs = zip(old.children, new.children, strict=True)
        written = sorted(
            ((self._range(a), a, b) for a, b in pairs if a is not b), key=lambda found: found[0]
        )
        ranges = sorted(self._range(child) for child in old.children if child.end > child.start)
        comes_or_goes = any("empty" in (before.kind, after.kind) for _, before, after in written)
        if comes_or_goes or any(a[1] > b[0] for a, b in pairwise(ranges)):
            return None
        (at, last), text = self._range(old), ""
        for (start, end), before, after in written:
            text = _joined(
                _joined(text, self.block.text[at:start]), self._child(before, after, old)
            )
            at = end
        return _joined(text, self.block.text[at:last])

    def _text(self, node: Node) -> str:
        """LaTeX in which every part that the author has written is spelled the author's way."""
        return re.sub(rf"(?:(?<![-+,]) )?{_TIGHT}", "", show(self._quoted(node)))

    def _quoted(self, node: Node) -> Node:
        if node.kind not in ("sum", "signed") and (own := self._spellings.get(node)) is not None:
            text = self.block.text[slice(*self._range(own))]
            chains = self._parsed(text, 0)
            if len(chains) == 1 and chains[0].sides == (node,):
                return Node("name", _TIGHT * (scripts(node)[0].kind == "group") + text)
        if not node.children:
            return dialect.as_written(node, self._letters)
        return Node(node.kind, node.text, tuple(map(self._quoted, node.children)))

    @cached_property
    def _chains(self) -> tuple[Chain, ...]:
        return self._read(self.block)

    @cached_property
    def _spellings(self) -> dict[Node, Node]:
        parts = (part for chain in self._chains for side in chain.sides for part in side.walk())
        return {part: part for part in parts if part.end > part.start}

    def _parsed(self, text: str, start: int) -> tuple[Chain, ...]:
        return self._read(replace(self.block, text=text, offsets=range(start, start + len(text))))

    def _read(self, block: Block) -> tuple[Chain, ...]:
        return dialect.respelled(parse(block, self._macros), self._letters).chains

    def _range(self, node: Node) -> tuple[int, int]:
        return bisect_left(self.block.offsets, node.start), bisect_left(
            self.block.offsets, node.end
        )

    def over(self, node: Node, text: str) -> Patch:
        return Patch(*self._range(node), text)

    def _fitted(self, patch: Patch) -> str:
        """The patch's text, with a space wherever a command would run into a letter."""
        before, after = self.block.text[: patch.start][-30:], self.block.text[patch.end :][:1]
        whole = _joined(_joined(before, patch.text), after)
        return whole[len(before) : len(whole) - len(after)]

    def reread(self, patch: Patch, old: Node) -> Node | None:
        """What a side or a sign has become once the patch is made, if nothing else has changed."""
        text = self.block.text[: patch.start] + self._fitted(patch) + self.block.text[patch.end :]
        before, after = (
            [node for chain in chains for node in (*chain.sides, *chain.signs)]
            for chains in (self._chains, self._parsed(text, self.block.offsets[0]))
        )
        changed = [(a, b) for a, b in zip(before, after, strict=False) if a != b]
        is_alone = len(before) == len(after) and len(changed) == 1
        return changed[0][1] if is_alone and changed[0][0] == old else None

    def fix(self, patch: Patch, side: Node) -> tuple[Fix, Span]:
        """The patch in terms of the source, and the span of the text that `reads` stands for."""
        whole, patch = patch, self._trimmed(patch._replace(text=self._fitted(patch)))
        text, replacement = self.block.text, patch.text
        around = sorted(
            (end - start, start, end)
            for start, end in map(self._range, _wholes(side))
            if start <= patch.start and patch.end <= end and (start, end) != patch[:2]
        )
        short = [found for found in around if found[0] <= _CONTEXT]
        nearest = [found for found in around[:1] if found[0] <= 3 * _CONTEXT]
        start, end = (short or nearest)[-1][1:] if nearest else whole[:2]
        reads = text[start : patch.start] + replacement + text[patch.end : end]
        escaped = _ESCAPABLE.sub(lambda match: self._escapes.get(match[0], match[0]), replacement)
        fix = Fix(self._span(patch.start, patch.end), escaped, reads=reads.strip())
        return fix, self._span(start, end)

    def _trimmed(self, patch: Patch) -> Patch:
        """What is only added or dropped beside a long neighbour leaves the neighbour out."""
        start, end, new = patch
        old = self.block.text[start:end]
        short, long = sorted((old, new), key=len)
        if len(short) > _CONTEXT and long.startswith(short):
            return Patch(start + len(short), end, new[len(short) :])
        if len(short) > _CONTEXT and long.endswith(short):
            return Patch(start, end - len(short), new[: -len(short)])
        return patch

    @cached_property
    def _escapes(self) -> dict[str, str]:
        """What the author writes to get a character past the container, such as `\\_`."""
        source = self.block.source.text
        found = (
            (match[0], source[self._offset(match.start()) : self._offset(match.end())])
            for match in _ESCAPABLE.finditer(self.block.text)
        )
        return {meant: written for meant, written in found if len(written) > len(meant)}

    def _offset(self, at: int) -> int:
        block = self.block
        if at < len(block.text):
            return block.offsets[at]
        last = block.offsets[at - 1]
        return last + (1 if block.source.text[last] == block.text[-1] else 2)

    def _span(self, start: int, end: int) -> Span:
        position = self.block.source.position
        return Span(position(self._offset(start)), position(self._offset(end)))


def _wholes(side: Node) -> Iterator[Node]:
    """The parts of a side that make sense when quoted alone."""
    yield side
    for expression in pieces.expressions(side):
        for term in expression.terms:
            yield term
            yield from pieces.units(term)


def _is_same_shape(old: Node, new: Node) -> bool:
    is_alike = (old.kind, old.text, len(old.children)) == (new.kind, new.text, len(new.children))
    return is_alike and bool(old.children)


def _sign(node: Node) -> tuple[str, Node]:
    return (node.text, node.children[0]) if node.kind == "signed" else ("+", node)


def _is_first(term: Node, parent: Node | None) -> bool:
    return parent is None or parent.kind != "sum" or parent.children[0] is term


def _joined(before: str, after: str) -> str:
    return before + " " * bool(after[:1].isalpha() and _COMMAND_AT_END.search(before)) + after
