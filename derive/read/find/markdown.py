"""Markdown and its dialects. markdown-it finds the code and the headings; the rest is text."""

from __future__ import annotations

import html
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cache
from itertools import repeat

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.admon import admon_plugin
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.footnote import footnote_plugin

from derive.read.document import Block, Kind, Source
from derive.read.find.scanner import (
    BLANK_LINE,
    DEFINITION,
    LATEX_RULES,
    Found,
    Include,
    Region,
    Scanner,
)

_CALLOUT = re.compile(r"^:{3,} *\{\.callout[^\n]*\}\s*\Z", re.MULTILINE)
_FRONT_MATTER = re.compile(
    r"(---|\+\+\+)[ \t]*\n(?=[\w#\"']|\1).*?^(?:\1|\.\.\.)[ \t]*$", re.M | re.S
)
_MATH_FENCE = re.compile(r"\{?\.?(?:math|katex)\b")
# The directives of MyST, bookdown and Obsidian, and raw LaTeX, whose fences hold text and not code.
_TEXT_FENCE = re.compile(
    r"ad-|\{(?:=(?:la)?tex|prf:\w+|admonition|attention|caution|danger|dropdown|error|exercise|hint"
    r"|important|margin|note|proof|seealso|sidebar|solution|tab-item|tab-set|tip|toggle|topic"
    r"|warning|card|div|epigraph|theorem|lemma|definition|example"
    r"|corollary|proposition|remark)[}, ]"
)
_MAX_FENCE_DEPTH = 10
_OPTIONS = re.compile(r"(?:[ \t>]*:[\w-]+:.*\n)*")
# The first character of a line that is no mark of a quote or a list.
_CONTENT = re.compile(r"[^> \t*+\d.)-]")
_NO_WORDS = re.compile(r"(?:<[^<>]*>|\{[#:][^{}]*\}|\([\w.:-]+\)|:eqlabel:\S*|[\W\d_])*+")
_SENTENCE = r"^[ \t>]*+(?:(?:[^\W\d_]{2,},? ){3}|[\u4e00-\u9fff]{4})"
_PRICE_AND_WORDS = re.compile(r"(?=.*\s(?:and|or|to|for|per|but|the|is)\s)[^\\^_]*", re.S)
# Escapes that mean nothing else inside a formula, and what HTML and bookdown leave in one.
_ESCAPES = r"|\\\\\\\\|\\\\[,;!]|\\[_*]|&(?:[lg]t|amp|nbsp|#\d{2,5});|<br ?/?>|\(\\#eq:[\w/-]+\)"
# Hugo's and Jekyll's shortcodes, HTML elements and MyST's colon fence, each with its closer.
_TAGS = {
    r"\{\{[<%] *(?:math|katex|mathjax)\b[^{}]{0,50}\}\}": r"\{\{[<%] */\w+ *[>%]\}\}",
    r"\{% *(?:math|katex|latex)\b[^{}]{0,50}\}": r"\{% *end\w+ *%\}",
    r"<script type=.math/tex[^<>]{0,50}>": "</script>",
    r"<d-math\b[^<>]{0,50}>": "</d-math>",
    r":{3,20} ?\{math\}(?:\n:[\w-]+:.*)*": "^:{3,}",
}


@cache
def _parser(mdx: bool) -> MarkdownIt:
    parser = MarkdownIt("commonmark").use(admon_plugin).use(deflist_plugin)
    parser.use(footnote_plugin, move_to_end=False)
    # MDX has no indented code. Fences are found inside HTML too, as most site generators do.
    return parser.disable(["inline", "reference", "html_block", *(["code"] if mdx else [])])


