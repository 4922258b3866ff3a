"""`derive check` beside Math-Verify on labelled scalar steps, by the CPU time of whole processes.

We are given the documents. Math-Verify cannot read one, so it is given the two sides of each
labelled equality, as our parser prints them.
"""

import json
import re
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks.timing import Row, python
from derive.read.discourse.sentences import sections
from derive.read.find import find_blocks
from derive.read.parse import Macros, show

FORMAT = (
    "labelled cases: each starts with a line `=== FILE NAME | TOPIC | ORIGIN`, and ⟦true⟧ or "
    "⟦false⟧ ends each labelled line; those of the topic `scalar` are used"
)
LABEL = re.compile(r"\s*⟦(\w+)⟧\s*$")
ROUNDS = 3
MATH_VERIFY = """
import json, pathlib, sys
from math_verify import parse, verify

links = json.loads(pathlib.Path(sys.argv[1]).read_text())
print(json.dumps([verify(parse(f"${left}$"), parse(f"${right}$")) for left, right in links]))
"""

Line = tuple[str, int]


def unpack(corpora: Sequence[Path], folder: Path) -> dict[Line, bool]:
    """Write the scalar cases as files, and give the truth of each labelled line."""
    text = "".join(corpus.read_text("utf-8") for corpus in corpora)
    truths = {}
    for number, case in enumerate(re.split(r"(?m)^=== (?=\S+ \|)", text)[1:]):
        header, *lines = case.split("\n")
        name, topic, *_ = header.split(" | ")
        if topic == "scalar":
            file = folder / f"{number}{Path(name).suffix}"
            file.write_text("\n".join(LABEL.sub("", line) for line in lines), "utf-8")
            for at, line in enumerate(lines, 1):
                if (label := LABEL.search(line)) and label[1] in ("true", "false"):
                    truths[str(file), at] = label[1] == "true"
    return truths


def equalities(file: Path) -> Iterator[tuple[Line, tuple[str, str]]]:
    left = ""
    for section in sections(find_blocks(file.read_text("utf-8"), file.suffix), Macros()):
        for mention in section.mentions:
            for chain in mention.formula.chains:
                left = show(chain.sides[0]) or left
                for sign, side in zip(chain.signs, chain.sides[1:], strict=True):
                    if sign.text in ("=", "approx"):
                        line = mention.block.source.position(sign.start).line
                        yield (str(file), line), (left, show(side))
                    left = show(side)


def measure(corpora: Sequence[Path]) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        truths = unpack(corpora, folder)
        files = sorted(folder.iterdir())
        links = {line: link for file in files for line, link in equalities(file) if line in truths}
        (folder / "links.json").write_text(json.dumps(list(links.values())))
        check = ("-m", "derive", "check", "--format", "json", *files)
        runs = [python(*check, statuses=(0, 1)) for _ in range(ROUNDS)]
        theirs = python("-c", MATH_VERIFY, folder / "links.json")

    decided = {"proved": True, "tested": True, "refuted": False}
    steps = map(json.loads, runs[0].output.splitlines())
    answers = {(step["file"], step["line"]): decided.get(step["verdict"]) for step in steps}
    we_got = sum(answers.get(line) == truths[line] for line in links)
    their_answers = zip(links, json.loads(theirs.output), strict=True)
    they_got = sum(answer == truths[line] for line, answer in their_answers)
    yield Row(
        f"`derive check`, {len(files)} scalar cases, CPU time ({we_got} of {len(links)} right)",
        f"Math-Verify ({they_got} right)",
        min(run.cpu_seconds for run in runs),
        theirs.cpu_seconds,
        faster=10,
    )
