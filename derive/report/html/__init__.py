"""One page that needs no network and runs no script."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from derive.batch.jobs import Job
from derive.report import wording
from derive.report.base import Report
from derive.report.html.mathml import mathml
from derive.report.html.plot import plot
from derive.report.tally import VERDICTS, by_mistake, counted, fails
from derive.results import Result


@dataclass
class HtmlReport(Report):
    sections: list[tuple[Job, list[tuple[Result, list[Result]]]]] = field(default_factory=list)

    def section(self, job: Job, results: Iterator[Result]) -> None:
        if entries := list(by_mistake(results)):
            self.sections.append((job, entries))

    def finish(self) -> None:
        environment = Environment(
            loader=PackageLoader(__name__, "."),
            autoescape=True,
            undefined=StrictUndefined,
            finalize=_printable,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        page = environment.get_template("page.html").render(
            tally=self.tally,
            sections=self.sections,
            verbose=self.verbose,
            verdicts=VERDICTS,
            wording=wording,
            counted=counted,
            fails=fails,
            failures=lambda entries: sum(fails(result, self.tally.strict) for result, _ in entries),
            mathml=mathml,
            plot=plot,
        )
        # As ASCII, the page survives any shell's redirection.
        self.write(page.encode("ascii", "xmlcharrefreplace").decode())


def _printable(value: object) -> object:
    if isinstance(value, str) and not isinstance(value, Markup):
        return wording.printable(value.replace("\n", " "))
    return value
