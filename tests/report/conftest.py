from dataclasses import replace

import pytest

from derive.batch.jobs import Document
from derive.report.tally import Tally
from derive.results import Counterexample, Fix, MonteCarlo, Place, Position, Proof, Result, Span


@pytest.fixture
def refuted():
    span = Span(Position(14, 4), Position(14, 19))
    return Result(
        "refuted",
        r"\mathbb{E}[X^2] = \mathbb{E}[X]^2",
        "the two sides differ",
        counterexample=Counterexample("1/2", "1/4", (("P(X = 1)", "1/2"),)),
        fix=Fix(span, r"\mathbb{E}[X^2]"),
        place=Place("notes.md", Position(14, 2), span, r"&= \mathbb{E}[X]^2", display=True),
        reading=("X is a random variable",),
    )


@pytest.fixture
def consequence(refuted):
    place = replace(refuted.place, sign=Position(15, 2))
    return replace(refuted, place=place, fix=None, same_mistake=True)


@pytest.fixture
def undecided(refuted):
    return Result("open", "x = y", "y is not defined", place=refuted.place, declaration="y > 0")


@pytest.fixture
def proved():
    trace = ((100, 3.4, 0.4), (1000, 2.9, 0.14), (100_000, 3.01, 0.014))
    return Result(
        "proved",
        r"\mathbb{E}[X] = " + " + ".join([r"\frac{p}{3}"] * 30),
        proof=Proof(("linearity",), ("p is a probability",)),
        monte_carlo=MonteCarlo(r"\mathbb{E}[X]", 100_000, 3.01, 0.014, 3.0, (2.94, 3.08), trace),
        derivation="coin",
        reason="by definition",
    )


@pytest.fixture
def render():
    """Run a report over findings, and give its output, its warnings and its exit status."""

    def render(kind, findings, strict=False, name="notes.md", **options):
        lines, warnings = [], []
        report = kind(Tally("file", strict), lines.append, warnings.append, **options)
        status = report.run([(Document(name, ".md"), findings)])
        return "\n".join(lines), "\n".join(warnings), status

    return render
