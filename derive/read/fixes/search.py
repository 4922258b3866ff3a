"""Trying the likeliest repairs first, and offering the first that holds on fresh instances."""

from __future__ import annotations

import heapq
import itertools
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from derive.evaluate import Evidence
from derive.evaluate.compare import SEVERAL
from derive.read.discourse.trials import Trial, try_readings
from derive.read.discourse.walk import Entry
from derive.read.fixes import gaps, pieces, products, sums, symbols
from derive.read.fixes.bench import SEARCH_WORK, Bench, guarded
from derive.read.fixes.hollow import is_hollow
from derive.read.fixes.hypotheses import Hypothesis, hypotheses
from derive.read.fixes.pieces import Edit
from derive.read.fixes.spelling import Manuscript
from derive.read.fixes.vocabulary import Vocabulary
from derive.read.meaning.steps import Claim, Reading, read_claim
from derive.read.meaning.trees import inside, is_constant
from derive.read.syntax import Node
from derive.results import Fix, Span

# Beyond this many nodes on a side, the edits are too many even to list.
MAX_NODES = 400
LEFT, RIGHT = 0, 1
# Blind guesses leave some of the work for what the numbers suggest.
_GUESSING_WORK = SEARCH_WORK * 3 // 4
_CONFIRMATION_WORK = SEARCH_WORK // 60
# The highest cost of an everyday slip, and the cost from which an edit holds only by accident.
_LIKELY, _FAR_FETCHED = 2.85, 5.5
# A fix must hold on this many instances for each that it took to find the counterexample.
_MARGIN = 5
_REVERSED = str.maketrans(
    {"<": ">", ">": "<", "l": "g", "g": "l", "≤": "≥", "≥": "≤", "⩽": "⩾", "⩾": "⩽"}
)

# A fix, and the part of the source to underline, if it is an edit.
Repair = tuple[Fix, Span | None]


@dataclass(frozen=True)
class Mistake:
    entry: Entry
    # The formulas that hold its left and its right side.
    manuscripts: Sequence[Manuscript]
    # The next link, if it is refuted too and the line between the two explains both.
    following: Trial | None
    # An edit on the left would break a true link, or lie in another cell.
    spares_left: bool
    conventions: Mapping[str, str]
    # The lines just before and after it.
    nearby: Sequence[Node]
    # We may have misread the step, and then a far-fetched edit would mend it only by accident.
    is_wary: bool


def suggest(mistake: Mistake, seed: int) -> Repair | None:
    trial = mistake.entry.outcome.trial
    assert trial is not None and trial.failure is not None
    sides = trial.claim.left, trial.claim.right
    if max(map(pieces.size, sides)) > MAX_NODES or sides[LEFT] == sides[RIGHT]:
        return None
    own = dict(trial.failure.answers)
    agreed = {**mistake.conventions, **own}
    for answers in [agreed] + [own] * (own != agreed):
        reading = read_claim(trial.claim, answers)
        evidence = reading.step and Evidence(reading.step, seed).run()
        if evidence and evidence.failure:
            return _Search(mistake, trial, reading, evidence).run()
    return None


