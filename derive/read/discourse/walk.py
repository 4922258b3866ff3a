"""Going through a section sentence by sentence, and settling each relation sign in turn."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from derive.read.discourse import assumptions, cues, declarations
from derive.read.discourse.link import Link, Outcome
from derive.read.discourse.roles import settle
from derive.read.discourse.sentences import MARK, Mention, Section, Sentence
from derive.read.discourse.trust import Setting
from derive.read.discourse.words import CONCLUDES, CONTRASTS, QUALIFIES, ROLES, roles_of
from derive.read.document import Block
from derive.read.meaning.calculus import derivatives
from derive.read.meaning.context import Context
from derive.read.meaning.trees import EMPTY, Unclear, bare, factors, items
from derive.read.meaning.usage import Usage
from derive.read.parse import Macros
from derive.read.syntax import Chain, Node

_EQUALS = Node("relation", "=")
_LEADS = {"where": "define", "with": "define", "s.t.": "solve", "if": "assume", "for": "assume"}


@dataclass(frozen=True)
class Entry:
    block: Block
    link: Link
    outcome: Outcome
    # Which formula of the section holds it, and the formula that holds its left side.
    number: int
    left_block: Block


class Walk:
    def __init__(self, macros: Macros, seed: int) -> None:
        self.macros, self.seed = macros, seed
        self.context = Context()
        # What declarations alone have said. It outlasts a section.
        self.declared = Context()
        self._last: tuple[Node, Block] | None = None
        self._directions: set[str] = set()

    def section(self, section: Section, usage: Usage) -> list[Entry]:
        self.context = self.context.in_next_section(self.declared)
        start, before = self.context.paragraph + 1, ""
        entries: list[Entry] = []
        for sentence in section.sentences():
            paragraph = start + sentence.paragraph
            is_solving = self.context.is_solving and paragraph <= self.context.paragraph + 1
            self.context = replace(self.context, paragraph=paragraph, is_solving=is_solving)
            entries += self._sentence(sentence, before, section, usage)
            before = MARK.split(sentence.text)[-1] if sentence.has_words else before
        return sorted(entries, key=lambda entry: (entry.number, entry.link.sign.start))

    def declare(self, text: str, usage: Usage) -> bool:
        """Take a declaration in. False if some part of it says nothing that is understood."""
        if text.strip() in declarations.DIRECTIONS:
            self._directions.add(text.strip())
            return True
        scratch, blank, is_understood = Section(), Context(), True
        for sentence in declarations.as_sentences(text, scratch, self.macros):
            self.context = self._declared(sentence, scratch, self.context, usage)
            self.declared = self._declared(sentence, scratch, self.declared, usage)
            is_understood &= (
                not sentence.strip() or self._declared(sentence, scratch, blank, usage) != blank
            )
        return is_understood

    def _declared(self, text: str, scratch: Section, context: Context, usage: Usage) -> Context:
        context = cues.describe(text, scratch.mentions, context, usage)
        chains = [c for n in MARK.findall(text) for c in scratch.mentions[int(n)].formula.chains]
        if re.search("depends? on", text) and len(chains) > 1:
            names = (assumptions.subject(item, usage) for item in items(chains[0].sides[0]))
            on = tuple(item for chain in chains[1:] for item in items(chain.sides[0]))
            labels = [name.label for name in names if name is not None]
            context = context.with_kind(labels, "arbitrary")
            return replace(context, depends={**context.depends, **dict.fromkeys(labels, on)})
        setting = Setting(frozenset({"given"}), True, False, True)
        for chain in (chain for chain in chains if chain.signs):
            if (known := assumptions.scene(chain, context, usage)) is not None:
                context = known
                continue
            for left, sign, right in zip(chain.sides, chain.signs, chain.sides[1:], strict=False):
                context = settle(
                    Link(left, sign, right, setting), context, usage, self.seed
                ).context
        return context

    def _sentence(
        self, sentence: Sentence, before: str, section: Section, usage: Usage
    ) -> Iterator[Entry]:
        text, mentions = sentence.text, section.mentions
        self.context = cues.describe(text, mentions, self.context, usage)
        marks = sentence.marks
        gaps = [
            text[a.end() if a else 0 : b.start()]
            for a, b in zip([None, *marks], marks, strict=False)
        ]
        early = _qualifiers([mentions[int(mark[1])] for mark in marks], gaps)
        guards = tuple(
            assumptions.as_relation(chain)
            for at in early
            for chain in mentions[int(marks[at][1])].formula.chains
            if chain.signs and all(sign.text in assumptions.ORDERS for sign in chain.signs)
        )
        overall = roles_of(text) & {"universal", "exact"}
        for at in sorted(range(len(marks)), key=lambda at: at not in early):
            number = int(marks[at][1])
            mention = mentions[number]
            if mention.block.kind == "declaration":
                if not self.declare(mention.block.text, usage):
                    yield self._misdeclared(mention.block, number)
                continue
            words = (
                _lead_in(text[: marks[at].start()], mentions)
                if text[: marks[at].start()].strip()
                else before
            )
            roles = overall | roles_of(words) | ({"assume"} if at in early else set())
            is_prominent = mention.block.kind == "display" or not sentence.has_words
            yield from self._formula(mention, number, frozenset(roles), is_prominent, guards, usage)

    def _misdeclared(self, block: Block, number: int) -> Entry:
        """A comment that is passed over in silence would seem to have worked."""
        node = Node(
            "unreadable", declarations.NOT_UNDERSTOOD, (), block.offsets[0], block.offsets[-1] + 1
        )
        return Entry(
            block,
            _unread(node),
            Outcome(self.context, obstacle=Unclear(node.text, node)),
            number,
            block,
        )

    def _formula(
        self,
        mention: Mention,
        number: int,
        roles: frozenset[str],
        is_prominent: bool,
        guards: tuple[Node, ...],
        usage: Usage,
    ) -> Iterator[Entry]:
        formula, block = mention.formula, mention.block
        if any(chain.signs for chain in formula.chains):
            roles, self._directions = roles | self._directions, set()
        for label, part in formula.labels:
            name = assumptions.subject(label, usage)
            is_name = name is not None and bare(label).kind != "word"
            if (
                name
                and is_name
                and name.label not in self.context.definitions
                and label not in part.walk()
            ):
                self.context = (
                    assumptions.define(self.context, name, part)
                    if not usage.is_rl
                    else self.context
                )
        is_early = [
            chain.aside or chain.lead in ("where", "with", "for", "for all", "if")
            for chain in formula.chains
        ]
        guards += tuple(assumptions.as_relation(c) for c in formula.chains if c.aside and c.signs)
        for _, chain in sorted(
            zip(is_early, formula.chains, strict=True), key=lambda pair: not pair[0]
        ):
            own = roles | {_LEADS.get(chain.lead, "assume" if chain.aside else "")}
            left_block = block
            if chain.sides[0] == EMPTY and not is_prominent and chain.signs[:1] != (_EQUALS,):
                own |= {"fragment"}
            elif chain.sides[0] == EMPTY and self._last is not None:
                chain, left_block = (
                    replace(chain, sides=(self._last[0], *chain.sides[1:])),
                    self._last[1],
                )
            is_continued = left_block is not block
            for link, outcome in self._chain(
                chain, own, is_prominent and not chain.aside, is_continued, guards, usage
            ):
                yield Entry(block, link, outcome, number, left_block)
                left_block = block
            is_main = is_prominent or len(chain.signs) > 1 or is_continued or _is_long(chain)
            if is_main and not chain.aside:
                self._last = chain.sides[-1], block

    def _chain(
        self,
        chain: Chain,
        roles: frozenset[str],
        is_prominent: bool,
        is_continued: bool,
        guards: tuple[Node, ...],
        usage: Usage,
    ) -> Iterator[tuple[Link, Outcome]]:
        known = (
            assumptions.scene(chain, self.context, usage)
            if chain.signs and "claim" not in roles
            else None
        )
        is_chained = is_continued or len(chain.signs) > 1
        if not chain.signs and is_prominent and (side := chain.sides[0]).kind == "unreadable":
            # It may hide relation signs, and none may vanish.
            yield _unread(side), Outcome(self.context, obstacle=Unclear(side.text, side))
        left = chain.sides[0]
        is_slope = derivatives.starts(factors(left)[0])
        for at, (sign, right) in enumerate(zip(chain.signs, chain.sides[1:], strict=True)):
            setting = Setting(
                roles, is_prominent, is_chained, not at and not is_continued, is_slope
            )
            link = Link(left, sign, right, setting, guards)
            # `a = {by parts} = b` links a to b.
            is_remark = (
                right.text == "{}"
                and right.children[0].kind == "word"
                and right is not chain.sides[-1]
            )
            left = left if is_remark else right
            if "skip" in roles:
                outcome = Outcome(self.context, given="skipped by a declaration")
            elif "fragment" in roles or is_remark:
                outcome = Outcome(self.context, given="a part of a sentence")
            elif known is not None:
                outcome = Outcome(known, given="an assumption")
            elif link.left == EMPTY:
                outcome = Outcome(
                    self.context, obstacle=Unclear("it continues no earlier formula", sign)
                )
            else:
                outcome = settle(link, self.context, usage, self.seed)
            self.context = outcome.context
            yield link, outcome


def _unread(node: Node) -> Link:
    return Link(EMPTY, replace(node, text="="), node, Setting(frozenset(), True, False, True))


def _is_long(chain: Chain) -> bool:
    return bool(chain.signs) and sum(1 for _ in chain.sides[-1].walk()) > 12


def _qualifiers(mentions: list[Mention], gaps: list[str]) -> set[int]:
    """The inline formulas that qualify an earlier one: "..., where x > 0"."""
    found: set[int] = set()
    has_relation = is_open = False
    for at, (mention, gap) in enumerate(zip(mentions, gaps, strict=True)):
        is_open = (
            has_relation and (is_open or bool(QUALIFIES.search(gap))) and not CONCLUDES.search(gap)
        )
        leads_on = any(later.block.kind == "display" for later in mentions[at + 1 :])
        if mention.block.kind == "display" or (leads_on and CONTRASTS.search(gap)):
            is_open = False
        elif is_open:
            found.add(at)
        has_relation |= any(chain.signs for chain in mention.formula.chains)
    return found


# "If they run to T," is a whole condition, so the formula after it is what follows.
_FULL_CONDITION = re.compile(r"\b(?:if|when)(?: [\w\ue000\ue001]+){3,} ?,\s*$", re.IGNORECASE)


def _lead_in(text: str, mentions: list[Mention]) -> str:
    """The words that introduce a formula: those since the last display, comma clause or "then"."""
    displays = [
        mark for mark in MARK.finditer(text) if mentions[int(mark[1])].block.kind == "display"
    ]
    start = displays[-1].end() if displays else 0
    if displays and not any(character.isalpha() for character in text[start:].replace("and", "")):
        return _lead_in(text[: displays[-1].start()], mentions)
    text = text[start:]
    kept = " ".join(cue[0] for cue in ROLES["solve"].finditer(text))
    clauses = re.split(r"[,;，](?!\s*(?:and\b|\ue000\d+\ue001\s*(?:,|and\b)|$))", text)
    is_closed = text.rstrip()[-1:] in ",，" and (len(clauses) > 1 or _FULL_CONDITION.search(text))
    last = "" if is_closed else clauses[-1]
    last = text if last.strip().startswith("that") else last
    return kept + " " + CONCLUDES.split(last)[-1]
