"""Turn tokens into atoms: commands take their arguments, and decoration falls away."""

from __future__ import annotations

import re
from collections.abc import Callable

from derive.read.parse import vocabulary as known
from derive.read.parse.atoms import LAYOUT, OPERANDS, OPERATORS, POSTFIXES, Atom, has, strip
from derive.read.parse.lettering import accented, in_font, plain_word, written_out
from derive.read.parse.limits import MAX_DEPTH, TOO_DEEP
from derive.read.parse.macros import FAILED
from derive.read.parse.signs import append_sign, marked_sign
from derive.read.parse.tokens import Token, spelled

_DIGITS = frozenset("0123456789")
_NUMBER = re.compile(r"\d{1,3}(?:\{,\}\d{3})+(?!\d)(?:\.\d+)?|\d*\.\d+|\d+")
_LENGTH = re.compile(r"-?[\d.]+(?:pt|em|ex|mu|mm|cm|in|px)")
_NO_ARGUMENT = frozenset({"", "}", "&", "\\\\", "^", "_", r"\end", r"\right"})


class Commands:
    """Reads one formula. `labels` collects (label, part) for each brace above or below a part."""

    def __init__(self, tokens: list[Token]) -> None:
        self.tokens = tokens
        self.texts = [token.text for token in tokens]
        self.partner = _partners(self.texts)
        self.at, self.stop, self.depth = 0, len(tokens), 0
        self.labels: list[tuple[list[Atom], list[Atom]]] = []
        self.remarks: list[str] = []

    def read(self, start: int, stop: int) -> list[Atom]:
        """The atoms of `tokens[start:stop]`."""
        if start < stop and self.depth > MAX_DEPTH:
            return [
                Atom("unreadable", TOO_DEEP, self.tokens[start].start, self.tokens[stop - 1].end)
            ]
        outer = self.at, self.stop
        self.at, self.stop = start, stop
        self.depth += 1
        atoms: list[Atom] = []
        while self.at < stop:
            self._next(atoms)
        self.depth -= 1
        self.at, self.stop = outer
        return _infix_fraction(atoms)

    def _peek(self, ahead: int = 0) -> str:
        return self.texts[self.at + ahead] if self.at + ahead < self.stop else ""

    def _accept(self, text: str) -> bool:
        found = self._peek() == text
        self.at += found
        return found

    def _atom(self, kind: str, text: str, first: Token, *parts: list[Atom]) -> Atom:
        """An atom that reaches from `first` to the last token read."""
        last = self.tokens[self.at - 1]
        return Atom(kind, text, min(first.start, last.start), max(first.end, last.end), parts)

    def _next(self, atoms: list[Atom], alone: bool = False) -> None:
        """Read one construct. An argument without braces is `alone`: one digit or letter."""
        token = self.tokens[self.at]
        text = token.text
        self.at += 1
        if text in _DIGITS or (text == "." and self._starts_decimal(atoms)):
            atoms.append(self._atom("number", text, token) if alone else self._number(token))
        elif len(text) == 1 and text.isalpha():
            self._letter(token, atoms, alone)
        elif text in _HANDLERS:
            _HANDLERS[text](self, token, atoms)
        elif text in known.ATOMS:
            kind, meaning = known.ATOMS[text]
            _append(atoms, Atom(kind, meaning, token.start, token.end, (), text))
        elif text not in known.IGNORED:
            atoms.append(self._atom("unreadable", _cause(text), token))

    def _range(self) -> tuple[int, int]:
        """Take an argument without reading it."""
        start = self.at
        if self._peek() == "{" and self.partner.get(start, self.stop) < self.stop:
            self.at = self.partner[start] + 1
            return start + 1, self.at - 1
        self.at += self._peek() not in _NO_ARGUMENT
        return start, self.at

    def _argument(self, command: Token) -> list[Atom]:
        if self._peek() == "{":
            return self.read(*self._range())
        atoms: list[Atom] = []
        self.depth += 1
        while not atoms and self._peek() not in _NO_ARGUMENT and self.depth <= MAX_DEPTH:
            self._next(atoms, alone=True)
        cause = TOO_DEEP if self.depth > MAX_DEPTH else f"{command.text} lacks an argument"
        self.depth -= 1
        return atoms or [self._atom("unreadable", cause, command)]

    def _optional(self) -> tuple[int, int]:
        start = self.at
        if self._peek() == "[" and self.partner.get(start, self.stop) < self.stop:
            self.at = self.partner[start] + 1
            return start + 1, self.at - 1
        return start, start

    def _starts_decimal(self, atoms: list[Atom]) -> bool:
        return self._peek() in _DIGITS and not (atoms and atoms[-1].kind in (".", "number"))

    def _number(self, first: Token) -> Atom:
        digits = first.text
        while True:
            if self._peek() in _DIGITS:
                step = 1
            elif self._peek() == "." and self._peek(1) in _DIGITS and "." not in digits:
                step = 1
            else:
                step = self._thousands_mark()
                if not step:
                    return self._atom("number", "0" * (digits[0] == ".") + digits, first)
                self.at += step
                continue
            digits += self._peek()
            self.at += step

    def _thousands_mark(self) -> int:
        """The length of a `{,}` or thin space here, if just three digits follow it."""
        if self._peek() not in ("{", r"\,"):
            return 0
        ahead = "".join(self._peek(step) or " " for step in range(7))
        match = re.match(r"(\{,\}|\\,)\d{3}(?!\d)", ahead)
        return 0 if not match else 3 if match[1] == "{,}" else 1

    def _letter(self, token: Token, atoms: list[Atom], alone: bool) -> None:
        word = "" if alone else plain_word(self.tokens, self.at - 1, self.stop)
        self.at += max(len(word) - 1, 0)
        kind = "name" if not word else "word" if word.isascii() else "text"
        _append(atoms, self._atom(kind, word or token.text, token))

    def _braces(self, token: Token, atoms: list[Atom]) -> None:
        self.at -= 1
        start, stop = self._range()
        if start == self.at - 1 == stop - 1:
            atoms.append(self._atom("unreadable", "a brace { is never closed", token))
        else:
            self._enclose(self.read(start, stop), token, atoms)

    def _enclose(self, content: list[Atom], first: Token, atoms: list[Atom]) -> None:
        """Invisible braces count only around a sum, a divisor, or the base of a script."""
        bound = self._peek() in ("^", "_", "'", "!") or bool(atoms and atoms[-1].text == "/")
        if len(content) > 1 and _is_operand(content) and (bound or has(content, "plus")):
            atoms.append(self._atom("group", "", first, content))
        else:
            for atom in content:
                _append(atoms, atom)

    def _script(self, token: Token, atoms: list[Atom]) -> None:
        content = self._argument(token)
        while token.text == "^" and content and content[0].kind == "prime":
            prime = content.pop(0)
            atoms.append(prime if content else self._atom("prime", "", token))
        if content and atoms and atoms[-1].kind == "sign":
            atoms[-1] = self._marked(atoms[-1], content)
        elif content:
            atoms.append(self._atom(token.text, "", token, _rows_as_list(content)))

    def _fraction(self, token: Token, atoms: list[Atom]) -> None:
        kind = "binomial" if token.text.endswith("binom") else "fraction"
        parts = self._argument(token), self._argument(token)
        atoms.append(self._atom(kind, "", token, *parts))

    def _root(self, token: Token, atoms: list[Atom]) -> None:
        degree = self.read(*self._optional())
        atoms.append(self._atom("root", "", token, self._argument(token), degree))

    def _font(self, token: Token, atoms: list[Atom]) -> None:
        if token.text.startswith(r"\operatorname"):
            self._accept("*")
        start = self.at
        if token.text in known.FONT_SWITCHES:
            font, content = known.FONT_SWITCHES[token.text], self.read(start, self.stop)
            self.at = self.stop
        else:
            font, content = known.FONTS[token.text], self._argument(token)
        whole = self._atom("word", "", token)
        self._enclose(in_font(font, content, self.tokens[start : self.at], whole), token, atoms)

    def _accent(self, token: Token, atoms: list[Atom]) -> None:
        content = self._argument(token)
        atoms += accented(known.ACCENTS[token.text], content, self._atom("name", "", token))

    def _text(self, token: Token, atoms: list[Atom]) -> None:
        start, stop = self._range()
        dollars = [at for at in range(start, stop) if self.texts[at] in ("$", r"\(", r"\)")]
        edges = [start - 1, *dollars, stop]
        for index, (before, after) in enumerate(zip(edges, edges[1:], strict=False)):
            if index % 2:
                atoms += self.read(before + 1, after)
                continue
            words = written_out(self.tokens[before + 1 : after])
            words += " " * (after < self.stop and self.tokens[after].spaced)
            if words.strip() in known.ATOMS:
                kind, meaning = known.ATOMS[words.strip()]
                _append(atoms, self._atom(kind, meaning, token))
            elif words.strip():
                _append(atoms, self._atom("text", words, token))

    def _tag(self, token: Token, atoms: list[Atom]) -> None:
        self._accept("*")
        self.remarks.append(written_out(self.tokens[slice(*self._range())]))

    def _sized(self, token: Token, atoms: list[Atom]) -> None:
        text = self._peek()
        kind, meaning = {"<": ("open", "<"), ">": ("close", ">"), ".": ("blank", "")}.get(
            text, known.ATOMS.get(text, ("", ""))
        )
        if kind in ("open", "close", "pipe", "blank"):
            self.at += 1
            atoms.append(self._atom(kind, meaning, token))
            atoms[-1].written = token.text

    def _stack(self, token: Token, atoms: list[Atom]) -> None:
        mark, base = self._argument(token), self._argument(token)
        if len(base) == 1 and base[0].kind in ("sign", "lead"):
            atoms.append(self._marked(base[0], mark))
            return
        self._enclose(base, token, atoms)
        if mark:
            kind = "_" if token.text == r"\underset" else "^"
            atoms.append(self._atom(kind, "", token, _rows_as_list(mark)))

    def _arrow(self, token: Token, atoms: list[Atom]) -> None:
        mark = self.read(*self._optional()) + self._argument(token)
        sign = {r"\xrightarrow": "to", r"\xleftarrow": "gets", r"\xlongequal": "="}[token.text]
        atoms.append(self._marked(self._atom("sign", sign, token), mark))

    def _marked(self, sign: Atom, mark: list[Atom]) -> Atom:
        return marked_sign(sign, mark)

    def _not(self, token: Token, atoms: list[Atom]) -> None:
        sign = self._argument(token)
        if len(sign) == 1 and sign[0].kind == "sign":
            text = {"=": "!=", "in": "notin"}.get(sign[0].text, "not " + sign[0].text)
            atoms.append(self._atom("sign", text, token))
        else:
            atoms += [self._atom("unreadable", r"\not is not followed by a relation", token), *sign]

    def _labelled(self, token: Token, atoms: list[Atom]) -> None:
        part = self._argument(token)
        self._accept(r"\limits")
        if self._accept("_" if token.text.startswith(r"\under") else "^"):
            self.labels.append((_rows_as_list(self._argument(token)), part))
        self._enclose(part, token, atoms)

    def _substack(self, token: Token, atoms: list[Atom]) -> None:
        atoms += _rows_as_list(self._argument(token))

    def _row(self, token: Token, atoms: list[Atom]) -> None:
        self._accept("*")
        start = self.at
        first, last = self._optional()
        if not _LENGTH.fullmatch("".join(self.texts[first : min(last, first + 12)])):
            self.at = start
        atoms.append(self._atom("row", "", token))

    def _kern(self, token: Token, atoms: list[Atom]) -> None:
        ahead = "".join(self._peek(step)[:1] for step in range(12))
        if length := _LENGTH.match(ahead):
            self.at += length.end()

    def _space(self, token: Token, atoms: list[Atom]) -> None:
        """Three spaces in a row set things apart as a quad does."""
        if self._peek() in known.SPACES and self._peek(1) in known.SPACES:
            atoms.append(self._atom("gap", "", token))

    def _environment(self, token: Token, atoms: list[Atom]) -> None:
        stop = min(self.partner.get(self.at - 1, self.stop), self.stop)
        name = spelled(self.tokens[slice(*self._range())]).rstrip("*")
        if self._peek(1) in ("t", "b", "c", "l", "r") and self._peek(2) == "]":
            self._optional()
        if known.ROWS.get(name):
            self._range()
        content = strip(self.read(self.at, stop), {"row"})
        self.at = max(self.at, stop)
        if self._accept(r"\end"):
            self._range()
        opener = atoms[-1] if atoms and atoms[-1].kind in ("open", "pipe") else None
        if opener and opener.text == "{" and (self._peek(), self._peek(1)) == (r"\right", "."):
            self.at += 2
            name, token = "cases", token._replace(start=atoms.pop().start)
        elif opener and name == "array":
            name = "matrix"
        if name in known.MATRICES:
            atoms.append(self._atom("matrix", known.MATRICES[name], token, content))
        elif name in known.CASES and (atoms or not _is_system(content)):
            atoms.append(self._atom("cases", "", token, content))
        elif name in known.ROWS or name in known.CASES:
            atoms += content
            if self._peek() == r"\begin":
                atoms.append(self._atom("row", "", token))
        else:
            atoms.append(self._atom("unreadable", f"unknown environment {name}", token))

    def _stray_end(self, token: Token, atoms: list[Atom]) -> None:
        self._range()


