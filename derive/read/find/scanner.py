"""The walk through running text that every format shares, in one pass from left to right."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, ClassVar

from derive.read.document import Block, Kind, Source
from derive.read.find.files import Unreadable

ENVIRONMENTS = (
    "equation|align|alignat|flalign|xalignat|aligned|alignedat|gather|gathered|multline|split"
    "|eqnarray|IEEEeqnarray|displaymath|dmath|empheq|numcases"
)
DEFINITION = re.compile(
    r"\\(?:(?:new|renew|provide)(?:command|environment)|Declare(?:MathOperator|RobustCommand"
    r"|PairedDelimiter(?:XPP|X)?)|(?:New|Renew|Provide|Declare)DocumentCommand|[gex]?def|let)"
    r"(?![A-Za-z])\*?"
)
_DEFINED_NAME = re.compile(r"\s*\\(?:[A-Za-z@]+|.)")
_ALIAS = re.compile(r"\s*=?\s*\\(?:[A-Za-z@]+|.)")
_NEXT_GROUP = re.compile(r"(?:[ \t]|%.*|\[[^][\n]*\]|#\d[^{}#\n]{0,9})*+(?:\n[ \t]*)?\{")
_DECLARATION = re.compile(r"\s*derive:\s*(\S(?:.*\S)?)", re.DOTALL)
BLANK_LINE = r"\n[ \t>]*(?=\n)"


@dataclass(frozen=True)
class Include:
    """Another file, by the names that it may have."""

    names: tuple[str, ...]


Found = Block | Include
# Reads what starts at a match, and returns where to go on, or None if it was only prose.
Rule = tuple[str, Callable[[Any, re.Match[str]], int | None]]


@dataclass(frozen=True)
class Region:
    """A stretch that the format's library recognised, and what it holds."""

    start: int
    end: int
    found: Sequence[Found] = ()


