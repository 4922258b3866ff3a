"""What the oracle knows about a quantity."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from numbers import Real
from typing import Any

import numpy as np

from derive.oracle.errors import unknown
from derive.oracle.formula import Formula

# Inputs by name, together with the conventions in force.
Case = dict[str, Any]


@dataclass(frozen=True)
class Input:
    """`axes` has one letter an axis. `simple` lists the values to shrink to, simplest first.

    An input with a `neutral` value has no effect at that value. If it is also `optional`, it stays
    there unless the function asks for it. `indexes` is the axis that its entries point into.
    """

    axes: str = ""
    kind: type = float
    simple: tuple[Any, ...] = (0, 1)
    least: float = -np.inf
    most: float = np.inf
    neutral: Any = None
    optional: bool = False
    indexes: str = ""


@dataclass(frozen=True)
class Convention:
    """The first choice is the default. With `least`, any number from there up is allowed too."""

    choices: tuple[Any, ...]
    least: float | None = None

    def accept(self, name: str, value: Any) -> Any:
        value = None if value == "none" else value
        if value in self.choices:
            return self.choices[self.choices.index(value)]
        if self.least is None:
            raise unknown(f"choice of {name}", value, self.choices)
        if not (isinstance(value, Real) and self.least <= float(value) < np.inf):
            raise ValueError(f"{name} must be a number from {self.least:g} up, not {value!r}")
        return float(value)


@dataclass(frozen=True)
class Quantity:
    """`reference` evaluates a formula at a case, giving nested lists with None where any finite
    answer will do. `cases` makes edge cases and then random ones, given the format's epsilon;
    a case's `under_mask` replaces some of its inputs if the function takes the mask."""

    name: str
    inputs: Mapping[str, Input]
    formula: Callable[[Case], Formula]
    reference: Callable[[Formula, Case], Any]
    cases: Callable[[np.random.Generator, float], Iterable[Case]]
    # How the formula's symbols are read.
    note: str = ""
    conventions: Mapping[str, Convention] = field(default_factory=dict)
    # Other forms of the inputs.
    views: Mapping[str, Callable[[Case], Any]] = field(default_factory=dict)
    # Restores what must hold between the inputs, or gives None for a case that is not allowed.
    repair: Callable[[Case], Case | None] = lambda case: case
    # Known mistakes that amount to using other inputs. The rest are recorded in the derivation.
    misreadings: Mapping[str, Callable[[Case], Case]] = field(default_factory=dict)
    # The size of the terms that right code may cancel, besides those of the formula.
    scale: Callable[[Case], float] = lambda case: 1.0
    # The finest epsilon that right code is held to.
    least_eps: Callable[[Case], float] = lambda case: 0.0
    # The name of the check, if this case must come out right however ill-conditioned it is.
    special: Callable[[Case], str | None] = lambda case: None
    fixed: Mapping[str, Any] = field(default_factory=dict)
    shrinks: bool = True
