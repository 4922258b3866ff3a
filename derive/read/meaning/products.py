"""Juxtaposition: which factors multiply, which apply a function, and how far each operator goes."""

from __future__ import annotations

from dataclasses import replace
from itertools import pairwise
from typing import TYPE_CHECKING

from derive.read.meaning import arrays, functions, references
from derive.read.meaning.arrays import Array, Value, each
from derive.read.meaning.calculus import binders, derivatives, ellipsis
from derive.read.meaning.chance import expectations, information
from derive.read.meaning.decisions import matrices
from derive.read.meaning.names import (
    COEFFICIENTS,
    Name,
    is_call,
    is_lone_sign,
    is_reference,
    is_transpose,
    kind,
    operator_call,
)
from derive.read.meaning.stream import Stream
from derive.read.meaning.trees import (
    EMPTY,
    Unclear,
    bare,
    factors,
    head,
    inside,
    is_capital,
    items,
    letter,
    name_node,
    scripts,
)
from derive.read.meaning.trees import product as product_node
from derive.read.syntax import Node
from derive.terms import Symbol, Term, as_term
from derive.terms.build import EULER, At, exp
from derive.terms.build import PI as HALF_TURN

if TYPE_CHECKING:
    from derive.read.meaning.reader import Reader


_ABBREVIATIONS = frozenset({"TP", "FP", "FN", "TN", "SSE", "SSR", "SST", "RSS", "TSS", "MSE"})


def product(reader: Reader, nodes: list[Node]) -> Value:
    if not nodes:
        raise Unclear("an operator has nothing to act on")
    stream = Stream(nodes)
    spelled = "".join(node.text for node in nodes if node.kind != "word")
    if spelled.lstrip("0123456789") in _ABBREVIATIONS:
        reader.doubt("these letters may be one name: set it in \\mathrm", nodes[-1])
    for before, node in pairwise(nodes):
        if before.kind == "number":
            reader.findings.note("doubled", node.start)
    value = _factor(reader, stream)
    while stream:
        node = stream.next
        _note_next(reader, value, stream)
        if scripts(node)[0].kind == "bar":
            value = evaluated_at(reader, value, *scripts(stream.take())[1:])
        elif node.kind != "operator":
            value = arrays.multiply(value, _factor(reader, stream))
        elif stream.take().text == "*":
            _note_next(reader, value, stream)
            value = arrays.multiply(value, _factor(reader, stream), is_dot=True)
        elif node.text == "/":
            value = each(lambda x, y: x / y, value, _denominator(reader, stream))
        elif node.text == "⊙":
            value = each(lambda x, y: x * y, value, _factor(reader, stream))
        else:
            raise Unclear("a composition of functions is not supported", node)
    return value


def _note_next(reader: Reader, before: Value, stream: Stream) -> None:
    """After a row come matrices and then a column. After a matrix, the last letter is a column."""
    if not isinstance(before, Array) or before.columns is None or not is_reference(stream.next):
        return
    name = reader.name(stream.next)
    is_last = len(stream.nodes) == 1 or scripts(stream.nodes[1])[0].text == "()"
    is_scalar = name.base in COEFFICIENTS or head(stream.next) in _OPERATORS | {"\\nabla"}
    if not is_scalar and bare(stream.next).kind != "word" and (is_last or not before.is_matrix):
        reader.findings.note("array", name.key)


def _denominator(reader: Reader, stream: Stream) -> Value:
    start = stream.next.start
    value = _factor(reader, stream)
    if is_simple(stream.next):
        reach = reader.choose(f"the denominator at {start}", "all", "one factor", local=True)
        while reach == "all" and is_simple(stream.next):
            value = arrays.multiply(value, _factor(reader, stream))
    return value


def is_simple(node: Node) -> bool:
    """Whether a factor continues a run such as `2σ²`, where an operator would end it."""
    if scripts(node)[0].kind in ("operator", "empty", "bar") or derivatives.starts(node):
        return False
    return bare(scripts(node)[0]).kind != "word" and head(node) not in _OPERATORS


_OPERATORS = frozenset({"\\sum", "\\prod", "\\int", "\\mathbb{E}"})


def _factor(reader: Reader, stream: Stream) -> Value:
    if not stream:
        raise Unclear("an operator has nothing to act on")
    if ellipsis.is_ahead(stream.nodes):
        return ellipsis.progression(reader, "prod", split(reader, stream.take_rest()))
    return factor(reader, stream)


def split(reader: Reader, nodes: list[Node]) -> list[Node]:
    """The nodes, grouped so that each group is one factor."""
    stream, groups = (
        Stream([node for node in nodes if node.text != "*" or node.kind != "operator"]),
        [],
    )
    while stream:
        before = list(stream.nodes)
        if stream.next.kind == "dots":
            stream.take()
        else:
            factor(reader, stream)
        groups.append(product_node(before[: len(before) - len(stream.nodes)]))
    return groups


