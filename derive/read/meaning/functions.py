"""Named functions, from `log` and `max` to the mean of a list."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from derive.read.meaning import arrays, conditions, products, variables
from derive.read.meaning.arrays import Array, Value, each
from derive.read.meaning.calculus import ellipsis
from derive.read.meaning.names import THETA
from derive.read.meaning.stream import Stream
from derive.read.meaning.trees import (
    EMPTY,
    Unclear,
    bare,
    has_dots,
    head,
    inside,
    is_capital,
    items,
    name_node,
    scripts,
)
from derive.read.syntax import Node
from derive.terms import Term, Variable, as_term
from derive.terms.build import (
    At,
    Eq,
    Gradient,
    clip,
    exp,
    function,
    indicator,
    larger,
    log,
    sigmoid,
)
from derive.terms.term import FUNCTIONS

if TYPE_CHECKING:
    from derive.read.meaning.reader import Reader

LOG_BASE = "the base of log"
_BRACKETS = ("()", "[]", "{}", "")
_INDICATORS = frozenset({"\\mathbb{1}", "\\mathbf{1}", "\\mathbb{I}", "\\mathds{1}", "1", "I"})
_INVERSES = {"sin": "asin", "cos": "acos", "tan": "atan", "tanh": "atanh"}
_ALIASES = {
    "ln": "log",
    "lg": "log",
    "sgn": "sign",
    "\\Gamma": "gamma",
    "artanh": "atanh",
    "arctanh": "atanh",
}
_ALIASES |= {"tg": "tan", "arctg": "atan", "sh": "sinh", "ch": "cosh", "th": "tanh"}
_ALIASES |= {"arc" + name: inverse for name, inverse in _INVERSES.items()}

UNARY: dict[str, Callable[..., Term]] = {
    **{name: function(name) for name in FUNCTIONS - {"max", "min", "binomial"}},
    **{alias: function(name) for alias, name in _ALIASES.items()},
    "sigmoid": sigmoid,
    "expit": sigmoid,
    "logit": lambda p: log(p / (1 - p)),
    "relu": lambda x: larger(x, 0),
    "softplus": lambda x: log(1 + exp(x)),
    "sec": lambda x: function("cos")(x) ** -1,
    "csc": lambda x: function("sin")(x) ** -1,
    "cot": lambda x: function("cos")(x) / function("sin")(x),
    "sech": lambda x: function("cosh")(x) ** -1,
}


def read(reader: Reader, node: Node, stream: Stream) -> Value | None:
    """The value, if the node names a function that the document has not defined for itself."""
    base, sub, sup = scripts(node)
    word = head(node) or base.text
    word = word if word.startswith("\\") or len(word) == 1 else word.lower()
    if word in _INDICATORS:
        return _indicator(reader, sub, stream)
    is_own = head(node) in reader.context.definitions and word not in ("log", "ln", "exp")
    if is_own or (head(node) and reader.name(node).key in reader.bound):
        return None
    if word == "\\sigma" and _is_logistic(reader, node, stream):
        word = "sigmoid"
    if word in ("exp", "tr", "trace", "det") and sub != EMPTY:
        raise Unclear(f"the subscript of {word} is not understood", sub)
    if word in UNARY and (
        word != "\\Gamma" or (stream.bracket("()") and word not in reader.usage.uncalled)
    ):
        if sup == Node("signed", "-", (Node("number", "1"),)) and word in _INVERSES:
            word, sup = _INVERSES[word], EMPTY
        if word == "lg":
            word, sub = "log", Node("number", reader.choose("the base of lg", "10", "2"))
        apply = logarithm(reader, sub) if word == "log" else UNARY[word]
        primes = reader.name(base).primes
        value = _applied(reader, _derived(apply, primes), node, stream)
        return value if sup == EMPTY else products.power(reader, value, sup)
    if word in _SEVERAL and (group := stream.bracket(*_BRACKETS)):
        value = _SEVERAL[word](reader, items(inside(group)))
        return products.after_bracket(reader, value, stream.take())
    if word in ("tr", "trace", "det"):
        return _of_matrix(reader, word, stream)
    return None


def _of_matrix(reader: Reader, word: str, stream: Stream) -> Term:
    before = list(stream.nodes)
    operand = products.factor(reader, stream)
    for part in (p for taken in before[: len(before) - len(stream.nodes)] for p in taken.walk()):
        if part.kind == "name" and is_capital(part.text) and part.text not in "TNK":
            reader.findings.note("array", reader.name(part).key)
    if not isinstance(operand, Array):
        if word == "det":
            raise Unclear("a determinant is taken of something that is not a matrix")
        return operand
    return arrays.determinant(operand) if word == "det" else arrays.trace(operand)


def _is_logistic(reader: Reader, node: Node, stream: Stream) -> bool:
    group = stream.bracket("()")
    if group is None or scripts(node)[1] != EMPTY or len(items(group.children[0])) != 1:
        return False
    if reader.context.is_a("\\sigma", "logistic"):
        return True
    if "\\sigma" in reader.usage.uncalled or "\\mu" in reader.usage.calls:
        return False
    reader.notes["σ is the logistic function"] = None
    if not reader.usage.is_rl:
        reader.doubt("σ may not be the logistic function", node, "\\sigma logistic")
    return True


def logarithm(reader: Reader, base: Node) -> Callable[[Term], Term]:
    if base == EMPTY:
        is_binary = reader.context.is_a("log", "binary") or reader.findings.has("mentions", "bits")
        options = ("2", "e") if is_binary else ("e", "2", "10")
        unit = reader.choose(LOG_BASE, *options, unusual=0 if is_binary else 2)
        return log if unit == "e" else lambda x: log(x) / log(int(unit))
    return lambda x: log(x) / log(reader.number(base))


def _derived(apply: Callable[[Term], Term], order: int) -> Callable[[Term], Term]:
    if not order:
        return apply
    x = Variable("x")()
    return _derived(lambda point: At(Gradient(apply(x), x), x, point), order - 1)


def _applied(reader: Reader, apply: Callable[[Term], Term], node: Node, stream: Stream) -> Value:
    """`log(x) y`, `log 2x` and `log π(a|s) R` each end where a reader would end them."""
    with reader.setting("is_counting", False):
        if group := stream.bracket(*_BRACKETS):
            value, bracket = reader.read(group), stream.take()
            if bracket.kind == "script" and head(node) in ("log", "ln"):
                question = f"the power at {bracket.end}"
                is_plain = scripts(bracket)[2].kind in ("number", "name", "empty")
                if (
                    not is_plain
                    or reader.choose(question, "inside", "outside", local=True) == "inside"
                ):
                    return each(apply, products.after_bracket(reader, value, bracket))
            return products.after_bracket(reader, each(apply, value), bracket)
        count = len(stream.nodes)
        first, value = stream.next, products.factor(reader, stream)
        is_short = count - len(stream.nodes) == 1 and bare(first).kind != "fraction"
        is_divided = (stream.next.kind, stream.next.text) == ("operator", "/")
        if is_divided or products.is_simple(stream.next):
            is_long = is_short and not is_divided and stream.bracket(*_BRACKETS) is None
            options = ("all", "one factor") if is_long else ("one factor", "all")
            is_score = reader.findings.has("score", node.start)
            question = f"the reach of {head(node)} at {node.start}"
            if not is_score and reader.choose(question, *options, local=True) == "all":
                taken = []
                while products.is_simple(stream.next) or stream.next.text == "/":
                    taken.append(stream.take())
                with reader.binding({"#operand": value}):
                    value = products.product(reader, [Node("name", "#operand"), *taken])
        return each(apply, value)


def _indicator(reader: Reader, sub: Node, stream: Stream) -> Term | None:
    is_event = sub.kind == "name" and (sub.text in "ABC" or reader.context.is_a(sub.text, "event"))
    if conditions.is_condition(sub) or is_event:
        return indicator(conditions.condition(reader, sub))
    group = stream.bracket(*_BRACKETS)
    if group is None or not conditions.is_condition(items(inside(group))[0]) or sub != EMPTY:
        return None
    return indicator(conditions.condition(reader, stream.take()))


def _extreme(name: str) -> Callable[[Reader, list[Node]], Value]:
    def extreme(reader: Reader, nodes: list[Node]) -> Value:
        if any(map(has_dots, nodes)):
            return ellipsis.progression(reader, name, nodes)
        if len(nodes) < 2:
            raise Unclear(f"{name} does not say what it ranges over")
        return each(function(name), *map(reader.read, nodes))

    return extreme


def _moment(reader: Reader, nodes: list[Node], of: Callable[[Term], Term]) -> tuple[Term, Term]:
    """The sum of a function over a list, and the list's length."""
    if not any(node.kind == "dots" for node in nodes):
        raise Unclear("the list that this function summarises is not written out")
    whole = ellipsis.progression(reader, "sum", nodes)
    if not isinstance(whole, Term) or whole.op != "sum":
        raise Unclear("the pattern before the dots is not understood")
    variable, domain, body = whole.args
    first, last = domain.args
    count = last if first == as_term(1) else last - first + 1
    return Term("sum", (variable, domain, of(body))), count


