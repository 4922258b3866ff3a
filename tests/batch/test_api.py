import itertools
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pytest

import derive

TEXTS = [f"$$2 + 2 = {number}$$" for number in (4, 5, 4)]


def refuted(documents):
    return [[result.verdict == "refuted" for result in results] for results in documents]


def test_check_reads_each_format_and_displays_as_maths():
    results = derive.check("Words.\n\n.. math:: 2 + 2 = 5", format="rst")
    assert [(result.verdict, result.place.sign.line) for result in results] == [("refuted", 3)]
    for shown in (results._repr_latex_(), results[0]._repr_latex_()):
        assert shown.startswith("$$") and "5" in shown and "refuted" in shown
    with pytest.raises(ValueError, match="unknown format 'docx'"):
        derive.check("", format="docx")


@pytest.mark.parametrize("pool", [ThreadPoolExecutor, ProcessPoolExecutor])
def test_any_executor_gives_the_same_results(pool):
    with pool(2) as executor:
        found = list(derive.check_many(TEXTS, executor=executor))
    assert refuted(found) == [[False], [True], [False]]
    assert found[1][0].counterexample == derive.check(TEXTS[1])[0].counterexample


def test_on_a_dask_cluster():
    distributed = pytest.importorskip("distributed")
    with distributed.Client(n_workers=2, threads_per_worker=1, dashboard_address=None) as client:
        found = list(derive.check_many(TEXTS, executor=client.get_executor()))
    assert refuted(found) == [[False], [True], [False]]


def test_a_document_that_the_executor_loses_does_not_stop_the_others():
    class Forgetful(ThreadPoolExecutor):
        def submit(self, work, job):
            return super().submit(work if job.text != TEXTS[1] else lambda job: 1 / 0, job)

    with Forgetful(1) as executor:
        first, lost, last = derive.check_many(TEXTS, executor=executor)
    assert lost.problem.internal and refuted([first, lost, last]) == [[False], [], [False]]


def test_documents_are_taken_as_needed():
    with ThreadPoolExecutor(1) as executor:
        endless = derive.check_many(itertools.repeat(TEXTS[1]), executor=executor)
        assert refuted([next(endless)]) == [[True]]
        endless.close()


def test_an_unreadable_document_does_not_stop_the_others(tmp_path):
    missing, wrong = derive.check_many([tmp_path / "missing.md", TEXTS[1]])
    assert "No such file" in missing.problem.message
    assert wrong.problem is None and refuted([wrong]) == [[True]]
    with pytest.raises(derive.Unreadable):
        derive.check(tmp_path / "missing.md")
