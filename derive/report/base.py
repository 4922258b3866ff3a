"""What every format does: take each job's results in turn, count them, and finish."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from derive.batch.jobs import Job, Problem
from derive.report.tally import Tally
from derive.report.wording import printable
from derive.results import Result


@dataclass
class Report:
    """`write` takes one line of the report, and `warn` one line for standard error."""

    tally: Tally
    write: Callable[[str], None] = print
    warn: Callable[[str], None] = lambda line: print(line, file=sys.stderr)
    quiet: bool = False
    verbose: bool = False
    colour: bool = False

    def run(self, outcomes: Iterable[tuple[Job, Iterable[Result | Problem]]]) -> int:
        """Report everything, and return the exit status."""
        for job, findings in outcomes:
            self.tally.jobs += 1
            known = len(self.tally.problems)
            self.section(job, self._counted(findings))
            for problem in self.tally.problems[known:]:
                self.problem(problem)
        self.finish()
        return self.tally.status

    def _counted(self, findings: Iterable[Result | Problem]) -> Iterator[Result]:
        for finding in findings:
            if isinstance(finding, Problem):
                self.tally.problems.append(finding)
            else:
                self.tally.add(finding)
                yield finding

    def section(self, job: Job, results: Iterator[Result]) -> None:
        """Report one job. All of its results must be consumed."""
        raise NotImplementedError

    def problem(self, problem: Problem) -> None:
        if not problem.internal:
            self.warn(printable(f"error: {problem.name}: {problem.message}"))
            return
        self.warn(printable(f"INTERNAL ERROR: {problem.name}: {problem.message}"))
        self.warn("  This says nothing about the maths. The rest of it was not checked.")
        for line in problem.traceback.splitlines() if self.verbose else ():
            self.warn(printable(line))

    def finish(self) -> None:
        """Write whatever follows the last job."""