def _mean(reader: Reader, nodes: list[Node]) -> Term:
    total, count = _moment(reader, nodes, lambda x: x)
    return total / count


def _deviation(reader: Reader, nodes: list[Node]) -> Term:
    mean = _mean(reader, nodes)
    total, count = _moment(reader, nodes, lambda x: (x - mean) ** 2)
    is_unbiased = reader.choose("std divides by", "n", "n - 1") == "n - 1"
    return function("sqrt")(total / (count - 1 if is_unbiased else count))


def _clip(reader: Reader, nodes: list[Node]) -> Value:
    if len(nodes) != 3:
        raise Unclear("clip takes a value and two bounds")
    return each(clip, *map(reader.read, nodes))


def _softmax(reader: Reader, nodes: list[Node]) -> Value:
    # What is added to the scores may be one number.
    products.vector(
        reader, nodes[0].children[0].children[0] if nodes[0].kind == "sum" else nodes[0]
    )
    scores = reader.read(nodes[0]) if len(nodes) == 1 else None
    if not isinstance(scores, Array):
        raise Unclear("softmax is taken of something that is not known to be a vector")
    return each(lambda score: exp(score) / arrays.fold("sum", scores, exp), scores)


def _diagonal(reader: Reader, nodes: list[Node]) -> Value:
    array = products.vector(reader, nodes[0]) if len(nodes) == 1 else None
    if not isinstance(array, Array):
        raise Unclear("diag is taken of something that is not known to be a vector or a matrix")
    domain, entry = array.domains[0], array.entry
    if array.is_matrix:
        return Array(domain, None, lambda i: entry(i, i))
    return Array(domain, domain, lambda i, j: indicator(Eq(i, j)) * entry(i))


def _stopped(reader: Reader, nodes: list[Node]) -> Value:
    """A stopped gradient: the value at a copy of θ, which the whole side then sets equal to θ."""
    if len(nodes) != 1:
        raise Unclear("a stopped gradient takes one value")
    theta = variables.parameter(reader, name_node(THETA))
    if theta.params:
        raise Unclear("a stopped gradient by a vector is not supported")
    copy = reader.held.setdefault(theta, theta.fresh())
    return each(lambda term: At(term, theta(), copy()), reader.read(nodes[0]))


_SEVERAL: dict[str, Callable[[Reader, list[Node]], Value]] = {
    "diag": _diagonal,
    **dict.fromkeys(("sg", "stopgrad", "stop_grad", "detach"), _stopped),
    "softmax": _softmax,
    "max": _extreme("max"),
    "min": _extreme("min"),
    "mean": _mean,
    "std": _deviation,
    "clip": _clip,
    "clamp": _clip,
}