_HANDLERS: dict[str, Callable[[Commands, Token, list[Atom]], None]] = {
    command: handler
    for commands, handler in [
        (["{"], Commands._braces),
        (["^", "_"], Commands._script),
        (r"\frac \dfrac \tfrac \cfrac \nicefrac \sfrac".split(), Commands._fraction),
        (r"\binom \dbinom \tbinom".split(), Commands._fraction),
        ([r"\sqrt"], Commands._root),
        ([*known.FONTS, *known.FONT_SWITCHES], Commands._font),
        (list(known.ACCENTS), Commands._accent),
        (list(known.TEXTS), Commands._text),
        ([r"\tag"], Commands._tag),
        ([r"\left", r"\right", r"\middle", *known.SIZES], Commands._sized),
        (r"\overset \underset \stackrel".split(), Commands._stack),
        (r"\xrightarrow \xleftarrow \xlongequal".split(), Commands._arrow),
        ([r"\not"], Commands._not),
        (r"\underbrace \overbrace \underbracket \overbracket".split(), Commands._labelled),
        ([r"\substack"], Commands._substack),
        (["\\\\"], Commands._row),
        (r"\kern \mkern \hskip \mskip".split(), Commands._kern),
        (list(known.SPACES), Commands._space),
        ([r"\begin"], Commands._environment),
        ([r"\end"], Commands._stray_end),
    ]
    for command in commands
}


