"""For a refuted step, the small edit or the missing hypothesis that makes it hold.

symbols, algebra and gaps propose > bench screens > spelling rewrites the text > search confirms
"""

from derive.read.fixes.mistakes import with_fixes

__all__ = ["with_fixes"]
