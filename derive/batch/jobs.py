"""A job is one document or one derivation. Jobs pickle, and running one never raises."""

from __future__ import annotations

import os
import traceback
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from derive.batch.project import Project, documents_in, project_of
from derive.read.document import Block
from derive.read.find import Unreadable, find_blocks, find_macros, read_text
from derive.results import InternalError, Result

if TYPE_CHECKING:
    from derive.derivation import Derivation


@dataclass(frozen=True)
class Problem:
    """Why a job stopped early: its input is unreadable, or the fault is `internal`."""

    name: str
    message: str
    internal: bool = False
    traceback: str = ""


@dataclass(frozen=True)
class Document:
    """The file `name`, or else `text` under that name."""

    name: str
    suffix: str
    text: str | None = None
    project: Project = Project()
    macros: tuple[Path, ...] = ()
    seed: int = 0

    @property
    def title(self) -> str:
        return self.name

    @property
    def macro_files(self) -> tuple[Path, ...]:
        return (*self.project.macros, *self.macros)

    def results(self) -> Iterator[Result]:
        from derive.read.check import check_blocks

        results = check_blocks(self._blocks(), self.name, self.seed, self.project.declarations)
        return map(_with_meaning, results)

    def _blocks(self) -> list[Block]:
        root, path = self.project.root, Path(self.name)
        text = read_text(path) if self.text is None else self.text
        blocks = []
        for file in self.macro_files:
            try:
                blocks += find_macros(file, root if root and _inside(file, root) else None)
            except Unreadable as error:
                raise Unreadable(f"macros file {file}: {error}") from None
        return blocks + find_blocks(text, self.suffix, path if root else None, root)


def _with_meaning(result: Result) -> Result:
    """Write the step down as it was understood, since its terms stay in the worker."""
    from derive.terms import Variable
    from derive.terms.domains import REALS
    from derive.terms.latex import latex, membership

    if not (step := result.step):
        return result
    free = (each for each in step.left.free | step.right.free if isinstance(each, Variable))
    ranges = {membership(each(), each.domain) for each in free if each.domain != REALS}
    assuming = dict.fromkeys([*sorted(ranges), *map(latex, step.facts)])
    return replace(result, read_as=latex(step), assuming=tuple(assuming))


def _inside(file: Path, folder: Path) -> bool:
    return Path(os.path.realpath(file)).is_relative_to(folder.resolve())


@dataclass(frozen=True)
class Written:
    """A derivation written in Python."""

    derivation: Derivation
    seed: int = 0
    samples: int = 100_000

    @property
    def name(self) -> str:
        return self.derivation.name

    @property
    def title(self) -> str:
        return self.derivation.title

    def results(self) -> Iterator[Result]:
        return self.derivation.check(seed=self.seed, samples=self.samples)


@dataclass(frozen=True)
class Refused:
    """Input that was found unreadable before it became a job."""

    name: str
    reason: str

    @property
    def title(self) -> str:
        return self.name

    def results(self) -> Iterator[Result]:
        raise Unreadable(self.reason)


Job = Document | Written | Refused


def family(job: Job) -> str:
    """Jobs of one family share lemmas, which each process that needs them has to prove."""
    if not isinstance(job, Written):
        return job.name
    root = job.derivation
    while root.builds_on:
        root = root.builds_on[0]
    return root.name


def run(job: Job) -> Iterator[Result | Problem]:
    """The job's results, and then what stopped it, if anything did."""
    try:
        yield from job.results()
    except Unreadable as error:
        yield Problem(job.name, str(error))
    except Exception as error:
        kind = "" if isinstance(error, InternalError) else f"{type(error).__name__}: "
        yield Problem(job.name, f"{kind}{error}", True, traceback.format_exc())


def documents(paths: Iterable[str], macros: Sequence[Path] = (), seed: int = 0) -> list[Job]:
    """A job for each file, and for each document in each folder that is not excluded."""
    jobs: dict[str, Job] = {}
    for given in paths:
        folder = Path(given) if os.path.isdir(given) else None
        names = list(documents_in(given)) if folder else [given]
        if not names:
            jobs[given] = Refused(given, "the folder holds no Markdown, LaTeX, reST or notebook")
        for name in names:
            try:
                project = project_of(Path(name), folder)
            except Unreadable as error:
                jobs[name] = Refused(name, str(error))
                continue
            if not (folder and project.excludes(Path(name))):
                job = Document(name, Path(name).suffix, None, project, tuple(macros), seed)
                jobs.setdefault(os.path.abspath(name), job)
    return list(jobs.values())