def _partners(texts: list[str]) -> dict[int, int]:
    """Where each brace, square bracket and environment closes."""
    closers = {"}": "{", "]": "[", r"\end": r"\begin"}
    opened: dict[str, list[int]] = {opener: [] for opener in closers.values()}
    partner = {}
    for at, text in enumerate(texts):
        if text in opened:
            opened[text].append(at)
        elif text in closers and opened[closers[text]]:
            partner[opened[closers[text]].pop()] = at
    return partner


def _append(atoms: list[Atom], atom: Atom) -> None:
    """Append an atom, or merge it with what it completes: `:=`, `...`, `arg max`."""
    last = atoms[-1] if atoms else None
    if last is None:
        atoms.append(atom)
    elif atom.kind in ("sign", ":"):
        append_sign(atoms, atom)
    elif atom.text in ("max", "min") and last.text == "arg":
        atoms[-1] = Atom("word", "arg" + atom.text, last.start, max(last.end, atom.end))
    elif atom.kind == last.kind == "." or (atom.kind, last.kind, last.text) == (".", "dots", "."):
        atoms[-1] = Atom("dots", ".", last.start, atom.end)
    elif atom.text == "·" and [before.text for before in atoms[-2:]] == ["·", "·"]:
        atoms[-2:] = [Atom("dots", "", atoms[-2].start, atom.end)]
    else:
        atoms.append(atom)


