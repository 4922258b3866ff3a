"""Check documents from Python."""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor, Future
from dataclasses import replace
from pathlib import Path

from derive.batch.jobs import Document, Job, Problem, Refused, run
from derive.batch.project import Project, project_of
from derive.read.find import SUFFIXES, Unreadable
from derive.results import Result

# How many documents are submitted ahead of the one that is waited for.
_AHEAD = 256


class Results(list[Result]):
    """One result a step. `problem` is set if `check_many` could not finish the document."""

    problem: Problem | None = None

    def _repr_latex_(self) -> str:
        rows = r" \\ ".join(result.annotated_latex() for result in self)
        return rf"$$\begin{{gathered}} {rows} \end{{gathered}}$$"


def check(
    text: str | os.PathLike[str],
    format: str = "md",
    *,
    macros: Sequence[str | os.PathLike[str]] = (),
    declarations: Sequence[str] = (),
    seed: int = 0,
) -> Results:
    """Give every step of a document a verdict, as `derive check` does.

    A string is the document itself, in `format`: "md", "tex", "rst", "ipynb" and so on. A path is
    a file, with its project's settings. `macros` are files of definitions. Raises Unreadable for
    input that cannot be read at all, and InternalError if `derive` contradicts itself.
    """
    return Results(_document(text, format, macros, declarations, seed).results())


def check_many(
    texts: Iterable[str | os.PathLike[str]],
    format: str = "md",
    *,
    executor: Executor | None = None,
    macros: Sequence[str | os.PathLike[str]] = (),
    declarations: Sequence[str] = (),
    seed: int = 0,
) -> Iterator[Results]:
    """Yield the results of `check` for each document in order, computed on any `executor`.

    The documents are taken as they are needed, so there may be any number. One that cannot be
    finished has a `problem`, and does not stop the others.
    """
    if isinstance(texts, str):
        raise TypeError("check_many takes a list of documents; for one, use check")
    pending: deque[tuple[Job, Future[Results]]] = deque()
    try:
        for text in texts:
            try:
                job: Job = _document(text, format, macros, declarations, seed)
            except Unreadable as error:
                job = Refused(str(text), str(error))
            if executor is None:
                yield _finish(job)
                continue
            pending.append((job, executor.submit(_finish, job)))
            while pending and (len(pending) > _AHEAD or pending[0][1].done()):
                yield _awaited(*pending.popleft())
        while pending:
            yield _awaited(*pending.popleft())
    finally:
        for _, future in pending:
            future.cancel()


def _awaited(job: Job, future: Future[Results]) -> Results:
    try:
        return future.result()
    except Exception as error:  # each executor has its own kind for a worker that died
        lost = Results()
        lost.problem = Problem(job.name, f"{type(error).__name__}: {error}", internal=True)
        return lost


def _finish(job: Job) -> Results:
    results = Results()
    for finding in run(job):
        if isinstance(finding, Problem):
            results.problem = finding
        else:
            results.append(finding)
    return results


def _document(
    text: str | os.PathLike[str],
    format: str,
    macros: Sequence[str | os.PathLike[str]],
    declarations: Sequence[str],
    seed: int,
) -> Document:
    if isinstance(macros, str | os.PathLike) or isinstance(declarations, str):
        raise TypeError("macros and declarations are lists")
    files = tuple(map(Path, macros))
    if isinstance(text, os.PathLike):
        project = project_of(Path(text))
        project = replace(project, declarations=(*project.declarations, *declarations))
        return Document(os.fspath(text), Path(text).suffix, None, project, files, seed)
    suffix = "." + format.lower().removeprefix(".")
    if suffix not in (*SUFFIXES, ".txt", ".latex"):
        known = ", ".join(known[1:] for known in SUFFIXES)
        raise ValueError(f"unknown format {format!r}; the formats are {known}")
    return Document("<text>", suffix, text, Project(declarations=tuple(declarations)), files, seed)
