"""Statements that once misled the numbers. The prover is kept out, so it can hide nothing."""

import pytest

import derive
from derive.judge import verdict

UNIFORM = r"Let $U \sim \mathrm{Uniform}(0,1)$."
NORMAL = r"Let $X \sim \mathcal{N}(0,1)$."
COUNT = "Let $n$ be a positive integer."

TRUE = [
    r"\frac{1}{1+e^{-x}} \left(1 - \frac{1}{1+e^{-x}}\right) > 0",
    r"\tanh x < 1",
    r"\operatorname{sign}(1 - \tanh x) = 1",
    r"\frac{d}{dx} x|x| = 2|x|",
    r"\frac{d}{dx} e^{e^x} = e^x e^{e^x}",
    r"\frac{d^2}{dx^2} \sqrt{1+x^2} > 0",
    r"\log((1/3)^{10^9} (1 - 1/3)) = 10^9 \log(1/3) + \log(2/3)",
    r"\binom{-1}{3} = -1",
    r"\sum_{k=1}^{\infty} \frac{1}{k} = \infty",
    r"\sum_{k=1}^{\infty} \frac{1}{k^2} < \infty",
    r"\sum_{k=0}^{\infty} 0.999^k = 1000",
    r"\sum_{k=0}^{\infty} \frac{100^k}{k!} = e^{100}",
    r"\sum_{k=0}^{\infty} \lfloor k/10 \rfloor 2^{-k} = \frac{2}{1023}",
    r"\sum_{k=0}^{\infty} k(k-1)(k-2)(k-3)(k-4) 2^{-k} = 240",
    r"\sum_{k=0}^{\infty} |k - 20| 2^{-k} = 38 + 2^{-18}",
    r"\sum_{k=0}^{\infty} \frac{\min(2^k, 1000)}{3^k} = 3 - 3 (2/3)^{10} + 1500 \cdot 3^{-10}",
    r"\sum_{k=0}^{\infty} \binom{k}{150} 2^{-k} = 2",
    r"\sum_{k=0}^{\infty} \left(\frac{e^{-1}}{k!} + \frac{e^{-200} 200^k}{k!}\right) = 2",
    r"\sum_{k=-\infty}^{\infty} 2^{-|k|} = 3",
    r"\lim_{n\to\infty} \frac{\ln n}{\sqrt{n}} = 0",
    r"\lim_{n\to\infty} \frac{(-1)^n}{n} = 0",
    r"\lim_{x\to 0^+} \ln x = -\infty",
    r"\lim_{x\to 0} \frac{\cos x - 1 + x^2/2}{x^4} = \frac{1}{24}",
    r"\int_{-\infty}^\infty (e^{-x^2} + e^{-(x-1000)^2}) dx = 2\sqrt{\pi}",
    r"\int_0^1 \max(0, 10^{-6} - (x-0.3)^2) dx = \frac{4}{3} \cdot 10^{-9}",
    r"\int_0^{2\pi} |\sin x| dx = 4",
    r"\int_{\infty}^{-\infty} e^{-x^2} dx = -\sqrt{\pi}",
    r"\int_0^1 \int_0^y x \, dx \, dy = \frac{1}{6}",
    (UNIFORM, r"\mathbb{E}[-\ln U] = 1"),
    (UNIFORM, r"\mathbb{E}[U^{-1/2}] = 2"),
    (UNIFORM, r"P(0.3 < U < 0.301) = 0.001"),
    (UNIFORM, r"P(\sin(3U) > 0.999999) \approx 0.00094"),
    (UNIFORM, r"\mathbb{E}[U \mid U > 1/2] = \frac{3}{4}"),
    (UNIFORM + r" Let $V \sim \mathrm{Uniform}(0,1)$ be independent.", r"P(U < V) = \frac{1}{2}"),
    (
        UNIFORM + r" Let $K \sim \mathrm{Bernoulli}(0.5)$ be independent.",
        r"\mathrm{Var}(K+U) = \frac{1}{3}",
    ),
    (
        r"Let $X \sim \mathrm{Exp}(1)$ and $Y \sim \mathrm{Exp}(2)$ be independent.",
        r"P(X < Y) = \frac{1}{3}",
    ),
    (NORMAL, r"\mathbb{E}[|X|] = \sqrt{2/\pi}"),
    (NORMAL, r"P(|X| < 1.96) \approx 0.95"),
    (r"Let $X \sim \mathcal{N}(100,1)$.", r"\mathrm{Var}(X) = 1"),
    (r"Let $X \sim \mathrm{Geometric}(0.2)$.", r"P(X > 200) = 0.8^{200}"),
]
FALSE = [
    r"e^x > 1 + x",
    r"\sqrt{2}\sqrt{2} < 2",
    r"x^4 - 3x + 2 \ge 0",
    r"(x+y+z)^2 \le 2.9 (x^2+y^2+z^2)",
    r"\sum_{k=1}^{\infty} \frac{1}{k^2} = \infty",
    r"\lim_{x\to \infty} \frac{x^2}{x+1} = 1",
    r"\int_0^1 \int_0^y x \, dx \, dy = \frac{1}{3}",
    ("Let $0<p<1$.", r"p(1-p) < \frac{1}{4}"),
    ("Let $n$ be an integer with $n \\ge 5$.", r"1000 n \ge n^2"),
    (r"For every finite MDP with $0<\gamma<1$:", r"q_*(s,a) \ge v_\pi(s)"),
    (COUNT, r"n! \le 10^n"),
    (COUNT, r"\sum_{k=1}^n \frac{1}{k} \le 3"),
    (NORMAL, r"P(|X| < 1) \approx 0.95"),
    ("Let $p$ be a distribution.", r"\sum_x p(x)^2 \ge \frac{1}{3}"),
    (
        "Let $X$ and $Y$ be random variables.",
        r"\mathrm{Cov}(X,Y)^2 \le \frac{1}{2} \mathrm{Var}(X) \mathrm{Var}(Y)",
    ),
]
BEYOND_THE_NUMBERS = [
    r"1 + 2^{-1000} > 1",
    r"1 + e^{-1000} = 1",
    r"\tanh(200) = 1",
    r"\lfloor 1 - e^{-1000} \rfloor = 0",
    r"\frac{d}{dx} x^3 > 0",
    r"x^2 - 2 \ne 0",
    r"\sum_{k=0}^{\infty} (-1)^k (1 + 2^{-k}) = \frac{7}{6}",
    r"\sum_{k=0}^{\infty} (2^{-k} + 10^{-6} \cdot 1.01^k) = 2 - 10^{-4}",
    r"\lim_{n\to\infty} (-1)^n n = -\infty",
    r"\lim_{x\to\infty} \sin(\pi x) = 0",
    r"\lim_{x\to\infty} \frac{x}{x + 10^{40}} = 1",
    r"\lim_{x\to\infty} \frac{(\ln x)^{100}}{x} = 0",
    r"\int_0^1 \sum_{k=1}^{3} \mathbb{1}[|x - k/7| < 0.0001] dx = 0.0006",
    r"\int_0^{10^{60}} e^{-x} dx = 1",
    (NORMAL, r"P(X < 20) < 1"),
    (r"Let $X \sim \mathrm{Poisson}(2)$.", r"P(X = 600) > 0"),
]


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize(
    ("statement", "expected"),
    [(statement, "tested") for statement in TRUE]
    + [(statement, "refuted") for statement in FALSE]
    + [(statement, "open") for statement in BEYOND_THE_NUMBERS],
    ids=str,
)
def test_the_numbers_alone_give_the_verdict(statement, expected, monkeypatch):
    monkeypatch.setattr(verdict, "prove", lambda step, lemmas: None)
    prose, formula = ("", statement) if isinstance(statement, str) else statement
    result = derive.check(f"{prose}\n\n<!-- derive: claim -->\n$$\n{formula}\n$$")[-1]
    assert result.verdict == expected, result.message
    assert result.step is not None
