"""reStructuredText. docutils finds the literal blocks, titles, comments and directives.

Each directive is shown to docutils as a comment that holds its line number. So none is ever run,
those of Sphinx need no registering, and positions are exact.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from textwrap import dedent
from typing import Any

from docutils import frontend, nodes, utils
from docutils.parsers.rst import Parser, states

from derive.read.document import Source
from derive.read.find.files import Unreadable
from derive.read.find.scanner import BLANK_LINE, Found, Include, Region, Scanner

_MARKUP = re.compile(r"( *(?:(?:[-+*]|[\d#]+[.)]) +)?)\.\.(?: +(?=\S)|$)")
_DIRECTIVE = re.compile(r"(?:\|[^|\n]+\| +)?([\w:+.-]+?) ?::(?=\s|\Z)|\[[^]\s]+\]")
# Lines without any of this are all running text.
_STRUCTURE = re.compile(r"\.\.|::|>>>|^\W+$")
_OPTION = re.compile(r"^[ \t]+:[\w-]+:(?:[ \t].*)?$", re.M)
_PARAGRAPH = re.compile(r"\S.*(?:\n[ \t]*\S.*)*")
_CODE = re.compile(r"code|source|literal|test|doctest|ipython|jupyter|plot|graphviz|raw|highlight")
_MAX_DEPTH = 20
_PART_LINES = 200


class _NoInlineMarkup(states.Inliner):
    def init_customizations(self, settings: Any) -> None:
        """There are no patterns to compile."""

    def parse(self, text: str, lineno: int, memo: Any, parent: Any) -> tuple[list, list]:
        return [nodes.Text(text)], []


@cache
def _settings() -> Any:
    settings = frontend.get_default_settings(Parser)
    settings.report_level = settings.halt_level = 5
    settings.file_insertion_enabled = settings.raw_enabled = False
    settings.line_length_limit = 10**9
    return settings


def _parts(lines: list[str]) -> Iterator[tuple[int, list[str]]]:
    """Cut between outermost blocks, since docutils takes time quadratic in what it is given."""
    first = 0
    for number, (before, line) in enumerate(pairwise(lines), 1):
        if number - first > _PART_LINES and not before.strip() and line[:1].strip():
            yield first, lines[first:number]
            first = number
    yield first, lines[first:]


class RestScanner(Scanner):
    markup = re.compile(r"[*`]+|:[\w:]+:(?=`)|^([=~^\"'#+-])\1{2,}$", re.M)

    def __init__(self, source: Source) -> None:
        super().__init__(source)
        # A title's level is the order in which its underline and overline first appear.
        self.levels: dict[tuple[str, bool], int] = {}

    def regions(self) -> list[Region]:
        # docutils would also end a line at these characters.
        text = re.sub("[\v\f\x1c-\x1e\x85\u2028\u2029]", " ", self.text).expandtabs()
        try:
            regions = [
                region
                for first, lines in _parts(text.split("\n"))
                for region in self._regions(lines, first, 0)
            ]
        except RecursionError:
            raise Unreadable("its blocks are nested too deeply") from None
        return sorted(regions, key=lambda region: region.start)

    def _regions(self, lines: list[str], first: int, depth: int) -> Iterator[Region]:
        if depth > _MAX_DEPTH:
            raise Unreadable(f"line {first}: directives are nested more than {_MAX_DEPTH} deep")
        if not any(map(_STRUCTURE.search, lines)):
            return
        numbered = lines.copy()
        for number, (line, following) in enumerate(pairwise([*lines, ""])):
            # A comment that is empty ends at once, and must stay so.
            if (match := _MARKUP.match(line)) and (line[match.end() :] or following.strip()):
                numbered[number] = f"{match[1]}.. {number}"
        document = utils.new_document("", _settings())
        Parser(inliner=_NoInlineMarkup()).parse("\n".join(numbered), document)
        for node in document.findall(nodes.TextElement):
            size = node.rawsource.count("\n") + 1
            if (
                isinstance(node, nodes.comment)
                and (head := node.rawsource.split("\n")[0]).isdecimal()
            ):
                if int(head) < len(lines) and _MARKUP.match(lines[int(head)]):
                    body = lines[int(head) + 1 : int(head) + size]
                    yield from self._explicit(first + int(head), body, depth)
            elif isinstance(node.parent, nodes.system_message) or not node.line:
                continue
            elif isinstance(node, nodes.literal_block | nodes.doctest_block):
                line = first + node.line - 1
                end = self.line_starts[min(line + size, len(self.line_starts) - 1)]
                yield Region(self.line_starts[line], end, [self.mark("break")])
            elif isinstance(node, nodes.title):
                underline = lines[node.line - 1]
                style = underline[:1], node.line > 2 and lines[node.line - 3] == underline
                level = self.levels.setdefault(style, len(self.levels) + 1)
                start = self.line_starts[max(first + node.line - 2, 0)]
                yield Region(start, start, [self.mark("heading", self.plain(node.astext()), level)])

    def _explicit(self, line: int, body: list[str], depth: int) -> Iterator[Region]:
        """A directive, footnote or comment, and the lines indented under it."""
        start = self.text.index("..", self.line_starts[line])
        end = self.line_starts[line + 1 + len(body)]
        inside = self.next(r"\.\.[ \t]*+()", start)
        directive = _DIRECTIVE.match(self.text, inside, end)
        if not directive:
            yield Region(start, end, self.comment(inside, end))
            return
        name = (directive[1] or "").lower()
        argument = self.text[directive.end() : self.line_starts[line + 1]].strip()
        if name == "math":
            yield Region(start, end, list(self._equations(directive.end(), end)))
        elif name == "include" and argument:
            yield Region(start, end, [Include((argument,))])
        elif name == "raw" and "latex" in argument:
            yield Region(start, end, [self.excerpt("macros", self.line_starts[line + 1], end)])
        elif _CODE.match(name):
            yield Region(start, end)
        else:
            yield Region(start, directive.end())
            for first, lines in _parts(dedent("\n".join(body)).split("\n")):
                yield from self._regions(lines, line + 1 + first, depth + 1)

    def _equations(self, start: int, end: int) -> Iterator[Found]:
        """Empty lines part equations, except inside an environment."""
        text = _OPTION.sub(lambda option: " " * len(option[0]), self.text[start:end])
        opened, depth = None, 0
        for part in _PARAGRAPH.finditer(text):
            opened = part.start() if opened is None else opened
            depth += part[0].count(r"\begin{") - part[0].count(r"\end{")
            if depth <= 0:
                yield self.excerpt("display", start + opened, start + part.end())
                opened, depth = None, 0
        if opened is not None:
            yield self.excerpt("display", start + opened, end)

    def role(self, match: re.Match[str]) -> int:
        return self.take(*match.span(), self.excerpt("inline", *match.span(1 if match[1] else 2)))

    def interpreted(self, match: re.Match[str]) -> int | None:
        """Text in single backticks, which is maths after `.. default-role:: math`."""
        is_maths = self.next(r"^\.\. default-role:: *math\b", 0) < match.start()
        return self.role(match) if is_maths and match[1] else None

    def literal(self, match: re.Match[str]) -> int | None:
        close = self.next("``(?!`)", match.end())
        return (
            self.take(match.start(), close + 2)
            if close < self.next(BLANK_LINE, match.end())
            else None
        )

    rules = (
        (r"``", literal),
        (r":math:`([^`]+)`|`([^`]+)`:math:", role),
        (r":[\w:.-]{1,50}:`[^`\n]+`|(?<!\S)`[^`\n]+`_|(?<![\w`])`([^`\s][^`\n]*)`", interpreted),
        (BLANK_LINE + r"|\n *(?:[-+*]|[\d#]+[.)]) ", Scanner.paragraph),
    )
