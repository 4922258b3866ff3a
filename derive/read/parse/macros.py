"""Learn macro definitions and expand their uses."""

from __future__ import annotations

from dataclasses import replace
from functools import cache

from derive.read.parse.definers import DEFINERS, PARAMETERS, Failure, Input, Macro
from derive.read.parse.limits import MAX_DEPTH, MAX_EXPANSION
from derive.read.parse.spans import Wrapper, extent
from derive.read.parse.tokens import Token, spelled, tokenize
from derive.read.parse.usual import LETTERS, LONGER_FORMS, USUAL

# A token that starts like this stands for a failed expansion; the cause follows.
FAILED = "\\failed "
_TOO_MUCH = f"expands to more than {MAX_EXPANSION:,} tokens"
_DEFINERS = {*DEFINERS, r"\let"}


class Macros:
    """The macros in force at one point of a document."""

    def __init__(self, usual: bool = True) -> None:
        self._own: dict[str, Macro] = {}
        self._usual = _usual() if usual else {}

    def learn(self, text: str) -> None:
        """Take in every definition in some LaTeX, and ignore the rest of it."""
        source = Input(tokenize(text))
        budget = 4 * len(source.stack)  # an unclosed definition is read to the end and put back
        while source.stack and source.work < budget:
            if (command := source.take().text) in _DEFINERS:
                try:
                    self._define(command, source)
                except Failure:
                    continue

    def expand(self, tokens: list[Token], wrappers: list[Wrapper]) -> list[Token]:
        """Replace each use by its meaning, and learn the definitions met on the way.

        `wrappers` gains the span of each argument, with that of the use around it.
        """
        source, result = Input(tokens), []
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
                    raise Failure(f"calls itself, or is nested more than {MAX_DEPTH} deep")
                if source.work > budget:
                    raise Failure(_TOO_MUCH)
                if macro is None:
                    self._define(token.text, source)
                    continue
                body = _substitute(macro, token, source, wrappers)
            except Failure as failure:
                result.append(token._replace(text=f"{FAILED}the macro {token.text} {failure}"))
                continue
            if macro.final:
                result += body
            else:
                floors.append(len(source.stack))
                source.stack += reversed(body)
        return result

    def _define(self, command: str, source: Input) -> None:
        source.accept("*")
        name = spelled(source.argument())
        if command == r"\let":
            source.accept("=")
            target = source.argument()
            known = self._own.get(spelled(target)) or self._usual.get(spelled(target))
            macro = known or Macro(tuple(target), final=True)
        else:
            macro = DEFINERS[command](source)
        if name.startswith("\\") and not (command == r"\providecommand" and name in self._own):
            self._own[name] = macro


@cache
def _usual() -> dict[str, Macro]:
    known = {name: Macro(tuple(map(Token, body))) for name, body in LETTERS.items()}
    for text in (USUAL, *LONGER_FORMS):
        macros = Macros(usual=False)
        macros.learn(text)
        known |= {name: replace(new, shorter=known.get(name)) for name, new in macros._own.items()}
    return known


def _arguments(macro: Macro, source: Input) -> list[list[Token] | None]:
    """None stands for an optional argument that was left out."""
    opener, *closers = macro.delimiters or [""] * (macro.arity + 1)
    if opener and not source.accept(opener):
        raise Failure
    if macro.arity:
        source.accept("*")
    arguments = [] if macro.default is None else [source.optional()]
    for closer in closers[len(arguments) :]:
        arguments.append(source.until(closer) if closer else source.argument())
    return arguments


def _substitute(macro: Macro, use: Token, source: Input, wrappers: list[Wrapper]) -> list[Token]:
    while macro.shorter:
        needed = macro.arity - (macro.default is not None)
        if source.groups_ahead(needed) == needed:
            break
        macro = macro.shorter
    arguments = _arguments(macro, source)
    wrappers += [Wrapper(*extent(given), use.start, source.end) for given in arguments if given]

    def placed(token: Token) -> Token:
        return Token(token.text, use.start, source.end, token.spaced)

    result: list[Token] = []
    body = iter(macro.body)
    for token in body:
        if token.text == "#":
            token = next(body, token)
            if token.text in PARAMETERS[: len(arguments)]:
                argument = arguments[int(token.text) - 1]
                result += map(placed, macro.default or ()) if argument is None else argument
                if len(result) > MAX_EXPANSION:
                    source.work += MAX_EXPANSION
                    raise Failure(_TOO_MUCH)
                continue
        result.append(placed(token))
    source.work += len(result) + 1
    if result:  # letters from two macros do not run together into a word
        result[0] = result[0]._replace(spaced=True)
    return result
