"""Arrays with named axes: one axis for each bound variable or random variable in play."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, NoReturn

import numpy as np

from derive.evaluate.errors import TooMuchWork, Undefined

MAX_ELEMENTS = 300_000
# NumPy allows a ufunc 64 operands, with its output.
MAX_OPERANDS = 63

# A number, a Row or a Tensor of them.
Value = Any


@dataclass(frozen=True)
class Row:
    """A tuple as a single value, which NumPy will not take apart."""

    items: tuple[Value, ...]

    @cached_property
    def key(self) -> Row:
        return Row(tuple(map(key, self.items)))

    def _refuse(self, *_: Value) -> NoReturn:
        raise Undefined("a list is not a number")

    __neg__ = __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = _refuse
    __lt__ = __gt__ = _refuse


def key(value: Value) -> Any:
    """A hashable stand-in for a number, the same however the number was computed."""
    return value if type(value) is int else value.key if type(value) is Row else float(value)


class Tensor:
    """`axes` are in increasing order, so that aligning two tensors never transposes."""

    __slots__ = ("axes", "data")
    __array_ufunc__ = None

    def __init__(self, axes: tuple[int, ...], data: np.ndarray) -> None:
        self.axes, self.data = axes, data

    def __add__(self, other: Value) -> Value:
        return combine(np.add, self, other)

    def __mul__(self, other: Value) -> Value:
        return combine(np.multiply, self, other)

    def __sub__(self, other: Value) -> Value:
        return combine(np.subtract, self, other)

    def __rsub__(self, other: Value) -> Value:
        return combine(np.subtract, other, self)

    def __neg__(self) -> Tensor:
        return Tensor(self.axes, -self.data)

    __radd__, __rmul__ = __add__, __mul__


@lru_cache(maxsize=20_000)
def _layout(
    tensors: tuple[tuple[tuple[int, ...], tuple[int, ...]], ...],
) -> tuple[tuple[int, ...], list[tuple[int, ...]]]:
    sizes = [dict(zip(axes, shape, strict=True)) for axes, shape in tensors]
    joint = {axis: size for own in sizes for axis, size in own.items()}
    drawn = max(joint.values())
    if math.prod(joint.values()) > max(MAX_ELEMENTS, 64 * drawn):
        raise TooMuchWork
    axes = tuple(sorted(joint))
    return axes, [tuple(own.get(axis, 1) for axis in axes) for own in sizes]


def combine(function: Callable[..., Any], *values: Value) -> Value:
    """Apply a broadcasting function to values, with equal axes lined up."""
    if len(values) == 2:  # By far the most common case.
        x, y = values
        if type(x) is not Tensor:
            return Tensor(y.axes, function(x, y.data)) if type(y) is Tensor else function(x, y)
        if type(y) is not Tensor:
            return Tensor(x.axes, function(x.data, y))
        if x.axes == y.axes:
            return Tensor(x.axes, function(x.data, y.data))
        axes, (left, right) = _layout(((x.axes, x.data.shape), (y.axes, y.data.shape)))
        return Tensor(axes, function(x.data.reshape(left), y.data.reshape(right)))
    tensors = tuple([(v.axes, v.data.shape) for v in values if type(v) is Tensor])
    if not tensors:
        return function(*values)
    axes, shapes = _layout(tensors)
    shape = iter(shapes)
    arrays = [v.data.reshape(next(shape)) if type(v) is Tensor else v for v in values]
    return Tensor(axes, function(*arrays))


def elementwise(function: Callable[..., Any], *values: Value) -> Value:
    """Apply a function of single values to every element."""
    for value in values:
        if type(value) is Tensor:
            if len(values) > MAX_OPERANDS:
                raise TooMuchWork
            # NumPy would warn of every NaN that the function meets.
            with np.errstate(all="ignore"):
                return combine(np.frompyfunc(function, len(values), 1), *values)
    return function(*values)


def reduce(function: np.ufunc, value: Tensor, axes: Iterable[int]) -> Value:
    """Fold a tensor along some of its own axes."""
    data, kept = value.data, list(value.axes)
    for axis in axes:
        data = function.reduce(data, axis=kept.index(axis))
        kept.remove(axis)
    return Tensor(tuple(kept), data) if kept else data


def spread(value: Value, along: Tensor) -> Tensor:
    """The value, repeated if need be so that it has the axis of `along`."""
    if type(value) is Tensor and along.axes[-1] in value.axes:
        return value
    return combine(lambda x, y: np.broadcast_arrays(np.asarray(x, _kind(x, y)), y)[0], value, along)


def _kind(value: Value, beside: np.ndarray) -> type | None:
    return object if beside.dtype == object else None


def select(condition: Value, chosen: Value, other: Value) -> Value:
    """Where the condition is undefined, so is the result."""
    if type(condition) is Tensor and condition.data.dtype != object:
        return combine(lambda c, x, y: np.where(c != 0, x, y), condition, chosen, other)
    if type(condition) is int:
        return chosen if condition else other
    return elementwise(
        lambda c, x, y: x if c == 1 else y if c == 0 else c, condition, chosen, other
    )


def take(table: Value, axis: int, position: Value) -> Value:
    """The table's entries at some positions along one axis."""
    if type(table) is not Tensor or axis not in table.axes:
        return table
    at = table.axes.index(axis)
    if type(position) is not Tensor:
        rest = table.axes[:at] + table.axes[at + 1 :]
        entries = table.data[(slice(None),) * at + (position,)]
        return Tensor(rest, entries) if rest else entries
    axes, (shape, position_shape) = _layout(
        ((table.axes, table.data.shape), (position.axes, position.data.shape))
    )
    at = axes.index(axis)
    index = position.data.astype(np.intp).reshape(position_shape)
    entries = np.take_along_axis(table.data.reshape(shape), index, at)
    return Tensor(axes[:at] + axes[at + 1 :], entries.squeeze(at))


def elements(value: Value) -> Iterable[Value]:
    return value.data.flat if type(value) is Tensor else (value,)


def joint_size(*values: Value) -> int:
    """How many elements an operation on all these values has."""
    tensors = (value for value in values if type(value) is Tensor)
    sizes = {axis: size for t in tensors for axis, size in zip(t.axes, t.data.shape, strict=True)}
    return math.prod(sizes.values())
