"""Expectations in a decision process: what a subscript draws, and what is then already known."""

from __future__ import annotations

from dataclasses import replace
from itertools import filterfalse
from typing import TYPE_CHECKING

from derive.evaluate import Evaluator, Instance, Undefined
from derive.read.meaning import references
from derive.read.meaning.chance import drawing, expectations, randomness
from derive.read.meaning.decisions.mdp import shifted
from derive.read.meaning.names import (
    KERNELS,
    PI,
    STARS,
    TAU,
    THETA,
    Name,
    is_reference,
    is_usual_draw,
    kind,
)
from derive.read.meaning.trees import (
    EMPTY,
    Unclear,
    bare,
    factors,
    has_dots,
    inside,
    is_constant,
    letter,
    name_node,
    scripts,
)
from derive.read.syntax import Node
from derive.terms import Symbol, Term, Variable, as_term
from derive.terms.build import At, E, Eq

if TYPE_CHECKING:
    from derive.read.meaning.chance.drawing import Draw
    from derive.read.meaning.chance.expectations import Average
    from derive.read.meaning.reader import Reader


def moment(time: Term | None) -> int:
    """A typical value of a time, good enough to tell which of two times is the earlier."""
    if time is None:
        return 0
    typical = {symbol: 100 if symbol.name.isupper() else 10 for symbol in time.free}
    try:
        return int(Evaluator(Instance(0, 0, typical), budget=1000).value(time))
    except (Undefined, TypeError):
        raise Unclear("a time index is not understood") from None


def _order(outcome: Term) -> int:
    return 2 * moment(outcome.args[0]) + (outcome.data.name == "A")


def over_process(
    reader: Reader, draws: list[Draw], whole: Node, given: list[Node]
) -> Average | None:
    """The expectation over trajectories, unless plain sums over the drawn letters will do."""
    process = reader.process
    drawn = [reader.name(node) for draw in draws for node in draw.variables if is_reference(node)]
    drawn = [_first_of_span(name) for name in drawn]
    shown = {name.base for name in randomness.mentioned(reader, whole)}
    # A letter that is drawn but never used names the trajectory.
    drawn = [n if n.base in shown or kind(n.node) != "?" else replace(n, base=TAU) for n in drawn]
    timed = [name for name in drawn if name.base == TAU or process.is_random(name)]
    keys = {name.key for name in drawn}
    randoms = [n for n in randomness.mentioned(reader, whole) if process.is_random(n)]
    if any(name.indices for name in timed) or (not drawn and any(name.indices for name in randoms)):
        reader.findings.note("timed")
    if not reader.findings.has("timed") or len(timed) < len(drawn) or not (timed or randoms):
        return None
    is_listed = all(
        kind(node) in "sa" and len(reader.name(node).indices) == 1
        for draw in draws
        for node in draw.variables
    )
    direct = {name.key for name in randomness.mentioned(reader, whole, depth=9)}
    if drawn and is_listed and not given and _needs_no_more(reader, randoms, keys, direct, timed):
        return None
    reader.findings.note("process")
    reader.findings.note("averaged over paths")
    law = process.model.law(_policy(reader, draws))
    freed: dict[str, object] = {
        key: None for name in drawn for key in (name.key, "node " + name.key)
    }
    with reader.binding(freed):
        known = [c for c in _conditions(reader, given) if c is not None]
        first = _earliest(reader, timed)
        if not drawn and not given and reader.is_averaging:
            first = _implied_start(reader, randoms)

        if first is not None and not given:
            known += _earlier_rewards(reader, first, randoms)
        elif not given:
            known += _start(reader)

        def average(term: Term) -> Term:
            past = [] if given or first is None else _past(reader, first, term)
            return E(term, *known, *past, *fixed, law=law)

        fixed = process.known()
    return average, freed


def _first_of_span(name: Name) -> Name:
    return name if name.base == TAU else replace(name, indices=name.indices[:1])


