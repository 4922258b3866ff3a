"""The sentences that say what a symbol is, for a reader who meets it for the first time."""

from collections.abc import Iterable, Iterator

from derive.terms import Definition, Function, Random, Symbol, Term, Variable, substitute
from derive.terms.build import Eq, Pr
from derive.terms.declare import generic
from derive.terms.domains import NATURALS, is_infinite
from derive.terms.latex import latex, membership
from derive.terms.notation import head
from derive.terms.term import AVERAGES

_DOT = Variable("dot", latex=r"\cdot")()
_LOGISTIC = Term("sigmoid")


class Introducer:
    def __init__(self) -> None:
        self.met: set[Symbol | Term] = set()
        self._said: set[str] = set()

    def sentences(self, terms: Iterable[Term]) -> Iterator[str]:
        """Introduce what is new in the terms, each thing after those that it is made from."""
        for term in terms:
            for part in term.walk():
                for thing in _named_in(part):
                    if thing not in self.met:
                        self.met.add(thing)
                        yield from self.sentences(_ingredients(thing))
                        if (sentence := _describe(thing)) not in self._said:
                            self._said.add(sentence)
                            yield sentence


def _named_in(term: Term) -> list[Symbol | Term]:
    if term.op in AVERAGES:
        return [symbol for swap in term.data or () for symbol in swap]
    if term.op == "sigmoid":
        return [_LOGISTIC]
    return [term] if term.op == "set" else [term.data] if term.op == "sym" else []


def _ingredients(thing: Symbol | Term) -> list[Term]:
    if isinstance(thing, Term):
        return []
    terms = [thing.domain, *(param() for param in thing.params)]
    if isinstance(thing, Function):
        terms += map(generic, thing.depends)
    if isinstance(thing, Definition):
        terms.append(thing.body)
    if isinstance(thing, Random):
        terms += (substitute(law, {thing.value: thing.domain}) for law in thing.densities(()))
    return terms


def _describe(thing: Symbol | Term) -> str:
    if thing is _LOGISTIC:
        return r"Let $\sigma$ be the logistic function."
    if isinstance(thing, Term):
        elements = "" if thing.args[0] == NATURALS else " of real numbers"
        return f"Let ${latex(thing)}$ be a finite set{elements}."
    call = generic(thing)
    if isinstance(thing, Definition):
        return f"Define ${latex(call)} := {latex(thing.body)}$."
    if isinstance(thing, Random):
        return _law(thing)
    if not isinstance(thing, Function):
        kind = " be an integer" if thing.domain.op == "range" else ""
        return f"Let ${_range(call, thing.domain)}${kind}."
    if thing.outcomes:
        over = " and ".join(f"${latex(param())}$" for param in thing.params[: thing.outcomes])
        return f"Let ${latex(call)}$ be a probability distribution over {over}."
    return f"Let ${_range(call, thing.domain)}$ be any function."


def _range(term: Term, domain: Term) -> str:
    if domain.op not in ("interval", "range") or all(map(is_infinite, domain.args)):
        return membership(term, domain)
    low, high = domain.args
    open_low, open_high = domain.data or (False, False)
    if is_infinite(high):
        return latex(term > low if open_low else term >= low)
    upper = latex(term < high if open_high else term <= high)
    return upper if is_infinite(low) else f"{latex(low)} {'<' if open_low else _AT_MOST} {upper}"


_AT_MOST = r"\le"


def _law(random: Random) -> str:
    call = generic(random)
    laws = [_drawn(call, random, random.density)]
    if random.first is not None:
        first = random(random.params[0].domain.args[0], *call.args[1:])
        laws.insert(0, _drawn(first, random, random.first))
    is_iid = random.params and not random.density.randoms and random.first is None
    return f"Let {' and '.join(laws)}." + (f" The ${latex(call)}$ are i.i.d." if is_iid else "")


def _drawn(call: Term, random: Random, density: Term) -> str:
    value = random.value()
    if density.op == "sym" and density.args[:1] == (value,):
        given = density.args[1:]
        law = latex(density.with_args((_DOT, *given))) if given else head(density.data)
        return rf"${latex(call)} \sim {law}$"
    parents = dict.fromkeys(part for part in density.walk() if isinstance(part.data, Random))
    if random.domain.op == "values":
        chances = [(x, _at(density, value, x)) for x in random.domain.args]
    else:
        chances = [(value, density)]
    if random.domain.op == "interval":
        where = _range(value, random.domain)
        return f"${latex(call)}$ have the density ${latex(density)}$ at ${where}$"
    stated = (f"${latex(Pr(Eq(call, x), *parents))} = {latex(chance)}$" for x, chance in chances)
    return f"${membership(call, random.domain)}$ be a random variable with {' and '.join(stated)}"


def _at(density: Term, value: Term, outcome: Term) -> Term:
    """The density at one outcome, without the cases for the other outcomes."""
    if density.op == "cases" and all(
        condition.data == "=" and condition.args[0] == value and condition.args[1].op == "num"
        for condition in density.args[:-1:2]
    ):
        chosen = dict(zip(density.args[:-1:2], density.args[1::2], strict=True))
        density = chosen.get(Eq(value, outcome), density.args[-1])
    return substitute(density, {value.data: outcome})
