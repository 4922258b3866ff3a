"""A quantity with its conventions settled: the cases to try, and the answer to each."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
from flint import arb

from derive.oracle.compare import Expected
from derive.oracle.errors import unknown
from derive.oracle.formula import BLUR, Formula
from derive.oracle.precision import Precision
from derive.oracle.quantity import Case, Input, Quantity

# The views that show an optional input, and so ask for it too.
_SHOWN_BY = {"token_mask": "mask", "low": "scale", "high": "scale"}


@dataclass(frozen=True)
class Trial:
    """`pins` hold inputs at one value. `wrong` and `misreading` put a mistake in the reference."""

    quantity: Quantity
    precision: Precision
    conventions: Mapping[str, Any]
    pins: Mapping[str, Any] = field(default_factory=dict)
    wrong: Formula | None = None
    misreading: str = ""

    @classmethod
    def of(
        cls,
        quantity: Quantity,
        precision: Precision,
        options: Mapping[str, Any],
        wanted: Collection[str],
    ) -> Self:
        conventions = {name: each.choices[0] for name, each in quantity.conventions.items()}
        asked = {_SHOWN_BY.get(name, name) for name in wanted}
        unused = {n: x.neutral for n, x in quantity.inputs.items() if x.optional and n not in asked}
        pins = {**unused, **quantity.fixed}
        pinnable = [n for n, x in quantity.inputs.items() if not x.axes or x.neutral is not None]
        for name, value in options.items():
            if name in conventions:
                conventions[name] = quantity.conventions[name].accept(name, value)
            elif name in pinnable:
                pins[name] = _checked(name, replace(quantity.inputs[name], axes=""), value).item()
            else:
                raise unknown(f"convention of {quantity.name}", name, [*conventions, *pinnable])
        return cls(quantity, precision, conventions, pins)

    @property
    def formula(self) -> Formula:
        return self.wrong or self.quantity.formula(dict(self.conventions))

    def cases(self, seed: int) -> Iterator[Case]:
        seen = set()
        for drawn in self.quantity.cases(np.random.default_rng(seed), self.precision.eps):
            hidden = {} if "mask" in self.pins else drawn.get("under_mask", {})
            case = self.settle(drawn | hidden)
            if case is not None and (key := repr(self.plain(case))) not in seen:
                seen.add(key)
                yield case

    def settle(self, drawn: Case) -> Case | None:
        """The inputs pinned, rounded and made consistent, or None if they are not allowed."""
        sizes = axis_sizes(self.quantity, drawn)
        case = dict(self.conventions)
        for name, spec in self.quantity.inputs.items():
            value = self.pins.get(name, drawn.get(name, spec.neutral))
            if np.ndim(value) < len(spec.axes):
                value = np.broadcast_to(value, [sizes[axis] for axis in spec.axes])
            case[name] = self._cast(np.array(value, spec.kind))
            if not _is_within(spec, case[name]):
                return None
        repaired = self.quantity.repair(case)
        if repaired is None:
            return None
        return repaired | {name: self._cast(repaired[name]) for name in self.quantity.inputs}

    def replayed(self, inputs: Mapping[str, Any]) -> Case:
        """A case from inputs that the user wrote down."""
        specs = self.quantity.inputs
        if strange := [name for name in inputs if name not in specs]:
            raise unknown("input", strange[0], specs)
        needed = [n for n, spec in specs.items() if spec.neutral is None and n not in self.pins]
        if missing := [name for name in needed if name not in inputs]:
            raise ValueError(f"inputs lacks {', '.join(missing)}")
        given = {name: _checked(name, specs[name], value) for name, value in inputs.items()}
        pins = {name: value for name, value in self.pins.items() if name not in given}
        case = replace(self, pins=pins).settle(given)
        if case is None:
            raise ValueError(f"{self.quantity.name} is not defined at these inputs")
        return case

    def _cast(self, value: Any) -> Any:
        array = np.asarray(value)
        array = self.precision.round(array) if array.dtype.kind == "f" else array
        return array if array.ndim else array.item()

    def plain(self, case: Case) -> dict[str, Any]:
        return {name: np.asarray(case[name]).tolist() for name in self.quantity.inputs}

    def shown(self, case: Case, names: Collection[str]) -> Case:
        """These inputs, views and conventions, as the function gets them."""
        views = self.quantity.views
        found = {n: case[n] if n in case else self._cast(views[n](case)) for n in names}
        return {name: self._laid_out(value) for name, value in found.items()}

    def _laid_out(self, value: Any) -> Any:
        layout = self.conventions.get("layout")
        if not isinstance(value, np.ndarray) or layout in (None, "time_major"):
            return value
        return np.ascontiguousarray(value.T) if layout == "batch_major" else value[..., 0]

    def expected(self, case: Case) -> Expected | None:
        """None where the formula is undefined, or its value is too large for the format."""
        read = case | self.quantity.misreadings[self.misreading](case) if self.misreading else case
        balls = np.array(self.quantity.reference(self.formula, read), object)
        measured = np.array([_measure(ball) for ball in balls.flat]).reshape(*balls.shape, 2)
        values, terms = (self._laid_out(measured[..., which]) for which in (0, 1))
        if not (abs(values) < np.finfo(self.precision.storage).max).all():
            return None
        if check := self.quantity.special(case):
            return Expected(values, np.where(np.isinf(terms), np.inf, 0.0), check)
        terms = np.asarray(terms + abs(values) + self.quantity.scale(case))
        return Expected(values, terms, least_eps=self.quantity.least_eps(case))


def _measure(value: Any) -> tuple[float, float]:
    """The value, and the sum of the absolute terms in it."""
    if value is None:
        return 0.0, np.inf
    ball = arb(value)
    if not ball.is_finite():
        return np.nan, np.nan
    return 0.0 if ball.contains(0) else float(ball), float(ball.rad()) / BLUR


def axis_sizes(quantity: Quantity, case: Case) -> dict[str, int]:
    sizes: dict[str, int] = {}
    for name, spec in quantity.inputs.items():
        if name in case and np.ndim(case[name]) == len(spec.axes):
            for axis, size in zip(spec.axes, np.shape(case[name]), strict=True):
                if sizes.setdefault(axis, size) != size:
                    raise ValueError(f"the shape of {name} does not fit the other inputs")
    return sizes


def size(case: Case) -> int:
    return max(np.size(value) for value in case.values())


def _is_within(spec: Input, value: Any) -> bool:
    return bool(np.all((spec.least <= value) & (value <= spec.most)))


def _checked(name: str, spec: Input, value: Any) -> np.ndarray:
    form = f"an array with {len(spec.axes)} axes" if spec.axes else "one number"
    wanted = f"{name} must be {form} of type {spec.kind.__name__} in [{spec.least}, {spec.most}]"
    try:
        numbers = np.array(value, float)
    except (TypeError, ValueError):
        raise ValueError(wanted) from None
    is_fit = numbers.ndim == len(spec.axes) and numbers.size and _is_within(spec, numbers)
    if not (is_fit and np.array_equal(numbers, numbers.astype(spec.kind))):
        raise ValueError(wanted)
    return numbers.astype(spec.kind)