def _needs_no_more(
    reader: Reader, randoms: list[Name], keys: set[str], direct: set[str], timed: list[Name]
) -> bool:
    """Whether all that is random in the body is either drawn by name or already known."""
    if any(kind(name.node) not in "sa" or name.key not in direct for name in randoms):
        return False
    drawn = (reader.process.counterpart(name.node) for name in timed)
    first = min(_order(outcome) for outcome in drawn if outcome is not None)
    others = (reader.process.counterpart(name.node) for name in randoms if name.key not in keys)
    is_chained = all(kind(n.node) == "a" or not is_constant(n.indices[0]) for n in timed)
    return all(_order(other) < first for other in others if other is not None) and (
        is_chained or len(timed) == 1
    )


def _policy(reader: Reader, draws: list[Draw]) -> Symbol:
    for draw in sorted(draws, key=lambda d: not d.law or PI not in letter(factors(d.law)[0])):
        is_for_states = bool(draw.variables) and all(kind(node) in "sr" for node in draw.variables)
        if draw.law is not None and is_reference(first := factors(draw.law)[0]):
            name = reader.name(first)
            name = name.called(factors(draw.law)[1]) if len(factors(draw.law)) == 2 else name
            if not is_for_states or name.policy is not None or PI in name.base:
                return reader.process.policy_of(name)
    is_optimal = any(letter(part) in STARS for part in reader.claimed) and reader.findings.has(
        "mentions", "G"
    )
    if is_optimal and reader.choose("an unnamed policy is", "any", "optimal", local=True) != "any":
        return reader.process.model.policy(
            Node("script", "", (name_node(PI), EMPTY, name_node("*")))
        )
    return reader.process.model.policy(None)


def _earliest(reader: Reader, timed: list[Name]) -> Term | None:
    """The first outcome that is drawn, unless the whole trajectory is."""
    model, firsts = reader.process.model, []
    for name in timed:
        if name.base != TAU:
            time = reader.integer(name.indices[0])
            time = shifted(time, 1 - model.delay) if kind(name.node) == "r" else time
            firsts.append(model.act(time) if kind(name.node) == "a" else model.state(time))
        elif (
            len(name.indices) == 2 and name.indices[0] != EMPTY and not is_constant(name.indices[0])
        ):
            firsts.append(model.act(reader.integer(name.indices[0])))
        else:
            return None
    first = min(firsts, key=_order, default=None)
    is_state_and_action = len(set(firsts)) == 2 and firsts[0].args == firsts[1].args
    return (
        None if first is None or is_state_and_action or _order(first) <= 2 * model.start else first
    )


def _implied_start(reader: Reader, randoms: list[Name]) -> Term | None:
    """An inner expectation may be silently conditioned on the outer one's state and action."""
    options = ("unconditional", "given the state", "given the state and action")
    answer = options.index(reader.choose("an inner expectation is", *options, local=True))
    times = [time for name in randoms if (time := reader.process.time(name)) is not None]
    if not answer or not times:
        return None
    now, model = min(times, key=moment), reader.process.model
    return model.act(now) if answer == 1 else model.state(now + 1)


def _start(reader: Reader) -> list[Term]:
    """Beside V(s_0), a mean over trajectories may be over those that start there."""
    model, pairs = reader.process.model, (scripts(node)[:2] for node in reader.claimed)
    times = {time.text for base, time in pairs if base.text == "s"}
    if str(model.start) not in times or reader.is_averaging:
        return []
    answer = reader.choose("trajectories start", "anywhere", "at the state shown", local=True)
    reader.is_special |= answer != "anywhere"
    return [] if answer == "anywhere" else [model.state(as_term(model.start))]


