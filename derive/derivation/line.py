"""One line of a derivation, and the forms that it can be taken to."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

import sympy

from derive.results import Verdict
from derive.terms import Step
from derive.terms.latex import latex, readable, side


@dataclass(frozen=True)
class Line(Step):
    """A step of a derivation, with the reason for it."""

    reason: str = ""
    label: str = ""
    # "refuted" for a recorded mistake, and "given" for a definition.
    expected: Verdict | None = None
    # Whether it goes on from the line before, in one chain.
    continues: bool = False

    def latex(self) -> str:
        if self.expected == "given":
            return f"{side(self.left)} := {side(self.right)}"
        return latex(self)

    def sympy(self) -> sympy.Rel:
        """The relation between the plain SymPy forms of the two sides, left undecided."""
        sign = "==" if self.relation in ("=", "~") else self.relation
        return sympy.Rel(sympy.sympify(self.left), sympy.sympify(self.right), sign, evaluate=False)

    def numpy(self, side: Literal["left", "right"] = "right") -> Callable[..., Any]:
        """One side as a function of its symbols, which are its keyword arguments."""
        from derive.derivation.numpy_form import to_numpy

        return to_numpy({"left": self.left, "right": self.right}[side])

    def __str__(self) -> str:
        return readable(self.latex())

    def _repr_latex_(self) -> str:
        return f"$${self.latex()}$$"
