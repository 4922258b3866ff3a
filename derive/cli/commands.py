"""What each command does."""

from __future__ import annotations

import sys
import traceback
from argparse import Namespace
from collections.abc import Callable, Sequence
from contextlib import closing
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from derive.batch import pool
from derive.batch.jobs import Document, Job, Refused, Written, documents
from derive.batch.project import project_of
from derive.cli.arguments import unknown
from derive.cli.console import Console
from derive.read.find import Unreadable, find_macros
from derive.read.find.files import read_stream
from derive.report.base import Report
from derive.report.github import GithubReport
from derive.report.json_lines import JsonReport
from derive.report.tally import BAD_INPUT, FAILED, INTERNAL_ERROR, PASSED, Tally
from derive.report.terminal import ListingReport, ReadableReport, TextReport
from derive.report.wording import printable

if TYPE_CHECKING:
    from derive.derivation import Derivation

STDIN = "-"


class UsageError(Exception):
    """The command cannot start."""


def run(options: Namespace) -> int:
    try:
        return _COMMANDS[options.command](options)
    except BrokenPipeError:
        raise
    except (UsageError, OSError) as error:
        print(printable(f"error: {error}"), file=sys.stderr)
        return BAD_INPUT
    except Exception:
        # Left to Python, a crash would exit with the status that means "refuted".
        print(f"INTERNAL ERROR: the fault is in derive.\n{traceback.format_exc()}", file=sys.stderr)
        return INTERNAL_ERROR


def _check(options: Namespace) -> int:
    for file in options.macros:
        try:
            find_macros(file)
        except Unreadable as error:
            raise UsageError(f"{file}: {error}") from None
    if options.watch and (STDIN in options.paths or options.format == "html"):
        raise UsageError("--watch needs files or folders, and a format other than html")
    # Imported once here, and not again in every worker.
    import_module("derive.read.check")
    if options.watch:
        from derive.cli.watch import Watcher

        Watcher(lambda: _documents(options)).run(
            lambda jobs, stream: _report(options, jobs, "file", TextReport, stream)
        )
    return _report(options, _documents(options), "file", TextReport)


def _documents(options: Namespace) -> list[Job]:
    jobs = documents(
        [path for path in options.paths if path != STDIN], options.macros, options.seed
    )
    if STDIN not in options.paths:
        return jobs
    try:
        text, project = read_stream(sys.stdin.buffer), project_of(Path(STDIN))
    except Unreadable as error:
        return [Refused(STDIN, str(error)), *jobs]
    return [Document(STDIN, ".md", text, project, tuple(options.macros), options.seed), *jobs]


def _derivations(names: Sequence[str]) -> dict[str, Derivation]:
    from derive import library

    for name in names:
        if name not in library.names():
            raise UsageError(unknown("derivation", name, library.names()))
    return library.load(*names)


def _check_derivations(options: Namespace) -> int:
    import_module("derive.judge")
    derivations = _derivations(options.names).values()
    jobs = [Written(derivation, options.seed, options.samples) for derivation in derivations]
    if options.command == "all":
        return _report(options, jobs, "derivation", ListingReport)
    options.verbose = not options.quiet
    return _report(options, jobs, "derivation", ReadableReport)


def _report(
    options: Namespace,
    jobs: Sequence[Job],
    unit: str,
    text: type[Report],
    stream: pool.Stream = pool.stream,
) -> int:
    formats = {"text": text, "json": JsonReport, "github": GithubReport}
    if options.format == "html":
        from derive.report.html import HtmlReport

        formats["html"] = HtmlReport
    console = Console(len(jobs), unit)
    report = formats[options.format](
        Tally(unit, options.strict),
        console.write,
        console.warn,
        options.quiet,
        options.verbose,
        console.colour,
    )
    try:
        with closing(stream(jobs, options.jobs or pool.processors(), console.progress)) as outcomes:
            return report.run(outcomes)
    finally:
        console.clear()


def _list(options: Namespace) -> int:
    derivations = _derivations([])
    width = max(map(len, derivations))
    for name, derivation in derivations.items():
        print(f"{name:{width}}  {derivation.title}")
    return PASSED


def _latex(options: Namespace) -> int:
    from derive import library

    derivations = _derivations(options.names).values()
    if options.standalone:
        print(library.standalone(derivations), end="")
    else:
        print("\n\n".join(derivation.latex() for derivation in derivations))
    return PASSED


def _vectors(options: Namespace) -> int:
    from derive.oracle.vectors import write

    conventions = dict(options.convention)
    try:
        text = write(options.quantity, conventions, options.dtype, options.seed, options.input)
    except ValueError as error:
        raise UsageError(error) from None
    print(text, end="")
    return PASSED


def _grade(options: Namespace) -> int:
    from derive.oracle.vectors import grade

    try:
        result = grade(options.vectors.read_bytes(), options.outputs.read_bytes())
    except ValueError as error:
        raise UsageError(error) from None
    print("\n".join(map(printable, result.lines())))
    return FAILED if result.failures else PASSED


_COMMANDS: dict[str, Callable[[Namespace], int]] = {
    "check": _check,
    "all": _check_derivations,
    "show": _check_derivations,
    "list": _list,
    "latex": _latex,
    "vectors": _vectors,
    "grade": _grade,
}
