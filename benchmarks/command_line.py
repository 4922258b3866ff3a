"""Whole runs of the command line, beside importing SymPy and NumPy and beside one another."""

import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from timing import Row, show, side_by_side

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


def python(*arguments: object) -> Callable[[], object]:
    command = [sys.executable, *map(str, arguments)]
    return lambda: subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


def document(path: Path, steps: int) -> Path:
    path.write_text("".join(SECTION.replace("@", str(n + 2)) for n in range(steps // 10)))
    return path


def measure() -> Iterator[Row]:
    imports, name = python("-c", "import sympy, numpy"), "`import sympy, numpy`"
    check = ("-m", "derive", "check", "--strict")
    everything = python("-m", "derive", "all")
    yield Row("Cold `derive all`", name, *side_by_side(everything, imports, 2), 1 / 10)
    with tempfile.TemporaryDirectory() as folder:
        usual = python(*check, document(Path(folder, "usual.md"), 100))
        long = python(*check, document(Path(folder, "long.md"), 1000))
        yield Row("`derive check`, 100 steps", name, *side_by_side(usual, imports, 3), 1 / 6)
        yield Row("`derive check`, 1,000 steps", "100 steps", *side_by_side(long, usual, 1), 1 / 12)
        files = [document(Path(folder, f"{number}.md"), 100) for number in range(8)]
        parallel, serial = python(*check, *files), python(*check, "--jobs", 1, *files)
        yield Row("Eight files on all cores", "`--jobs 1`", *side_by_side(parallel, serial, 2), 1)


if __name__ == "__main__":
    show(measure())
