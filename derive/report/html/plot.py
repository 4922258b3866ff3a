"""The coordinates of a plot of a Monte Carlo estimate against the number of draws."""

from __future__ import annotations

import math
from dataclasses import dataclass

from derive.results import MonteCarlo

# The drawing area, inside the picture of 360 by 130 that the template sets.
LEFT, RIGHT, TOP, BOTTOM = 58, 350, 8, 108


@dataclass(frozen=True)
class Plot:
    """`band` and `line` are SVG points. A tick is a coordinate and its label."""

    band: str
    line: str
    last: tuple[float, float]
    exact: float
    draw_ticks: list[tuple[float, str]]
    value_ticks: list[tuple[float, str]]


def plot(sampled: MonteCarlo) -> Plot | None:
    """The band is as wide as the reported interval, drawn around the exact value."""
    trace = [point for point in sampled.trace if point[0] > 0 and all(map(math.isfinite, point))]
    if len(trace) < 2 or trace[0][0] >= trace[-1][0]:
        return None
    exact, (low, high) = sampled.exact, sampled.interval
    errors = (high - low) / 2 / sampled.standard_error if sampled.standard_error else 0.0
    reach = max(max(errors * error, abs(estimate - exact)) for _, estimate, error in trace)
    if not math.isfinite(reach + errors + exact):
        return None
    reach = max(reach, abs(exact) * 1e-3) or 1.0
    first, last = math.log10(trace[0][0]), math.log10(trace[-1][0])

    def x(draws: float) -> float:
        return round(LEFT + (RIGHT - LEFT) * (math.log10(draws) - first) / (last - first), 1)

    def y(value: float) -> float:
        return round((TOP + BOTTOM) / 2 - (BOTTOM - TOP) / 2 * (value - exact) / reach, 1)

    upper = [f"{x(draws)},{y(exact + errors * error)}" for draws, _, error in trace]
    lower = [f"{x(draws)},{y(exact - errors * error)}" for draws, _, error in trace]
    powers = range(math.ceil(first), math.floor(last) + 1)
    return Plot(
        band=" ".join(upper + lower[::-1]),
        line=" ".join(f"{x(draws)},{y(estimate)}" for draws, estimate, _ in trace),
        last=(x(trace[-1][0]), y(trace[-1][1])),
        exact=y(exact),
        draw_ticks=[(x(10**power), _power_of_ten(power)) for power in powers],
        value_ticks=[(y(value), f"{value:.4g}") for value in (exact - reach, exact, exact + reach)],
    )


def _power_of_ten(power: int) -> str:
    return f"{10 ** (power % 3)}{' kMGT'[power // 3]}".strip()
