"""The commands that define a macro, each with its own syntax."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass

from derive.read.parse.tokens import Token, spelled, tokenize

PARAMETERS = tuple("123456789")


@dataclass(frozen=True)
class Macro:
    body: tuple[Token, ...]
    arity: int = 0
    default: tuple[Token, ...] | None = None  # of the first argument, which is then optional
    # For `\def\f(#1,#2)`: the token before the first argument, and the one after each.
    delimiters: tuple[str, ...] = ()
    final: bool = False  # the body is a built-in command, whatever that name means later
    shorter: Macro | None = None  # what it means if fewer arguments follow it in braces


class Input:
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
        raise Failure

    def argument(self) -> list[Token]:
        if self.peek() in ("", "}", "&", "\\\\"):
            raise Failure
        return self.until("}") if self.accept("{") else [self.take()]

    def optional(self) -> list[Token] | None:
        return self.until("]") if self.accept("[") else None

    def groups_ahead(self, most: int) -> int:
        """How many arguments in braces come next, past any star or optional argument."""
        count = depth = 0
        for token in reversed(self.stack):
            self.work += 1
            is_skipped = not count and token.text in ("*", "[")
            if count == most or not (depth or is_skipped or token.text == "{"):
                break
            depth += (token.text in ("{", "[")) - (token.text in ("}", "]"))
            count += token.text == "}" and not depth
        return count


class Failure(Exception):
    """A macro cannot be expanded, or its definition cannot be read."""

    def __init__(self, problem: str = "lacks an argument") -> None:
        super().__init__(problem)


def _count(source: Input) -> int:
    count = spelled(source.optional() or [Token("0")])
    if count not in ("0", *PARAMETERS):
        raise Failure
    return int(count)


def _command(source: Input) -> Macro:
    count, default = _count(source), source.optional()
    return Macro(tuple(source.argument()), count, None if default is None else tuple(default))


def _def(source: Input) -> Macro:
    delimiters = [""]
    while source.peek() not in ("{", ""):
        if source.accept("#"):
            source.argument()
            delimiters.append("")
        elif delimiters[-1]:
            raise Failure
        else:
            delimiters[-1] = source.take().text
    return Macro(tuple(source.argument()), len(delimiters) - 1, delimiters=tuple(delimiters))


def _operator(source: Input) -> Macro:
    return Macro((*tokenize(r"\operatorname{"), *source.argument(), Token("}")))


def _document_command(source: Input) -> Macro:
    """Only the signatures that `\\newcommand` has too. A use of any other is unreadable."""
    signature, body = source.argument(), tuple(source.argument())
    match = re.fullmatch(r"(?:O\{(.*)\})?(m*)", spelled(signature))
    if not match:
        return Macro(tuple(tokenize(r"\NewDocumentCommand")), final=True)
    default = None if match[1] is None else tuple(signature[2 : -1 - len(match[2])])
    return Macro(body, len(match[2]) + (default is not None), default)


def _delimiters(source: Input) -> Macro:
    return _delimited(source.argument(), tokenize("#1"), source.argument(), 1)


def _delimiters_with_body(source: Input) -> Macro:
    count = _count(source)
    left, right = source.argument(), source.argument()
    return _delimited(left, source.argument(), right, count)


def _delimited(left: list[Token], body: list[Token], right: list[Token], count: int) -> Macro:
    """A use may start with a size as its optional argument, so the others move up by one."""
    moved = [
        Token(str(int(token.text) + 1))
        if before.text == "#" and token.text in PARAMETERS
        else token
        for before, token in zip([Token(""), *body], body, strict=False)
    ]
    return Macro((Token(r"\left"), *left, *moved, Token(r"\right"), *right), count + 1, default=())


# Each reads what follows the macro's name.
DEFINERS: dict[str, Callable[[Input], Macro]] = {
    **dict.fromkeys((r"\newcommand", r"\renewcommand", r"\providecommand"), _command),
    **dict.fromkeys((r"\def", r"\gdef", r"\edef", r"\xdef"), _def),
    **{rf"\{verb}DocumentCommand": _document_command for verb in ("New", "Renew", "Declare")},
    r"\DeclareRobustCommand": _command,
    r"\DeclareMathOperator": _operator,
    r"\DeclarePairedDelimiter": _delimiters,
    r"\DeclarePairedDelimiterX": _delimiters_with_body,
}
