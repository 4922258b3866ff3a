"""For a refuted step, the small edit or the missing hypothesis that makes it hold.

symbols, sums, products and gaps propose > bench screens > spelling rewrites > search confirms
"""

from derive.read.fixes.mistakes import with_fixes

__all__ = ["with_fixes"]
