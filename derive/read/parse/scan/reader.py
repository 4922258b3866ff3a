"""A cursor over tokens, with the ways in which commands take arguments."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from derive.read.parse.atoms import LAYOUT, OPERATORS, POSTFIXES, Atom, base_of, has
from derive.read.parse.limits import MAX_DEPTH, TOO_DEEP
from derive.read.parse.scan.merging import append
from derive.read.parse.spans import Wrapper, extent
from derive.read.parse.tokens import Token

_NO_ARGUMENT = frozenset({"", "}", "&", "\\\\", "^", "_", r"\end", r"\right"})
_CLOSERS = {"}": "{", "]": "[", ")": "(", r"\end": r"\begin"}


@dataclass
class Notes:
    """What is written around a formula's parts."""

    labels: list[tuple[list[Atom], list[Atom]]] = field(default_factory=list)  # label, part
    marks: list[list[Atom]] = field(default_factory=list)  # on signs, and in tags
    wrappers: list[Wrapper] = field(default_factory=list)


class Reader:
    """`step` reads the construct that starts with a token, and adds it to a list of atoms."""

    def __init__(self, tokens: list[Token], step: Handler, notes: Notes) -> None:
        self.tokens, self.notes, self._step = tokens, notes, step
        self.texts = [token.text for token in tokens]
        self.at, self.stop = 0, len(tokens)
        self.alone = False  # reading an argument without braces, which is one digit or letter
        self._partners = _partners(self.texts)
        self._depth = 0

    def read(self, start: int, stop: int) -> list[Atom]:
        """The atoms of `tokens[start:stop]`."""
        if start < stop and self._depth > MAX_DEPTH:
            return [Atom("unreadable", TOO_DEEP, *extent(self.tokens[start:stop]))]
        outer = self.at, self.stop, self.alone
        self.at, self.stop, self.alone = start, stop, False
        self._depth += 1
        atoms: list[Atom] = []
        while self.at < stop:
            self.at += 1
            self._step(self, self.tokens[self.at - 1], atoms)
        self._depth -= 1
        self.at, self.stop, self.alone = outer
        return _infix_fraction(atoms)

    def peek(self, ahead: int = 0) -> str:
        return self.texts[self.at + ahead] if self.at + ahead < self.stop else ""

    def ahead(self, count: int) -> str:
        """The first character of each of the next tokens."""
        return "".join(text[0] for text in self.texts[self.at : min(self.at + count, self.stop)])

    def accept(self, text: str) -> bool:
        found = self.peek() == text
        self.at += found
        return found

    def atom(self, kind: str, text: str, first: Token, *parts: list[Atom]) -> Atom:
        """An atom that reaches from `first` to the last token read."""
        last = self.tokens[self.at - 1]
        return Atom(kind, text, min(first.start, last.start), max(first.end, last.end), parts)

    def partner(self, at: int) -> int:
        """Where the brace, bracket or environment at `at` closes; `stop` if it does not."""
        return min(self._partners.get(at, self.stop), self.stop)

    def enclosed(self, opener: str) -> tuple[int, int] | None:
        """Pass over a pair of brackets, if one is next, and say where its content lies."""
        start = self.at
        if self.peek() != opener or self.partner(start) == self.stop:
            return None
        self.at = self.partner(start) + 1
        return start + 1, self.at - 1

    def skip_argument(self) -> tuple[int, int]:
        if content := self.enclosed("{"):
            return content
        start = self.at
        self.at += self.peek() not in _NO_ARGUMENT
        return start, self.at

    def optional(self) -> list[Atom]:
        content = self.enclosed("[")
        return self.read(*content) if content else []

    def argument(self, command: Token) -> list[Atom]:
        if content := self.enclosed("{"):
            return self.read(*content)
        if self._depth > MAX_DEPTH:
            return [self.atom("unreadable", TOO_DEEP, command)]
        atoms: list[Atom] = []
        alone = self.alone
        self._depth += 1
        while not atoms and self.peek() not in _NO_ARGUMENT:
            self._read_unbraced(command, atoms)
        self._depth -= 1
        self.alone = alone
        return atoms or [self.atom("unreadable", f"{command.text} lacks an argument", command)]

    def _read_unbraced(self, command: Token, atoms: list[Atom]) -> None:
        """Read one token, or all that one macro yielded."""
        first = self.tokens[self.at]
        own = first.start <= command.start < first.end  # it comes from the same macro
        self.alone = own or not self._within(first, 1)
        while True:
            self.at += 1
            self._step(self, self.tokens[self.at - 1], atoms)
            if own or not self._within(first, 0):
                return

    def _within(self, use: Token, ahead: int) -> bool:
        at = self.at + ahead
        return at < self.stop and use.start <= self.tokens[at].start < use.end

    def enclose(self, content: list[Atom], first: Token, atoms: list[Atom]) -> None:
        """Add what stood in invisible braces: as a group if they matter, or else bare."""
        if len(content) > 1 and _needs_group(content, atoms, self.peek()):
            atoms.append(self.atom("group", "", first, content))
        else:
            self.unwrap(content, first, atoms)

    def unwrap(
        self, content: list[Atom], first: Token, atoms: list[Atom], widen: bool = True
    ) -> None:
        """Add content without the command round it. If `widen`, a lone atom takes its span."""
        if not content:
            return
        whole = self.atom("", "", first)
        if widen and len(content) == 1 and content[0].kind != "sign":
            content = [replace(content[0], start=whole.start, end=whole.end)]
        self.notes.wrappers.append(Wrapper(*extent(content), whole.start, whole.end))
        append(atoms, content[0])
        atoms += content[1:]