class _Search:
    def __init__(
        self,
        mistake: Mistake,
        trial: Trial,
        reading: Reading,
        refutation: Evidence,
    ) -> None:
        assert refutation.failure is not None and trial.failure is not None
        self._mistake, self._claim, self._answers = mistake, trial.claim, reading.reader.answers
        self._reader = trial.failure.reading.reader
        self._refutation, self._seed = refutation.failure, refutation.seed
        self._needed = _MARGIN * refutation.agreed
        self._bench = Bench(trial.claim, reading, self._refutation[0])
        self._sides = trial.claim.left, trial.claim.right
        self._is_bound = trial.claim.relation not in ("=", "~")
        self._manuscripts = mistake.manuscripts
        self._queue: list[tuple[float, int, Callable[[], Repair | None]]] = []
        self._order, self._dearest = itertools.count(), math.inf
        self._seen = {(side, inside(root)) for side in (LEFT, RIGHT) for root in self._sides}

    def run(self) -> Repair | None:
        self._plan()
        while self._queue and self._bench.work < SEARCH_WORK:
            if repair := guarded(heapq.heappop(self._queue)[2]):
                return repair
        return None

    def _later(self, cost: float, task: Callable[[], Repair | None]) -> None:
        if cost <= _LIKELY or not self._mistake.is_wary:
            heapq.heappush(self._queue, (cost, next(self._order), task))

    def _plan(self) -> None:
        claim = self._claim
        vocabulary = Vocabulary(claim, self._bench.step, self._mistake.nearby)
        guide = gaps.Gaps(self._bench, vocabulary)
        for side, handicap in self._suspects():
            root = self._sides[side]
            trusted = vocabulary.trusted(root, side)
            edits = (
                *symbols.edits(root, vocabulary),
                *sums.edits(root),
                *products.edits(root, side, vocabulary),
            )
            # Many a wild guess makes a side vanish.
            tame = (edit for edit in edits if edit.cost <= 3 or not self._bench.is_zero(1 - side))
            weighed = (edit._replace(cost=edit.cost + (id(edit.old) in trusted)) for edit in tame)
            self._propose(side, handicap, weighed, is_guess=True)
            for cost, probe in guide.probes(root, side) if not self._is_bound else ():
                self._later(cost + handicap, partial(self._propose, side, handicap, probe()))
        if (decimal := gaps.rounded(claim.right, self._refutation[1])) is not None:
            self._later(0, partial(self._confirm_side, RIGHT, decimal))
        if self._mistake.following:
            return
        if self._bench.is_zero(LEFT) and (size := pieces.size(claim.right)) < 25:
            self._later(3 + size // 10, partial(self._confirm_side, RIGHT, pieces.number(0)))
        for cost, sign in self._signs():
            self._later(cost, partial(self._confirm_sign, sign))
        for hypothesis in hypotheses(self._reader, self._refutation[0]):
            self._later(hypothesis.cost, partial(self._confirm_hypothesis, hypothesis))

    def _suspects(self) -> Iterator[tuple[int, float]]:
        """The sides that may be edited, each with what speaks against it.

        A slip is usually made in the new line, and the lines after it follow from it faithfully.
        """
        yield RIGHT, 0
        if not self._mistake.spares_left:
            yield LEFT, 0.7 if is_constant(self._claim.right) else 2.2

    def _signs(self) -> Iterator[tuple[float, str]]:
        """Other relation signs. Where one side only rearranges the other, `=` may hide a bound."""
        claim, sign = self._claim, self._mistake.entry.link.sign
        if claim.relation[0] in "<>":
            manuscript = self._manuscripts[RIGHT]
            written = manuscript.block.text[slice(*manuscript.over(sign, "")[:2])]
            at = 2 if written.startswith("\\") else 1
            yield 0.5, written[:at].translate(_REVERSED) + written[at:]
            if "=" not in claim.relation:
                yield 0.4, "\\le" if claim.relation == "<" else "\\ge"
        elif claim.relation == "=" and (cost := _hidden_bound(claim.left, claim.right)):
            yield from ((cost, "\\le"), (cost, "\\ge"))

    def _propose(
        self, side: int, handicap: float, edits: Iterator[Edit], is_guess: bool = False
    ) -> None:
        # Any edit that loosens a bound enough makes it hold, so only the likelier ones count.
        for edit in edits:
            if (cost := edit.cost + handicap + self._is_bound) < (
                4 if self._is_bound else _FAR_FETCHED
            ):
                self._later(cost, partial(self._screen, side, edit, cost, is_guess))

    def _screen(self, side: int, edit: Edit, cost: float, is_guess: bool) -> None:
        if is_guess and (self._bench.work > _GUESSING_WORK or cost > self._dearest):
            return
        new = pieces.applied(self._sides[side], edit)
        if new == self._sides[1 - side]:
            # The step only drops or changes one thing, and a much wilder guess would be a fluke.
            self._dearest = min(self._dearest, cost + 0.9)
        if (side, inside(new)) in self._seen:
            return
        self._seen.add((side, inside(new)))
        old, other = self._sides[side], self._sides[1 - side]
        if self._is_bound and pieces.letters(old) - pieces.letters(new):
            return  # A bound that has lost a symbol no longer says what it was written to say.
        slack = self._bench.slack(new, side)
        if slack is not None and not is_hollow(old, new, other, self._bench.is_zero(1 - side)):
            self._later(cost + 5 * slack if slack else 0, partial(self._confirm_side, side, new))

    def _confirm_side(self, side: int, new: Node) -> Repair | None:
        old, manuscript = self._sides[side], self._manuscripts[side]
        tried = {None, *self._sides}
        for patch in itertools.islice(manuscript.patches(old, new), 5):
            self._bench.work += len(manuscript.block.text)
            if (reread := manuscript.reread(patch, old)) not in tried and reread is not None:
                tried.add(reread)
                sides = (self._claim.left, reread) if side else (reread, self._claim.right)
                claim = replace(self._claim, left=sides[0], right=sides[1])
                if self._holds(claim) and self._mends_next(reread):
                    return manuscript.fix(patch, old)
        return None

    def _mends_next(self, line: Node) -> bool:
        trial = self._mistake.following
        if trial is None or line == trial.claim.right:
            return trial is None
        return try_readings(replace(trial.claim, left=line), self._seed).holds

    def _confirm_sign(self, text: str) -> Repair | None:
        sign, manuscript = self._mistake.entry.link.sign, self._manuscripts[RIGHT]
        patch = manuscript.over(sign, text)
        reread = manuscript.reread(patch, sign)
        if reread is None or not self._holds(replace(self._claim, relation=reread.text)):
            return None
        return manuscript.fix(patch, sign)

    def _confirm_hypothesis(self, hypothesis: Hypothesis) -> Repair | None:
        claim = replace(self._claim, context=hypothesis.context)
        return (Fix(hypothesis=hypothesis.text), None) if self._holds(claim) else None

    def _holds(self, claim: Claim) -> bool:
        """The full test: read from scratch, on instances that the search has not seen."""
        self._bench.work += _CONFIRMATION_WORK
        reading = read_claim(claim, self._answers)
        if reading.step is None:
            return False
        agreed = 0
        # The first seed is the one that a check of the mended file will use.
        for seed in range(self._seed, self._seed + 2 * _MARGIN):
            evidence = Evidence(reading.step, seed).run()
            self._bench.work += evidence.work
            agreed += evidence.agreed
            if evidence.failure or evidence.agreed < (1 if evidence.closed else SEVERAL - 1):
                return False
            if agreed >= self._needed:
                return True
        return False


def _hidden_bound(left: Node, right: Node) -> float | None:
    """The cost of `=` for `≤`: a maximum or a norm has moved, or a function has, as in Jensen's."""
    own = [{part.text for part in side.walk()} for side in (left, right)]
    if own[0] & own[1] & {"max", "min", "||", "‖‖"}:
        return 2.9
    if pieces.letters(left) != pieces.letters(right) or not pieces.letters(left):
        return None
    if own[0] & own[1] & {"log", "ln", "exp"}:
        return 4.1
    return 6 if own[0] & own[1] & {"\\sum", "\\top", *pieces.AVERAGING} else None
