"""One verdict from the three witnesses: numbers, a proof, and sampling."""

from derive.judge.verdict import judge

__all__ = ["judge"]
