"""LaTeX files. TeX has no grammar apart from its macros, so only the marks that matter are read."""

from __future__ import annotations

import re
from collections import Counter

from derive.read.document import Block, Kind, Source
from derive.read.find.scanner import DEFINITION, ENVIRONMENTS, LATEX_RULES, Found, Scanner

_SECTIONS = ("chapter", "section", "subsection", "subsubsection", "paragraph", "frametitle")
_VERBATIM = (
    r"[vV]erbatim\*?|lstlisting|minted|comment|alltt|tikzpicture|filecontents\*?|python|pycode"
    r"|Schunk|Highlighting"
)
_LITERAL = (
    r"\\(?:verb\*?|lstinline)(?:" + "|".join(f"[{c}][^{c}\n]*[{c}]" for c in '|+!=/#@"') + ")"
    r"|\\(?:url|href|lstinline|mintinline\{\w+\})\{[^{}\n]*\}"
)
_COMMENT = re.compile(_LITERAL + r"|\\.|(%.*)")
_SHORTHAND = re.compile(
    rf"{DEFINITION.pattern}\{{?(\\[A-Za-z]+)\}}?\s*\{{\s*\\(begin|end)\{{(?:{ENVIRONMENTS})\*?\}}\s*\}}"
)
# A command or an environment of the author's own that opens a display.
_OWN_DISPLAY = re.compile(
    rf"{DEFINITION.pattern}\{{?\\?([A-Za-z]+)\}}?(?:\[1\])?\s*\{{\s*"
    rf"(?:\\\[|\\begin\{{(?:{ENVIRONMENTS})\*?\}})\s*(?:#1|\}})"
)
# Openers and closers whose definitions are often in another file.
_USUAL_SHORTHANDS = {"be": "ee", "beq": "eeq", "bea": "eea", "beqn": "eeqn", "beqa": "eeqa"}
_MAX_OWN_DISPLAY = 5000
_ALIGNED_SIGN = r"&\s*=|=\s*&"
_MATHS_OR_WORDS = r"\$|\\[([]|\\begin\b|(?<![\\\w])[A-Za-z]{2,} [a-z]{2}"


