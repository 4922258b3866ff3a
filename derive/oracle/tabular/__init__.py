"""Exact answers for small decision processes, and the checks of estimators built on them."""

from derive.oracle.tabular.mdp import MDP

__all__ = ["MDP"]
