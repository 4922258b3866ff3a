"""Workflow commands, which GitHub shows as annotations on a pull request."""

from __future__ import annotations

from collections.abc import Iterator

from derive.batch.jobs import Job, Problem
from derive.report import wording
from derive.report.base import Report
from derive.report.tally import by_mistake, fails
from derive.results import Result

_IN_MESSAGE = {ord("%"): "%25", ord("\n"): "%0A"}
_IN_PROPERTY = _IN_MESSAGE | {ord(":"): "%3A", ord(","): "%2C"}


class GithubReport(Report):
    def section(self, job: Job, results: Iterator[Result]) -> None:
        for result, consequences in by_mistake(results):
            failed = fails(result, self.tally.strict)
            if self.quiet or not (failed or (self.verbose and result.verdict == "open")):
                continue
            lines = [wording.headline(result), wording.one_line(result.latex)]
            lines += [wording.values(result), *wording.notes(result, consequences)]
            lines += wording.advice(result)
            where: dict[str, object] = {}
            if (place := result.place) and place.cell:
                # A line within a cell is no line of the notebook's file.
                where = {"file": place.file}
                lines.insert(0, wording.location(place))
            elif place:
                start, end = place.span.start, place.span.end
                where = {"file": place.file, "line": start.line, "endLine": end.line}
                if start.line == end.line:
                    where |= {"col": start.column, "endColumn": end.column}
            else:
                lines.insert(0, job.name)
            level = "error" if failed else "warning"
            self._annotate(level, lines, **where, title=f"derive: {result.verdict}")

    def problem(self, problem: Problem) -> None:
        title = "derive: " + ("internal error" if problem.internal else "unreadable")
        self._annotate("error", [problem.message], file=problem.name, title=title)

    def finish(self) -> None:
        self.write(self.tally.summary())

    def _annotate(self, level: str, lines: list[str], **properties: object) -> None:
        parts = (part for line in lines if line for part in line.split("\n"))
        message = "\n".join(map(wording.printable, parts)).translate(_IN_MESSAGE)
        settings = ",".join(
            f"{key}={wording.printable(str(value)).translate(_IN_PROPERTY)}"
            for key, value in properties.items()
        )
        self.write(f"::{level} {settings}::{message}")