def _cause(text: str) -> str:
    if text.startswith(FAILED):
        return text.removeprefix(FAILED)
    if text == "}":
        return "a brace } is never opened"
    return f"unknown macro {text}" if text.startswith("\\") else f"unexpected character {text!r}"


def _infix_fraction(atoms: list[Atom]) -> list[Atom]:
    for at, atom in enumerate(atoms):
        if atom.kind == "over":
            return [
                Atom(atom.text, "", atoms[0].start, atoms[-1].end, (atoms[:at], atoms[at + 1 :]))
            ]
    return atoms


def _is_operand(atoms: list[Atom]) -> bool:
    """Whether the atoms can stand in brackets without changing how their neighbours read."""
    depth = 0
    for atom in atoms:
        depth += (atom.kind == "open") - (atom.kind == "close")
        if depth < 0 or (depth == 0 and atom.kind in ("sign", "lead", ",", *LAYOUT)):
            return False
    inner = OPERATORS | POSTFIXES
    return depth == 0 and atoms[0].kind not in inner and atoms[-1].kind not in OPERATORS


def _is_system(content: list[Atom]) -> bool:
    """Whether rows after a brace are equations rather than values with conditions."""
    for before, atom in zip(content, content[1:], strict=False):
        if atom.kind == "sign" or (before.kind == "&" and atom.kind in OPERANDS):
            return atom.kind == "sign"
    return False


def _rows_as_list(atoms: list[Atom]) -> list[Atom]:
    result: list[Atom] = []
    for atom in strip(atoms, {"row"}):
        if atom.kind != "row":
            result.append(atom)
        elif result[-1].kind != ",":
            result.append(Atom(",", ",", atom.start, atom.end))
    return result
