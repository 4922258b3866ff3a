"""One branch for each kind of syntax node."""

from __future__ import annotations

import functools
from typing import TYPE_CHECKING

from derive.read.meaning import arrays, conditions, products
from derive.read.meaning.arrays import Array, Value, each
from derive.read.meaning.calculus import binders, derivatives, ellipsis, scope
from derive.read.meaning.trees import (
    EMPTY,
    Unclear,
    bare,
    factors,
    head,
    items,
    name_node,
    product,
    scientific,
)
from derive.read.syntax import Node
from derive.terms import Term, as_term
from derive.terms.build import Eq, binomial, cases, factorial, function, sqrt
from derive.terms.domains import integers

if TYPE_CHECKING:
    from derive.read.meaning.reader import Reader

MAX_DIGITS = 400
_BRACKET_FUNCTIONS = {"⌊⌋": "floor", "⌈⌉": "ceiling"}
_NOT_A_NUMBER = {
    "empty": "a side is missing",
    "dots": "the pattern before the dots is not understood",
    "list": "a list is not a number",
    "given": "a conditioning bar stands outside a probability",
    "relation": "a relation stands where a number belongs",
    "join": "sets are not supported outside a probability",
}


def read(reader: Reader, node: Node) -> Value:
    match node:
        case Node("number", digits):
            if len(digits) > MAX_DIGITS:
                raise Unclear(f"a number has more than {MAX_DIGITS} digits")
            return Term("decimal", (), digits) if "." in digits else as_term(int(digits))
        case Node("sum", _, terms):
            return _sum(reader, scope.regroup(reader, list(terms)))
        case Node("signed", sign, (operand,)):
            if sign == "±":
                raise Unclear("± stands for two values")
            value = reader.read(operand)
            return each(lambda x: -x, value) if sign == "-" else value
        case Node("fraction", _, (top, bottom)) if not derivatives.is_derivative(node):
            return each(lambda x, y: x / y, reader.read(top), reader.read(bottom))
        case Node("binomial", _, (top, bottom)):
            return binomial(reader.integer(top), reader.integer(bottom))
        case Node("factorial", _, (base,)):
            return factorial(reader.integer(base))
        case Node("root", _, (radicand, degree)):
            return each(functools.partial(_root, reader, degree), reader.read(radicand))
        case Node("group", brackets, (content,)):
            return _group(reader, brackets, content)
        case Node("cases", _, rows):
            return _cases(reader, rows)
        case Node("matrix", brackets, rows):
            matrix = _matrix(reader, [list(row.children) for row in rows])
            return arrays.determinant(matrix) if brackets == "||" else matrix
        case Node("span", _, (Node("number"), labelled)) if not reader.is_counting:
            return reader.read(labelled)
        case Node("unreadable", cause):
            raise Unclear(cause)
        case Node("product") if (digits := scientific(node)) and not reader.is_counting:
            return Term("decimal", (), digits)
        case Node("product" | "name" | "word" | "script" | "prime" | "fraction"):
            return products.product(reader, factors(node))
    raise Unclear(_NOT_A_NUMBER.get(node.kind, "this notation is not understood"))


def _root(reader: Reader, degree: Node, x: Term) -> Term:
    if degree == EMPTY:
        return sqrt(x)
    exponent = 1 / reader.number(degree)
    is_odd = degree.text.isdigit() and degree.text[-1] in "13579"
    return function("sign")(x) * abs(x) ** exponent if is_odd else x**exponent


def _sum(reader: Reader, terms: list[Node]) -> Value:
    terms = [part for term in terms for part in _without_dots(term)]
    if any(bare(term.children[0]).kind == "dots" for term in terms):
        return ellipsis.progression(reader, "sum", terms)
    values = [reader.read(term) for term in terms]
    if len({isinstance(value, Array) for value in values}) > 1:
        for key in reader.findings.all("weights"):
            reader.findings.guess("array", key)
    return each(lambda *parts: Term("add", parts), *values) if len(values) > 1 else values[0]


