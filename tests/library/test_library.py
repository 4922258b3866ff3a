import pickle
import shutil
import subprocess
import sys
import zipfile
from functools import cache
from pathlib import Path

import pytest

from derive.library import load, names, standalone

ROOT = Path(__file__).parents[2]
CORE = ("coin", "sigmoid", "log-trick", "trajectory", "one-step")


@cache
def claims(name):
    return [result for result in load(name)[name].check(samples=0) if result.verdict != "given"]


def proved_share(topics):
    true = [result for name in topics for result in claims(name) if not result.expected]
    return sum(result.verdict == "proved" for result in true) / len(true)


def test_verdicts():
    for name in names():
        for result in claims(name):
            assert result.verdict in (
                [result.expected] if result.expected else ["proved", "tested"]
            )
    assert proved_share(CORE) == 1
    assert proved_share(names()[: names().index("score")]) >= 0.9
    assert proved_share(names()) >= 0.85


@pytest.mark.parametrize("name", CORE)
def test_the_core_is_also_sampled(name):
    sampled = [result.monte_carlo for result in load(name)[name].check() if result.monte_carlo]
    assert sampled
    assert all(estimate.samples >= 100_000 for estimate in sampled)


def test_every_module_is_listed_under_its_own_name():
    modules = {path.stem.replace("_", "-") for path in (ROOT / "derivations").glob("[a-z]*.py")}
    assert sorted(modules) == sorted(names())
    assert [derivation.name for derivation in load().values()] == names()
    with pytest.raises(KeyError, match="nothing"):
        load("nothing")


def test_steps_pickle():
    for derivation in load().values():
        assert pickle.loads(pickle.dumps(derivation.lines)) == derivation.lines


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_the_standalone_document_compiles(tmp_path):
    (tmp_path / "all.tex").write_text(standalone(load().values()), encoding="utf-8")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-draftmode", "all.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout[-1000:]


def run_beside_a_users_folder(folder, root):
    (folder / "derivations").mkdir()
    (folder / "derivations" / "__init__.py").write_text("raise SystemExit('the wrong folder')")
    script = (
        f"import sys; sys.path.insert(1, {str(root)!r}); from derive.library import load;"
        "load('sigmoid'); prefix = 'derive.library.derivations.';"
        "print(*sorted(m.__file__ for n, m in sys.modules.items() if prefix in n), sep='|')"
    )
    output = subprocess.check_output([sys.executable, "-c", script], cwd=folder, text=True)
    return [Path(file) for file in output.strip().split("|")]


def test_a_checkout_loads_its_own_folder_and_only_what_is_asked_for(tmp_path):
    loaded = run_beside_a_users_folder(tmp_path, ROOT)
    assert loaded == [ROOT.resolve() / "derivations" / file for file in ("coin.py", "sigmoid.py")]


def test_the_wheel_holds_the_derivations_inside_the_package(tmp_path):
    from hatchling.builders.wheel import WheelBuilder

    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        assert {name.split("/")[0].split("-")[0] for name in archive.namelist()} == {"derive"}
        archive.extractall(tmp_path / "site")
    folder = tmp_path / "site" / "derive" / "library" / "derivations"
    assert len(list(folder.glob("[a-z]*.py"))) == len(names())
    assert run_beside_a_users_folder(tmp_path, tmp_path / "site")[0] == folder / "coin.py"
