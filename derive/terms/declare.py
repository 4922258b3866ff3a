"""Symbols declared from terms, so that a formula reads as it does on paper.

A symbol without arguments comes back as a term. One with arguments comes back as something to call
or to index: `pi(a, s)`, `S[t]`.
"""

from collections.abc import Callable
from typing import Any

from derive.terms.domains import PROBABILITY, REALS
from derive.terms.notation import spell, template
from derive.terms.symbols import Definition, Function, Random, Symbol, Variable
from derive.terms.term import Operand, Term


def variable(name: str, domain: Term = REALS, latex: str = "") -> Term:
    """Any element of the domain."""
    return Variable(name, domain, latex=latex)()


def variables(names: str, domain: Term = REALS) -> tuple[Term, ...]:
    return tuple(variable(name, domain) for name in names.split())


def function(
    name: str, *params: Term, into: Term = REALS, depends: Term | None = None, latex: str = ""
) -> Function:
    """Any function of the parameters. It may also depend, smoothly, on a variable such as θ."""
    hidden = () if depends is None else (depends,)
    return Function(name, into, _params(params), latex, _params(hidden))


def distribution(
    name: str, *outcomes: Term, given: tuple[Term, ...] = (), depends: Term | None = None
) -> Function:
    """Any positive distribution of the outcomes. It is called with them first, then the given."""
    law = function(name, *outcomes, *given, into=PROBABILITY, depends=depends)
    law.outcomes = len(outcomes)
    if depends is not None and "_" not in spell(name):
        subscript = f"_{{{spell(depends.data.name)}}}"
        law.latex = template(law).replace(spell(name), spell(name) + subscript, 1)
    return law


def random(
    name: str, domain: Term, density: Callable[[Term], Operand], *indices: Term, latex: str = ""
) -> Any:
    """A random variable whose probability at `x` is `density(x)`, or a family of them.

    They are independent, except where the density mentions other random variables.
    """
    drawn = Random(name, domain, _params(indices), latex)
    return usable(drawn.distribute(density(drawn.value())))


def definition(name: str, *params: Term, body: Operand, latex: str = "") -> Any:
    return usable(Definition(name, REALS, _params(params), latex).define(body))


def usable(symbol: Symbol) -> Any:
    return symbol if symbol.params else symbol()


def generic(symbol: Symbol) -> Term:
    """The symbol at its own parameters."""
    return symbol(*(param() for param in symbol.params))


def _params(terms: tuple[Term, ...]) -> tuple[Variable, ...]:
    for term in terms:
        if not (isinstance(term, Term) and isinstance(term.data, Variable)):
            raise TypeError(f"a parameter must be a variable, not {term!r}")
    return tuple(term.data for term in terms)
