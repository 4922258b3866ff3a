"""A term as a NumPy function of its symbols."""

import inspect
import keyword
import re
from collections.abc import Callable
from typing import Any

import numpy as np
import sympy

from derive.evaluate import FLOATS, Evaluator, Instance
from derive.evaluate.instance import SETTLED
from derive.terms import Function, Symbol, Term, Variable, parts
from derive.terms.domains import NATURALS, is_unbounded

Source = Symbol | Term
# What lambdify turns into operations on whole arrays, with NumPy alone.
_VECTORISED = (sympy.Atom, sympy.Add, sympy.Mul, sympy.Pow, sympy.exp, sympy.log, sympy.tanh)


def to_numpy(term: Term) -> Callable[..., Any]:
    """Variables take numbers or arrays, which are broadcast. Other symbols take tables.

    A table is an array with one axis for each discrete argument. If the symbol has real arguments,
    or depends on a parameter, it is a function from those to such an array. In an infinite
    sum, a sequence stays at its last value.
    """
    sources = named_sources(term)
    names = {source: name for name, source in sources.items()}
    variables = [source for source in names if isinstance(source, Variable)]
    formula = _formula(term, variables) if len(variables) == len(sources) else None
    is_endless = has_series(term)
    kind = inspect.Parameter.KEYWORD_ONLY
    signature = inspect.Signature([inspect.Parameter(name, kind) for name in sources])

    def compute(**arguments: Any) -> Any:
        signature.bind(**arguments)
        given = {source: arguments[name] for source, name in names.items()}
        numbers = [np.asarray(given[variable]) for variable in variables]

        def at(*point: Any) -> float:
            chosen = zip(variables, (np.asarray(x).item() for x in point), strict=True)
            return float(Evaluator(Tables(given | dict(chosen), is_endless), FLOATS).value(term))

        if formula is None:
            return np.vectorize(at, otypes=[float])(*numbers)[()]
        zeros = np.zeros(np.broadcast_shapes(*(array.shape for array in numbers)))
        return formula(*(array.astype(float) for array in numbers)) + zeros

    compute.__signature__ = signature  # type: ignore[attr-defined]
    return compute


def has_series(term: Term) -> bool:
    return any(part.op == "sum" and is_unbounded(part.args[1]) for part in parts(term))


def _formula(term: Term, variables: list[Variable]) -> Callable[..., Any] | None:
    """The closed form, if the term has one that takes no summing or integrating to find."""
    plain = sympy.sympify(term)
    if plain.has(sympy.Sum, sympy.Product, sympy.Integral, sympy.Limit):
        return None
    plain = plain.doit()
    if not all(isinstance(part, _VECTORISED) for part in sympy.preorder_traversal(plain)):
        return None
    symbols = [sympy.sympify(variable()) for variable in variables]
    return sympy.lambdify(symbols, plain, "numpy", dummify=True)


def named_sources(term: Term) -> dict[str, Source]:
    """The free symbols, and the sets that must be listed, each under a Python name."""
    symbols = [
        symbol
        for symbol in term.free
        if isinstance(symbol, Variable | Function) or symbol in term.randoms
    ]
    domains = [owner.domain for symbol in term.free for owner in (symbol, *symbol.params)]
    sets = {part for part in (*parts(term), *domains) if part.op == "set"}
    sized = {param.domain for symbol in symbols for param in symbol.params}
    listed = [each for each in sets if each.args[0] != NATURALS or each not in sized]
    named: list[tuple[str, Source]] = [(_identifier(symbol.name), symbol) for symbol in symbols]
    named += [(_identifier(each.data) + "_set", each) for each in listed]
    sources: dict[str, Source] = {}
    for name, source in sorted(named, key=lambda pair: (pair[0], _arity(pair[1]))):
        sources[name + str(_arity(source)) if name in sources else name] = source
    if len(sources) < len(named):
        raise ValueError("several symbols of this term share a name")
    return sources


def _arity(source: Source) -> int:
    return len(source.params) if isinstance(source, Symbol) else 0


def _identifier(name: str) -> str:
    name = re.sub(r"\\(mathcal|text)|\W", "", name.replace("'", "_prime"))
    return name + "_" if keyword.iskeyword(name) else name


class Tables(Instance):
    """An instance in which nothing is made up."""

    def __init__(self, given: dict[Source, Any], is_endless: bool) -> None:
        numbers: dict[Symbol, Any] = {
            source: x for source, x in given.items() if isinstance(source, Variable)
        }
        super().__init__(0, 0, numbers)
        self.tables, self.is_endless = given, is_endless
        for source, table in given.items():
            if isinstance(source, Term):
                self.sets[source] = tuple(np.asarray(table).tolist())
        for source in given:
            if isinstance(source, Symbol) and source.params:
                self._take_sizes(source)

    def _take_sizes(self, symbol: Symbol) -> None:
        discrete = [param.domain for param in symbol.params if param.domain.op != "interval"]
        reals = [0.5] * (len(symbol.params) - len(discrete))
        reals += [self.given.get(on, 0.5) for on in getattr(symbol, "depends", ())]
        shape = self._array(symbol, reals).shape
        if len(shape) != len(discrete):
            raise ValueError(f"{symbol.name} needs {len(discrete)} axes, not {len(shape)}")
        for domain, size in zip(discrete, shape, strict=True):
            if domain.op == "set" and len(self.sets.setdefault(domain, (*range(size),))) != size:
                raise ValueError(
                    f"the shape {shape} of {symbol.name} does not fit the other tables"
                )

    def _array(self, symbol: Symbol, reals: list[Any]) -> Any:
        table = self.tables[symbol]
        if reals and not callable(table):
            raise TypeError(f"{symbol.name} varies with real numbers, so it must be a function")
        return np.asarray(table(*map(float, reals)) if reals else table)

    def lookup(self, symbol: Symbol, value: Callable[[Term], Any], *args: Any) -> Any:
        index, reals = [], []
        for param, arg in zip(symbol.params, args, strict=False):
            if param.domain.op == "interval":
                reals.append(arg)
            elif param.domain.op == "range":
                index.append(int(arg) - value(param.domain.args[0]))
            else:
                index.append([*map(float, self.members(param.domain, value))].index(float(arg)))
        array = self._array(symbol, [*reals, *args[len(symbol.params) :]])
        if self.is_endless and _is_sequence(symbol):
            if len(array) > SETTLED + 1:
                raise ValueError(f"in a series, {symbol.name} takes at most {SETTLED + 1} values")
            index[0] = min(index[0], len(array) - 1)
        if not all(0 <= i < size for i, size in zip(index, array.shape, strict=True)):
            raise ValueError(f"{symbol.name} has no entry {index}; its shape is {array.shape}")
        return array[tuple(index)].item()


def _is_sequence(symbol: Symbol) -> bool:
    return bool(symbol.params) and is_unbounded(symbol.params[0].domain)
