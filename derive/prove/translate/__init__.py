"""From terms to normal forms.

Whatever a term needs in order to be defined is assumed, until the binder or the case that it
stands in ends. A term that no rule takes apart becomes an atom of kind `opaque`.
"""

from derive.prove.translate import arithmetic, averages, binders, calculus  # noqa: F401
from derive.prove.translate.conditions import SIGNS, condition
from derive.prove.translate.translator import MayBeUndefined, Translator, assume_with_factors

__all__ = ["SIGNS", "MayBeUndefined", "Translator", "assume_with_factors", "condition"]