def factor(reader: Reader, stream: Stream) -> Value:
    """One factor, with the arguments or the operand that it takes."""
    if not stream:
        raise Unclear("an operator has nothing to act on")
    node = stream.take()
    try:
        for read in (
            binders.read,
            derivatives.read,
            expectations.read,
            information.read,
            functions.read,
            matrices.backup,
        ):
            if (value := read(reader, node, stream)) is not None:
                return value
        if (acting := _operator(reader, node, stream)) is not None:
            group = stream.bracket("()")
            value = references.reference(reader, acting if group is None else acting.called(group))
            return value if group is None else after_bracket(reader, value, stream.take())
        if is_reference(node):
            return _named(reader, reader.name(node), stream)
        if node.kind == "script":
            return _scripted(reader, *scripts(node))
        if node.kind == "prime":
            return derivatives.primed(reader, node)
        return reader.read(node)
    except Unclear as unclear:
        unclear.node = unclear.node or node
        raise


def _operator(reader: Reader, node: Node, stream: Stream) -> Name | None:
    """`(T v)`, `T(v)` or `T v`, where the document has defined the operator T."""
    nodes = [node] if node.kind == "group" else [node, stream.next]
    name = operator_call(
        Node("group", "()", (product_node([n for n in nodes if n != EMPTY]),)), reader.usage
    )
    clauses = reader.context.definitions.get(name.label, ()) if name else ()
    if not any(clause.name.operands for clause in clauses):
        return None
    if node.kind != "group":
        stream.take()
    return name


def _named(reader: Reader, name: Name, stream: Stream) -> Value:
    if name.base.endswith("@") and stream:  # pass@k
        return references.reference(reader, replace(name, args=(stream.take(),)))
    if (square := stream.bracket("[]")) and is_call(name, square) and name.key not in reader.bound:
        entry = replace(name, indices=(*name.indices, *items(square.children[0])))
        return after_bracket(reader, references.reference(reader, entry), stream.take())
    group = stream.bracket("()") or (
        square if square and bare(square.children[0]).kind == "given" else None
    )
    is_operator = scripts(name.node)[0].kind == "word" or "\\mathbb" in name.base
    is_followed = group is None and stream.next.kind not in ("empty", "operator")
    if is_operator and is_followed and name.label not in reader.context.definitions:
        reader.doubt(f"{name.base} may be an operator, which nothing defines", name.node)
    if group is None or not references.is_function(reader, name, group):
        return raised(reader, name, references.reference(reader, name))
    if scripts(stream.next)[2].text in ("\\top", "T") and (len(stream.nodes) > 1 or name.bold):
        reader.findings.note("array", name.key)
    value = raised(reader, name, references.reference(reader, name.called(group)))
    return after_bracket(reader, value, stream.take())


def raised(reader: Reader, name: Name, value: Value) -> Value:
    if name.transposed:
        if not isinstance(value, Array):
            reader.findings.note("array", name.key)
        return arrays.transpose(value)
    if name.power is None:
        return value
    label = inside(name.power)
    is_marked = name.power.text == "()" and is_reference(label)
    is_stray = is_capital(letter(label)) and letter(label) not in reader.usage.counts
    is_marked |= reader.usage.is_rl and kind(label) in "sa" and bool(name.indices or name.args)
    if is_marked or (is_stray and (name.args or name.policy)):
        reader.doubt(f"the superscript of {name.base} may be a label, not a power", name.power)
    return power(reader, value, name.power)


def after_bracket(reader: Reader, value: Value, bracket: Node) -> Value:
    """Apply the scripts that a call's closing bracket carries."""
    _, sub, sup = scripts(bracket)
    if sub != EMPTY:
        value = _entry(reader, value, sub)
    return value if sup == EMPTY else power(reader, value, sup)


def _entry(reader: Reader, value: Value, sub: Node) -> Term:
    at = factors(sub) if bare(sub).kind == "product" else bare(sub).children or [sub]
    at = [sub] if bare(sub).kind not in ("product", "list") else at
    if not isinstance(value, Array) or len(at) != len(value.domains):
        raise Unclear("a subscript on a bracket is not understood", sub)
    for node in at:
        reader.findings.link(("dimension", 0), letter(node))
    return value.entry(*map(reader.integer, at))


