import json
from pathlib import Path

import pytest

from derive.cli import main
from derive.oracle.vectors import grade, write

STORED = Path(__file__).with_name("vectors-version-1.json")
# The entropies of the stored cases. The last case has a masked row, which may hold anything.
ANSWERS = [[0.6931471805599453], [0], [0.6931471805599453, 123]]


def graded(answers=ANSWERS, change=lambda file: None):
    file = json.loads(STORED.read_text())
    change(file)
    return grade(json.dumps(file), json.dumps(answers))


def test_a_stored_file_of_version_1_is_still_graded():
    assert graded().lines() == ["entropy: 3 of 3 cases passed"]


@pytest.mark.parametrize(
    ("answer", "kind"),
    [
        ([1e-9], "wrong value"),
        ([None], "NaN"),
        (["-Infinity"], "infinity"),
        ([10**400], "infinity"),
        (0, "wrong shape"),
        ([[0], 0], "wrong shape"),
        ({"error": "no"}, "exception"),
    ],
)
def test_wrong_answers(answer, kind):
    (failure,) = graded([ANSWERS[0], answer, ANSWERS[2]]).failures
    assert (failure.index, failure.fault.kind) == (1, kind)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda file: file.update(version=2), "version is 2"),
        (lambda file: file.update(format="other"), "format must be"),
        (lambda file: file.update(cases=[]), "cases is empty"),
        (lambda file: file["cases"].pop(), "has 3 entries, but there are 2"),
        (lambda file: file["cases"][1].pop("expected"), r"cases\[1\] has no 'expected'"),
        (lambda file: file["cases"][2].update(expected=[0, "x"]), r"cases\[2\].expected\[1\]"),
        (lambda file: file["cases"][2].update(expected=[0, [1]]), "expected is ragged"),
        (lambda file: file["cases"][0].update(expected=[None]), "must be finite"),
        (lambda file: file["cases"][0].update(tolerance=[None]), r"cases\[0\].tolerance"),
    ],
)
def test_malformed_vectors_name_the_entry(change, message):
    with pytest.raises(ValueError, match=message):
        graded(change=change)


def test_malformed_outputs_name_the_entry():
    with pytest.raises(ValueError, match=r"outputs: \[1\]\[0\] is not a number"):
        graded([[0], [True], [0, 0]])
    with pytest.raises(ValueError, match="outputs: not JSON"):
        grade(STORED.read_bytes(), "[" * 100_000)


def test_files_are_strict_json_and_repeatable():
    text = write("entropy", dtype="float32", extra=["mask"])
    file = json.loads(text, parse_constant=pytest.fail)
    assert '"-Infinity"' in text and "false" in text
    assert text == write("entropy", dtype="float32", extra=["mask"])
    assert text != write("entropy", dtype="float32", extra=["mask"], seed=1)
    assert not grade(text, json.dumps([case["expected"] for case in file["cases"]])).failures


def test_the_commands(tmp_path, capsys):
    vectors, outputs = tmp_path / "vectors.json", tmp_path / "outputs.json"
    assert main(["vectors", "grpo", "--convention", "ddof=0", "--convention", "eps=1e-4"]) == 0
    vectors.write_text(capsys.readouterr().out)
    file = json.loads(vectors.read_text())
    assert (file["convention"]["ddof"], file["convention"]["eps"]) == (0, 1e-4)
    outputs.write_text(json.dumps([case["inputs"]["rewards"] for case in file["cases"]]))
    assert main(["grade", str(vectors), str(outputs)]) == 1
    assert "equal rewards give 0" in capsys.readouterr().out
    assert main(["grade", str(outputs), str(vectors)]) == 2
    assert main(["vectors", "gae", "--convention", "truncation=cut"]) == 2
    assert "bootstrap, terminal" in capsys.readouterr().err
