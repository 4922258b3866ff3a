"""Check again on every save. Only the documents that a change can affect are checked anew."""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import NoReturn

from derive.batch import pool
from derive.batch.jobs import Document, Job
from derive.read.find import Unreadable, find_includes

_POLL_SECONDS = 0.3
Stamps = dict[Path, tuple[int, int] | None]


class Watcher:
    """A job holds its project's settings, so a change to them makes it another job."""

    def __init__(self, find_jobs: Callable[[], list[Job]]) -> None:
        self.find_jobs = find_jobs
        self.known: dict[Job, tuple[Stamps, list[pool.Finding]]] = {}

    def run(self, report: Callable[[Sequence[Job], pool.Stream], object]) -> NoReturn:
        shown = None
        while True:
            jobs = self.find_jobs()
            self.known = {
                job: known
                for job in jobs
                if (known := self.known.get(job)) and known[0] == _stamps(known[0])
            }
            if jobs != shown or len(self.known) < len(jobs):
                if sys.stdout.isatty():
                    print("\x1b[H\x1b[2J", end="", flush=True)
                report(jobs, self.stream)
                print("Watching for changes. Ctrl-C stops.", file=sys.stderr, flush=True)
                shown = jobs
            time.sleep(_POLL_SECONDS)

    def stream(self, jobs: Sequence[Job], workers: int, progress: pool.Progress) -> pool.Outcomes:
        # Stamped before checking, so that a save during the check is not missed.
        stale = {job: _stamps(_inputs(job)) for job in jobs if job not in self.known}
        with closing(pool.stream(list(stale), workers, progress)) as fresh:
            for job in jobs:
                if job in stale:
                    self.known[job] = stale[job], list(next(fresh)[1])
                yield job, iter(self.known[job][1])


def _inputs(job: Job) -> list[Path]:
    if not isinstance(job, Document):
        return []
    files = [Path(job.name), *job.macro_files]
    for file in tuple(files):
        with suppress(Unreadable):
            files += find_includes(file, job.project.root)
    return files


def _stamps(files: Iterable[Path]) -> Stamps:
    stamps: Stamps = dict.fromkeys(files)
    for file in stamps:
        with suppress(OSError):
            status = os.stat(file)
            stamps[file] = status.st_mtime_ns, status.st_size
    return stamps
