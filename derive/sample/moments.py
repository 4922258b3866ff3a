"""Means and variances that are merged chunk by chunk."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Moments:
    """A summary of draws, which are numbers or arrays. `squares` sums the squared deviations."""

    samples: int = 0
    mean: Any = 0.0
    squares: Any = 0.0

    @staticmethod
    def of(draws: NDArray[np.float64]) -> Moments:
        """Summarise along the first axis."""
        if not len(draws):
            return Moments()
        mean = draws.mean(axis=0)
        return Moments(len(draws), mean, np.square(draws - mean).sum(axis=0))

    def __add__(self, other: Moments) -> Moments:
        samples = self.samples + other.samples
        share, gap = other.samples / max(samples, 1), other.mean - self.mean
        squares = self.squares + other.squares + gap * gap * self.samples * share
        return Moments(samples, self.mean + gap * share, squares)

    @property
    def variance(self) -> Any:
        """Of one draw. It is infinite until there are two."""
        return self.squares / (self.samples - 1) if self.samples > 1 else self.squares + np.inf

    @property
    def standard_error(self) -> Any:
        return np.sqrt(self.variance / max(self.samples, 1))

    def margin(self, span: Any, error_rate: float) -> Any:
        """How far the true mean can be, except with this probability, if draws lie within a span.

        This is the empirical Bernstein bound. Unlike the normal interval, it holds for rare events.
        """
        level = np.log(4 / error_rate)
        return np.sqrt(2 * level) * self.standard_error + 7 * span * level / (3 * self.samples - 3)
