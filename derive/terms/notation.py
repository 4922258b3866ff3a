"""How names, signs and brackets are spelt in LaTeX."""

import re
from functools import cache

import sympy

from derive.terms.symbols import Function, Random, Symbol

RELATIONS = {"=": "=", "!=": r"\ne", "<": "<", "<=": r"\le", ">": ">", ">=": r"\ge"}
RELATIONS["~"] = r"\approx"
CONSTANTS = {"pi": r"\pi", "e": "e", "inf": r"\infty"}
BIG_OPERATORS = {
    "sum": r"\sum",
    "prod": r"\prod",
    "max": r"\max",
    "min": r"\min",
    "argmax": r"\arg\max",
    "argmin": r"\arg\min",
    "limit": r"\lim",
}
AVERAGE_NAMES = {
    "expect": (r"\mathbb{E}", "[]"),
    "probability": (r"\Pr", "()"),
    "variance": (r"\operatorname{Var}", "()"),
    "covariance": (r"\operatorname{Cov}", "()"),
}
# The usual names of parameter vectors, by which an unknown function has a gradient.
VECTOR_NAMES = (r"\theta", r"\phi", r"\psi")

_BUILT_IN = {"log", "exp", "max", "min", "sin", "cos", "tan", "sinh", "cosh", "tanh", "det"}
_RENAMED = {"sigmoid": "sigma", "gamma": "Gamma"}
_RENAMED |= {"asin": "arcsin", "acos": "arccos", "atan": "arctan"}
_TALL = re.compile(r"\\(frac|sum|prod|int|binom|begin|left)(?![a-z])")


def function_name(name: str) -> str:
    if name in _BUILT_IN or name in _RENAMED:
        return "\\" + _RENAMED.get(name, name)
    return rf"\operatorname{{{name}}}"


def bracket(text: str, ends: str = "()") -> str:
    left, right = ends[0], ends[1]
    return rf"\left{left} {text} \right{right}" if _TALL.search(text) else f"{left}{text}{right}"


@cache
def spell(name: str) -> str:
    """A name as SymPy spells it (`theta`, `r_1`, `Xbar`), unless it is LaTeX already."""
    if re.search(r"[\\{^]", name):
        return name
    stem = name.rstrip("'")
    return str(sympy.latex(sympy.Symbol(stem))) + name[len(stem) :]


def template(symbol: Symbol) -> str:
    """The symbol in LaTeX, with `#1`, `#2` where its arguments go."""
    if symbol.latex:
        return symbol.latex
    name = spell(symbol.name)
    slots = [f"#{position + 1}" for position in range(len(symbol.params))]
    if not slots:
        return name
    is_indexed = isinstance(symbol, Random) or all(p.domain.op == "range" for p in symbol.params)
    outcomes = symbol.outcomes if isinstance(symbol, Function) else 0
    if is_indexed and not outcomes and not re.search("[_^]", name):
        return f"{name}_{{{','.join(slots)}}}"
    groups = (slots[:outcomes], slots[outcomes:])
    inside = r" \mid ".join(", ".join(group) for group in groups if group)
    return f"{name}({inside})"


def head(symbol: Symbol) -> str:
    """The symbol without its arguments."""
    return re.sub(r"\([^()]*#.*\)|_\{[^{}]*#[^{}]*\}", "", template(symbol))
