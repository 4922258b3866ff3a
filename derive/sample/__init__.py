"""Monte Carlo: the one sampler, and the sampled witness of a step."""

from derive.sample.witness import monte_carlo

__all__ = ["monte_carlo"]
