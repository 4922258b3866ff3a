"""Relations whose form shows that they are no claims: updates, estimates, open-ended sums."""

from __future__ import annotations

from derive.read.discourse import assumptions
from derive.read.meaning.context import Context
from derive.read.meaning.names import COEFFICIENTS, PI, THETA, WEIGHTS, Name, is_reference
from derive.read.meaning.trees import (
    bare,
    factors,
    head,
    inside,
    letter,
    name_node,
    product,
    scientific,
    scripts,
)
from derive.read.meaning.usage import Usage
from derive.read.parse import show
from derive.read.syntax import Node

VALUE_LETTERS = frozenset("VvQqA")
_OBJECTIVES = ("J", "L", "\\mathcal{J}", "\\mathcal{L}")


def is_number(node: Node) -> bool:
    node = bare(node)
    node = bare(node.children[0] if node.kind == "signed" else node)
    return node.kind == "number" or bool(scientific(node))


def _summands(node: Node) -> list[Node]:
    node = inside(node)
    return [bare(term.children[0]) for term in node.children] if node.kind == "sum" else [node]


def is_update(name: Name | None, left: Node, right: Node, context: Context, usage: Usage) -> bool:
    """`θ = θ + αg` or `θ_{k+1} = θ_k + αg`: the old value is a summand of the new."""
    own, terms = factors(left), _summands(right)
    scaled = factors(right.children[0] if right.kind == "fraction" else right)
    is_once = sum(part == left for part in right.walk()) == 1 and left != right
    if name is not None and name.is_plain and left in scaled and is_once and len(scaled) < 3:
        return name.label not in context.definitions
    called = assumptions.subject(right, usage)
    if name is not None and name.is_plain and called is not None and left in called.args:
        return not assumptions.is_builtin(called)
    if len(terms) < 2 or not head(own[0]) or any(part.text != "()" for part in own[1:]):
        return False
    is_scaled = [factors(t)[-len(own) :] == own and len(factors(t)) <= len(own) + 1 for t in terms]
    is_scaled += [
        factors(t)[-1] == left and {part.text for part in factors(t)[:-1]} <= COEFFICIENTS
        for t in terms
    ]
    if name is not None and any(is_scaled) and name.policy is None:
        return True
    is_standard = (
        usage.is_rl and letter(own[0]) == "G" or (name is not None and name.policy is not None)
    )
    is_known = name is not None and name.label in context.definitions and name.base != THETA
    old, *same = factors(terms[0])
    is_earlier = (
        head(old) == head(own[0])
        and scripts(own[0])[0].kind != "prime"
        and same == own[1:]
        and old != own[0]
        and (is_number(scripts(own[0])[1]) or not is_number(scripts(old)[1]))
    )
    if not is_earlier or is_standard or is_known:
        return False
    if name is not None:
        # Y_β is a name of its own, where w_new is the next w.
        return bool(name.indices) or scripts(own[0])[1].kind != "name"
    is_numbered = scripts(own[0])[2].kind == "sum" and scripts(old)[2].kind == "name"
    return is_numbered and letter(old) != "e" and (usage.is_rl or letter(old) in (THETA, "w"))


def counts_up(name: Name, body: Node, usage: Usage) -> bool:
    """Whether it gives each member of a sequence from the one before, and so defines it."""
    earlier = [other.indices[0] for other in uses_of(name, body, usage) if len(other.indices) == 1]
    if len(name.indices) != 1 or name.bold or name.base in (THETA, "w") or len(set(earlier)) != 1:
        return False
    ends = [
        bare(index).children[-1].text if bare(index).kind == "sum" else ""
        for index in (*name.indices, earlier[0])
    ]
    return ends in (["+", ""], ["", "-"])


def counts_down(name: Name, body: Node, usage: Usage) -> bool:
    """Whether it gives the member at t from the one at t + 1, as a return is computed."""
    later = {show(other.indices[0]) for other in uses_of(name, body, usage)}
    return usage.is_rl and not name.args and show(name.indices[0]) == "t" and later == {"t + 1"}


def counts_steps_left(name: Name, body: Node) -> bool:
    """`V_0 = 0` and `V_1 = r` show that the index of a value is not the time."""
    is_first = [index.text for index in name.indices] in (["0"], ["1"])
    is_true = name.policy is not None or "*" in name.tags
    return (
        is_first and is_true and all(head(part) not in ("\\sum", "V", "Q") for part in body.walk())
    )


def drops_constant(left: Node, right: Node) -> bool:
    """`+ C`, `+ O(ε²)` and `+ terms without θ` stand for whatever is left."""
    last = _summands(right)[-1]
    first, *rest = factors(last)
    is_named = head(first).lower().startswith(("const", "cst")) or last == name_node("C")
    is_order = head(first) in ("O", "o", "\\mathcal{O}") and bool(rest)
    is_phrase = first.kind == "word" and " " in first.text.strip()
    is_open_ended = is_named or is_order or is_phrase
    return (len(_summands(right)) > 1 or is_order) and is_open_ended and last not in left.walk()


def uses_of(name: Name, node: Node, usage: Usage) -> list[Name]:
    parts = (assumptions.subject(part, usage) for part in node.walk() if is_reference(part))
    return [p for p in parts if p and (p.label, len(p.indices)) == (name.label, len(name.indices))]


def without_goal(left: Node, right: Node) -> Node:
    """`max_θ J(θ) = E[..]` says what the objective is, if the right side still depends on θ."""
    goal, *objective = factors(left)
    variable = scripts(goal)[1]
    is_open = variable in right.walk() and not any(
        head(part) == head(goal) for part in factors(right)
    )
    is_named = bool(objective) and letter(objective[0]) in _OBJECTIVES
    is_goal = head(goal) in ("max", "min") and letter(variable) in (*WEIGHTS, PI, "w")
    return product(objective) if is_goal and is_named and is_open else left
