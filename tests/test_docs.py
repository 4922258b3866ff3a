"""Run the examples of the README and of every page in docs/, in order, in an empty folder.

A fence with `title="NAME"` is written to that file. A `python` fence is executed, with any tests
that it defines. In a `console` fence each `$ command` must print what follows it, where `...`
stands for any text.
"""

import doctest
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[1]
# An example that needs one of these is skipped where it is missing.
OPTIONAL = {
    "distributed",
    "jax",
    "node",
    "rlax",
    "stable_baselines3",
    "tianshou",
    "torch",
    "torchrl",
}


def fences(text):
    return [token for token in MarkdownIt().parse(text) if token.type == "fence"]


def run_python(source, namespace):
    try:
        exec(source, namespace)
    except ModuleNotFoundError as error:
        if error.name in OPTIONAL:
            pytest.skip(f"needs {error.name}")
        raise
    for name in [name for name in namespace if name.startswith("test_")]:
        namespace.pop(name)()


def run_console(session):
    for exchange in re.split(r"(?m)^\$ ", session)[1:]:
        command, _, shown = exchange.partition("\n")
        program = command.split()[0]
        if program in OPTIONAL and not shutil.which(program):
            pytest.skip(f"needs {program}")
        done = subprocess.run(
            command, shell=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8"
        )
        is_same = doctest.OutputChecker().check_output(
            shown.strip(), done.stdout.strip(), doctest.ELLIPSIS
        )
        assert is_same and done.returncode in (0, 1), f"$ {command}\n{done.stdout}"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)


@pytest.mark.parametrize(
    "page", sorted([*ROOT.glob("README.md"), *ROOT.glob("docs/*.md")]), ids=lambda page: page.name
)
def test_page(page, folder, subtests):
    text, namespace = page.read_text(encoding="utf-8"), {"__name__": "__main__"}
    for target in re.findall(r"\]\((?!\w+:)([\w./-]+)[#)]", text):
        assert (page.parent / target).exists(), f"a link leads to {target}"
    for fence in fences(text):
        with subtests.test(line=fence.map[0] + 1):
            if title := re.search(r'title="(.+)"', fence.info):
                Path(title[1]).write_text(fence.content, encoding="utf-8")
            elif fence.info == "python":
                run_python(fence.content, namespace)
            elif fence.info == "console":
                run_console(fence.content)


def test_a_wrong_example_fails(folder):
    run_console("$ echo one two\none ...\n")
    with pytest.raises(AssertionError, match="one two"):
        run_console("$ echo one two\none three\n")
    with pytest.raises(ZeroDivisionError):
        run_python("def test_it(): 1 / 0", {})
