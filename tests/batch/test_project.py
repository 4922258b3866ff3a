from pathlib import Path

import pytest

from derive.batch.jobs import Refused, documents


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(name, text=""):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)

    return write


def test_a_folder_gives_its_documents_once_and_in_order(write):
    write("pyproject.toml", '[tool.derive]\nexclude = ["n/drafts/", "*.old.md"]')
    for name in [
        "b.md",
        "a.TEX",
        "c.py",
        "sub/d.rst",
        ".hidden/e.md",
        "drafts/f.md",
        "g.old.md",
        "env/h.md",
    ]:
        write(f"n/{name}")
    write("n/env/pyvenv.cfg")
    names = [job.name for job in documents(["n", "./n/b.md", "n/g.old.md"])]
    assert names == ["n/a.TEX", "n/b.md", "n/sub/d.rst", "n/g.old.md"]


def test_the_nearest_pyproject_applies(write, tmp_path):
    write("pyproject.toml", '[tool.derive]\ndeclarations = ["x > 0"]')
    write("book/pyproject.toml", '[tool.derive]\nmacros = ["defs.tex"]')
    outer, inner = (job.project for job in documents(["a.md", "book/part/b.md"]))
    assert (outer.declarations, inner.declarations) == (("x > 0",), ())
    assert (inner.root, inner.macros) == (tmp_path / "book", (tmp_path / "book/defs.tex",))


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("macro = []", "no key 'macro'"),
        ('macros = "defs.tex"', "list of strings"),
        ('macros = ["../defs.tex"]', "outside the project"),
        ("macros = [", "pyproject.toml: "),
    ],
)
def test_bad_settings_are_refused(write, table, cause):
    write("pyproject.toml", f"[tool.derive]\n{table}")
    (job,) = documents(["a.md"])
    assert isinstance(job, Refused) and cause in job.reason


def test_a_folder_without_documents_is_no_pass(write):
    write("code/a.py")
    assert isinstance(documents(["code"])[0], Refused)