class TexScanner(Scanner):
    markup = re.compile(r"\\(?:label|[a-z]*ref|cite[a-z]*)\{[^{}]*\}|\\[A-Za-z]+\*?|\\\\|[{}]")

    def __init__(self, source: Source) -> None:
        super().__init__(source)
        # Comments turn to spaces, so that no delimiter or brace inside one counts.
        self.text = _COMMENT.sub(lambda m: "%".ljust(len(m[0])) if m[1] else m[0], self.text)
        self._own_displays = set(_OWN_DISPLAY.findall(self.text))
        self._spell_out_shorthands()

    def _spell_out_shorthands(self) -> None:
        r"""Macros such as `\be` and `\ee`, which open and close a display, become brackets."""
        sides: dict[str, str] = {}
        used = Counter(re.findall(r"\\([be]e[a-z]{0,2})\b", self.text))
        for opener, closer in _USUAL_SHORTHANDS.items():
            is_defined = re.search(rf"{DEFINITION.pattern}\{{?\\{opener}\b", self.text)
            if used[opener] == used[closer] > 0 and not is_defined:
                sides |= {f"\\{opener}": "begin", f"\\{closer}": "end"}
        sides |= dict(_SHORTHAND.findall(self.text))

        def bracket(match: re.Match[str]) -> str:
            if match[3] not in sides:
                return match[0]
            return (r"\[" if sides[match[3]] == "begin" else r"\]").ljust(len(match[0]))

        if sides:
            self.text = re.sub(rf"{_SHORTHAND.pattern}|(\\[A-Za-z]+)|\\.", bracket, self.text)

    def formula(self, kind: Kind, start: int, end: int) -> Block:
        text = _COMMENT.sub(lambda m: " " * len(m[0]) if m[1] else m[0], self.text[start:end])
        return Block(kind, text, self.source, range(start, end))

    def take(self, start: int, end: int, *found: Found) -> int:
        """A declaration inside a formula is put before it."""
        declarations: list[Found] = []
        if all(isinstance(item, Block) and item.kind != "macros" for item in found):
            for match in _COMMENT.finditer(self.source.text, start, end if found else start):
                if match[1]:
                    declarations += self.line_comment(*match.span())
        return super().take(start, end, *declarations, *found)

    def line_comment(self, start: int, end: int) -> list[Found]:
        marks = len(line := self.source.text[start:end]) - len(line.lstrip("%"))
        return self.comment(start + marks, end)

    def percent(self, match: re.Match[str]) -> int:
        return super().take(*match.span(), *self.line_comment(*match.span()))

    def dollar(self, match: re.Match[str]) -> int | None:
        close = self.closing_dollar(match.end())
        if close is None:
            return None
        return self.take(match.start(), close + 1, self.formula("inline", match.end(), close))

    def display(self, match: re.Match[str]) -> int:
        closer = "$$" if match[0] == "$$" else r"\]"
        return self.delimited(match, "display", closer) or self.unclosed(match)

    def display_limit(self, start: int) -> int:
        return self.next(rf"\\(?:{'|'.join(_SECTIONS)})\b|\\end\{{document\}}", start)

    def _is_display(self, name: str, start: int, close: int) -> bool:
        """Whether an unknown command or environment holds one. `&=` gives it away."""
        is_aligned = self.next(_ALIGNED_SIGN, start) < min(close, self.next(_MATHS_OR_WORDS, start))
        return name in self._own_displays or (is_aligned and "tab" not in name)

    def other_environment(self, match: re.Match[str]) -> int:
        closer = rf"\end{{{match[1]}}}"
        close = self.text.find(closer, match.end(), match.end() + _MAX_OWN_DISPLAY)
        if close < 0 or not self._is_display(match[1], match.end(), close):
            return self.paragraph(match)
        formula = self.formula("display", match.end(), close)
        return self.take(match.start(), close + len(closer), formula)

    def other_command(self, match: re.Match[str]) -> int | None:
        end = self.group_ends.get(match.end() - 1)
        if end is None or not self._is_display(match[1], match.end(), end - 1):
            return None
        return self.take(match.start(), end, self.formula("display", match.end(), end - 1))

    def section(self, match: re.Match[str]) -> int:
        end = min(self.group_ends.get(match.end() - 1, match.end()), match.end() + 200)
        level = max(1, _SECTIONS.index(match[1]))
        heading = self.mark("heading", self.plain(self.text[match.end() : end]), level)
        return self.take(*match.span(), self.mark("break"), heading)

    def verbatim(self, match: re.Match[str]) -> int:
        closer = rf"\end{{{match[1]}}}" if match[1] else r"\fi"
        close = self.next(re.escape(closer) + "(?![A-Za-z])", match.end())
        return self.take(match.start(), min(close + len(closer), self.end))

    def begin_document(self, match: re.Match[str]) -> int:
        self.take(*match.span())
        self.found = [
            found
            for found in self.found
            if not isinstance(found, Block) or found.kind in ("macros", "declaration")
        ]
        return match.end()

    rules = (
        (r"%.*", percent),
        (r"\$\$|\\\[", display),
        (r"\$", dollar),
        (rf"\\({'|'.join(_SECTIONS)})\*?(?:\[[^][]*\])?\{{", section),
        (rf"\\begin\{{({_VERBATIM})\}}|\\iffalse\b", verbatim),
        (_LITERAL, Scanner.drop),
        (r"\\begin\{math\}", lambda self, match: self.delimited(match, "inline", r"\end{math}")),
        (r"\\begin\{document\}", begin_document),
        (r"\\end\{document\}", lambda self, match: self.take(match.start(), self.end)),
        *LATEX_RULES,
        (r"\\(?:begin|end)\{subequations\}", Scanner.drop),
        (r"\\begin\{([A-Za-z*]+)\}", other_environment),
        (r"\\(?:item|par)\b|\\end\{[A-Za-z*]+\}", Scanner.paragraph),
        (r"\\([A-Za-z]+)\{", other_command),
    )