def source_of(text: str, cell: int | None = None) -> Source:
    if "\0" in text:
        raise Unreadable("it holds NUL characters, so it is not UTF-8 text")
    return Source(re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff")), cell)


@cache
def _compiled(rules: tuple[Rule, ...]) -> tuple[re.Pattern[str], list[re.Pattern[str]]]:
    either = "|".join(f"(?:{pattern})(?P<rule{at}>)" for at, (pattern, _) in enumerate(rules))
    return re.compile(either, re.M), [re.compile(pattern, re.M) for pattern, _ in rules]


class Scanner:
    """A format lists its `rules`, earliest first, and may mark `regions` that they do not enter."""

    rules: ClassVar[tuple[Rule, ...]]
    # What is dropped from prose, such as the marks of emphasis.
    markup: ClassVar[re.Pattern[str]]

    def __init__(self, source: Source) -> None:
        self.source = source
        self.text = source.text
        self.end = len(self.text)
        self.found: list[Found] = []
        self._prose_start = 0
        self._places: dict[str, list[int]] = {}

    def regions(self) -> list[Region]:
        return []

    def scan(self) -> list[Found]:
        either, patterns = _compiled(self.rules)
        regions = iter(self.regions())
        at, region, match = 0, next(regions, None), either.search(self.text)
        while match or region:
            if match and match.start() < at:
                match = either.search(self.text, at)
            elif region and not (match and match.start() < region.start):
                # A region that starts inside a formula is an accident of the formula's layout.
                if region.start >= at:
                    at = self.take(region.start, region.end, *region.found)
                region = next(regions, None)
            elif match:
                index = int(str(match.lastgroup).removeprefix("rule"))
                own = patterns[index].match(self.text, match.start()) or match
                at = self.rules[index][1](self, own) or match.end()
        self.take(self.end, self.end, self.mark("break"))
        return self.found

    def take(self, start: int, end: int, *found: Found) -> int:
        """Record the prose before `start`, and then what stands from there to `end`."""
        if words := self.plain(self.text[self._prose_start : start]):
            self.found.append(self.mark("prose", words))
        for item in found:
            if not (_is_break(item) and (not self.found or _is_break(self.found[-1]))):
                self.found.append(item)
        self._prose_start = end
        return end

    def plain(self, text: str) -> str:
        return " ".join(self.markup.sub("", text).replace("~", " ").split())

    def mark(self, kind: Kind, text: str = "", level: int = 0) -> Block:
        return Block(kind, text, self.source, level=level)

    def excerpt(self, kind: Kind, start: int, end: int) -> Block:
        return Block(kind, self.source.text[start:end], self.source, range(start, end))

    def formula(self, kind: Kind, start: int, end: int) -> Block:
        return self.excerpt(kind, start, end)

    def comment(self, start: int, end: int) -> list[Found]:
        match = _DECLARATION.match(self.source.text, start, end)
        return [self.excerpt("declaration", *match.span(1))] if match else []

    def next(self, pattern: str, start: int) -> int:
        """Where the pattern next matches, or the end. Indexed, so unclosed openers stay cheap.

        The pattern's last group, if it has one, is what is looked for; the rest is stepped over.
        """
        if pattern not in self._places:
            compiled = re.compile(pattern, re.M)
            starts = (match.start(compiled.groups) for match in compiled.finditer(self.text))
            self._places[pattern] = [at for at in starts if at >= 0] + [self.end]
        places = self._places[pattern]
        return places[bisect_left(places, min(start, self.end))]

    def next_delimiter(self, delimiter: str, start: int) -> int:
        return self.next(rf"({re.escape(delimiter)})|\\.", start)

    @cached_property
    def line_starts(self) -> list[int]:
        """By line, from 0. The entry after the last line is the end of the text."""
        return [0, *(match.end() for match in re.finditer("\n", self.text)), self.end]

    @cached_property
    def group_ends(self) -> dict[int, int]:
        """From each opening brace that is closed to just after its partner."""
        ends, opened = {}, []
        for match in re.finditer(r"\\.|[{}]", self.text):
            if match[0] == "{":
                opened.append(match.start())
            elif match[0] == "}" and opened:
                ends[opened.pop()] = match.end()
        return ends

    def closing_dollar(self, start: int) -> int | None:
        r"""The end of inline maths in this paragraph, past any `\text{for $x$}`."""
        limit = self.next(BLANK_LINE, start)
        close = self.next_delimiter("$", start)
        while (group := self.next(r"\\(?:text[a-z]*|[mh]box)(\{)", start)) < close < limit:
            start = self.group_ends.get(group, limit)
            close = self.next_delimiter("$", start)
        return close if close < limit else None

    def display_limit(self, start: int) -> int:
        """Where displayed maths must have closed."""
        return self.end

    def delimited(self, match: re.Match[str], kind: Kind, closer: str) -> int | None:
        start = match.end()
        close = self.next_delimiter(closer, start)
        limit = self.display_limit(start) if kind == "display" else self.next(BLANK_LINE, start)
        if close >= limit:
            return None
        return self.take(match.start(), close + len(closer), self.formula(kind, start, close))

    def unclosed(self, match: re.Match[str]) -> int:
        """The opener stays in the formula, so that its steps are reported as unreadable."""
        end = self.next(BLANK_LINE, match.end())
        return self.take(match.start(), end, self.formula("display", match.start(), end))

    def environment(self, match: re.Match[str]) -> int:
        close = self.next(rf"(\\end ?\{{{re.escape(match[1])}\}})|\\.", match.end())
        if close >= min(
            self.display_limit(match.end()), self.next_delimiter(match[0], match.end())
        ):
            return self.unclosed(match)
        end = self.text.index("}", close) + 1
        return self.take(match.start(), end, self.formula("display", match.start(), end))

    def definition(self, match: re.Match[str]) -> int:
        end = match.end()
        if name := _DEFINED_NAME.match(self.text, end):
            end = name.end()
        if match[0] == r"\let":
            alias = _ALIAS.match(self.text, end)
            end = alias.end() if alias else end
        else:
            while (
                group := _NEXT_GROUP.match(self.text, end)
            ) and group.end() - 1 in self.group_ends:
                end = self.group_ends[group.end() - 1]
        return self.take(match.start(), end, self.excerpt("macros", match.start(), end))

    def tex_include(self, match: re.Match[str]) -> int:
        names = [name.strip() for name in (match[2] or match[3]).split(",") if name.strip()]
        suffixes = (".sty",) if match[1] in ("usepackage", "RequirePackage") else (".tex", "")
        includes = (Include(tuple(name + suffix for suffix in suffixes)) for name in names)
        return self.take(*match.span(), *includes)

    def paragraph(self, match: re.Match[str]) -> int:
        return self.take(*match.span(), self.mark("break"))

    def drop(self, match: re.Match[str]) -> int:
        return self.take(*match.span())

    def keep(self, match: re.Match[str]) -> None:
        """Prose that no later rule may look into."""


def _is_break(found: Found) -> bool:
    return isinstance(found, Block) and found.kind == "break"


# LaTeX that means the same in a TeX file and in Markdown.
LATEX_RULES: tuple[Rule, ...] = (
    (rf"\\begin ?\{{((?:{ENVIRONMENTS})\*?)\}}", Scanner.environment),
    (DEFINITION.pattern, Scanner.definition),
    (
        r"\\(input|include|subfile|usepackage|RequirePackage)(?![A-Za-z])(?:\[[^][]*\])?"
        r"(?:\s*\{([^{}]{1,500})\}| +([\w./-]{1,500}))",
        Scanner.tex_include,
    ),
    (r"\\\(", lambda scanner, match: scanner.delimited(match, "inline", r"\)")),
    (r"\\[\\$%`]", Scanner.keep),
    (BLANK_LINE, Scanner.paragraph),
)
