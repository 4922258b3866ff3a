"""Calling an estimator with the inputs that it names."""

import inspect
from collections.abc import Callable, Collection, Mapping
from typing import Any

import numpy as np

from derive.oracle.tabular.entries import Table, table


class EstimatorError(AssertionError):
    """`report` holds the findings, unless a call itself went wrong."""

    def __init__(self, message: str, report: Any = None) -> None:
        super().__init__(message)
        self.report = report


class Estimator:
    def __init__(self, function: Callable[..., Any], offered: Collection[str]) -> None:
        self._function, self.wanted = function, []
        for name, parameter in inspect.signature(function).parameters.items():
            is_variadic = parameter.kind in (parameter.VAR_KEYWORD, parameter.VAR_POSITIONAL)
            if name in offered:
                self.wanted.append(name)
            elif parameter.default is parameter.empty and not is_variadic:
                raise ValueError(f"no input is named {name!r}; there are: {', '.join(offered)}")

    def __call__(self, inputs: Mapping[str, Any], shape: tuple[int, ...]) -> Table:
        given = {name: inputs[name] for name in self.wanted}
        copies = {n: x.copy() if isinstance(x, np.ndarray) else x for n, x in given.items()}

        def failure(what: str) -> EstimatorError:
            shown = (x.tolist() if isinstance(x, np.ndarray) else x for x in given.values())
            lines = (f"  {name} = {value}" for name, value in zip(given, shown, strict=True))
            return EstimatorError("\n".join([what, *lines]))

        try:
            result = self._function(**copies)
        except Exception as error:
            raise failure(f"exception: {error!r}") from error
        for name, value in given.items():
            if isinstance(value, np.ndarray) and not np.array_equal(value, copies[name]):
                raise failure(f"changed input: {name}")
        try:
            # `tolist` also reads a tensor that has a gradient, or is on another device.
            plain = result if isinstance(result, np.ndarray) else getattr(result, "tolist", None)
            array = table("the result", plain() if callable(plain) else result, shape)
        except ValueError as error:
            raise failure(f"wrong shape: {error}") from None
        if not np.isfinite(array).all():
            raise failure("not finite: the result has a NaN or an infinity")
        return array
