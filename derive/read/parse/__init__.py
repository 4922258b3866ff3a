"""From the LaTeX of one formula to its chains of syntax trees.

tokens > macros > scan > brackets and bars > layout > grammar
"""

from derive.read.parse.formula import parse
from derive.read.parse.macros import Macros
from derive.read.parse.printing import show

__all__ = ["Macros", "parse", "show"]
