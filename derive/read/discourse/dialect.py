"""Other letters for the usual things: x for a state, u for an action, φ for a policy's weights."""

from __future__ import annotations

from dataclasses import replace

from derive.read.meaning.names import PI, TAU, THETA
from derive.read.meaning.trees import items, letter, name_node, split_given, swap
from derive.read.meaning.usage import Usage
from derive.read.parse import show
from derive.read.syntax import Formula, Node

Spelling = dict[Node, Node]
_STATES = {"x": "s", "X": "S", "y": "\\tilde{s}"}
_PATHS = {"h", "\\xi", "\\zeta", "\\omega"}
_CONTROLS = {"u": "a", "U": "A"}


def spelling(usage: Usage) -> Spelling:
    """The usual letter for each of the document's own; empty if it uses the usual ones."""
    calls = [usage.calls[name] for name in (*"VQvq", PI) if name in usage.calls]
    is_density = "q" in usage.calls and usage.calls["q"].children[0].kind == "given"
    calls = [call for call in calls if not (is_density and call is usage.calls["q"])]
    calls += [usage.calls[name] for name in "rR" if calls and name in usage.calls]
    letters = {letter(arg).lower() for call in calls for arg in _arguments(call)}
    is_process = "\\gamma" in usage.letters or bool(letters & {"a", "u"})
    # A language model's policy draws an answer y to a prompt x.
    is_about_text = PI in usage.calls and "y" in map(letter, _arguments(usage.calls[PI]))
    own: dict[str, str] = {}
    if "x" in letters and is_process and not is_about_text and not {"s", "S"} & set(usage.letters):
        own |= _STATES
    if "u" in letters and "a" not in usage.letters and (own or "s" in letters):
        own |= {theirs: usual for theirs, usual in _CONTROLS.items() if theirs not in usage.calls}
    if TAU not in usage.letters and "R" in usage.calls:
        paths = {show(arg) for arg in _arguments(usage.calls["R"])} & usage.drawn & _PATHS
        own |= dict.fromkeys(paths, TAU)
    if THETA not in usage.letters and len(usage.policy_weights) == 1:
        own |= dict.fromkeys(usage.policy_weights, THETA)
    own |= {_bold(theirs): _bold(usual) for theirs, usual in own.items() if theirs in "xu"}
    return {name_node(theirs): name_node(usual) for theirs, usual in own.items()}


def _bold(text: str) -> str:
    return f"\\mathbf{{{text}}}"


def _arguments(call: Node) -> list[Node]:
    before, after = split_given(call.children[0])
    return [*items(before), *after]


def respelled(formula: Formula, letters: Spelling) -> Formula:
    chains = (
        replace(chain, sides=tuple(swap(side, letters) for side in chain.sides))
        for chain in formula.chains
    )
    return replace(formula, chains=tuple(chains))


def as_written(node: Node, letters: Spelling) -> Node:
    return swap(node, {usual: theirs for theirs, usual in letters.items()}) if letters else node