def power(reader: Reader, base: Value, sup: Node) -> Value:
    if sup.text in ("∘", "\\circ"):
        return arrays.scalar(base) * HALF_TURN / 180
    if is_transpose(sup) and (sup.text != "T" or isinstance(base, Array)):
        if not isinstance(base, Array):
            raise Unclear("what is transposed is not known to be a vector or a matrix", sup)
        return arrays.transpose(base)
    if sup.text == "H" and isinstance(base, Array) and not reader.usage.is_rl:
        raise Unclear("a conjugate transpose is not supported", sup)
    is_count = sup.text in set("KMkm") - set(reader.bound) and not reader.context.is_a(
        sup.text, "real"
    )
    is_count = is_count and reader.choose(f"the power {sup.text} is", "real", "a count") != "real"
    with reader.setting("is_counting", is_count or isinstance(base, Array)):
        exponent = reader.read(sup)
    if isinstance(base, Array):
        return arrays.power(base, arrays.scalar(exponent))
    if (
        sup.text == "T"
        and not reader.findings.has("integer", "T")
        and "T" not in {*reader.usage.counts, *reader.context.ranges}
    ):
        reader.doubt("T may be a power or a transpose", sup)
    if base == as_term(-1):
        reader.integer(sup)
    return each(exp if base == EULER else lambda x: base**x, exponent)


def _scripted(reader: Reader, base: Node, sub: Node, sup: Node) -> Value:
    if (base.kind, base.text) == ("group", "‖‖"):
        value: Value = norm(reader, base.children[0], sub.text)
    elif any(is_lone_sign(script) and script.text == "+" for script in (sub, sup)):
        value = each(functions.UNARY["relu"], reader.read(base))
        sup = EMPTY if sub == EMPTY else sup
    elif is_transpose(sup) and sup.text != "T":
        value = vector(reader, base)
    elif base.text == "[]" and sub != EMPTY and (sup != EMPTY or sub.kind == "relation"):
        return evaluated_at(reader, reader.read(base), sub, sup)
    elif sub != EMPTY:
        value = _entry(reader, reader.read(base), sub)
    else:
        value = reader.read(base)
    return value if sup == EMPTY else power(reader, value, sup)


def vector(reader: Reader, node: Node) -> Value:
    """Something that the notation around it shows to be a vector."""
    value, content = reader.read(node), inside(node)
    if not isinstance(value, Array):
        terms = (
            [term.children[0] for term in content.children] if content.kind == "sum" else [content]
        )
        for term in terms:
            names = [part for part in factors(term) if is_reference(part)]
            if names:
                name = reader.name(names[-1])
                reader.findings.note("array", name.key)
    return value


def norm(reader: Reader, content: Node, order: str) -> Term:
    if reader.usage.is_rl and order == "\\infty" and matrices.policy_of(reader) is None:
        return _largest_gap(reader, content)
    value = vector(reader, content)
    if not isinstance(value, Array):
        raise Unclear("a norm is taken of something that is not known to be a vector", content)
    return arrays.norm(value, order)


def _largest_gap(reader: Reader, content: Node) -> Term:
    """‖V - U‖∞, for functions of the state, or of the state and the action."""
    letters = ("s", "a") if any(letter(part) in ("Q", "q") for part in content.walk()) else ("s",)
    nodes = tuple(
        Node("script", "", (name_node(text), Node("word", "any"), EMPTY)) for text in letters
    )
    with reader.setting("everywhere", nodes):
        term = binders.fold(
            reader, "max", [binders.Over(n) for n in nodes], [Node("group", "||", (content,))]
        )
    return arrays.scalar(term)


def evaluated_at(reader: Reader, value: Value, sub: Node, sup: Node) -> Value:
    """`F|_{x=a}`, or the difference `F|_a^b`."""
    if sub.kind == "relation" and sub.text == "=":
        target = reader.number(sub.children[0])
    elif targets := reader.findings.all("differential"):
        target = reader.number(targets[-1])
    elif len(own := _unfixed(reader, value, sub, sup)) == 1:
        target = own.pop()()
    else:
        raise Unclear("the variable that takes this value is not named", sub)
    if target.op != "sym" or target.args:
        raise Unclear("only a single variable can be given a value here", sub)
    ends = [
        end.children[1] if end.kind == "relation" else end for end in (sup, sub) if end != EMPTY
    ]

    def at(term: Term, end: Node) -> Term:
        if target.data not in term.free and any(
            symbol in term.free for symbol in reader.unexplained
        ):
            raise Unclear(f"nothing says how this depends on {target.data.name}", sub)
        point = reader.number(end)
        is_far = any(part.text == "\\infty" for part in end.walk())
        return Term("limit", (target, point, term), "") if is_far else At(term, target, point)

    if len(ends) == 1:
        return each(lambda term: at(term, ends[0]), value)
    return each(lambda term: at(term, ends[0]) - at(term, ends[1]), value)


def _unfixed(reader: Reader, value: Value, *ends: Node) -> set[Symbol]:
    """The real variables of a bracket that its bounds do not mention."""
    fixed = frozenset().union(*(reader.number(end).free for end in ends if end != EMPTY))
    own = {s for s in arrays.scalar(value).free - fixed if s.domain.op == "interval"}
    return {symbol for symbol in own if symbol.name == "x"} or own
