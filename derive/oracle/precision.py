"""The floating-point formats that a function may work in."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from derive.oracle.errors import unknown


@dataclass(frozen=True)
class Precision:
    """`storage` is the NumPy type that holds the format's numbers."""

    name: str
    bits: int
    storage: type

    @property
    def eps(self) -> float:
        return 2.0 ** (1 - self.bits)

    def round(self, values: Any) -> np.ndarray:
        fraction, exponent = np.frexp(np.asarray(values, float))
        rounded = np.ldexp(np.rint(np.ldexp(fraction, self.bits)), exponent - self.bits)
        return np.asarray(rounded, self.storage)


FLOAT32 = Precision("float32", 24, np.float32)
_FORMATS = (Precision("float64", 53, np.float64), FLOAT32, Precision("bfloat16", 8, np.float32))


def precision(dtype: Any) -> Precision:
    """The format of this name, or of this NumPy, PyTorch or JAX type."""
    name = getattr(dtype, "__name__", str(dtype)).removeprefix("torch.")
    formats = {each.name: each for each in _FORMATS}
    if name not in formats:
        raise unknown("dtype", name, formats)
    return formats[name]