class MarkdownScanner(Scanner):
    markup = re.compile(r"\*+|\b_+|_+\b|</?[A-Za-z][^<>]*>|^[ \t>]*#*|\{#[^{}]*\}", re.M)

    def __init__(self, source: Source, mdx: bool = False) -> None:
        super().__init__(source)
        self.mdx = mdx
        # Where fences and `#` headings start: no formula runs across one.
        self.walls: list[int] = []

    def regions(self) -> list[Region]:
        front = _FRONT_MATTER.match(self.text) if self.source.cell in (None, 1) else None
        if not front:
            return list(self._regions(self.text, 0))
        body = self._regions(self.text[front.end() :], front[0].count("\n"))
        # Pandoc and Quarto keep a preamble there.
        preamble = [self.excerpt("macros", *front.span())] if DEFINITION.search(front[0]) else []
        return [Region(0, front.end(), preamble), *body]

    def _regions(self, text: str, first_line: int, depth: int = 0) -> Iterator[Region]:
        tokens = _parser(self.mdx).parse(text)
        for index, token in enumerate(tokens):
            if not token.map:
                continue
            first, last = (first_line + line for line in token.map)
            start, end = self.line_starts[first], self.line_starts[last]
            if token.type == "code_block":
                yield Region(start, end, [self.mark("break")])
            elif token.type == "fence":
                self.walls.append(start)
                yield from self._fence(token, first, last, depth)
            elif token.type == "heading_open":
                title = tokens[index + 1].content
                if token.markup.startswith("#"):
                    self.walls.append(start)
                elif re.search(r"\$\$|\\|\n", title):
                    continue  # a lone `=` or `-` in a formula underlines nothing
                if _CALLOUT.search(self.text, max(start - 200, 0), start):
                    continue  # the title of a callout
                heading = self.mark("heading", self.plain(title), int(token.tag[1]))
                yield Region(start, start, [self.mark("break"), heading])
                yield Region(end, end, [self.mark("break")])

    def _fence(self, token: Token, first: int, last: int, depth: int) -> Iterator[Region]:
        start, end = self.line_starts[first], self.line_starts[last]
        lines = token.content.count("\n") + (token.content[-1:] not in "\n")
        inside, close = self.line_starts[first + 1], self.line_starts[first + 1 + lines]
        options = _OPTIONS.match(self.text, inside, close)
        inside = options.end() if options else inside
        info = token.info.strip()
        if _MATH_FENCE.match(info):
            if info.startswith("{math} ") and inside == close:
                inside, close = self.text.index("}", start) + 1, self.line_starts[first + 1]
            yield Region(start, end, [self._unescaped("display", inside, close, start, "")])
        elif _TEXT_FENCE.match(info) and depth < _MAX_FENCE_DEPTH:
            yield Region(start, inside, [self.mark("break")])
            yield from self._regions(token.content, first + 1, depth + 1)
            yield Region(close, end, [self.mark("break")])
        elif info.startswith("{include}"):
            yield Region(start, end, [Include((info.removeprefix("{include}").strip() or ".",))])
        else:
            yield Region(start, end, [self.mark("break")])

    def _line_start(self, at: int) -> int:
        return self.line_starts[
            bisect_right(self.line_starts, at, hi=len(self.line_starts) - 1) - 1
        ]

    def formula(self, kind: Kind, start: int, end: int) -> Block:
        """Undo what authors write to get a formula past Markdown unharmed."""
        escapes = _ESCAPES
        if self.text.endswith((r"\\(", r"\\["), 0, start):
            escapes += r"|\\\\(?=\S)"
        elif self.text.find(r"\\}", start, end) >= 0:
            escapes += r"|\\\\(?=[{}|])"
        if self.text.startswith("|", self._line_start(start)) and kind == "inline":
            escapes += r"|\\\|"
        return self._unescaped(kind, start, end, start, escapes)

    def _unescaped(self, kind: Kind, start: int, end: int, opener: int, escapes: str) -> Block:
        line = self._line_start(opener)
        quotes = _CONTENT.split(self.text[line : line + 200], 1)[0].count(">")
        margin = rf"^(?:[ \t]*>){{1,{quotes}}}" if quotes else "(?!)"
        pattern = re.compile(rf"({margin}{escapes})|\\\\", re.M)
        pieces: list[str] = []
        offsets: list[int] = []
        at = start
        for match in pattern.finditer(self.text, start, end):
            if written := match[1]:
                meant = written[len(written) // 2 :] if written[0] == "\\" else ""
                meant = html.unescape(written) if written[0] == "&" else meant
                pieces += self.text[at : match.start()], meant
                offsets += range(at, match.start() + len(meant))
                at = match.end()
        if not pieces:
            return self.excerpt(kind, start, end)
        text = "".join(pieces) + self.text[at:end]
        return Block(kind, text, self.source, [*offsets, *range(at, end)])

    def display_limit(self, start: int) -> int:
        """A formula may hold empty lines, but a sentence after one means it was never closed."""
        sentence = self.next(_SENTENCE, self.next(BLANK_LINE, start))
        wall = bisect_left(self.walls, start)
        return min([sentence, *self.walls[wall : wall + 1]])

    def _starts_line(self, at: int) -> bool:
        return bool(_NO_WORDS.fullmatch(self.text, max(self._line_start(at), at - 200), at))

    def dollars(self, match: re.Match[str]) -> int | None:
        start = match.end()
        close = self.next_delimiter("$$", start)
        if close >= self.display_limit(start):
            return self.unclosed(match) if self._starts_line(match.start()) else None
        rest = min(self.next("\n", close), close + 200)
        alone = self._starts_line(match.start()) and _NO_WORDS.fullmatch(self.text, close, rest)
        laid_out = re.search(
            r"\A\s*\n|\n\s*\Z|\\begin\{(?:al|eq|sp|ga)|\\tag", self.text[start:close]
        )
        kind: Kind = "display" if alone or laid_out else "inline"
        return self.take(match.start(), close + 2, self.formula(kind, start, close))

    def dollar(self, match: re.Match[str]) -> int | None:
        start = match.end()
        close = self.closing_dollar(start)
        if close is None or close >= self.display_limit(start):
            return None
        before, after = self.text[max(start - 2, 0) : start - 1], self.text[close + 1 : close + 2]
        if not _is_maths(before, self.text[start:close], after):
            return None
        return self.take(match.start(), close + 1, self.formula("inline", start, close))

    def bracket(self, match: re.Match[str]) -> int | None:
        closer = match[0].replace("[", "]").replace("(", ")")
        end = self.delimited(match, "inline" if "(" in match[0] else "display", closer)
        # In a sentence, `\[` is more often Markdown's own escaped bracket.
        is_laid_out = self._starts_line(match.start()) and self.text.startswith(
            (" ", "\n"), match.end()
        )
        return end or (self.unclosed(match) if is_laid_out else None)

    def quoted_maths(self, match: re.Match[str]) -> int:
        start, end = match.span(1 if match[1] else 2)
        return self.take(*match.span(), self._unescaped("inline", start, end, start, ""))

    def tagged(self, match: re.Match[str]) -> int | None:
        """Maths between two tags. If it has delimiters of its own, the tags only protect it."""
        start = match.end()
        close = self.next(_TAGS[match.re.pattern], start)
        if close >= min(self.display_limit(start), self.next(r"\$|(?<!\\)\\[([]", start)):
            return None
        is_display = re.search("display|block", match[0]) or self.text.startswith("\n", start)
        return self.take(
            match.start(), close, self.formula("display" if is_display else "inline", start, close)
        )

    def code_span(self, match: re.Match[str]) -> int | None:
        close = self.next(rf"(?<!`)`{{{len(match[0])}}}(?!`)", match.end())
        if close >= min(self.next(BLANK_LINE, match.end()), self.display_limit(match.end())):
            return None
        return self.take(match.start(), close + len(match[0]))

    def hidden(self, match: re.Match[str]) -> int | None:
        closer = {"<!--": "-->", "{/*": "*/}", "%%": "%%"}.get(match[0]) or (
            f"</{match[1]}>" if match[1] else f"end{match[2]}"
        )
        close = self.next(re.escape(closer), match.end())
        if close == self.end:
            return None
        found: list[Found] = self.comment(match.end(), close)
        return self.take(match.start(), close + len(closer), *found)

    rules = (
        (r"\$`([^`]+)`\$|\{math\}`([^`]+)`", quoted_maths),
        (r"\$\$", dollars),
        (r"\$", dollar),
        (r"\\\\[([]|\\\[", bracket),
        (r"(?<!`)`{1,20}(?!`)", code_span),
        *zip(_TAGS, repeat(tagged)),
        (r"<!--|\{/\*|(?<!\S)%%|<(pre|code|script|style)\b|\{%-? *(highlight|comment)\b", hidden),
        (
            r"\{\{< *include +[\"']?([^\s\"'<>]{1,500})[\"']? *>\}\}",
            lambda self, match: self.take(*match.span(), Include((match[1],))),
        ),
        (r"\]\([^\s()]*\)|https?://[!-#%-~]*", Scanner.drop),
        *LATEX_RULES,
        (r"\n[ \t>]*(?:(?:[-+*]|\d+[.)])[ \t]|\||:::.*)", Scanner.paragraph),
    )


def _is_maths(before: str, inside: str, after: str) -> bool:
    """Tell `$x$` and `$ x $` from the text between two prices or shell variables."""
    if not inside.strip() or "`" in inside:
        return False
    if inside[0].isdigit() and (after.isdigit() or _PRICE_AND_WORDS.fullmatch(inside)):
        return False
    if before.isdigit() and not re.search(r"[\\^_]", inside) and not inside[0].isalnum():
        return False
    if inside[-1] not in " \n(":
        return True
    opens_next = after.isascii() and (after.isalnum() or after == "\\")
    words = re.search(r"[A-Za-z]{2} [A-Za-z]{2}", inside) and "\\" not in inside
    return not (words or (opens_next and (not inside[0].isspace() or after.isdigit())))
