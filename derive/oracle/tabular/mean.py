"""Whether a function that does its own sampling has the right mean."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from derive.oracle.calling import Caller
from derive.oracle.tabular import entries
from derive.oracle.tabular.calls import EstimatorMismatch, answer
from derive.oracle.tabular.entries import Table
from derive.sample.chunks import CHUNK, generator
from derive.sample.moments import Moments

_FIRST_LOOK = 1024


@dataclass(frozen=True)
class MeanEstimate:
    """The true mean is within `margin` of `mean`, except at the stated error rate."""

    verdict: Literal["within tolerance", "biased", "inconclusive"]
    samples: int
    mean: Any
    standard_error: Any
    margin: Any


def check_mean(
    sampler: Callable[..., Any],
    expected: ArrayLike,
    tolerance: float,
    *,
    error_rate: float = 1e-6,
    max_samples: int | None = None,
    bounds: tuple[float, float] | None = None,
    seed: int = 0,
) -> MeanEstimate:
    """Assert that the mean of the sampler's draws is within an absolute tolerance of `expected`.

    The sampler may ask for `rng` or `seed`. If it asks for `samples`, it returns that many draws
    along a first axis, and otherwise one. The error rate is guaranteed if `bounds` hold for every
    draw. Without them, the range of the draws so far stands in.
    """
    __tracebackhide__ = True
    expected = entries.table("expected", expected)
    entries.require(np.isfinite(expected), "expected", expected, "is {}, not finite")
    if not (0 < tolerance < math.inf and 0 < error_rate < 1 and expected.size):
        raise ValueError("give a value to expect, a positive tolerance and an error rate in (0, 1)")
    draws = _Draws(sampler, expected.shape, bounds, entries.count("seed", seed, 0))
    if max_samples is None:
        max_samples = 1_000_000 if draws.is_batched else 100_000
    max_samples = entries.count("max_samples", max_samples, 2)

    # The error rate is shared by every entry and every look at the draws.
    doublings = (max_samples // _FIRST_LOOK).bit_length()
    looks = sorted({max_samples, *(_FIRST_LOOK << k for k in range(doublings))})
    share = error_rate / len(looks) / expected.size
    for look in looks:
        total = draws.until(look)
        gap, margin = abs(total.mean - expected), total.margin(draws.high - draws.low, share)
        found = total.samples, total.mean, total.standard_error, margin
        is_biased = np.any(gap - margin > tolerance)
        # Without bounds, a rare and large draw could still close a gap, or show that draws vary.
        is_final = bounds is not None or look == max_samples
        if np.all(gap + margin <= tolerance) and (is_final or np.all(draws.high > draws.low)):
            return MeanEstimate("within tolerance", *found)
        if is_biased and is_final:
            break

    report = MeanEstimate("biased" if is_biased else "inconclusive", *found)
    at = np.unravel_index(np.argmax(gap - margin if is_biased else gap + margin), expected.shape)
    entry = f" of entry {list(map(int, at))}" if at else ""
    advice = "" if is_biased else "; raise max_samples or the tolerance"
    raise EstimatorMismatch(
        f"{report.verdict}: the mean{entry} is {total.mean[at]:.6g} ± {margin[at]:.2g}"
        f" ({total.samples:,} draws, error rate {error_rate:g}),"
        f" and should be {expected[at]:.6g} ± {tolerance:g}{advice}",
        report.verdict,
        report,
    )


class _Draws:
    """Runs the sampler on one thread, since a black box need not be safe on several."""

    def __init__(
        self, sampler: Callable[..., Any], shape: tuple[int, ...], bounds: Any, seed: int
    ) -> None:
        self._sampler = Caller(sampler, ("rng", "seed", "samples"))
        self._shape, self._seed, self._total = shape, seed, Moments()
        self.is_batched, self._is_bounded = "samples" in self._sampler.wanted, bounds is not None
        self.low, self.high = np.inf, -np.inf
        if self._is_bounded:
            self.low, self.high = entries.table("bounds", bounds, (2,))
            if not -np.inf < self.low < self.high < np.inf:
                raise ValueError(f"bounds is {bounds!r}, but must be finite and in order")

    def until(self, samples: int) -> Moments:
        while missing := samples - self._total.samples:
            draws = self._batch(min(missing, max(1, CHUNK // math.prod(self._shape)))).astype(float)
            low, high = draws.min(axis=0), draws.max(axis=0)
            if self._is_bounded and np.any((low < self.low) | (high > self.high)):
                message = f"out of bounds: draws go from {low.min()} to {high.max()}"
                raise EstimatorMismatch(message, "out of bounds")
            self.low, self.high = np.minimum(self.low, low), np.maximum(self.high, high)
            self._total += Moments.of(draws)
        return self._total

    def _batch(self, size: int) -> Table:
        rng = generator([self._seed], self._total.samples)
        # 32 bits suit every library's seeding.
        seeds = rng.integers(2**32, size=size).tolist()
        if self.is_batched:
            inputs = {"rng": rng, "seed": seeds[0], "samples": size}
            return answer(self._sampler, inputs, (size, *self._shape))
        return np.array(
            [answer(self._sampler, {"rng": rng, "seed": seed}, self._shape) for seed in seeds]
        )
