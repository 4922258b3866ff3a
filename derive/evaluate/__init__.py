"""The numeric witness: terms computed on small instances, in arithmetic with error bounds."""

from derive.evaluate.compare import Evidence, compare
from derive.evaluate.errors import TooMuchWork, Undefined
from derive.evaluate.evaluator import Evaluator
from derive.evaluate.instance import Instance
from derive.evaluate.numbers import BALLS, FLOATS
from derive.evaluate.scope import Scope
from derive.evaluate.tensor import Tensor

__all__ = [
    "BALLS",
    "FLOATS",
    "Evaluator",
    "Evidence",
    "Instance",
    "Scope",
    "Tensor",
    "TooMuchWork",
    "Undefined",
    "compare",
]
