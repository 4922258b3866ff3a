"""How a document uses its letters, which settles much that a single formula leaves open."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

from derive.read.meaning.names import (
    INDEX_LETTERS,
    MAIN,
    PI,
    TAU,
    THETA,
    USUAL_LAWS,
    WEIGHTS,
    is_transpose,
    kind,
)
from derive.read.meaning.trees import (
    EMPTY,
    bare,
    factors,
    has_dots,
    head,
    inside,
    is_capital,
    is_constant,
    items,
    letter,
    mentions,
    relations,
    scripts,
    split_given,
)
from derive.read.parse import show
from derive.read.syntax import Chain, Node

BIG = frozenset({"\\sum", "\\prod"})
_SIGNS_OF_RL = frozenset("sarRGQ") | {PI, "\\gamma", "\\tau", "\\delta", "\\alpha"}
_SAMPLES = frozenset({"X", "Y", "D", "\\mathcal{D}", "\\mathcal{X}"})
# In a long document, one stray V(S) or f(τ) does not show a decision process.
_CHAINS_FOR_A_SIGN = 40
_POLICIES = frozenset({"\\mu", "\\beta", "\\nu", "b"})
_BELLMAN = {"\\gamma"}, {"V", "v"}, {"P", "\\mathcal{P}"}
SCALAR_BASES = frozenset({"e", "\\gamma", "\\lambda", "\\beta", "\\alpha", "p", "q", "r"})


@dataclass
class Usage:
    is_rl: bool = False
    letters: Counter[str] = field(default_factory=Counter)
    # Letters that a sum runs over, that count its terms, and that carry an index.
    summed: set[str] = field(default_factory=set)
    counts: set[str] = field(default_factory=set)
    indexed: set[str] = field(default_factory=set)
    # Letters that pick a member of more than one family, as the o of u_o and y_o does.
    picked: set[str] = field(default_factory=set)
    # Letters in a lower limit, or with a number added in a subscript.
    limits: set[str] = field(default_factory=set)
    # Each letter's first bracket of simple arguments, and the letters that stand without one.
    calls: dict[str, Node] = field(default_factory=dict)
    uncalled: set[str] = field(default_factory=set)
    arrays: set[str] = field(default_factory=set)
    # (letter, superscript) where the superscript is part of a name that an equation starts with.
    titled: set[tuple[str, str]] = field(default_factory=set)
    # Brackets, such as the `(D | θ)` of a likelihood, whose probability the text factorises.
    samples: set[Node] = field(default_factory=set)
    # What the bracket of each probability holds. Weights with a probability are not fixed.
    chances: set[Node] = field(default_factory=set)
    inferred: set[str] = field(default_factory=set)
    # Letters after `∼`, and indexed names before it, such as `y_w`.
    laws: set[str] = field(default_factory=set)
    drawn: set[str] = field(default_factory=set)
    # Letters besides π that name a policy, and whether time is written above, as in s^t.
    policies: set[str] = field(default_factory=set)
    has_raised_time: bool = False
    policy_weights: set[str] = field(default_factory=set)
    # The `old` of a policy's weights θ_old.
    snapshots: set[Node] = field(default_factory=set)
    # Each reward's time index in order, and the limits of each sum over time.
    reward_times: list[str] = field(default_factory=list)
    horizons: list[tuple[Node, Node]] = field(default_factory=list)
    _signs_of_rl: int = 0
    _ranges: list[tuple[str, Node, Node]] = field(default_factory=list)
    _times: set[str] = field(default_factory=lambda: {"t", "h"})
    _subscripts: set[tuple[str, str]] = field(default_factory=set)

    @classmethod
    def of(cls, chains: Iterable[Chain], whole: Usage | None = None) -> Usage:
        """The usage in a section. Conventions come from the `whole` document."""
        usage, chains = cls(), list(chains)
        for chain in chains:
            usage._note_title(chain)
            usage._note_sample(chain)
            letters = {letter(part) for side in chain.sides for part in side.walk()}
            usage._signs_of_rl += all(letters & spellings for spellings in _BELLMAN)
            for side in chain.sides:
                usage._note(side, is_alone=not chain.signs)
        usage.indexed |= {
            base for base, index in usage._subscripts if index in usage.summed | usage.counts
        }
        shared = Counter(index for base, index in usage._subscripts if base in usage.indexed)
        usage.picked = {index for index, bases in shared.items() if bases > 1 and len(index) == 1}
        usage.horizons = [
            (first, last) for index, first, last in usage._ranges if index in usage._times
        ]
        # V(S_n) alone may be a variance.
        is_shown = usage._signs_of_rl > len(chains) // _CHAINS_FOR_A_SIGN
        usage.is_rl = is_shown and not _SIGNS_OF_RL.isdisjoint(usage.letters)
        if whole is not None:
            usage.is_rl, usage.letters = whole.is_rl, whole.letters
            usage.titled |= whole.titled
            usage.inferred = set() if whole.is_rl else usage.inferred
            usage.samples = {s for s in whole.samples if not whole.is_rl and usage._is_apart(s)}
            usage.policies |= whole.policies
            usage.snapshots |= whole.snapshots
            usage.indexed |= whole.indexed
            usage.reward_times += whole.reward_times[:20]
            usage.horizons += whole.horizons[:20]
        return usage

    @cached_property
    def functions(self) -> frozenset[str]:
        return frozenset(
            text for text in "pqfgQP" if text in self.calls and text not in self.uncalled
        )

    def is_variance(self, operand: Node) -> bool:
        """Whether D or V of this is a variance, as it is of X, or of any capital beside an E."""
        randoms = {letter(part) for part in operand.walk() if len(letter(part)) == 1}
        has_means = "E" in self.letters or "\\mathbb{E}" in self.letters
        is_random = bool(randoms & set("XYZ")) or (has_means and any(map(str.isupper, randoms)))
        return is_random and not self.is_rl and operand.kind not in ("list", "given")

    def _note_title(self, chain: Chain) -> None:
        if not chain.signs or chain.signs[0].text not in ("=", ":="):
            return
        first, *rest = factors(chain.sides[0])
        base, sub, sup = scripts(first)
        text = letter(base)
        is_whole = len(rest) <= 1 and all(part.text == "()" for part in rest)
        if not text or text == "e" or not is_whole or sup == EMPTY or is_constant(sup):
            return
        if text in SCALAR_BASES and not rest:
            return
        counter = bare(sup.children[0].children[0]) if sup.kind == "sum" else EMPTY
        if rest and counter.text in INDEX_LETTERS:  # V^{k+1}(s) follows V^k(s)
            self.titled |= {(text, show(sup)), (text, show(counter))}
        if (
            letter(sup)
            and not is_transpose(sup)
            and (sub != EMPTY or rest or letter(sup).isupper())
        ):
            self.titled.add((text, show(sup)))
            if letter(sup) in INDEX_LETTERS and text[-2:].strip("{}").isupper():
                self.titled.add((text, "^"))

    def _note_sample(self, chain: Chain) -> None:
        """`p(D | θ) = ∏ p(x_i | θ)`, or its logarithm, makes D a whole sample."""
        for left, right in pairwise(chain.sides):
            *logs, law, bracket = [EMPTY, *factors(left)]
            if letter(law) not in MAIN or bracket.text != "()" or _is_chain_rule(right):
                continue
            outcomes, given = split_given(bracket.children[0])
            heads = [head(part) or part.kind for part in factors(right)]
            is_logged = bool(logs) and head(logs[-1]) in ("log", "ln")
            is_joined = "\\prod" in heads or ("\\sum" if is_logged else "dots") in heads
            is_joined &= any(letter(scripts(part)[1]) in INDEX_LETTERS for part in right.walk())
            is_whole = has_dots(outcomes) or not _SAMPLES.isdisjoint(
                map(letter, _outcomes(outcomes))
            )
            is_model = bool(given) or outcomes.text == ";" or scripts(law)[1] != EMPTY
            if is_joined and is_whole and is_model:
                self.samples.add(bare(bracket.children[0]))

    def _is_apart(self, sample: Node) -> bool:
        """Whether no other probability is about the same data, as those in Bayes' rule are."""
        data = _outcomes(sample)[0]
        others = (other for other in self.chances if other != sample)
        return not any(has_dots(o) if has_dots(sample) else data in o.walk() for o in others)

    def _note(self, node: Node, is_alone: bool = False) -> None:
        if node.kind == "name":
            self.letters[letter(node)] += 1
        if head(node) and not is_alone:
            self.uncalled.add(letter(node))
        if node.kind == "list" and any(child.kind == "dots" for child in node.children):
            self.indexed |= {letter(child) for child in node.children}
        if node.kind == "product":
            self._note_product([bare(child) for child in node.children])
        elif node.kind == "script":
            self._note_script(*scripts(node))
        elif node.kind == "relation" and node.text == "sim":
            self.laws.add(letter(factors(node.children[1])[0]))
            self._signs_of_rl += letter(node.children[0]) == TAU and letter(node.children[1]) == PI
            self.drawn |= {show(item) for item in items(inside(node.children[0]))}
        elif node.kind == "group" and node.text == "‖‖":
            content = bare(node.children[0])
            terms = (
                [t.children[0] for t in content.children] if content.kind == "sum" else [content]
            )
            self.arrays |= {letter(part) for term in terms for part in factors(term)[-1:]} - {""}
        for at, child in enumerate(node.children):
            following = node.children[at + 1 : at + 2] if node.kind == "product" else ()
            is_called = bool(following) and scripts(following[0])[0].text == "()"
            is_core = node.kind in ("script", "prime")
            is_argument = node.kind in ("given", "relation", "list") or node.text == "()"
            self._note(child, is_called or is_core or is_argument)

    def _note_product(self, parts: list[Node]) -> None:
        for at, (part, following) in enumerate(zip(parts, parts[1:], strict=False)):
            group = scripts(following)[0]
            if head(part) and (group.kind, group.text) == ("group", "()"):
                self._note_call(part, group)
            base, _, sup = scripts(part)
            is_row = is_transpose(sup) and (sup.text != "T" or letter(base) not in SCALAR_BASES)
            if (
                is_row
                and head(base) not in BIG | {"\\int"}
                and (head(following) or following.kind in ("group", "script"))
            ):
                self.arrays.add(letter(parts[at - 1] if at and not head(base) else base))
                self._note_column(parts[at + 1 :])
        self.arrays.discard("")

    def _note_column(self, parts: list[Node]) -> None:
        """After a row vector come matrices, and then a column."""
        for part in parts:
            if letter(part) in ("\\nabla", ""):
                return
            self.arrays.add(letter(part))
            if not is_capital(letter(part)):
                return

    def _note_call(self, function: Node, group: Node) -> None:
        before, after = split_given(group.children[0])
        args = [*items(before), *after]
        if len(args) > 1 or (args and head(args[0]) and scripts(args[0])[2].kind != "number"):
            self.calls.setdefault(letter(function), group)
        if letter(function) in USUAL_LAWS | {"f"} and (after or letter(function) != "f"):
            self.chances.add(bare(group.children[0]))
            self.inferred |= WEIGHTS.intersection(map(letter, _outcomes(group.children[0])))
        letters = {letter(arg).lower() for arg in args}
        if letter(function) == PI:
            self.policy_weights |= {letter(scripts(function)[1]), *map(letter, args[1:])} & {
                *WEIGHTS,
                "w",
            }
        if [*map(kind, args)] == ["a", "s"] and after and letter(function) in _POLICIES:
            self.policies.add(letter(function))
        is_value = letter(function) in "VvQq" and "s" in letters
        is_policy = letter(function) == PI and (bool(letters & {"s", "a"}) or bool(after))
        is_policy &= WEIGHTS.isdisjoint(map(letter, items(before)[:1]))
        self._signs_of_rl += is_value or is_policy or {"s", "a"} <= letters or "\\tau" in letters

    def _note_script(self, base: Node, sub: Node, sup: Node) -> None:
        is_offset = sub.kind == "sum" and is_constant(sub.children[-1])
        if head(base) in BIG:
            self._note_limits(sub, sup)
        elif is_offset or any(letter(part) in INDEX_LETTERS for part in sub.walk()):
            self.indexed.add(letter(base))
        elif letter(sub).islower():
            self._subscripts.add((letter(base), letter(sub)))
        if letter(base) == "s" and "k" in (letter(sub), letter(inside(sup))):
            self._times.add("k")
        is_raised = letter(sup) == "t" or (sup.text == "()" and letter(inside(sup)) in ("t", "k"))
        self.has_raised_time |= letter(base) == "s" and sub == EMPTY and is_raised
        if (
            letter(base) == PI
            and letter(sub) == THETA
            and scripts(sub)[1].kind in ("word", "product")
        ):
            self.snapshots.add(scripts(sub)[1])
        if letter(base) in ("V", "Q", "A", "v", "q"):
            self.policies |= {letter(sub), letter(sup)} & _POLICIES
        if is_offset:
            self.limits |= {part.text for part in sub.walk() if part.kind == "name"}
        if letter(base) in ("r", "R") and mentions(sub, "t"):
            self.reward_times.append(show(sub).replace(" ", ""))
            self._signs_of_rl += "\\gamma" in self.letters
        if is_transpose(sup) and sup.text != "T" and letter(base):
            self.arrays.add(letter(base))

    def _note_limits(self, sub: Node, sup: Node) -> None:
        for item in items(sub):
            variable, _, first = (
                relations(item)[0] if item.kind == "relation" else (item, "", EMPTY)
            )
            self.summed.add(letter(variable))
            if is_constant(first) and sup != EMPTY:
                self._ranges.append((letter(variable), first, sup))
        self.summed.discard("")
        self.limits |= {part.text for part in sub.walk() if part.kind == "name"}
        self.counts |= {part.text for part in sup.walk() if part.kind == "name"}


def _is_chain_rule(node: Node) -> bool:
    return any(part.kind == "given" and has_dots(part) for part in node.walk())


def _outcomes(content: Node) -> list[Node]:
    """The arguments of a probability, up to a bar or a semicolon."""
    before = split_given(content)[0]
    return items(before.children[0] if before.text == ";" else before)
