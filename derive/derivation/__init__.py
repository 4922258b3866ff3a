"""Write a derivation in Python, check it, and take its steps to LaTeX, SymPy or NumPy."""

from derive.derivation.line import Line
from derive.derivation.page import Derivation

__all__ = ["Derivation", "Line"]
