import re

import pytest

import derive

LABELS = {
    "holds": {"proved", "tested"},
    "wrong": {"refuted"},
    "given": {"given"},
    "open": {"open"},
}
WORST_FIRST = ["refuted", "open", "tested", "proved", "given"]
_LABEL = re.compile(rf" +@({'|'.join(LABELS)})$")


@pytest.fixture
def judged():
    """Checks notes in which a line may end with the verdict that it must get, such as `@wrong`.

    No other line may be refuted.
    """

    def check(notes):
        lines = [line.strip() for line in notes.strip().splitlines()]
        labels = {
            at: found[1] for at, line in enumerate(lines, 1) if (found := _LABEL.search(line))
        }
        results = derive.check("\n".join(_LABEL.sub("", line) for line in lines))
        assert labels
        for line in labels.keys() | {result.place.sign.line for result in results}:
            own = [result for result in results if result.place.sign.line == line]
            worst = min(own, key=lambda result: WORST_FIRST.index(result.verdict))
            allowed = LABELS[labels[line]] if line in labels else set(WORST_FIRST[1:])
            assert worst.verdict in allowed, (lines[line - 1], worst.message)
        return results

    return check
