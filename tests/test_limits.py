"""Hostile input ends in a verdict or a refusal, and costs its neighbours nothing."""

import json
import resource
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from flint import ctx

import derive

LETTERS = "abcfghjklmnpqrsuvwyz"
NEXT = "\n$$\n\n$$\n"


def nested(operator, depth, body):
    return "".join(operator.replace("#", letter) for letter in LETTERS[:depth]) + body


# Each formula, with the verdicts that would be right for it.
UNDECIDED, TRUE, FALSE = {"open"}, {"open", "tested", "proved"}, {"open", "refuted"}
HOSTILE = {
    "tower": (r"9^{9^{9^9}} = 1", FALSE),
    "macro that calls itself": (r"\newcommand{\again}{\again\again} \again = 1", UNDECIDED),
    "brackets": ("(" * 10_000 + "x" + ")" * 10_000 + " = x", TRUE),
    "long sum": (r"\sum_{k=1}^{10^{12}} k = 5", FALSE),
    "nested sums": (nested(r"\sum_{#=1}^{10} ", 20, "1 = 10^{20}"), TRUE),
    "hard integral": (r"\int_0^1 \frac{\sin(x^x) e^{\tan x}}{\sqrt{1+x^5}} dx = 5", FALSE),
    "factorial": (r"(10^{12})! = 5", FALSE),
    "binomial": (r"\binom{10^{100}}{10^{50}} = 5", FALSE),
    "huge angles": (r"\sum_{k=1}^{19000} \sin(2^{60000} k) = 30000", FALSE),
    "high derivative": (r"\frac{d^{1000}}{dx^{1000}} e^x = e^x", TRUE),
    "nested derivatives": (r"\frac{d}{dx}" * 25 + " e^x = e^x", TRUE),
    "nested integrals": (r"\int_0^1" * 6 + r" abcfgh \,da\,db\,dc\,df\,dg\,dh = 1/64", TRUE),
    "nested limits": (nested(r"\lim_{# \to 0} ", 15, f"({'+'.join(LETTERS[:15])}) = 0"), TRUE),
    "nested variances": (r"\mathrm{Var}(X + " * 25 + "X" + ")" * 25 + r" \ge 0", TRUE),
    "nested functions": (r"\sigma(" * 28 + "x" + ")" * 28 + " < 1", TRUE),
    "repeated squaring": (
        rf"f(x) := x \cdot x{NEXT}\sum_{{s \in \{{2,3\}}}} " + "f(" * 28 + "s" + ")" * 28 + " > 1",
        TRUE,
    ),
    "doubling definitions": (
        NEXT.join(["u_{0} := 3", *(f"u_{{{i + 1}}} := u_{{{i}}} + u_{{{i}}}" for i in range(60))])
        + f"{NEXT}u_{{60}} / 3 = 2^{{60}}",
        TRUE,
    ),
    "many terms": ("+".join(["x"] * 5000) + " = 5000 x", TRUE),
    "matrix power": (
        r"\begin{pmatrix}1&1\\1&0\end{pmatrix}^{1000000000} = \begin{pmatrix}1&1\\1&0\end{pmatrix}",
        FALSE,
    ),
}


def between_neighbours(formula):
    return f"$$\n1 + 1 = 2{NEXT}{formula}{NEXT}2 + 2 = 5\n$$\n"


def capped():
    resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))
    # Far more than is needed. It only turns a hang into a failure.
    resource.setrlimit(resource.RLIMIT_CPU, (120, 120))


@pytest.mark.skipif(sys.platform != "linux", reason="the cap on memory needs Linux")
def test_hostile_files_are_checked_in_2_gigabytes(tmp_path):
    for name, (formula, _) in HOSTILE.items():
        (tmp_path / f"{name}.md").write_text(between_neighbours(formula))
    (tmp_path / "loop.tex").write_text(r"\[ 1 + 1 = 2 \] \input{loop} \[ 2 + 2 = 5 \]")
    command = [sys.executable, "-m", "derive", "check", "--format", "json", "-j", "1", tmp_path]
    done = subprocess.run(command, capture_output=True, text=True, preexec_fn=capped)
    assert (done.returncode, done.stderr) == (1, "")
    steps = list(map(json.loads, done.stdout.splitlines()))

    def verdicts(name):
        return [step["verdict"] for step in steps if step["file"] == str(tmp_path / name)]

    assert verdicts("loop.tex") == ["proved", "refuted"]
    for name, (_, right) in HOSTILE.items():
        first, *_, hostile, last = verdicts(f"{name}.md")
        assert (first, last) == ("proved", "refuted"), name
        assert hostile in right, name


def findings(text):
    return [replace(result, step=None) for result in derive.check(text)]


def test_threads_find_what_one_call_at_a_time_finds():
    ordinary = [
        r"\sum_{k=1}^{\infty} \frac{1}{k^2} = \frac{\pi^2}{6}",
        r"\int_0^1 \ln x \, dx = 1",
        r"\mathbb{E}[X^2] = \mathbb{E}[X]^2",
        r"V^\pi(s) = \sum_a \pi(a \mid s) Q^\pi(s, a)",
        r"\tanh x < 1",
    ]
    hostile = [HOSTILE[name][0] for name in ("tower", "brackets", "long sum", "nested limits")]
    texts = [between_neighbours(formula) for formula in ordinary + hostile]
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-4)
    try:
        with ThreadPoolExecutor(4) as pool:
            together = list(pool.map(findings, texts))
    finally:
        sys.setswitchinterval(interval)
    assert together == list(map(findings, texts))


def test_a_precision_that_other_code_lowered_is_raised_again():
    ctx.prec = 53
    assert derive.check(r"$$ \sqrt{2} = \sqrt{2} + 10^{-40} $$")[0].verdict == "refuted"
