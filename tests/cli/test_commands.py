import io
import json

import pytest

from derive import library
from derive.cli import main


@pytest.fixture
def derive(capsys):
    def derive(arguments):
        status = main(arguments.split())
        return status, *capsys.readouterr()

    return derive


def records(output):
    return [json.loads(line) for line in output.splitlines()]


def test_exit_statuses(derive, notes):
    (notes / "open.md").write_text(r"$$\frac{1 = 2$$")
    assert derive("check right.md")[0] == derive("check open.md")[0] == 0
    assert derive("check wrong.md")[0] == derive("check --strict open.md")[0] == 1


def test_unreadable_files_get_a_line_each_and_the_rest_are_checked(derive, notes):
    (notes / "latin.md").write_bytes(b"caf\xe9")
    status, output, errors = derive("check --format json missing.md latin.md ./wrong.md")
    assert status == 2
    assert [line.split(": ")[1] for line in errors.splitlines()] == ["missing.md", "latin.md"]
    assert [(r["file"], r["line"], r["verdict"]) for r in records(output)] == [
        ("./wrong.md", 3, "refuted")
    ]


def test_the_number_of_workers_changes_nothing(derive, notes):
    alone = derive("check --format json --jobs 1 .")
    assert alone == derive("check --format json --jobs 2 .")
    assert len(records(alone[1])) == 2


def test_standard_input(derive, notes, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"$$1 = 2$$")))
    status, output, _ = derive("check -")
    assert status == 1 and "--> -:1:" in output


def test_notebooks_name_the_cell(derive, notes):
    cells = [{"cell_type": kind, "source": "$$1 = 2$$"} for kind in ("code", "markdown")]
    (notes / "a.ipynb").write_text(json.dumps({"cells": cells}))
    assert [r["cell"] for r in records(derive("check --format json a.ipynb")[1])] == [2]


def test_macros_come_from_the_option_or_the_project(derive, notes):
    (notes / "defs.tex").write_text(r"\newcommand{\two}{2}")
    (notes / "a.md").write_text(r"$$\two + \two = 5$$")
    assert derive("check a.md")[0] == 0
    assert derive("check --macros defs.tex a.md")[0] == 1
    assert derive("check --macros missing.tex a.md")[0] == 2
    (notes / "pyproject.toml").write_text('[tool.derive]\nmacros = ["defs.tex"]')
    assert derive("check a.md")[0] == 1


def test_declarations_come_from_the_project(derive, notes):
    (notes / "a.md").write_text(r"$$\sqrt{x^2} = x$$")
    assert derive("check a.md")[0] == 1
    (notes / "pyproject.toml").write_text('[tool.derive]\ndeclarations = ["x > 0"]')
    assert derive("check --strict a.md")[0] == 0


def test_verbose_shows_each_step_as_it_was_understood(derive, notes):
    (notes / "a.md").write_text(r"Let $x > 0$. $$\frac{d}{dx} x \sqrt{x^2} = 2x$$")
    output = derive("check --verbose --jobs 2 a.md wrong.md")[1]
    assert "read as (d/dx) (x √(x²)) = 2 x\n  = note: assuming x ∈ (0, ∞)\n" in output


def test_list_and_latex(derive):
    assert [line.split()[0] for line in derive("list")[1].splitlines()] == library.names()
    section, whole = derive("latex coin")[1], derive("latex coin --standalone")[1]
    assert section.strip() in whole and r"\documentclass" in whole.replace(section, "")


def test_show_takes_the_number_of_draws(derive):
    status, output, _ = derive("show coin --samples 2000")
    assert status == 0 and "from 2,000 draws" in output and "\\" not in output


def test_an_unknown_name_gets_the_nearest(derive):
    status, _, errors = derive("show sigmod")
    assert status == 2 and "did you mean sigmoid?" in errors