def _earlier_rewards(reader: Reader, first: Term, randoms: list[Name]) -> list[Term]:
    """The rewards in the body that came before the first outcome drawn."""
    model = reader.process.model
    rewards = (n for n in randoms if kind(n.node) == "r" and n.indices)
    times = (reader.integer(name.indices[0]) for name in rewards)
    return [
        model.reward_at(time)
        for time in dict.fromkeys(times)
        if time.free <= first.args[0].free and 2 * (moment(time) + 1 - model.delay) < _order(first)
    ]


def _past(reader: Reader, first: Term, body: Term) -> list[Term]:
    """The outcomes just before the first one drawn, and any earlier ones that the body shows."""
    model, time = reader.process.model, first.args[0]
    past = (
        [model.state(time)]
        if first.data.name == "A"
        else [model.state(time - 1), model.act(time - 1)]
    )
    bound = {part.args[0].data for part in body.walk() if part.op in ("sum", "prod")}
    shown = (
        p for p in body.walk() if p.op == "sym" and p.data in (past[0].data, model.act(time).data)
    )
    return past + [
        p for p in dict.fromkeys(shown) if not p.free & bound and _order(p) < _order(past[0])
    ]


def _conditions(reader: Reader, given: list[Node]) -> list[Term | None]:
    process = reader.process
    found: list[Term | None] = []
    if any(node.kind == "dots" for node in given):
        listed = [term for node in given if (term := process.counterpart(node)) is not None]
        if len(listed) != sum(node.kind != "dots" for node in given):
            raise Unclear("these conditions are not understood", given[0])
        state, action = (
            max((x.args[0] for x in listed if x.data.name == name), key=moment, default=None)
            for name in "SA"
        )
        if state is None:
            raise Unclear("these conditions are not understood", given[0])
        return [process.model.history(state, state - 1 if action is None else action)]
    for node in filterfalse(is_usual_draw, given):
        name = reader.name(node) if is_reference(node) else None
        if name is not None and (
            name.base in (PI, THETA) or name.key in reader.bound and name.indices
        ):
            continue
        if name is not None and kind(node) in "sa" and len(name.indices) == 2:
            t, at = process.model.t, process.model.state if kind(node) == "s" else process.model.act
            found.append(
                Term("seq", (t, Term("range", tuple(map(reader.integer, name.indices))), at(t)))
            )
        elif name is not None and kind(node) in "sa" and not name.indices:
            time = reader.integer(name_node("t")) + name.primes
            at = process.model.state if kind(node) == "s" else process.model.act
            found.append(Eq(at(time), references.argument(reader, node)))
        else:
            found.append(expectations.observation(reader, node))
    return found


def chance(reader: Reader, name: Name) -> Term:
    """The probability of an outcome, given a whole history."""
    drawn = reader.process.counterpart(name.args[0]) if name.bar == 1 else None
    if drawn is None:
        raise Unclear("a joint distribution of any number of variables is not supported")
    value = Variable("v", drawn.data.domain)()
    known = [c for c in _conditions(reader, list(name.args[1:])) if c is not None]
    return At(E(Eq(drawn, value), *known), value, drawn)


