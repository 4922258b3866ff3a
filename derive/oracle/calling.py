"""Calling a user's function with the inputs that it names, and reading what it returns."""

import inspect
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from derive.oracle.errors import unknown


@dataclass
class Fault(Exception):
    """What is wrong with one answer: the name of the failure, and the particulars."""

    kind: str
    detail: str
    actual: np.ndarray | None = None

    def __str__(self) -> str:
        return f"{self.kind}: {self.detail}"


class Caller:
    """`settings` go only to parameters without a default, so a function keeps its own choices.

    A function with `**kwargs` also gets the inputs in `usual`.
    """

    def __init__(
        self,
        function: Callable[..., Any],
        offered: Collection[str],
        settings: Collection[str] = (),
        usual: Collection[str] = (),
    ) -> None:
        self._function, self._signature = function, inspect.signature(function)
        self.wanted: list[str] = []
        self._positional: list[inspect.Parameter] = []
        bound = getattr(function, "keywords", {})
        for name, parameter in self._signature.parameters.items():
            is_required = parameter.default is parameter.empty
            if parameter.kind is parameter.POSITIONAL_ONLY:
                self._positional.append(parameter)
            if parameter.kind is parameter.VAR_KEYWORD:
                self.wanted += [x for x in usual if x not in self.wanted and x not in bound]
            elif parameter.kind is parameter.VAR_POSITIONAL or name in bound:
                continue
            elif name in offered or (name in settings and is_required):
                self.wanted.append(name)
            elif is_required:
                raise unknown("input", name, [*offered, *settings])

    def __call__(self, inputs: Mapping[str, Any]) -> tuple[np.ndarray, str]:
        """The result in float64, and the name of the type that it came in."""
        given = {name: inputs[name] for name in self.wanted}
        copies = {n: x.copy() if isinstance(x, np.ndarray) else x for n, x in given.items()}
        named = dict(copies)
        leading = [named.pop(p.name, p.default) for p in self._positional]
        try:
            # Right code may overflow in a branch that it then discards.
            with np.errstate(all="ignore"):
                result = self._function(*leading, **named)
        except Exception as error:
            raise Fault("exception", f"{type(error).__name__}: {error}") from error
        for name, value in given.items():
            if isinstance(value, np.ndarray) and not np.array_equal(value, copies[name]):
                raise Fault("changed input", f"`{name}` was written to")
        return as_array(result), str(getattr(result, "dtype", "")).removeprefix("torch.")


def as_array(result: Any) -> np.ndarray:
    try:
        array = np.array(_plain(result))
    except ValueError:
        raise Fault("wrong shape", "the result is ragged, or holds several arrays") from None
    if array.dtype.kind not in "biuf":
        raise Fault("wrong type", f"a {type(result).__name__} that is not made of real numbers")
    return array.astype(float)


def _plain(result: Any) -> Any:
    if isinstance(result, list | tuple):
        return [_plain(part) for part in result]
    # `tolist` also reads a tensor that has a gradient, is in bfloat16 or is on another device.
    return result.tolist() if hasattr(result, "tolist") else result
