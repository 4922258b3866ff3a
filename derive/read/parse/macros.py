"""Learn macro definitions and expand their uses."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cache

from derive.read.parse.limits import MAX_DEPTH, MAX_EXPANSION
from derive.read.parse.spans import Wrapper, extent
from derive.read.parse.tokens import Token, spelled, tokenize
from derive.read.parse.usual import BRACED, USUAL

# A token that starts like this stands for a failed expansion; the cause follows.
FAILED = "\\failed "
_TOO_MUCH = f"expands to more than {MAX_EXPANSION:,} tokens"

_PARAMETERS = tuple("123456789")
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
    braced: bool = False  # its arguments must stand in braces


class _Input:
    """Tokens still to be read, the next one last, so that an expansion is cheap to put back."""

    def __init__(self, tokens: list[Token]) -> None:
        self.stack = tokens[::-1]
        self.end = 0  # of the furthest token taken since this was last set
        self.work = 0  # tokens taken as arguments or yielded by macros

    def peek(self) -> str:
        return self.stack[-1].text if self.stack else ""

    def take(self) -> Token:
        token = self.stack.pop()
        self.end = max(self.end, token.end)
        self.work += 1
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
        raise _Failure

    def argument(self) -> list[Token]:
        if self.peek() in ("", "}", "&", "\\\\"):
            raise _Failure
        return self.until("}") if self.accept("{") else [self.take()]

    def optional(self) -> list[Token] | None:
        return self.until("]") if self.accept("[") else None


class _Failure(Exception):
    """A macro cannot be expanded, or its definition cannot be read."""

    def __init__(self, problem: str = "lacks an argument") -> None:
        super().__init__(problem)


class Macros:
    """The macros in force at one point of a document."""

    def __init__(self, usual: bool = True) -> None:
        self._own: dict[str, Macro] = {}
        self._usual = _usual() if usual else {}

    def learn(self, text: str) -> None:
        """Take in every definition in some LaTeX, and ignore the rest of it."""
        source = _Input(tokenize(text))
        budget = 4 * len(source.stack)  # an unclosed definition is read to the end and put back
        while source.stack and source.work < budget:
            if (command := source.take().text) in _DEFINERS:
                try:
                    self._define(command, source)
                except _Failure:
                    continue

    def expand(self, tokens: list[Token], wrappers: list[Wrapper]) -> list[Token]:
        """Replace each use by its meaning, and learn the definitions met on the way.

        `wrappers` gains the span of each argument, with that of the use around it.
        """
        source, result = _Input(tokens), []
        floors: list[int] = []  # for each expansion under way, the height of the stack below it
        endless: set[str] = set()
        budget = MAX_EXPANSION + len(tokens)
        while source.stack:
            token = source.stack.pop()
            macro = self._own.get(token.text) or self._usual.get(token.text)
            if macro is None and token.text not in _DEFINERS:
                result.append(token)
                continue
            while floors and floors[-1] > len(source.stack):
                floors.pop()
            if len(floors) > MAX_DEPTH:
                endless.add(token.text)
            source.end = token.end
            try:
                if token.text in endless:
                    raise _Failure(f"calls itself, or is nested more than {MAX_DEPTH} deep")
                if source.work > budget:
                    raise _Failure(_TOO_MUCH)
                if macro is None:
                    self._define(token.text, source)
                    continue
                body = _substitute(macro, token, source, wrappers)
            except _Failure as failure:
                result.append(token._replace(text=f"{FAILED}the macro {token.text} {failure}"))
                continue
            if macro.final:
                result += body
            else:
                floors.append(len(source.stack))
                source.stack += reversed(body)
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
            known = self._own.get(spelled(target)) or self._usual.get(spelled(target))
            macro = known or Macro(tuple(target), final=True)
        elif command == r"\DeclareMathOperator":
            macro = Macro((*tokenize(r"\operatorname{"), *source.argument(), Token("}")))
        else:
            left, right = source.argument(), source.argument()
            body = (Token(r"\left"), *left, *tokenize(r"#2\right"), *right)
            macro = Macro(body, 2, default=())  # the optional argument is a size
        if name.startswith("\\") and not (command == r"\providecommand" and name in self._own):
            self._own[name] = macro


@cache
def _usual() -> dict[str, Macro]:
    macros = Macros(usual=False)
    macros.learn(USUAL)
    return {name: replace(macro, braced=name in BRACED) for name, macro in macros._own.items()}


def _read_command(source: _Input) -> Macro:
    count = spelled(source.optional() or [Token("0")])
    default = source.optional()
    body = tuple(source.argument())
    if len(count) != 1 or count not in "0123456789":
        raise _Failure
    return Macro(body, int(count), None if default is None else tuple(default))


def _read_def(source: _Input) -> Macro:
    delimiters = [""]
    while source.peek() not in ("{", ""):
        if source.accept("#"):
            source.argument()
            delimiters.append("")
        elif delimiters[-1]:
            raise _Failure
        else:
            delimiters[-1] = source.take().text
    return Macro(tuple(source.argument()), len(delimiters) - 1, delimiters=tuple(delimiters))


def _arguments(macro: Macro, source: _Input) -> list[list[Token] | None]:
    """None stands for an optional argument that was left out."""
    opener, *closers = macro.delimiters or [""] * (macro.arity + 1)
    if opener and not source.accept(opener):
        raise _Failure
    if macro.arity:
        source.accept("*")
    arguments = [] if macro.default is None else [source.optional()]
    for closer in closers[len(arguments) :]:
        if macro.braced and source.peek() != "{":
            raise _Failure
        arguments.append(source.until(closer) if closer else source.argument())
    return arguments


def _substitute(macro: Macro, use: Token, source: _Input, wrappers: list[Wrapper]) -> list[Token]:
    arguments = _arguments(macro, source)
    wrappers += [Wrapper(*extent(given), use.start, source.end) for given in arguments if given]

    def placed(token: Token) -> Token:
        return Token(token.text, use.start, source.end, token.spaced)

    result: list[Token] = []
    body = iter(macro.body)
    for token in body:
        if token.text == "#":
            token = next(body, token)
            if token.text in _PARAMETERS[: len(arguments)]:
                argument = arguments[int(token.text) - 1]
                result += map(placed, macro.default or ()) if argument is None else argument
                if len(result) > MAX_EXPANSION:
                    source.work += MAX_EXPANSION
                    raise _Failure(_TOO_MUCH)
                continue
        result.append(placed(token))
    source.work += len(result) + 1
    if result:  # letters from two macros do not run together into a word
        result[0] = result[0]._replace(spaced=True)
    return result
