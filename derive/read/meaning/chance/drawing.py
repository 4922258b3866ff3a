"""The variables that a subscript draws, and the densities that they are drawn with."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from derive.read.meaning import references, variables
from derive.read.meaning.arrays import scalar
from derive.read.meaning.chance import distributions, probability, randomness
from derive.read.meaning.decisions import histories
from derive.read.meaning.findings import GUESSED
from derive.read.meaning.names import (
    MAIN,
    PI,
    TAU,
    THETA,
    USUAL_LAWS,
    WEIGHTS,
    Name,
    is_reference,
    kind,
)
from derive.read.meaning.trees import (
    EMPTY,
    Unclear,
    bare,
    factors,
    head,
    inside,
    items,
    letter,
    name_node,
    neighbours,
    scripts,
    split_given,
)
from derive.read.syntax import Node
from derive.terms import Random, Term, Variable, substitute
from derive.terms.domains import COUNTS

if TYPE_CHECKING:
    from derive.read.meaning.reader import Reader


@dataclass(frozen=True)
class Draw:
    """One part of a subscript: `a ∼ π`, a variable without a law, or a law without a variable."""

    variables: tuple[Node, ...]
    law: Node | None


def subscript(reader: Reader, sub: Node) -> tuple[list[Draw], list[Node]]:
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


def _calls(reader: Reader) -> list[tuple[Node, Node]]:
    """Each factor of the step that a round bracket follows, with that bracket."""
    return [pair for pair in neighbours(reader.claimed) if pair[1].text == "()"]


def implied(reader: Reader, body: Node) -> list[Draw]:
    """A bare `E[f(x)]` draws x from the one density `p(x)` that the step shows."""
    free = {
        name.node for name in randomness.mentioned(reader, body) if name.key not in reader.bound
    }
    shown = {
        Draw((inside(bracket),), law)
        for law, bracket in _calls(reader)
        if letter(law) in USUAL_LAWS and inside(bracket) in free
    }
    is_small = all(letter(draw.variables[0]).islower() for draw in shown)
    is_plain = not any(
        letter(node) in ("X", "Y", "Z") or letter(node) in reader.context.laws for node in free
    )
    return list(shown) if len(shown) == 1 and is_small and is_plain else []


def again(reader: Reader, body: Node) -> list[Draw]:
    """The inner mean of `E_x[f(x) - E[f(x)]]` draws x afresh."""
    keys = ("draw " + name.key for name in randomness.mentioned(reader, body))
    outer = {draw for key in keys if isinstance(draw := reader.bound.get(key), Draw)}
    if len(outer) > 1:
        raise Unclear("this expectation does not say what is drawn", body)
    return list(outer)


def completed(reader: Reader, draw: Draw, body: Node) -> Draw:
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
        names = (n for n in randomness.mentioned(reader, body) if n.base not in known)
        drawn = [name.node for name in names if name.base.lower() in ("x", "y", "z", "a")][:1]
    if not drawn:
        raise Unclear("this expectation does not say what is drawn", draw.law)
    # `E_q[f(Z)]` draws the Z of q(z).
    shown = {name.node for name in randomness.mentioned(reader, body)}
    capitals = [name_node(node.text.upper()) if node.kind == "name" else node for node in drawn]
    return Draw((*(drawn if shown.isdisjoint(capitals) else capitals),), draw.law)


def is_shared(reader: Reader, draw: Draw) -> bool:
    """A capital letter is one random variable throughout the step, unless its law varies."""
    if reader.usage.is_rl or not any(letter(node).isupper() for node in draw.variables):
        return False
    reader.findings.note("subscripts", draw.law)
    laws = [law for law in reader.findings.all("subscripts") if law is not None]
    stated = [reader.context.laws.get(letter(node), draw.law) for node in draw.variables]
    is_plain = all(bare(factors(law)[0]).text in MAIN for law in laws)
    # After `X ∼ q`, the p of `E_p` is another law.
    is_plain &= all(
        law is None or letter(factors(law)[0]) not in USUAL_LAWS or _is_same(law, draw.law)
        for law in stated
    )
    if draw.law is not None and (
        len(laws) > 1 or not is_plain or reader.findings.has("derivative")
    ):
        return False
    for node in filter(is_reference, draw.variables):
        reader.findings.note("random", reader.name(node).label)
    return True


def _is_same(law: Node, other: Node | None) -> bool:
    return other is not None and factors(law)[0] == factors(other)[0]


def is_family(reader: Reader, draw: Draw, body: Node) -> bool:
    """Whether `x_i ∼ p` draws a whole sample, as it does when the body sums over i."""
    name = reader.name(draw.variables[0]) if is_reference(draw.variables[0]) else None
    if name is None or not name.indices:
        return False
    sums = (scripts(part)[1] for part in body.walk() if head(part) == "\\sum")
    return len(name.indices) == 2 or any(name.indices[0] in sub.walk() for sub in sums)


def copies(reader: Reader, draw: Draw) -> dict[str, object]:
    first = reader.name(factors(draw.variables[0])[0])
    if draw.law is None:
        reader.findings.note("random", first.label)
        return {}
    law = law_of(reader, name_node(first.base), draw.law)
    drawn = Random(first.label, law.domain, (Variable("i", COUNTS),))
    drawn.distribute(law.density(drawn.value()))
    return {"family " + first.label: drawn}


def weighted_sums(
    reader: Reader, draw: Draw, bound: dict[str, object]
) -> list[Callable[[Term], Term]]:
    """A weighted sum for each variable of a draw. The bindings grow as it goes."""
    if not all(is_reference(node) and reader.name(node).power is None for node in draw.variables):
        raise Unclear("what this expectation draws is not understood", draw.variables[0])
    first = factors(draw.law)[0] if draw.law is not None else None
    is_kernel = reader.usage.is_rl and (first is None or histories.is_kernel(first))
    are_copies = len(set(map(letter, draw.variables))) == 1
    is_kernel &= all(letter(node) in "sa" for node in draw.variables)
    if len(draw.variables) > 1 and (is_kernel or are_copies):
        wrappers = []
        for node in draw.variables:
            with reader.binding(bound):
                wrappers += weighted_sums(
                    reader,
                    Draw((node,), None if letter(node) == "s" and not are_copies else draw.law),
                    bound,
                )
        return wrappers
    names = [reader.name(node) for node in draw.variables]
    is_odd = first is not None and letter(first) == PI and kind(names[0].node) == "?"
    if is_odd and reader.findings.has("timed"):
        reader.doubt(f"{names[0].label} may be a whole trajectory", names[0].node)
    law = distributions.named_law(reader, draw.law) if draw.law else None
    xs = [_drawn_variable(reader, name, law) for name in names]
    bound |= {name.key: x for name, x in zip(names, xs, strict=True)}
    bound |= {"node " + name.key: name.node for name in names}
    bound |= {"draw " + name.key: draw for name in names}
    with reader.binding(bound):
        density = law.density(xs[0]) if law else _probability_of(reader, draw.variables, draw.law)

    def mean(term: Term) -> Term:
        is_timed = any(scripts(part)[1].text == "t" for part in reader.claimed)
        if names[0].base == TAU and is_timed and xs[0].data not in term.free:
            raise Unclear("nothing says how this depends on the trajectory")
        has_parts = any(scripts(node)[0] == names[0].node != node for node in reader.claimed)
        if has_parts and reader.usage.is_rl and xs[0].data not in term.free:
            raise Unclear(f"nothing says how this depends on {names[0].label}")
        term = Term("mean", (xs[-1], law.domain if law else xs[-1].data.domain, term, density))
        for x in reversed(xs[:-1]):
            term = Term("sum", (x, x.data.domain, term))
        return term

    return [mean]


def _drawn_variable(reader: Reader, name: Name, law: distributions.Law | None) -> Term:
    if law is None:
        reader.process.claim_sort(name, is_bound=True)
        reader.findings.offer(name.key, variables.letter_set(reader, name.base), GUESSED)
    x = variables.variable(reader, name)
    if law is None and x.data.domain.op == "interval":
        reader.findings.note("continuous", name.key)
    return x


def _probability_of(reader: Reader, drawn: tuple[Node, ...], law: Node | None) -> Term:
    """The probability of the variables, whichever way the law is written."""
    if law is None:
        laws = reader.context.laws
        law = laws.get(reader.name(drawn[0]).label) or laws.get(letter(drawn[0]))
        law = law or histories.usual_law(reader, drawn[0])
    if law is None:
        law = name_node("p")
        if (law, Node("group", "()", drawn)) not in _calls(reader):
            reader.doubt("this expectation does not name its distribution", drawn[0])
    first, *rest = factors(law)
    if not is_reference(first) or len(rest) > 1 or (rest and rest[0].kind != "group"):
        raise Unclear("this distribution is not understood", law)
    name = reader.name(first)
    name = name.called(rest[0]) if rest else name
    before, after = list(name.args[: name.bar]), list(name.args[name.bar or len(name.args) :])
    letters = {letter(node).lower() for node in drawn}
    is_listed = any(head(arg) == "\\cdot" or letter(arg).lower() in letters for arg in before)
    if not rest and kind(drawn[0]) == "τ":
        after = []
    elif not rest:
        after = (
            _shown_conditions(reader, first, drawn[0])
            or histories.usual_conditions(reader, name, drawn[0])
            or _usual_conditions(reader, name)
        )
    elif name.bar is None and (not is_listed or histories.is_step(before, drawn[0])):
        after = before
    elif name.bar is None:
        after = [arg for arg in before if head(arg) != "\\cdot" and letter(arg) not in letters]
    reader.findings.note("law", name.label)
    applied = replace(name, args=(*drawn, *after), bar=len(drawn) if after else None)
    return scalar(references.reference(reader, applied))


def _shown_conditions(reader: Reader, law: Node, drawn: Node) -> list[Node]:
    """The conditions with which the step itself writes this law of this letter, if they agree."""
    brackets = (split_given(inside(bracket)) for own, bracket in _calls(reader) if own == law)
    found = {(*given,) for outcome, given in brackets if outcome == drawn}
    return list(found.pop()) if len(found) == 1 and letter(law) != PI else []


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


def law_of(reader: Reader, outcome: Node, node: Node) -> distributions.Law:
    """A distribution as a value. `outcome` is a letter of the kind that it draws."""
    if (law := distributions.named_law(reader, node)) is not None:
        return law
    placeholder = Node("script", "", (name_node(letter(outcome)), Node("word", "any"), EMPTY))
    name = reader.name(placeholder)
    x = _drawn_variable(reader, name, None)
    with reader.binding({name.key: x}):
        density = _probability_of(reader, (placeholder,), node)
    return distributions.Law(x.data.domain, lambda value: substitute(density, {x.data: value}))
