"""Expectations, variances and covariances, and the laws that their subscripts name."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from derive.read.meaning import (
    conditions,
    distributions,
    histories,
    information,
    probability,
    products,
    references,
    variables,
)
from derive.read.meaning.arrays import Value, each, scalar
from derive.read.meaning.distributions import Law
from derive.read.meaning.findings import GUESSED
from derive.read.meaning.names import (
    MAIN,
    MOMENTS,
    PI,
    TAU,
    THETA,
    WEIGHTS,
    Name,
    is_reference,
    kind,
)
from derive.read.meaning.stream import Stream
from derive.read.meaning.trees import (
    EMPTY,
    Unclear,
    bare,
    factors,
    has_dots,
    head,
    inside,
    is_capital,
    items,
    letter,
    name_node,
    product,
    scripts,
    split_given,
)
from derive.read.syntax import Node
from derive.terms import Random, Term, Variable, substitute
from derive.terms.build import E, Eq
from derive.terms.domains import COUNTS

if TYPE_CHECKING:
    from derive.read.meaning.reader import Reader

_BRACKETS = ("[]", "()", "{}", "")
# The operator, and the bindings under which its operand is read.
Average = tuple[Callable[[Term], Term], dict[str, object]]


@dataclass(frozen=True)
class Draw:
    """One part of a subscript: `a ∼ π`, a variable without a law, or a law without a variable."""

    variables: tuple[Node, ...]
    law: Node | None


def read(reader: Reader, node: Node, stream: Stream) -> Value | None:
    if head(node) in MAIN - {"p"} and (group := stream.bracket("[]", "{}", "")):
        value = references.reference(reader, reader.name(node).called(group))
        return products.after_bracket(reader, value, stream.take())
    _, sub, sup = scripts(node)
    group = stream.bracket(*_BRACKETS)
    if (moment := _moment(reader, node, group, stream.next)) is None:
        return None
    if group is not None and group.text == "()" and len(stream.nodes) > 1 and sub != EMPTY:
        reach = reader.choose(f"the reach of E at {node.start}", "bracket", "all", local=True)
        group = group if reach == "bracket" else None
    bracket = EMPTY if group is None else stream.take()
    body, given = split_given(product(_operand(stream)) if group is None else group.children[0])
    if not is_reference(sup):
        sub, power = sub, sup
    else:
        sub, power = Node("list", ",", (sub, sup)), EMPTY
    sub, more = split_given(sub)
    draws, stated = _draws(reader, sub)
    average, bound = _average(reader, draws, body, given + more + stated)
    _, below, above = scripts(bracket)
    is_inside = (
        above.kind == "number" and group is not None and group.text == "()" and moment == "mean"
    )
    if is_inside and reader.choose("E(X)^2 squares", *_powers(body), local=True) == "X":
        body, bracket = Node("script", "", (Node("group", "()", (body,)), below, above)), EMPTY
    with reader.binding(bound), reader.setting("is_averaging", True):
        operands = [reader.read(item) for item in items(body)]
    if len(operands) != (2 if moment == "covariance" else 1):
        raise Unclear(f"this {moment} has the wrong number of arguments", body)
    value = each(average, operands[0])
    if moment != "mean":
        x, y = scalar(operands[0]), scalar(operands[-1])
        value = average(x**2 if x is y else x * y) - (
            average(x) ** 2 if x is y else average(x) * average(y)
        )
    value = products.after_bracket(reader, value, bracket)
    return value if power == EMPTY else products.power(reader, value, power)


def _moment(reader: Reader, node: Node, group: Node | None, following: Node) -> str | None:
    """Which moment an operator takes. A plain letter needs more evidence than 𝔼 does."""
    text, usage = head(node), reader.usage
    if text and group is not None and information.kind_of(node, group):
        return None
    if len(text) > 1 or any(part.text == "sim" for part in scripts(node)[1].walk()):
        return MOMENTS.get(text)
    if not text or reader.name(node).label in reader.context.definitions:
        return None
    if group is None:
        is_random = letter(following) in ("X", "Y", "Z") or (
            "E" in usage.calls and is_capital(letter(following))
        )
        return "mean" if node.text == "E" and is_random and "E" not in usage.arrays else None
    operand = inside(group)
    if text == "E":
        is_energy = group.text == "()" and is_reference(operand) and letter(operand).islower()
        is_energy &= "\\mathbb{E}" in usage.letters or letter(scripts(node)[1]) == THETA
        return None if is_energy else "mean"
    return "variance" if node.text in ("D", "V") and usage.is_variance(operand) else None


def _operand(stream: Stream) -> list[Node]:
    """Without brackets, an expectation reaches to the next one, as in `EX EY`, or to the end."""
    rest = stream.take_rest()
    ends = (at for at, node in enumerate(rest) if at and node.text in ("E", "\\mathbb{E}"))
    end = next(ends, len(rest))
    if not all(is_capital(letter(node)) for node in rest[:end]):
        return rest
    stream.nodes[:0] = rest[end:]
    return rest[:end]


def _powers(body: Node) -> tuple[str, str]:
    """Many books write E(X - μ)² for a variance."""
    return ("X", "the mean") if bare(body).kind == "sum" else ("the mean", "X")


def _draws(reader: Reader, sub: Node) -> tuple[list[Draw], list[Node]]:
    """What a subscript draws, and the conditions that it states, as in `τ ∼ p(τ | s_0 = s)`."""
    draws: list[Draw] = []
    waiting: list[Node] = []
    stated: list[Node] = []
    for item in items(inside(sub)):
        if item.kind == "relation" and item.text in ("sim", "in"):
            drawn = (*waiting, *items(inside(item.children[0])))
            draws.append(Draw(drawn, bare(item.children[1]) if item.text == "sim" else None))
            waiting = []
        elif item.kind == "relation" and reader.usage.is_rl and kind(item.children[0]) in "sa":
            stated.append(item)
        elif _names_law(reader, item):
            draws.append(Draw((), item))
        else:
            waiting += items(inside(item))
    for draw in draws:
        if draw.law is not None and TAU in map(letter, draw.variables):
            known = split_given(inside(factors(draw.law)[-1]))[1]
            stated += [node for node in known if node.kind == "relation" or kind(node) in "sa"]
    return [*draws, Draw((*waiting,), None)] if waiting else draws, stated


def _names_law(reader: Reader, item: Node) -> bool:
    first = factors(item)[0]
    if not is_reference(first):
        return False
    name = reader.name(first)
    is_policy = reader.usage.is_rl and name.base in ("b", "\\beta", "\\mu", "\\tilde{\\pi}", THETA)
    return (
        is_policy
        or len(factors(item)) == 2
        or name.base in ("Q", THETA)
        or probability.is_law(reader, name)
    )


def _average(reader: Reader, draws: list[Draw], body: Node, given: list[Node]) -> Average:
    """The expectation that a subscript and some conditions describe."""
    whole = Node("list", ",", (body, *given))
    if reader.usage.is_rl:
        if (over_paths := histories.over_process(reader, draws, whole, given)) is not None:
            return over_paths
        draws, given = histories.one_step(reader, draws, body, given)
    draws = [_completed(reader, draw, body) for draw in draws]
    draws = [draw for draw in draws if draw.variables]
    wrappers: list[Callable[[Term], Term]] = []
    bound: dict[str, object] = {}
    is_joint = not draws or bool(given)
    for draw in draws:
        with reader.binding(bound):
            if _is_shared(reader, draw):
                is_joint = True
            elif any(map(has_dots, draw.variables)) or _is_family(reader, draw, body):
                is_joint = True
                bound |= _copies(reader, draw)
            else:
                wrappers += _means(reader, draw, bound)
    for node in given:
        if node.kind == "name" and node.text.isupper() and node.text not in reader.bound:
            reader.findings.note("random", node.text)
    with reader.binding(bound):
        if is_joint and not probability.mark_random(reader, whole) and not wrappers:
            _doubt_constant(reader, body)
        known = [observation(reader, node) for node in given]

    def average(term: Term) -> Term:
        term = E(term, *(c for c in known if c is not None)) if is_joint else term
        for wrap in reversed(wrappers):
            term = wrap(term)
        return term

    return average, bound


def _doubt_constant(reader: Reader, body: Node) -> None:
    names = list(probability.mentioned(reader, body))
    unknown = [name for name in names if not reader.context.knows(name.label)]
    if any(name.base not in "abc" for name in unknown):
        message = "nothing says what is random under this expectation"
        raise Unclear(message, body, f"{unknown[0].label} random")


def observation(reader: Reader, node: Node) -> Term | None:
    """A condition of an expectation: an event, or a random variable that is observed."""
    if conditions.is_condition(node):
        return conditions.condition(reader, node)
    if has_dots(node):
        raise Unclear("these conditions are not understood", node)
    value = references.argument(reader, node)
    if value.randoms:
        return value
    name = reader.name(node) if is_reference(node) else None
    if name is not None and reader.findings.has("random", name.label.upper()):
        return Eq(probability.random_variable(reader, replace(name, base=name.base.upper())), value)
    if name is None or name.base != THETA:
        raise Unclear("nothing says how this condition bears on the expectation", node)
    return None


def _completed(reader: Reader, draw: Draw, body: Node) -> Draw:
    """Supply the variable of `E_{q(z)}` or `E_q`."""
    if draw.variables or draw.law is None or letter(draw.law) == THETA:
        return draw
    first, *rest = factors(draw.law)
    calls = rest or reader.findings.all("call " + reader.name(first).label)
    call = calls[0] if calls else reader.usage.calls.get(letter(first))
    drawn = items(split_given(call.children[0])[0]) if call is not None and call.children else []
    drawn = [node for node in drawn if letter(node) not in WEIGHTS] or drawn
    if not drawn or not all(head(node) not in ("", "\\cdot") for node in drawn):
        known = {letter(part) for node in rest for part in node.walk()}
        names = (n for n in probability.mentioned(reader, body) if n.base not in known)
        drawn = [name.node for name in names if name.base.lower() in ("x", "y", "z", "a")][:1]
    if not drawn:
        raise Unclear("this expectation does not say what is drawn", draw.law)
    return Draw((*drawn,), draw.law)


def _is_shared(reader: Reader, draw: Draw) -> bool:
    """A capital letter is one random variable throughout the step, unless its law varies."""
    if reader.usage.is_rl or not any(letter(node).isupper() for node in draw.variables):
        return False
    reader.findings.note("subscripts", draw.law)
    laws = [law for law in reader.findings.all("subscripts") if law is not None]
    is_plain = all(bare(factors(law)[0]).text in MAIN for law in laws)
    if draw.law is not None and (
        len(laws) > 1 or not is_plain or reader.findings.has("derivative")
    ):
        return False
    for node in filter(is_reference, draw.variables):
        reader.findings.note("random", reader.name(node).label)
    return True


def _is_family(reader: Reader, draw: Draw, body: Node) -> bool:
    """Whether `x_i ∼ p` draws a whole sample, as it does when the body sums over i."""
    name = reader.name(draw.variables[0]) if is_reference(draw.variables[0]) else None
    if name is None or not name.indices:
        return False
    sums = (scripts(part)[1] for part in body.walk() if head(part) == "\\sum")
    return len(name.indices) == 2 or any(name.indices[0] in sub.walk() for sub in sums)


def _copies(reader: Reader, draw: Draw) -> dict[str, object]:
    first = reader.name(factors(draw.variables[0])[0])
    if draw.law is None:
        reader.findings.note("random", first.label)
        return {}
    law = law_of(reader, name_node(first.base), draw.law)
    drawn = Random(first.label, law.domain, (Variable("i", COUNTS),))
    drawn.distribute(law.density(drawn.value()))
    return {"family " + first.label: drawn}


def _means(reader: Reader, draw: Draw, bound: dict[str, object]) -> list[Callable[[Term], Term]]:
    """A weighted sum for each variable of a draw. The bindings grow as it goes."""
    if not all(map(is_reference, draw.variables)):
        raise Unclear("what this expectation draws is not understood", draw.variables[0])
    first = factors(draw.law)[0] if draw.law is not None else None
    is_kernel = reader.usage.is_rl and (first is None or histories.is_kernel(first))
    are_copies = len(set(map(letter, draw.variables))) == 1
    is_kernel &= all(letter(node) in "sa" for node in draw.variables)
    if len(draw.variables) > 1 and (is_kernel or are_copies):
        wrappers = []
        for node in draw.variables:
            with reader.binding(bound):
                wrappers += _means(
                    reader,
                    Draw((node,), None if letter(node) == "s" and not are_copies else draw.law),
                    bound,
                )
        return wrappers
    names = [reader.name(node) for node in draw.variables]
    law = distributions.named_law(reader, draw.law) if draw.law else None
    xs = [_drawn_variable(reader, name, law) for name in names]
    bound |= {name.key: x for name, x in zip(names, xs, strict=True)}
    bound |= {"node " + name.key: name.node for name in names}
    with reader.binding(bound):
        density = law.density(xs[0]) if law else _density(reader, draw.variables, draw.law)

    def mean(term: Term) -> Term:
        is_timed = any(repr(part) == "t" for part in term.walk() if part.op == "sym")
        if names[0].base == TAU and is_timed and xs[0].data not in term.free:
            raise Unclear("nothing says how this depends on the trajectory")
        term = Term("mean", (xs[-1], law.domain if law else xs[-1].data.domain, term, density))
        for x in reversed(xs[:-1]):
            term = Term("sum", (x, x.data.domain, term))
        return term

    return [mean]


def _drawn_variable(reader: Reader, name: Name, law: Law | None) -> Term:
    if law is None:
        reader.process.claim_sort(name, is_bound=True)
        reader.findings.offer(name.key, variables.letter_set(reader, name.base), GUESSED)
    x = variables.variable(reader, name)
    if law is None and x.data.domain.op == "interval":
        reader.findings.note("continuous", name.key)
    return x


def _density(reader: Reader, drawn: tuple[Node, ...], law: Node | None) -> Term:
    """The probability of the variables, whichever way the law is written."""
    if law is None:
        law = reader.context.laws.get(letter(drawn[0])) or histories.usual_law(reader, drawn[0])
    if law is None:
        law = name_node("p")
        reader.doubt("this expectation does not name its distribution", drawn[0])
    first, *rest = factors(law)
    if not is_reference(first) or len(rest) > 1 or (rest and rest[0].kind != "group"):
        raise Unclear("this distribution is not understood", law)
    name = reader.name(first)
    name = name.called(rest[0]) if rest else name
    before, after = list(name.args[: name.bar]), list(name.args[name.bar or len(name.args) :])
    letters = {letter(node).lower() for node in drawn}
    is_listed = any(head(arg) == "\\cdot" or letter(arg).lower() in letters for arg in before)
    if not rest:
        after = histories.usual_conditions(reader, name, drawn[0]) or _usual_conditions(
            reader, name
        )
    elif name.bar is None and (not is_listed or histories.is_step(before, drawn[0])):
        after = before
    elif name.bar is None:
        after = [arg for arg in before if head(arg) != "\\cdot" and letter(arg) not in letters]
    reader.findings.note("law", name.label)
    applied = replace(name, args=(*drawn, *after), bar=len(drawn) if after else None)
    return scalar(references.reference(reader, applied))


def _usual_conditions(reader: Reader, name: Name) -> list[Node]:
    """The x of π(y | x), where the law is written as a bare π."""
    calls = reader.findings.all("call " + name.label) or reader.findings.all("call " + name.base)
    own = [
        c.name.args[c.name.bar :]
        for c in reader.context.definitions.get(name.label, ())
        if c.name.bar
    ]
    if calls:
        return split_given(calls[0].children[0])[1]
    usual = reader.usage.calls.get(PI) if name.base == PI else None
    return list(own[0]) if own else split_given(usual.children[0])[1] if usual else []


def law_of(reader: Reader, outcome: Node, node: Node) -> Law:
    """A distribution as a value. `outcome` is a letter of the kind that it draws."""
    if (law := distributions.named_law(reader, node)) is not None:
        return law
    placeholder = Node("script", "", (name_node(letter(outcome)), Node("word", "any"), EMPTY))
    name = reader.name(placeholder)
    x = _drawn_variable(reader, name, None)
    with reader.binding({name.key: x}):
        density = _density(reader, (placeholder,), node)
    return Law(x.data.domain, lambda value: substitute(density, {x.data: value}))
