import pytest


@pytest.fixture
def notes(tmp_path, monkeypatch):
    """A working folder with a right document and a wrong one."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "right.md").write_text("$$2 + 2 = 4$$\n")
    (tmp_path / "wrong.md").write_text("Words.\n\n$$2 + 2 = 5$$\n")
    return tmp_path
