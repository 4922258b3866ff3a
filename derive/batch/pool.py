"""Run jobs in worker processes, and stream what they find in the order of the jobs.

ProcessPoolExecutor would lose every job when one worker dies, and cannot stop a running one.
"""

from __future__ import annotations

import gc
import multiprocessing
import os
import signal
import sys
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from multiprocessing.connection import Connection, wait
from typing import Any

from derive.batch.jobs import Job, Problem, family, run
from derive.results import Result

Finding = Result | Problem
# Told how many jobs have finished and how many steps were checked, whenever there is news.
Progress = Callable[[int, int], None]
Outcomes = Generator[tuple[Job, Iterator[Finding]], None, None]
Stream = Callable[[Sequence[Job], int, Progress], Outcomes]
_POLL_SECONDS = 0.2
_FORKS = sys.platform == "linux"


def stream(
    jobs: Sequence[Job], workers: int, progress: Progress = lambda jobs, steps: None
) -> Outcomes:
    """Each job with its findings, which are to be consumed before the next job is asked for.

    Workers are forked where that is safe, so they start with whatever has been imported. Then even
    a lone job gets one, which leaves this process free to show progress and to outlive a crash.
    """
    if workers <= 1 or (len(jobs) <= 1 and not _FORKS):
        yield from _in_this_process(jobs, progress)
        return
    pool = _Pool(jobs, workers, progress)
    try:
        for index, job in enumerate(jobs):
            yield job, pool.findings(index)
    finally:
        pool.close()


def _in_this_process(
    jobs: Sequence[Job], progress: Progress
) -> Iterator[tuple[Job, Iterator[Finding]]]:
    steps = 0

    def findings(index: int) -> Iterator[Finding]:
        nonlocal steps
        for finding in run(jobs[index]):
            steps += 1
            yield finding
            progress(index, steps)

    return ((job, findings(index)) for index, job in enumerate(jobs))


class _Pool:
    def __init__(self, jobs: Sequence[Job], size: int, progress: Progress) -> None:
        self.jobs, self.size, self.progress = jobs, size, progress
        self.context: Any = multiprocessing.get_context("fork" if _FORKS else None)
        self.waiting = deque(range(len(jobs)))
        self.workers: dict[Connection, Any] = {}
        self.homes: dict[str, Connection] = {}
        self.running: dict[Connection, int] = {}
        # None ends a job's findings.
        self.found: list[deque[Finding | None]] = [deque() for _ in jobs]
        self.finished = self.steps = 0

    def findings(self, index: int) -> Iterator[Finding]:
        while True:
            while not self.found[index]:
                self._hand_out()
                self._collect()
            if (finding := self.found[index].popleft()) is None:
                return
            yield finding

    def _hand_out(self) -> None:
        while self.waiting and len(self.running) < self.size:
            idle = next((pipe for pipe in self.workers if pipe not in self.running), None)
            pipe = idle or self._start()
            self.running[pipe] = self._next_for(pipe)
            with suppress(OSError):  # a dead worker is noticed when its findings are collected
                pipe.send(self.running[pipe])

    def _next_for(self, pipe: Connection) -> int:
        """The first job that no other worker's family holds, or failing that, the first."""
        ours = (
            index
            for index in self.waiting
            if self.homes.setdefault(family(self.jobs[index]), pipe) is pipe
        )
        index = next(ours, self.waiting[0])
        self.waiting.remove(index)
        return index

    def _start(self) -> Connection:
        ours, theirs = self.context.Pipe()
        # The collector would otherwise touch, and so copy, every page that the workers share.
        gc.freeze()
        worker = self.context.Process(target=_work, args=(self.jobs, theirs, [ours, *self.workers]))
        worker.start()
        theirs.close()
        self.workers[ours] = worker
        return ours

    def _collect(self) -> None:
        ready = wait(list(self.running), _POLL_SECONDS)
        for pipe, index in list(self.running.items()):
            if pipe in ready:
                try:
                    self._record(pipe, pipe.recv())
                    continue
                except (EOFError, OSError):
                    pass
            # A dead worker's own children may hold its pipe open.
            elif self.workers[pipe].is_alive() or pipe.poll():
                continue
            message = f"the process checking it died (exit code {self._stop(pipe)})"
            self.found[index].append(Problem(self.jobs[index].name, message, internal=True))
            self._record(pipe, None)
        self.progress(self.finished, self.steps)

    def _record(self, pipe: Connection, finding: Finding | None) -> None:
        self.found[self.running[pipe]].append(finding)
        if finding is None:
            del self.running[pipe]
            self.finished += 1
        else:
            self.steps += 1

    def _stop(self, pipe: Connection) -> int:
        worker = self.workers.pop(pipe)
        self.homes = {name: home for name, home in self.homes.items() if home is not pipe}
        pipe.close()
        worker.kill()
        worker.join()
        return worker.exitcode

    def close(self) -> None:
        for pipe in list(self.workers):
            self._stop(pipe)


def _work(jobs: Sequence[Job], pipe: Connection, parents_ends: list[Connection]) -> None:
    # The parent answers Ctrl-C. Its death ends a worker too, once these copies are closed.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    for end in parents_ends:
        end.close()
    with suppress(EOFError, OSError):
        while True:
            for finding in run(jobs[pipe.recv()]):
                # Reports do not read the terms, which would be most of what is sent.
                pipe.send(replace(finding, step=None) if isinstance(finding, Result) else finding)
            pipe.send(None)


def processors() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