def _without_dots(term: Node) -> list[Node]:
    """`- b ⋯ - z` lacks the sign before its dots."""
    *rest, last = factors(term.children[0])
    if not rest or last.kind != "dots" or rest[-1].kind == "operator":
        return [term]
    return [
        Node("signed", term.text, (part,), part.start, part.end) for part in (product(rest), last)
    ]


def _group(reader: Reader, brackets: str, content: Node) -> Value:
    if brackets in _BRACKET_FUNCTIONS:
        with reader.setting("is_counting", False):
            return each(function(_BRACKET_FUNCTIONS[brackets]), reader.read(content))
    if brackets == "‖‖":
        return products.norm(reader, content, "")
    if brackets == "||":
        return _magnitude(reader, content)
    if brackets == "<>" and len(items(content)) == 2:
        left, right = (products.vector(reader, item) for item in items(content))
        return arrays.multiply(left, right, is_dot=True)
    if brackets == "<>" and bare(content).kind not in ("list", "given"):
        mean = name_node("\\mathbb{E}"), Node("group", "[]", (content,), content.start, content.end)
        return products.product(reader, list(mean))
    if brackets in ("()", "[]") and bare(content).kind == "list":
        return _matrix(reader, [[item] for item in items(content)])
    if brackets not in ("", "()", "[]", "{}"):
        raise Unclear("these brackets are not understood")
    return reader.read(content)


def _magnitude(reader: Reader, content: Node) -> Value:
    """An absolute value, a determinant, or the size of a set or a sequence."""

    is_set = (
        head(factors(content)[0]).startswith("\\mathcal")
        or bare(content) in map(name_node, "SA")
        and reader.usage.is_rl
    )
    if reader.is_counting or is_set:
        return binders.size(reader, content)
    if reader.findings.has("sized", content):
        return binders.size(reader, content)
    value = reader.read(content)
    if isinstance(value, Array):
        return arrays.determinant(value) if value.is_matrix else arrays.norm(value, "")
    return abs(value)


def _cases(reader: Reader, rows: tuple[Node, ...]) -> Term:
    branches: list[tuple[Term, Term]] = []
    for row in rows:
        value, test = row.children[0], bare(row.children[-1])
        parts = [part for part in factors(test) if part.kind != "word"]
        if not parts or test == EMPTY:
            return cases(*branches, otherwise=reader.number(value))
        branches.append((conditions.condition(reader, _without_if(test)), reader.number(value)))
    return cases(*branches, otherwise=as_term(0) / 0)


def _without_if(test: Node) -> Node:
    if test.kind == "relation":
        return Node("relation", test.text, (_without_if(bare(test.children[0])), test.children[1]))
    first, *rest = factors(test)
    is_filler = first.kind == "word" and first.text.strip() in ("if", "for", "when")
    return bare(Node("product", "", (*rest,))) if is_filler and rest else test


def _matrix(reader: Reader, rows: list[list[Node]]) -> Array:
    if len({len(row) for row in rows}) != 1:
        raise Unclear("the rows of a matrix differ in length")
    entries = [[reader.number(cell) for cell in row] for row in rows]

    if any(part.op == "decimal" for row in entries for entry in row for part in entry.walk()):
        reader.doubt("the entries of a vector or a matrix may be rounded")

    def pick(options: list[Term], at: Term) -> Term:
        tests = [(Eq(at, place), option) for place, option in enumerate(options[:-1], 1)]
        return cases(*tests, otherwise=options[-1])

    down, across = integers(1, len(rows)), integers(1, len(rows[0]))
    if len(rows[0]) == 1:
        return Array(down, None, functools.partial(pick, [row[0] for row in entries]))
    if len(rows) == 1:
        return Array(None, across, functools.partial(pick, entries[0]))
    return Array(down, across, lambda i, j: pick([pick(row, j) for row in entries], i))
