"""The tests that `pytest --derive` adds: one for each document, and one for each Derivation."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from derive.batch.jobs import Document, Job, Written, documents, run
from derive.derivation import Derivation
from derive.read.find import SUFFIXES
from derive.report.tally import Tally
from derive.report.terminal import ListingReport, TextReport


class Check(pytest.Item):
    def __init__(self, *, job: Job, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.job = job

    def runtest(self) -> None:
        lines: list[str] = []
        strict = self.config.getoption("derive_strict")
        is_written = isinstance(self.job, Written)
        kind, unit = (ListingReport, "derivation") if is_written else (TextReport, "file")
        report = kind(Tally(unit, strict), lines.append, lines.append)
        if report.run([(self.job, run(self.job))]):
            pytest.fail("\n".join(lines), pytrace=False)
        self.add_report_section("call", "derive", report.tally.summary())

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"derive: {self.job.name}"


class DocumentFile(pytest.File):
    def collect(self) -> Iterator[Check]:
        for job in documents([os.path.relpath(self.path)]):
            is_excluded = isinstance(job, Document) and job.project.excludes(self.path)
            if self.session.isinitpath(self.path) or not is_excluded:
                yield Check.from_parent(self, name="derive", job=job)


class DerivationModule(pytest.Module):
    """A module in a folder named `derivations`, of which only the derivations are tests."""

    def collect(self) -> Iterator[Check]:
        for name, value in vars(self.obj).items():
            if isinstance(value, Derivation):
                yield _derivation(self, name, value)


def _derivation(parent: pytest.Collector, name: str, derivation: Derivation) -> Check:
    return Check.from_parent(parent, name=name, job=Written(derivation))


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if file_path.suffix.lower() in SUFFIXES:
        return DocumentFile.from_parent(parent, path=file_path)
    # pytest itself collects a module that is named outright or like a test.
    is_taken = parent.session.isinitpath(file_path) or any(
        map(file_path.match, parent.config.getini("python_files"))
    )
    if file_path.match("derivations/[!_]*.py") and not is_taken:
        return DerivationModule.from_parent(parent, path=file_path)
    return None


def pytest_pycollect_makeitem(collector: pytest.Collector, name: str, obj: object) -> Check | None:
    return _derivation(collector, name, obj) if isinstance(obj, Derivation) else None