Handler = Callable[[Reader, Token, list[Atom]], None]


def _partners(texts: list[str]) -> dict[int, int]:
    opened: dict[str, list[int]] = {opener: [] for opener in _CLOSERS.values()}
    partners = {}
    for at, text in enumerate(texts):
        if text in opened:
            opened[text].append(at)
        elif text in _CLOSERS and opened[_CLOSERS[text]]:
            partners[opened[_CLOSERS[text]].pop()] = at
    return partners


def _infix_fraction(atoms: list[Atom]) -> list[Atom]:
    for at, atom in enumerate(atoms):
        if atom.kind == "over":
            if has(atoms, "sign"):  # TeX would put the sign inside the fraction
                atoms[at] = replace(atom, kind="unreadable", text=f"{atom.written} needs braces")
                return atoms
            return [Atom(atom.text, "", *extent(atoms), (atoms[:at], atoms[at + 1 :]))]
    return atoms


def _needs_group(content: list[Atom], before: list[Atom], following: str) -> bool:
    """Braces matter round an argument, a sum, a divisor and the base of a script."""
    first, last = content[0], content[-1]
    kinds = _outer_kinds(content)
    if kinds is None or last.kind in OPERATORS or first.kind in ("sign", "times", *POSTFIXES):
        return False
    base = base_of(before)
    if base and (base.kind == "word" or base.text.startswith(r"\mathbb")):
        return "row" not in kinds and first.text != "+"
    if kinds & {"sign", "lead", ",", *LAYOUT}:
        return base is not None and base.kind == "name" and not kinds & {"lead", *LAYOUT}
    if before and before[-1].text == "/":
        return True
    return following in ("^", "_", "'", "!") or ("plus" in kinds and first.kind != "plus")


def _outer_kinds(atoms: list[Atom]) -> set[str] | None:
    """The kinds of atom outside all brackets; None if the brackets do not balance."""
    kinds, depth = set(), 0
    for atom in atoms:
        depth += (atom.kind == "open") - (atom.kind == "close")
        if depth < 0:
            return None
        if depth == 0:
            kinds.add(atom.kind)
    return None if depth else kinds
