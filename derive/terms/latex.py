"""Terms as written, in a textbook's notation and with no more brackets than they need."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import IntEnum

from derive.terms.notation import (
    AVERAGE_NAMES,
    BIG_OPERATORS,
    CONSTANTS,
    RELATIONS,
    VECTOR_NAMES,
    bracket,
    function_name,
    head,
    template,
)
from derive.terms.readable import readable
from derive.terms.step import Step
from derive.terms.symbols import Function, Symbol
from derive.terms.term import AVERAGES, BINDERS, EVENTS, Term

__all__ = ["latex", "membership", "readable", "side"]


class Level(IntEnum):
    """How tightly a printed term holds together."""

    SUM = 1
    REACHING = 2  # ends in an operator, such as a sum, that takes in every factor after it
    PRODUCT = 3
    PREFIXED = 4  # a logarithm or a gradient of the one factor after it
    FACTOR = 5
    ATOM = 6


Printed = tuple[str, Level]


def latex(what: Term | Step) -> str:
    """A term, a condition, a domain or a whole step."""
    if isinstance(what, Step):
        return f"{side(what.left)} {RELATIONS[what.relation]} {side(what.right)}"
    return _Printer().condition(what)


def side(term: Term) -> str:
    """One side of a relation, where a condition stands for its indicator."""
    return _Printer().text(term)


def membership(element: Term, domain: Term) -> str:
    return rf"{side(element)} \in {side(domain)}"


@dataclass(frozen=True)
class _Printer:
    # The bound variables that took primes, to differ from another symbol of their name.
    renamed: dict[Symbol, str] = field(default_factory=dict)
    # Some forms look at a part's text before they choose how to print it, at every level.
    _printed: dict[Term, Printed] = field(default_factory=dict, init=False)

    def text(self, term: Term, needed: Level = Level.SUM) -> str:
        text, level = self.print(term)
        return text if level >= needed else bracket(text)

    def listed(self, terms: Iterable[Term]) -> str:
        return ", ".join(map(self.text, terms))

    def condition(self, term: Term) -> str:
        match term:
            case Term("rel", (left, right), sign):
                return f"{self.text(left)} {RELATIONS[sign]} {self.text(right)}"
            case Term("and", parts):
                return ", ".join(map(self.clause, parts))
            case Term("or", parts):
                return r" \lor ".join(map(self.clause, parts))
            case Term("not", (part,)):
                return rf"\lnot {bracket(self.condition(part))}"
        return self.text(term)

    def clause(self, term: Term) -> str:
        text = self.condition(term)
        return bracket(text) if term.op in ("and", "or") else text

    def print(self, term: Term) -> Printed:
        if term not in self._printed:
            term.check_size()
            self._printed[term] = self._print(term)
        return self._printed[term]

    def _print(self, term: Term) -> Printed:
        if term.op in BINDERS:
            return self.binder(term)
        if term.op in AVERAGES:
            return self.average(term)
        match term:
            case Term("num", _, value) if value < 0:
                return self.print(-Term("num", (), -value))
            case Term("num", _, value) if value.denominator != 1:
                return rf"\frac{{{value.numerator}}}{{{value.denominator}}}", Level.FACTOR
            case Term("num" | "decimal", _, value):
                mantissa, _, exponent = str(value).partition("e")
                if exponent:
                    return rf"{mantissa} \times 10^{{{int(exponent)}}}", Level.PRODUCT
                return mantissa, Level.ATOM
            case Term("const", _, name):
                return CONSTANTS[name], Level.ATOM
            case Term("sym", args, symbol):
                pattern = self.renamed.get(symbol) or template(symbol)
                if symbol.params and not args:
                    return head(symbol), Level.ATOM
                text = re.sub(r"#(\d)", lambda m: self.text(args[int(m[1]) - 1]), pattern)
                is_raised = re.search(r"[\^']", pattern) and not pattern.endswith(")")
                return text, Level.FACTOR if is_raised else Level.ATOM
            case Term("add", parts):
                signed = (
                    self.summand(part, parts[n + 1 :], n == 0) for n, part in enumerate(parts)
                )
                return " ".join(signed), Level.SUM
            case Term("neg", (x,)):
                return "-" + self.text(x, Level.REACHING), Level.SUM
            case Term("mul", factors):
                return self.product(factors)
            case Term("div", (x, y)):
                return rf"\frac{{{self.text(x)}}}{{{self.text(y)}}}", Level.FACTOR
            case Term("pow", (x, y)):
                return f"{self.text(x, Level.ATOM)}^{{{self.text(y)}}}", Level.FACTOR
            case Term("fn", args, name):
                return self.function(name, args)
            case Term("sigmoid" | "clip" | "det", args):
                return self.function(term.op, args)
            case Term("indicator", (event,)):
                return r"\mathbf{1}" + bracket(self.condition(event), "[]"), Level.ATOM
            case Term(op) if op in EVENTS:
                return self.print(Term("indicator", (term,)))
            case Term("cases", (*branches, otherwise)):
                rows = [
                    rf"{self.text(value)} & \text{{if }} {self.condition(condition)}"
                    for condition, value in zip(branches[::2], branches[1::2], strict=True)
                ]
                table = r" \\ ".join([*rows, rf"{self.text(otherwise)} & \text{{otherwise}}"])
                return rf"\begin{{cases}} {table} \end{{cases}}", Level.SUM
            case Term("diff", (body, target)):
                return self.derivative(body, target)
            case Term("inverse", (matrix, _, *entry)):
                inverse = bracket(self.text(matrix, Level.ATOM) + "^{-1}", "[]")
                return f"{inverse}_{{{self.listed(entry)}}}", Level.FACTOR
            case Term("tuple", parts):
                return bracket(self.listed(parts)), Level.ATOM
        return self.domain(term), Level.ATOM

    def summand(self, term: Term, later: tuple[Term, ...], is_first: bool) -> str:
        sign, size = ("-", term.args[0]) if term.op == "neg" else ("+", term)
        # A sum seems to reach over a later term that has a variable of its own variable's name.
        bound = {part.args[0].data.name for part in size.walk() if part.op in BINDERS}
        is_unclear = any(symbol.name in bound for part in later for symbol in part.free)
        text = self.text(size, Level.PRODUCT if is_unclear else Level.REACHING)
        return f"{sign.strip('+')}{text}" if is_first else f"{sign} {text}"

    def product(self, factors: tuple[Term, ...]) -> Printed:
        factors = tuple(part for x in factors for part in (x.args if x.op == "mul" else (x,)))
        text, before = "", Level.ATOM
        for position, factor in enumerate(factors):
            is_last = position == len(factors) - 1
            part, level = self.print(factor)
            if position == 0 and factor.op == "neg" and factor.args[0].op != "add":
                return self.print(-Term("mul", (factor.args[0], *factors[1:])))
            if level < (Level.REACHING if is_last else Level.PRODUCT):
                part, level = bracket(part), Level.ATOM
            elif not is_last and factor.data == "log" and not factor.args[0].args:
                part, level = r"\log" + bracket(self.text(factor.args[0])), Level.FACTOR
            if text:
                text += _separator(text, before, part)
            text, before = text + part, level
        return text, min(before, Level.PRODUCT)

    def function(self, name: str, args: tuple[Term, ...]) -> Printed:
        x, level = self.print(args[0])
        match name:
            case "exp" if not re.search(r"\\frac|\\sum|\\log|\^", x):
                return f"e^{{{x}}}", Level.FACTOR
            case "log" if args[0].op in ("sym", "num", "div", "probability", "expect", "sigmoid"):
                return rf"\log {x}", Level.PREFIXED
            case "log" if args[0].op in ("sum", "prod"):
                return rf"\log {x}", Level.REACHING
            case "sqrt":
                return rf"\sqrt{{{x}}}", Level.FACTOR
            case "abs":
                return rf"\left| {x} \right|", Level.ATOM
            case "floor" | "ceiling":
                shape = name.removesuffix("ing")
                return rf"\left\l{shape} {x} \right\r{shape}", Level.ATOM
            case "factorial":
                return (x if level == Level.ATOM else bracket(x)) + "!", Level.FACTOR
            case "binomial":
                return rf"\binom{{{x}}}{{{self.text(args[1])}}}", Level.ATOM
        level = Level.ATOM if name == "sigmoid" else Level.FACTOR
        return function_name(name) + bracket(self.listed(args)), level

    def derivative(self, body: Term, target: Term) -> Printed:
        by = self.text(target)
        if target.args:
            operator = rf"\frac{{\partial}}{{\partial {by}}}"
        elif by in VECTOR_NAMES and any(isinstance(s, Function) for s in body.free):
            operator = rf"\nabla_{{{by}}}"
        else:
            operator = rf"\frac{{d}}{{d{by}}}"
        text, level = self.print(body)
        if level == Level.REACHING and body.op != "mul":
            return f"{operator} {text}", level
        return f"{operator} {text if level > Level.PRODUCT else bracket(text)}", Level.PREFIXED

    def average(self, term: Term) -> Printed:
        if term.op == "paths":
            return rf"\sum_{{\tau}} {self.text(term.args[0], Level.REACHING)}", Level.REACHING
        name, ends = AVERAGE_NAMES[term.op]
        count = AVERAGES[term.op]
        show = self.condition if term.op == "probability" else self.text
        inside = ", ".join(map(show, term.args[:count]))
        if given := term.args[count:]:
            inside += r" \mid " + ", ".join(map(self.condition, given))
        if term.data:
            name += "_{" + ", ".join(head(used) for _, used in term.data) + "}"
        return name + bracket(inside, ends), Level.ATOM

    def binder(self, term: Term) -> Printed:
        variable, outer, body, *extra = term.args
        inner = self.binding(variable.data, term)
        name = inner.text(variable)
        match term.op:
            case "at":
                return self.evaluated(term, inner), Level.FACTOR
            case "mean":
                law = rf"{name} \sim {inner.text(extra[0])}"
                return rf"\mathbb{{E}}_{{{law}}}" + bracket(inner.text(body), "[]"), Level.ATOM
            case "limit":
                side = f"^{{{term.data}}}" if term.data else ""
                scripts = rf"_{{{name} \to {self.text(outer)}{side}}}"
            case "integral":
                low, high = map(self.text, outer.args)
                integrand = inner.text(body, Level.PRODUCT)
                return rf"\int_{{{low}}}^{{{high}}} {integrand} \, d{name}", Level.REACHING
            case "seq" if outer.op == "range" and body.op == "sym" and body.args == (variable,):
                span = ":".join(map(self.text, outer.args))
                return template(body.data).replace("#1", span), Level.ATOM
            case _:
                where = "".join(rf",\, {inner.condition(filter_)}" for filter_ in extra)
                if outer.op == "range" and term.op in ("sum", "prod", "seq"):
                    first, last = map(self.text, outer.args)
                    scripts = f"_{{{name}={first}{where}}}^{{{last}}}"
                else:
                    scripts = rf"_{{{name} \in {self.text(outer)}{where}}}"
        if term.op == "seq":
            return bracket(inner.text(body)) + scripts, Level.FACTOR
        scope = inner.text(body, Level.REACHING)
        return f"{BIG_OPERATORS[term.op]}{scripts} {scope}", Level.REACHING

    def binding(self, variable: Symbol, term: Term) -> _Printer:
        """The printer for the inside of a binder."""
        shown = {part.data for part in term.walk() if part.op == "sym"} & term.free - {variable}
        taken = {self.renamed.get(symbol) or template(symbol) for symbol in shown}
        name = template(variable)
        while name in taken:
            name += "'"
        return _Printer({**self.renamed, variable: name})

    def evaluated(self, term: Term, inner: _Printer) -> str:
        variable, value, body = term.args
        if body.op == "diff" and body.args[1] == variable:
            call = re.fullmatch(r"(\\?\w+)\(.*\)", inner.text(body.args[0]))
            if call and body.args[0].args == (variable,):
                return f"{call[1]}'{bracket(self.text(value))}"
        place = f"{inner.text(variable)} = {self.text(value)}"
        return rf"\left. {inner.text(body, Level.REACHING)} \right|_{{{place}}}"

    def domain(self, term: Term) -> str:
        match term:
            case Term("set", _, name):
                return str(name)
            case Term("values", elements):
                return rf"\{{{self.listed(elements)}\}}"
            case Term("range", (Term("neg", (Term("const"),)), Term("const"))):
                return r"\mathbb{Z}"
            case Term("range", (first, Term("const", _, "inf"))):
                second = Term("num", (), first.data + 1) if first.op == "num" else first + 1
                return rf"\{{{self.listed((first, second))}, \ldots\}}"
            case Term("range", (first, last)):
                return rf"\{{{self.text(first)}, \ldots, {self.text(last)}\}}"
            case Term("interval", (Term("neg", (Term("const", _, "inf"),)), Term(_, _, "inf"))):
                return r"\mathbb{R}"
            case Term("interval", ends, (open_low, open_high)):
                return bracket(self.listed(ends), "[("[open_low] + "])"[open_high])
            case Term("maps", (source, target)):
                return f"{self.text(target)}^{{{self.text(source)}}}"
        raise ValueError(f"no notation for the operator {term.op!r}")


def _separator(text: str, level: Level, following: str) -> str:
    """What goes between two factors, so that they are not read as one number, name or call."""
    if level == Level.PREFIXED or re.match(r"\d|\\frac\{\d+\}\{\d+\}", following):
        return r" \cdot "
    if re.fullmatch(r"[\d.]+", text):
        return r" \cdot " if following.startswith(r"\frac") else " "
    return " " if re.match(r"\\(sum|prod|log|max|min)", following) else r" \, "
