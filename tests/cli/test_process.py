"""What only a whole process shows."""

import os
import signal
import subprocess
import sys
from functools import partial

import pytest

from derive.cli import console

PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
DERIVE = [sys.executable, "-m", "derive"]


@pytest.mark.parametrize("option", ["--help", "--version"])
def test_help_and_version_import_nothing_heavy(option):
    done = subprocess.run([sys.executable, "-X", "importtime", "-m", "derive", option], **PIPES)
    assert done.returncode == 0 and "derive" in done.stdout
    assert "sympy" not in done.stderr and "numpy" not in done.stderr


def test_a_closed_pipe_ends_silently(notes):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*DERIVE, "check", "-j2", "."], **PIPES | {"stdout": writer}, timeout=60)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, "")


def test_watch_follows_an_included_file_until_ctrl_c(notes):
    (notes / "defs.sty").write_text(r"\def\four{4}")
    (notes / "a.tex").write_text(r"\usepackage{defs} \[2 + 2 = \four\]")
    command = [*DERIVE, "check", "--quiet", "--watch", "a.tex", "right.md"]
    # Tests that run in the background would pass on that Ctrl-C is ignored.
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(command, preexec_fn=heed, **PIPES) as process:
        try:
            assert "0 refuted" in process.stdout.readline()
            (notes / "new.sty").write_text(r"\def\four{44}")
            (notes / "new.sty").replace(notes / "defs.sty")
            assert "1 refuted" in process.stdout.readline()
            process.send_signal(signal.SIGINT)
            assert process.wait(60) == 130 and "Traceback" not in process.stderr.read()
        finally:
            process.kill()


@pytest.mark.parametrize("is_terminal", [False, True])
def test_progress_shows_on_a_terminal_only(capsys, monkeypatch, is_terminal):
    monkeypatch.setattr(console, "_DELAY_SECONDS", 0)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: is_terminal)
    monkeypatch.setenv("TERM", "xterm")
    console.Console(4, "file").progress(2, 30)
    assert ("2/4 files, 30 steps" in capsys.readouterr().err) == is_terminal


DERIVATION = """
from derive.api import Derivation, variable
x = variable("x")
page = Derivation("square", "A square")
page.claim((x + 1) ** 2, "=", x**2 + 1, "by wishing")
"""


def run_pytest(*options):
    command = [sys.executable, "-m", "pytest", "-rA", "-p", "derive.pytest_plugin", *options]
    return subprocess.run(
        command, env=os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}, **PIPES
    )


def test_pytest_collects_documents_and_derivations(notes):
    (notes / "derivations").mkdir()
    (notes / "derivations" / "square.py").write_text(DERIVATION)
    (notes / "test_square.py").write_text(DERIVATION.replace("+ 1, ", "+ 2 * x + 1, "))
    output = run_pytest("--derive").stdout
    for line in (
        "PASSED right.md::derive",
        "FAILED wrong.md::derive",
        "PASSED test_square.py::page",
        "FAILED derivations/square.py::page",
        "--> wrong.md:3:",
    ):
        assert line in output


def test_pytest_loads_nothing_unless_asked(notes):
    (notes / "test_modules.py").write_text(
        "import sys\ndef test():\n"
        "    assert {m for m in sys.modules if 'derive.' in m} == {'derive.pytest_plugin'}"
    )
    assert "= 1 passed in" in run_pytest().stdout
