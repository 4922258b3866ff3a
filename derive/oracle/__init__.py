"""Tests for implementations of reinforcement learning, judged by the verified formulas."""

from derive.oracle.checking import check
from derive.oracle.errors import Mismatch
from derive.oracle.tabular import MDP, check_mean, check_unbiased

__all__ = ["MDP", "Mismatch", "check", "check_mean", "check_unbiased"]
