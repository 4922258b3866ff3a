import json
from dataclasses import replace

import pytest

from derive.batch.jobs import Problem
from derive.report.github import GithubReport
from derive.report.json_lines import JsonReport
from derive.report.terminal import ListingReport, ReadableReport, TextReport
from derive.results import Counterexample, Fix, Position, Span

DIAGNOSTIC = r"""refuted: the two sides differ
  --> notes.md:14:4
14 | &= \mathbb{E}[X]^2
   |    ^^^^^^^^^^^^^^^ this line is 1/4, but the line above is 1/2
   = note: when P(X = 1) = 1/2
   = note: reading: X is a random variable
   = note: the same mistake breaks the next step, on line 15
   = help: with `\mathbb{E}[X^2]` the step holds

2 steps in 1 file: 0 proved, 0 tested, 2 refuted, 0 open, 0 given (1 mistake)"""


def test_two_broken_links_show_as_one_mistake(render, refuted, consequence):
    assert render(TextReport, [refuted, consequence]) == (DIAGNOSTIC, "", 1)


def test_values_start_with_the_underlined_side(render, refuted):
    refuted = replace(refuted, counterexample=Counterexample("4429/585", "7", ()))
    for column, words in (
        (3, "this side is 7, but the left side is 4429/585 ≈ 7.5709"),
        (20, "the left side is 4429/585 ≈ 7.5709, but the right side is 7"),
    ):
        place = replace(refuted.place, sign=Position(14, column), source_line="x" * 30)
        assert words in render(TextReport, [replace(refuted, place=place)])[0]


def test_unrelated_refutations_show_apart(render, refuted):
    text, _, _ = render(TextReport, [refuted, refuted])
    assert text.count("-->") == 2 and "(2 mistakes)" in text


def test_an_open_step_shows_when_asked_and_fails_only_when_strict(render, undecided):
    text, _, status = render(TextReport, [undecided])
    assert status == 0 and "1 open" in text and "y > 0" not in text
    text, _, status = render(TextReport, [undecided], verbose=True)
    assert status == 0 and "declare `y > 0`" in text
    text, _, status = render(TextReport, [undecided], strict=True)
    assert status == 1 and "open: y is not defined" in text


def test_a_missing_hypothesis_is_advice(render, refuted):
    text, _, _ = render(TextReport, [replace(refuted, fix=Fix(hypothesis="x ≥ 0"))])
    assert "help: it holds if x ≥ 0" in text


@pytest.mark.parametrize("before", ["\t", "长" * 5, "word " * 500, "\x1b[2J"])
def test_carets_stand_under_the_span(render, refuted, before):
    column = len(before) + 1
    span = Span(Position(14, column), Position(14, column + 3))
    place = replace(refuted.place, span=span, source_line=before + "BAD" + " more" * 100)
    source, carets = render(TextReport, [replace(refuted, place=place)])[0].split("\n")[2:4]
    assert source.replace("长", "..").index("BAD") == carets.index("^^^ ")
    assert len(source) < 130


@pytest.mark.parametrize("kind", [TextReport, ListingReport, GithubReport, JsonReport])
def test_control_characters_are_escaped(render, refuted, kind):
    text = "a\x1b[2J\x9b\u202e\rb"
    place = replace(refuted.place, file=text, source_line=text)
    result = replace(refuted, latex=text, message=text, reading=(text,), place=place)
    output, warnings, _ = render(kind, [result, Problem(text, text)], name=text, verbose=True)
    assert not set("\x1b\x9b\u202e\r") & set(output + warnings)


@pytest.mark.parametrize(
    ("verdict", "expected", "status"),
    [("refuted", "refuted", 0), ("tested", "refuted", 1), ("refuted", None, 1), ("open", None, 0)],
)
def test_a_recorded_misprint_must_be_refuted(render, proved, verdict, expected, status):
    assert render(ListingReport, [replace(proved, verdict=verdict, expected=expected)])[2] == status


def test_problems_outrank_refutations_and_keep_them(render, refuted):
    text, warnings, status = render(TextReport, [refuted, Problem("notes.md", "no such file")])
    assert (warnings, status) == ("error: notes.md: no such file", 2) and "-->" in text
    text, warnings, status = render(TextReport, [refuted, Problem("notes.md", "odd", True)])
    assert warnings.startswith("INTERNAL ERROR: notes.md: odd") and status == 3 and "-->" in text


def test_listings_show_the_sampled_numbers(render, proved):
    text, _, _ = render(ReadableReport, [proved], verbose=True)
    for part in ("𝔼[X] = p/3", "by linearity", "3.01 from 100,000 draws", "[2.94, 3.08], exact 3"):
        assert part in text
    assert render(ListingReport, [proved], quiet=True)[0].count("\n") == 0


def test_json_has_one_object_a_step(render, refuted, consequence, proved):
    text, _, _ = render(JsonReport, [refuted, consequence, proved])
    first, second, third = map(json.loads, text.split("\n"))
    assert (first["file"], first["line"], first["display"]) == ("notes.md", 14, True)
    assert first["fix"]["span"]["end"] == {"line": 14, "column": 19}
    assert first["counterexample"]["instance"] == [{"name": "P(X = 1)", "value": "1/2"}]
    assert (second["fix"], second["same_mistake"]) == (None, True)
    assert third["proof"] == {"rules": ["linearity"], "conditions": ["p is a probability"]}
    assert third["monte_carlo"]["standard_error"] == 0.014
    assert (third["derivation"], third["expected"]) == ("coin", None)


def test_github_annotates_each_mistake_once(render, refuted, consequence):
    refuted = replace(refuted, message="100% off", place=replace(refuted.place, file="a,b:c.md"))
    annotation, _summary = render(GithubReport, [refuted, consequence])[0].split("\n")
    assert annotation.startswith(
        "::error file=a%2Cb%3Ac.md,line=14,endLine=14,col=4,endColumn=19,"
        "title=derive%3A refuted::100%25 off%0A"
    )
