"""Whole runs of the command line, beside importing SymPy and NumPy and beside one another."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.timing import Row, python
from derive import library

ROUNDS = 5
IMPORTS = "import sympy, numpy"

# Ten steps. The numbers change from section to section, so no verdict can be reused.
SECTION = r"""
# Section @

$$
\begin{aligned}
(x + @)^2 - x^2 &= x^2 + 2 \cdot @ x + @^2 - x^2 \\
&= @ (2x + @)
\end{aligned}
$$

$$\frac{d}{dx} e^{@ x} x = @ e^{@ x} x + e^{@ x} = e^{@ x} (@ x + 1)$$

Let $X$ be a random variable.

$$
\begin{aligned}
\mathbb{E}[(X - @)^2] &= \mathbb{E}[X^2 - 2 \cdot @ X + @^2] \\
&= \mathbb{E}[X^2] - 2 \cdot @ \mathbb{E}[X] + @^2
\end{aligned}
$$

For a policy $\pi_\theta$,

$$
\begin{aligned}
\nabla_\theta \sum_a \pi_\theta(a|s) (r(s,a) + @)
&= \sum_a \nabla_\theta \pi_\theta(a|s) (r(s,a) + @) \\
&= \sum_a \pi_\theta(a|s) \nabla_\theta \log \pi_\theta(a|s) (r(s,a) + @) \\
&= \mathbb{E}_{a \sim \pi_\theta(\cdot|s)} [\nabla_\theta \log \pi_\theta(a|s) (r(s,a) + @)] \\
&= \mathbb{E}_{a \sim \pi_\theta(\cdot|s)} [\nabla_\theta \log \pi_\theta(a|s) r(s,a)]
\end{aligned}
$$
"""


def document(path: Path, steps: int) -> Path:
    path.write_text("".join(SECTION.replace("@", str(n + 2)) for n in range(steps // 10)))
    return path


def measure() -> Iterator[Row]:
    names = library.names()
    foundations = names[: names.index("policy-gradient") + 1]
    with tempfile.TemporaryDirectory() as folder:
        check = ("-m", "derive", "check", "--strict")
        commands = {
            "imports": ("-c", IMPORTS),
            "help": ("-m", "derive", "--help"),
            "foundations": ("-m", "derive", "show", *foundations),
            "all": ("-m", "derive", "all"),
            "usual": (*check, document(Path(folder, "usual.md"), 100)),
            "long": (*check, document(Path(folder, "long.md"), 1000)),
        }
        rounds = [[python(*each).seconds for each in commands.values()] for _ in range(ROUNDS)]
    best = dict(zip(commands, map(min, zip(*rounds, strict=True)), strict=True))

    for work, name, limit in (
        ("`derive --help`", "help", 1),
        (f"Cold `derive show`, the {len(foundations)} foundations", "foundations", 8),
        (f"Cold `derive all`, {len(names)} derivations", "all", 10),
        ("`derive check`, 100 steps", "usual", 6),
    ):
        yield Row(work, f"`{IMPORTS}`", best[name], best["imports"], within=limit)
    yield Row("`derive check`, 1,000 steps", "100 steps", best["long"], best["usual"], within=12)
    peak = python(*commands["all"], "--jobs", 1).megabytes
    yield Row("`derive all --jobs 1`, peak memory", "a budget", peak, 300, unit="MB")