def one_step(
    reader: Reader, draws: list[Draw], body: Node, given: list[Node]
) -> tuple[list[Draw], list[Node]]:
    """Spell out what `E_π[r + γV(s') | s]` draws: the action, and then the next state."""
    laws = [inside(factors(draw.law)[-1]) for draw in draws if draw.law]
    is_spelled = any(law.kind == "given" and kind(law.children[0]) in "sa" for law in laws)
    if is_spelled or any(draw.variables for draw in draws) or any(map(has_dots, given)):
        return draws, [node for node in given if kind(node) not in "sa"]
    law = next((draw.law for draw in draws if draw.law is not None), None)
    names = {name.key: name for name in randomness.mentioned(reader, body) if name.is_plain}
    fixed = set(reader.bound) | {reader.name(node).key for node in given if is_reference(node)}
    if any(name.base == TAU for name in names.values()):
        return [drawing.Draw((name_node(TAU),), law)], given
    policy = law if law is not None and letter(factors(law)[0]) != THETA else name_node(PI)
    if "s'" in names and "a" not in names:
        names["a"] = reader.name(name_node("a"))
    if "a" in names and "s'" in names and "a" not in fixed and not given:
        answer = reader.choose(f"the action at {body.start} is", "drawn", "fixed", local=True)
        fixed |= {"a"} if answer == "fixed" else set()
    chosen = [names[key].node for key in ("a", "s'", "a'") if key in names and key not in fixed]
    has_reward = "r" in names and "r" not in fixed and ("s'" in names or bool(given))
    if not chosen and not has_reward:
        return ([], []) if given and all(kind(node) in "sa" for node in given) else (draws, given)
    if "s" in names and "s" not in fixed:
        reader.doubt("nothing says whether the state is drawn too", body)
    spelled = [drawing.Draw((node,), policy if kind(node) == "a" else None) for node in chosen]
    if has_reward:
        after = Node("prime", "", (name_node("s"),))
        outcome = drawing.Draw((after, names["r"].node), name_node("P"))
        spelled = [outcome if d.variables == (after,) else d for d in spelled]
        spelled += [outcome] * (outcome not in spelled)
    return spelled, [node for node in given if kind(node) not in "sa"]


def is_kernel(law: Node) -> bool:
    """Whether a law is the policy or the dynamics, which draw one letter at a time."""
    return PI in letter(law) or letter(law) in KERNELS


def usual_law(reader: Reader, drawn: Node) -> Node | None:
    if not reader.usage.is_rl:
        return None
    name = reader.name(drawn)
    if kind(drawn) == "s" and (name.primes or name.indices):
        return name_node("P")
    return {"a": name_node(PI), "τ": name_node("P")}.get(kind(drawn))


def usual_conditions(reader: Reader, law: Name, drawn: Node) -> list[Node]:
    """The state at which an action is drawn, or the state and action before a next state."""
    name = reader.name(drawn)
    if not reader.usage.is_rl or kind(drawn) not in "sa":
        return []
    is_timed = reader.process.time_node(name) is not None
    if kind(drawn) == "a":
        call = (reader.findings.all("call " + law.label) or [reader.usage.calls.get(law.base)])[0]
        is_stateless = "s" not in reader.usage.letters and "S" not in reader.usage.letters
        if is_stateless or (call is not None and kind(inside(call)) == "a"):
            return []
        return [_relative(name, "s", is_timed, 0)]
    is_first = (
        is_constant(name.indices[0]) and name.indices[0].text == "0"
        if is_timed
        else not name.primes
    )
    if is_first or law.base not in KERNELS:
        return []
    return [_relative(name, "s", is_timed, 1), _relative(name, "a", is_timed, 1)]


def _relative(name: Name, base: str, is_timed: bool, back: int) -> Node:
    """The state or action that belongs with this one, or comes one step before it."""
    node = name_node(base.upper() if name.base.isupper() else base)
    if not is_timed:
        for _ in range(name.primes - back):
            node = Node("prime", "", (node,))
        return node
    time = bare(name.indices[0])
    one = Node("number", "1")
    if back and time.kind == "sum" and time.children[-1] == Node("signed", "+", (one,)):
        rest = time.children[:-1]
        time = rest[0].children[0] if len(rest) == 1 else Node("sum", "", rest)
    elif back and time.kind == "number":
        time = Node("number", str(int(time.text) - 1))
    elif back:
        time = Node("sum", "", (Node("signed", "+", (time,)), Node("signed", "-", (one,))))
    return Node("script", "", (node, time, EMPTY))


def is_step(args: list[Node], drawn: Node) -> bool:
    """Whether `P(s, a)` lists where a step starts, and not what is drawn."""
    return len(args) == 2 and kind(args[0]) == kind(drawn) == "s" and kind(args[1]) != "s"
