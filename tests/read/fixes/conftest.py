import pytest

import derive


def offset(text, position):
    lines = text.split("\n")[: position.line - 1]
    return sum(len(line) + 1 for line in lines) + position.column - 1


@pytest.fixture(scope="session")
def refuted():
    """The refuted results of a document."""
    return lambda text, format="md": [
        result for result in derive.check(text, format) if result.verdict == "refuted"
    ]


@pytest.fixture(scope="session")
def mended(refuted):
    """A document with the edit for its one mistake applied, after which every step must hold."""

    def mended(text, format="md"):
        (fix,) = {result.fix for result in refuted(text, format)}
        assert fix is not None and fix.span is not None, fix
        start, end = offset(text, fix.span.start), offset(text, fix.span.end)
        text = text[:start] + fix.replacement + text[end:]
        assert not {"refuted", "open"} & {result.verdict for result in derive.check(text, format)}
        return text

    return mended
