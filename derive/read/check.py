"""A verdict for every relation sign in a document."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from derive.read.discourse import corroboration, declarations, dialect, trust
from derive.read.discourse.sentences import sections
from derive.read.discourse.trials import Attempt, Trial, standing
from derive.read.discourse.walk import Entry, Walk
from derive.read.document import Block
from derive.read.find import Unreadable
from derive.read.fixes import with_fixes
from derive.read.meaning.trees import Unclear
from derive.read.meaning.usage import Usage
from derive.read.parse import Macros, show
from derive.read.syntax import Node
from derive.results import Place, Result, Span


def check_blocks(
    blocks: Iterable[Block], file: str, seed: int = 0, declarations: Sequence[str] = ()
) -> Iterator[Result]:
    """Results in the order of the text."""
    macros = Macros()
    found = sections(blocks, macros)
    whole = Usage.of(chain for section in found for chain in section.chains)
    if letters := dialect.spelling(whole):
        for section in found:
            section.mentions = [
                replace(mention, formula=dialect.respelled(mention.formula, letters))
                for mention in section.mentions
            ]
        whole = Usage.of(chain for section in found for chain in section.chains)
    walk = Walk(macros, seed)
    for text in declarations:
        if not walk.declare(text, whole):
            raise Unreadable(f"the declaration {text!r} is not understood")
    entries: list[Entry] = []
    results: list[Result] = []
    for section in found:
        own = walk.section(section, Usage.of(section.chains, whole))
        trials = [entry.outcome.trial for entry in own if entry.outcome.trial is not None]
        entries += own
        results += [_result(entry, trials, file, seed) for entry in own]
    runs = corroboration.detours(entries, results, seed)
    for run in runs:
        if len(run) == 2 and results[run[1]].verdict == "refuted":
            results[run[1]] = replace(results[run[1]], same_mistake=True)
    grasp = corroboration.Grasp.of(results)
    mended = with_fixes(entries, results, macros, letters, seed, grasp.is_partial)
    for at, result in enumerate(mended):
        entry, is_detour = entries[at], any(at in run for run in runs)
        is_refuted = result.verdict == "refuted"
        if is_refuted and (doubt := corroboration.missing(result, entry, grasp, is_detour)):
            result = _open(replace(result, counterexample=None, fix=None), doubt, entry, file)
        yield _with_text(result, entry, letters)


def _with_text(result: Result, entry: Entry, letters: dialect.Spelling) -> Result:
    link = entry.link
    written = dialect.as_written(Node("relation", link.sign.text, (link.left, link.right)), letters)
    used = (theirs for theirs in letters if theirs in written.walk())
    notes = (f"{show(theirs)} is shown as {show(letters[theirs])}" for theirs in used)
    return replace(result, latex=show(written), reading=(*result.reading, *notes))


def _result(entry: Entry, trials: list[Trial], file: str, seed: int) -> Result:
    link, outcome, trial = entry.link, entry.outcome, entry.outcome.trial
    blank = Result("given", "", outcome.given or "", place=_place(entry, file, link.right))
    if trial is None:
        return blank if outcome.obstacle is None else _open(blank, outcome.obstacle, entry, file)
    verdict = standing(trial, trials, seed) if trial.holds else "outvoted"
    attempt = trial.attempts[-1] if verdict != "outvoted" else trial.failure or trial.attempts[0]
    blank = replace(blank, step=attempt.reading.step, reading=_reading(attempt))
    obstacle = attempt.reading.obstacle
    if verdict == "unsupported":
        obstacle = Unclear("it holds only under an unusual reading, which nothing else supports")
    elif attempt.fails:
        obstacle = trust.doubt(trial, link.setting)
    if obstacle is not None or attempt.result is None:
        return _open(blank, obstacle or Unclear("it could not be read"), entry, file)
    result = attempt.result
    if verdict == "alone" and result.verdict == "proved":
        message = "it holds under a convention that no other step of the section shows"
        result = replace(result, verdict="tested", proof=None, message=message)
    return replace(result, place=blank.place, reading=blank.reading)


def _open(blank: Result, obstacle: Unclear, entry: Entry, file: str) -> Result:
    node, link = obstacle.node, entry.link
    start = link.left.start if entry.left_block is entry.block else link.sign.start
    is_here = node is not None and start <= node.start < node.end <= link.right.end
    place = _place(entry, file, node) if node is not None and is_here else blank.place
    comment = obstacle.declaration and declarations.comment(obstacle.declaration, file)
    return replace(
        blank, verdict="open", message=obstacle.message, place=place, declaration=comment
    )


def _place(entry: Entry, file: str, node: Node) -> Place:
    source, sign = entry.block.source, entry.link.sign
    node = node if node.end > node.start else sign
    span = Span(source.position(node.start), source.position(node.end))
    line, is_display = source.line(span.start.line), entry.block.kind == "display"
    return Place(file, source.position(sign.start), span, line, is_display, source.cell)


def _reading(attempt: Attempt) -> tuple[str, ...]:
    reader = attempt.reading.reader
    answers = [
        f"{question.text.partition(' at ')[0]}: {answer}"
        for question, answer in reader.asked.items()
        if answer != question.options[0] or not question.local
    ]
    return (*answers, *reader.notes)
