"""Exact answers for small decision processes, and the checks of estimators built on them."""

from derive.oracle.tabular.mdp import MDP
from derive.oracle.tabular.mean import check_mean
from derive.oracle.tabular.unbiased import check_unbiased

__all__ = ["MDP", "check_mean", "check_unbiased"]
