"""Text for people: a compiler's diagnostics for documents, and listings of derivations."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterator, Sequence

from derive.batch.jobs import Job
from derive.report import wording
from derive.report.base import Report
from derive.report.tally import by_mistake, fails
from derive.report.wording import one_line, printable
from derive.results import Place, Result

_COLOURS = {"proved": "1;32", "tested": "1;36", "refuted": "1;31", "open": "1;33", "given": "2"}
_COLOURS |= {"margin": "1;34", "title": "1"}
_INDENT = " " * 11


class TextReport(Report):
    """Shows the steps that fail the run, or with `verbose`, all of them."""

    def section(self, job: Job, results: Iterator[Result]) -> None:
        for result, consequences in by_mistake(results):
            if not self.quiet and (self.verbose or fails(result, self.tally.strict)):
                self.write(self.diagnostic(result, consequences) + "\n")

    def finish(self) -> None:
        self.write(self.paint("title", self.tally.summary()))
        if self.tally.verdicts["open"] and not (self.quiet or self.verbose or self.tally.strict):
            self.write("Open steps are undecided: --verbose says why, and what would settle them.")

    def paint(self, role: str, text: str) -> str:
        return f"\x1b[{_COLOURS[role]}m{text}\x1b[0m" if self.colour else text

    def diagnostic(self, result: Result, consequences: Sequence[Result] = ()) -> str:
        place = result.place
        assert place
        title = self.paint("title", printable(f": {one_line(wording.headline(result))}"))
        number = str(place.span.start.line)
        blank = " " * len(number)
        source, before, under = _underlined(place)
        carets = printable(f"{'^' * under} {wording.values(result, is_underlined=True)}".rstrip())
        pointer = " " * before + self.paint(result.verdict, carets)
        lines = [
            self.paint(result.verdict, result.verdict) + title,
            f"{blank}{self.paint('margin', '-->')} {printable(wording.location(place))}",
            f"{self.paint('margin', f'{number} |')} {source}",
            f"{blank} {self.paint('margin', '|')} {pointer}",
        ]
        notes = wording.notes(result, consequences)
        if self.verbose:
            notes[:0] = _understood(result)
        for label, texts in (("note", notes), ("help", wording.advice(result))):
            for text in texts:
                first, *rest = map(printable, text.split("\n"))
                lines.append(f"{blank} {self.paint('margin', '=')} {label}: {first}")
                lines += (f"{blank}         {line}" for line in rest)
        return "\n".join(lines)


class ListingReport(TextReport):
    """Every step of each derivation, as LaTeX. `verbose` adds its reason and its proof."""

    def section(self, job: Job, results: Iterator[Result]) -> None:
        write = (lambda line: None) if self.quiet else self.write
        write(self.paint("title", printable(f"{job.name}: {job.title}")))
        for result in results:
            write(self.entry(result))
        write("")

    def maths(self, latex: str) -> str:
        return latex

    def entry(self, result: Result) -> str:
        details = [result.reason] if self.verbose else []
        if result.verdict in ("refuted", "open") or fails(result) or self.verbose:
            details += ["" if result.proof and not fails(result) else wording.headline(result)]
            details += [wording.values(result), *wording.notes(result), *wording.advice(result)]
        if sampled := result.monte_carlo:
            term = f" {self.maths(sampled.term)}" if self.verbose else ""
            details.append(f"sampled{term}: {wording.estimate(sampled)}")
        verdict = self.paint(result.verdict, f"{result.verdict:8}")
        lines = [f"  {verdict} {printable(one_line(self.maths(result.latex)))}"]
        for line in "\n".join(filter(None, details)).splitlines():
            lines.append(_INDENT + self.paint("given", printable(line)))
        return "\n".join(lines)


class ReadableReport(ListingReport):
    """A listing in Unicode maths."""

    def maths(self, latex: str) -> str:
        from derive.terms.readable import readable

        return readable(latex)


def _understood(result: Result) -> list[str]:
    from derive.terms.readable import readable

    notes = [f"read as {readable(one_line(result.read_as or result.latex))}"]
    if result.assuming:
        notes.append(f"assuming {'; '.join(map(readable, result.assuming))}")
    return notes


def _underlined(place: Place) -> tuple[str, int, int]:
    before, inside, after = wording.excerpt(place)
    return before + inside + after, _width(before), max(1, _width(inside))


def _width(text: str) -> int:
    return sum(
        2 if unicodedata.east_asian_width(character) in "WF" else 1
        for character in text
        if not unicodedata.combining(character)
    )
