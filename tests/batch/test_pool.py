import multiprocessing
import os
import signal
import sys
from dataclasses import dataclass

import pytest

from derive.batch.jobs import Problem
from derive.batch.pool import stream
from derive.results import InternalError, Result

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="these jobs reach workers by fork")


@dataclass
class Scripted:
    """A job that gives one result, runs `action`, and gives another."""

    name: str
    action: object = lambda: None

    def results(self):
        yield Result("tested", f"{self.name}1")
        self.action()
        yield Result("tested", f"{self.name}2")


def findings(jobs, workers):
    return [
        finding if isinstance(finding, Problem) else finding.latex
        for _, found in stream(jobs, workers)
        for finding in found
    ]


def test_order_is_that_of_the_jobs_when_a_later_one_ends_first():
    third_started = multiprocessing.Event()
    jobs = [Scripted("a", third_started.wait), Scripted("b"), Scripted("c", third_started.set)]
    assert findings(jobs, 2) == ["a1", "a2", "b1", "b2", "c1", "c2"]


def test_a_family_stays_on_one_worker_while_there_is_other_work():
    @dataclass
    class Located(Scripted):
        def results(self):
            self.action()
            yield Result("tested", str(os.getpid()))

    # Jobs of one name are one family. Taken in order, the second would go to the other worker.
    second_started, last_started = multiprocessing.Event(), multiprocessing.Event()
    jobs = [
        Located("a", last_started.wait),
        Located("a", second_started.set),
        Located("b", lambda: (last_started.set(), second_started.wait())),
    ]
    first, second, third = findings(jobs, 2)
    assert first == second != third


def test_a_dying_worker_loses_only_the_rest_of_its_job():
    def die():
        os.kill(os.getpid(), signal.SIGKILL)

    found = findings([Scripted("a", die), Scripted("b", die), Scripted("c")], 2)
    assert found[::2] == ["a1", "b1", "c1"] and found[-1] == "c2"
    assert found[1] == Problem("a", "the process checking it died (exit code -9)", internal=True)


def test_progress_is_told_while_a_lone_job_is_silent():
    was_told = multiprocessing.Event()

    def progress(finished, steps):
        was_told.set()

    silent = Scripted("a")
    silent.results = lambda: iter([Result("tested", str(was_told.wait(60)))])
    assert [x.latex for _, found in stream([silent], 2, progress) for x in found] == ["True"]


@pytest.mark.parametrize("workers", [1, 2])
def test_an_internal_error_keeps_the_other_results(workers):
    def contradict():
        raise InternalError("the witnesses disagree")

    first, problem, *rest = findings([Scripted("a", contradict), Scripted("b")], workers)
    assert (first, rest) == ("a1", ["b1", "b2"])
    assert (problem.message, problem.internal) == ("the witnesses disagree", True)


def test_results_stream_and_leaving_early_stops_the_workers():
    before = set(multiprocessing.active_children())
    outcomes = stream([Scripted("a", signal.pause), Scripted("b", signal.pause)], 2)
    assert next(next(outcomes)[1]).latex == "a1"
    outcomes.close()
    assert set(multiprocessing.active_children()) == before
