import pytest

from derive.read.find import Unreadable, find_blocks, find_includes, read_text


@pytest.fixture
def project(tmp_path):
    (tmp_path / "outside.tex").write_text(r"\def\secret{1}")
    (tmp_path / "project" / "chapters").mkdir(parents=True)
    return tmp_path / "project"


def macros(project, name, text):
    path = project / name
    path.write_text(text)
    blocks = find_blocks(text, path.suffix, path, project)
    assert not any(block.kind in ("inline", "display") for block in blocks)
    return [block.text for block in blocks if block.kind == "macros"]


@pytest.mark.parametrize(
    ("name", "text", "included", "contents"),
    [
        ("a.tex", r"\input{defs}", "defs.tex", r"\def\x{1} $a=b$"),
        ("a.tex", r"\usepackage{amsmath, defs}", "defs.sty", r"\def\x{1}"),
        ("chapters/a.tex", r"\include{../defs.tex}", "defs.tex", r"\def\x{1}"),
        ("a.qmd", "{{< include defs.qmd >}}", "defs.qmd", r"$$\def\x{1}$$ $a=b$"),
        ("chapters/a.rst", ".. include:: /defs.rst", "defs.rst", r".. math:: \def\x{1}"),
    ],
)
def test_an_included_file_gives_its_definitions_only(project, name, text, included, contents):
    (project / included).write_text(contents)
    assert macros(project, name, text) == [r"\def\x{1}"]
    assert find_includes(project / name, project) == [project / included]


def test_includes_stay_inside_the_project(project):
    outside = project.parent / "outside.tex"
    (project / "link.tex").symlink_to(outside)
    (project / "up").symlink_to(project.parent)
    (project / "loop.tex").symlink_to("loop.tex")
    for name in ("../outside", outside, "link", "up/outside", "loop", "missing", "chapters"):
        assert macros(project, "a.tex", rf"\input{{{name}}}") == []


def test_text_without_a_path_includes_nothing(project, monkeypatch):
    monkeypatch.chdir(project.parent)
    assert find_blocks(r"\input{outside}", ".tex")[0].kind == "break"


def test_cycles_end(project):
    (project / "b.tex").write_text(r"\input{a}\input{b}\def\x{1}")
    assert macros(project, "a.tex", r"\input{a}\input{b}\input{b}") == [r"\def\x{1}"]


def test_a_file_that_is_not_utf8_is_refused_with_its_line(project):
    (project / "a.md").write_bytes("one\ncafé".encode("latin-1"))
    with pytest.raises(Unreadable, match="line 2 is not UTF-8"):
        read_text(project / "a.md")
