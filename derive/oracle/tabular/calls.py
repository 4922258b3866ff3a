"""One call of an estimator, and the failure of a whole check."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from derive.oracle.calling import Caller, Fault
from derive.oracle.errors import Mismatch


class EstimatorMismatch(Mismatch):
    """`report` holds the findings, unless a call itself went wrong."""

    def __init__(self, message: str, kind: str = "", report: Any = None) -> None:
        super().__init__(message)
        self.kind, self.report = kind, report


def answer(caller: Caller, inputs: Mapping[str, Any], shape: tuple[int, ...]) -> np.ndarray:
    """The estimator's result, which must be finite and have this shape. Float32 stays float32."""
    try:
        result, dtype = caller(inputs)
        if result.shape != shape:
            raise Fault("wrong shape", f"the result is {list(result.shape)}, not {list(shape)}")
        if not np.isfinite(result).all():
            raise Fault("not finite", "the result has a NaN or an infinity")
    except Fault as fault:
        given = (f"  {name} = {np.asarray(inputs[name]).tolist()}" for name in caller.wanted)
        raise EstimatorMismatch("\n".join([str(fault), *given]), fault.kind) from fault.__cause__
    return result.astype(np.float32) if dtype == "float32" else result
