import html
import json
import os
import re
import shutil
import subprocess
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from derive.batch.jobs import Problem
from derive.report.html import HtmlReport
from derive.report.html.mathml import mathml
from derive.report.html.plot import BOTTOM, TOP, plot

MARKUP = "<img src=x onerror=alert(1)>"
PIECES = [
    *'{}^_&<"x',
    *(r"\text{", r"\href{http://a}", r"\color{", r"\style{", r"\hspace{", r"\unicode{", r"\frac"),
    *("&#x3C;", "&#x0;", "</math>", MARKUP, r"\begin{aligned}", r"\end{aligned}", r"\left("),
]


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=8))
def test_mathml_is_well_formed_and_holds_no_link(pieces):
    for element in ElementTree.fromstring(f"<p>{mathml(''.join(pieces))}</p>").iterfind(".//*"):
        assert element.tag in ("code", "span") or element.tag.startswith("m")
        assert not {"href", "style", "src", "onerror"} & set(element.attrib)


def test_maths_is_typeset():
    fraction = ElementTree.fromstring(mathml(r"\frac{\pi}{2}")).find(".//mfrac")
    assert list(fraction.itertext()) == ["π", "2"]


def test_a_prime_is_not_raised_twice():
    primed, subscript = ElementTree.fromstring(mathml("s'_t")).find(".//msub")
    assert (list(primed.itertext()), subscript.text) == (["s", "′"], "t")


def test_a_step_may_wrap_only_at_its_relation_and_outermost_terms():
    sides = ElementTree.fromstring(f"<p>{mathml('P(X = 1 + 1) = -p + (1 + q)^2 + 1')}</p>")
    terms = [["".join(term.itertext()) for term in side] for side in sides]
    assert terms == [["P(X=1+1)"], ["=−p", "+(1+q)2", "+1"]]


def test_a_plot_puts_larger_values_higher_and_stays_in_its_frame(proved):
    drawn = plot(proved.monte_carlo)
    above, below, _ = (float(point.split(",")[1]) for point in drawn.line.split())
    assert above < drawn.exact < below
    assert all(TOP <= float(point.split(",")[1]) <= BOTTOM for point in drawn.band.split())
    assert [label for _, label in drawn.draw_ticks] == ["100", "1k", "10k", "100k"]


def test_an_estimate_without_variance_is_a_flat_line(proved):
    trace = ((10, 0.0, 0.0), (100, 0.0, 0.0))
    drawn = plot(replace(proved.monte_carlo, exact=0.0, standard_error=0.0, trace=trace))
    assert {float(point.split(",")[1]) for point in drawn.line.split()} == {drawn.exact}


# The report runs no script, so a page around it does the looking and clicking.
HARNESS = """<!doctype html><iframe srcdoc="%s" style="width: %dpx; height: 800px"></iframe>
<script>onload = () => {
  const page = frames[0].document, all = query => [...page.querySelectorAll(query)];
  const shown = query => all(query).filter(element => element.checkVisibility());
  const [above, below] = [...all("mfrac")[0].children].map(part => part.getBoundingClientRect());
  const seen = {
    overflow: page.documentElement.scrollWidth > page.documentElement.clientWidth,
    stacked: above.bottom <= below.top,
    foreign: all("img, script, link, [href]:not([href^='#'])").length,
    text: page.body.innerText,
    plots: shown("svg polyline").length,
    folded: shown("details dd").length,
  };
  all("summary")[0].click();
  seen.unfolded = shown("details dd").map(item => item.innerText.trim());
  seen.before = shown("article").map(step => step.className);
  all("nav .refuted")[0].click();
  seen.after = shown("article").map(step => step.className);
  document.body.textContent = JSON.stringify(seen);
}</script>"""


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium on PATH")
@pytest.mark.parametrize("width", [360, 1200])
def test_in_a_browser(render, refuted, consequence, undecided, proved, tmp_path, width):
    place = replace(refuted.place, source_line=MARKUP + "x" * 100)
    marked = replace(undecided, latex=rf"\text{{{MARKUP}}}", message=MARKUP, place=place)
    findings = [refuted, consequence, marked, proved, Problem(MARKUP, MARKUP)]
    page, _, _ = render(HtmlReport, findings, name=MARKUP)
    harness = tmp_path / "harness.html"
    harness.write_text(HARNESS % (html.escape(page), width))
    flags = [
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--dump-dom",
    ]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        flags.append("--no-sandbox")
    command = ["chromium", *flags, f"--user-data-dir={tmp_path / 'profile'}", harness.as_uri()]
    dom = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120).stdout
    seen = json.loads(html.unescape(re.search(r"<body>(.*)</body>", dom, re.S)[1]))
    text = seen.pop("text")
    assert MARKUP in text and r"with \mathbb{E}[X^2] the step holds" in text
    assert seen == {
        "overflow": False,
        "stacked": True,
        "foreign": 0,
        "plots": 1,
        "folded": 0,
        "unfolded": ["linearity", "p is a probability"],
        "before": ["refuted", "open", "proved"],
        "after": ["refuted"],
    }
