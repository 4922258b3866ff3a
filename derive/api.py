"""Everything for writing a derivation, in one import."""

from derive.derivation import Derivation, Line
from derive.terms.build import (
    PI,
    And,
    Argmax,
    At,
    Cov,
    E,
    Eq,
    Gradient,
    Integral,
    Limit,
    Max,
    Mean,
    Min,
    Ne,
    PathSum,
    Pr,
    Product,
    Sequence,
    Sum,
    Var,
    binomial,
    cases,
    clip,
    exp,
    factorial,
    indicator,
    larger,
    log,
    sigmoid,
    smaller,
    sqrt,
    tanh,
)
from derive.terms.build import function as elementary
from derive.terms.declare import distribution, function, random, variable, variables
from derive.terms.domains import (
    COUNTS,
    INFINITY,
    NATURALS,
    NONNEGATIVE,
    POSITIVE,
    PROBABILITY,
    REALS,
    finite_set,
    integers,
    interval,
    maps,
    values,
)
from derive.terms.models import MDP, Bandit, samples
from derive.terms.term import as_term as number

__all__ = [
    "COUNTS", "INFINITY", "MDP", "NATURALS", "NONNEGATIVE", "PI", "POSITIVE", "PROBABILITY",
    "REALS", "And", "Argmax", "At", "Bandit", "Cov", "Derivation", "E", "Eq", "Gradient",
    "Integral", "Limit", "Line", "Max", "Mean", "Min", "Ne", "PathSum", "Pr", "Product",
    "Sequence", "Sum", "Var", "binomial", "cases", "clip", "distribution", "elementary", "exp",
    "factorial", "finite_set", "function", "indicator", "integers", "interval", "larger", "log",
    "maps", "number", "random", "samples", "sigmoid", "smaller", "sqrt", "tanh", "values",
    "variable", "variables",
]  # fmt: skip
