"""Learn macro definitions and expand their uses."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache

from derive.read.parse.limits import MAX_EXPANSION
from derive.read.parse.tokens import Token, spelled, tokenize
from derive.read.parse.usual import USUAL

# A token that starts like this stands for a failed expansion; the cause follows.
FAILED = "\\failed "

_COMMANDS = {r"\newcommand", r"\renewcommand", r"\providecommand", r"\DeclareRobustCommand"}
_DEFS = {r"\def", r"\gdef", r"\edef"}
_DEFINERS = {*_COMMANDS, *_DEFS, r"\let", r"\DeclareMathOperator", r"\DeclarePairedDelimiter"}


@dataclass(frozen=True)
class Macro:
    body: tuple[Token, ...]
    arity: int = 0
    default: tuple[Token, ...] | None = None  # of the first argument, which is then optional
    # For `\def\f(#1,#2)`: the token before the first argument, and the one after each.
    delimiters: tuple[str, ...] = ()
    final: bool = False  # the body is a built-in command, whatever that name means later


class _Input:
    """Tokens still to be read, the next one last, so that an expansion is cheap to put back."""

    def __init__(self, tokens: list[Token]) -> None:
        self.stack = tokens[::-1]
        self.end = 0  # of the furthest token taken since this was last set
        self.taken = 0

    def peek(self) -> str:
        return self.stack[-1].text if self.stack else ""

    def take(self) -> Token:
        token = self.stack.pop()
        self.end = max(self.end, token.end)
        self.taken += 1
        return token

    def accept(self, text: str) -> bool:
        return self.peek() == text and bool(self.take())

    def until(self, closer: str) -> list[Token]:
        """Take everything before `closer`, which does not count inside braces, and drop it."""
        tokens: list[Token] = []
        depth = 0
        while self.stack:
            token = self.take()
            if token.text == closer and depth <= 0:
                return tokens
            depth += (token.text == "{") - (token.text == "}")
            tokens.append(token)
        self.stack = tokens[::-1]
        raise _Missing

    def argument(self) -> list[Token]:
        if self.peek() in ("", "}", "&", "\\\\"):
            raise _Missing
        return self.until("}") if self.accept("{") else [self.take()]

    def optional(self) -> list[Token] | None:
        return self.until("]") if self.accept("[") else None


class _Missing(Exception):
    """An argument is absent or never closed."""


class Macros:
    """The macros in force at one point of a document."""

    def __init__(self) -> None:
        self._own: dict[str, Macro] = {}

    def learn(self, text: str) -> None:
        """Take in every definition in some LaTeX, and ignore the rest of it."""
        source = _Input(tokenize(text))
        budget = 4 * len(source.stack)  # an unclosed definition is read to the end and put back
        while source.stack and source.taken < budget:
            if (command := source.take().text) in _DEFINERS:
                try:
                    self._define(command, source)
                except _Missing:
                    continue

    def expand(self, tokens: list[Token]) -> list[Token]:
        """Replace each use by its meaning, and learn the definitions met on the way."""
        source, result = _Input(tokens), []
        own, usual = self._own, _usual()
        spent = 0
        while source.stack:
            token = source.stack.pop()
            macro = own.get(token.text) or usual.get(token.text)
            if macro is None and token.text not in _DEFINERS:
                result.append(token)
                continue
            source.end = token.end
            try:
                if spent + source.taken > MAX_EXPANSION + 4 * len(tokens):
                    result.append(_failure(token, "expands without end, or too far"))
                elif macro is None:
                    self._define(token.text, source)
                else:
                    body = _substitute(macro, token, source)
                    spent += len(body) + 1
                    if macro.final:
                        result += body
                    else:
                        source.stack += reversed(body)
            except _Missing:
                result.append(_failure(token, "lacks an argument"))
        return result

    def _define(self, command: str, source: _Input) -> None:
        source.accept("*")
        name = spelled(source.argument())
        if command in _COMMANDS:
            macro = _read_command(source)
        elif command in _DEFS:
            macro = _read_def(source)
        elif command == r"\let":
            source.accept("=")
            target = source.argument()
            known = self._own.get(spelled(target)) or self._usual(spelled(target))
            macro = known or Macro(tuple(target), final=True)
        elif command == r"\DeclareMathOperator":
            macro = Macro((*tokenize(r"\operatorname{"), *source.argument(), Token("}")))
        else:
            left, right = source.argument(), source.argument()
            body = (Token(r"\left"), *left, *tokenize(r"#2\right"), *right)
            macro = Macro(body, 2, default=())  # the optional argument is a size
        if name.startswith("\\") and not (command == r"\providecommand" and name in self._own):
            self._own[name] = macro

    def _usual(self, name: str) -> Macro | None:
        return _usual().get(name)


class _Usual(Macros):
    """The usual macros while they are being learnt."""

    def _usual(self, name: str) -> None:
        return None


@cache
def _usual() -> dict[str, Macro]:
    macros = _Usual()
    macros.learn(USUAL)
    return macros._own


def _read_command(source: _Input) -> Macro:
    count = spelled(source.optional() or [Token("0")])
    default = source.optional()
    body = tuple(source.argument())
    if len(count) != 1 or count not in "0123456789":
        raise _Missing
    return Macro(body, int(count), None if default is None else tuple(default))


def _read_def(source: _Input) -> Macro:
    delimiters = [""]
    while source.peek() not in ("{", ""):
        if source.accept("#"):
            source.argument()
            delimiters.append("")
        elif delimiters[-1]:
            raise _Missing
        else:
            delimiters[-1] = source.take().text
    return Macro(tuple(source.argument()), len(delimiters) - 1, delimiters=tuple(delimiters))


def _arguments(macro: Macro, source: _Input) -> list[list[Token] | None]:
    """None stands for an optional argument that was left out."""
    opener, *closers = macro.delimiters or [""] * (macro.arity + 1)
    if opener and not source.accept(opener):
        raise _Missing
    if macro.arity:
        source.accept("*")
    arguments = [] if macro.default is None else [source.optional()]
    for closer in closers[len(arguments) :]:
        arguments.append(source.until(closer) if closer else source.argument())
    return arguments


def _substitute(macro: Macro, use: Token, source: _Input) -> list[Token]:
    arguments = _arguments(macro, source)

    def placed(token: Token) -> Token:
        return Token(token.text, use.start, source.end, token.spaced)

    result: list[Token] = []
    body = iter(macro.body)
    for token in body:
        if token.text == "#":
            token = next(body, token)
            if len(token.text) == 1 and "1" <= token.text <= str(min(len(arguments), 9)):
                argument = arguments[int(token.text) - 1]
                result += map(placed, macro.default or ()) if argument is None else argument
                if len(result) > MAX_EXPANSION + len(macro.body):
                    source.taken += len(result)
                    return [_failure(placed(use), "expands without end, or too far")]
                continue
        result.append(placed(token))
    if result:
        # Letters from two macros do not run together into a word.
        result[0] = result[0]._replace(spaced=True)
    return result


def _failure(use: Token, problem: str) -> Token:
    return use._replace(text=f"{FAILED}the macro {use.text} {problem}")
