"""A derivation as a section of a LaTeX document."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from derive.derivation import Derivation


def section(derivation: Derivation) -> str:
    displays = [rf"\[ {line.latex()} \]" for line in derivation.lines]
    return "\n".join([rf"\section{{{derivation.title}}}", *displays])
