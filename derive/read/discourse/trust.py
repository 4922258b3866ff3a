"""Whether a counterexample shows a mistake, or only that the text left something unsaid."""

from __future__ import annotations

from dataclasses import dataclass, replace

from derive.evaluate import Evaluator, Evidence, Instance
from derive.evaluate.compare import printed_decimal
from derive.read.discourse.trials import Attempt, Trial
from derive.read.meaning.context import Context
from derive.read.meaning.names import MAIN, STARS
from derive.read.meaning.reader import Reader
from derive.read.meaning.trees import Unclear, factors, letter
from derive.read.syntax import Node
from derive.results import Result
from derive.terms import Definition, Function, Random, Step, Symbol, Term, Variable, as_term
from derive.terms.build import Eq
from derive.terms.term import AVERAGES, BINDERS

_OPERATORS = BINDERS | set(AVERAGES) | {"diff"}


@dataclass(frozen=True)
class Setting:
    """Where a relation stands, and what the words before it say that it is for."""

    roles: frozenset[str]
    # It is displayed, or is all that its sentence holds.
    is_prominent: bool
    # It is one of several links in a chain, and whether it is the first.
    is_chained: bool
    is_first: bool
    # Its chain starts with a derivative.
    is_slope: bool = False


def has_operator(term: Term) -> bool:
    return any(part.op in _OPERATORS for part in term.walk())


def is_arithmetic(refutation: Result) -> bool:
    """Whether its counterexample had nothing to choose."""
    step, counterexample = refutation.step, refutation.counterexample
    assert step is not None and counterexample is not None
    has_sets = any(part.op == "set" for side in (step.left, step.right) for part in side.walk())
    return not counterexample.instance and not has_sets


def one_sided(attempt: Attempt) -> list[Symbol]:
    """The unexplained symbols that only one side depends on."""
    step, unexplained = attempt.reading.step, attempt.reading.reader.unexplained
    assert step is not None
    orders = (fact for fact in step.facts if all(arg.op == "sym" for arg in fact.args))
    compared = {symbol for fact in orders for symbol in fact.free}
    lone = (step.left.free ^ step.right.free) - compared
    return [symbol for symbol in unexplained if symbol in lone]


def doubt(trial: Trial, setting: Setting) -> Unclear | None:
    """Why a claim that fails under every reading should still not be called wrong."""
    attempt = trial.failure
    assert attempt is not None and attempt.reading.step is not None
    step, reader = attempt.reading.step, attempt.reading.reader
    if reader.doubts:
        return reader.doubts[0]
    if trial.unfinished is not None or trial.is_cut_short:
        return Unclear("it fails under one reading, and another could not be decided")
    if "claim" in setting.roles:
        return None
    if not step.exact and _is_rounded(step, attempt):
        return Unclear("it holds only roughly, perhaps because a decimal in it was rounded")
    if attempt.result is not None and is_arithmetic(attempt.result):
        return None
    example = _example(step, setting) or (None if reader.usage.is_rl else _given_a_form(step))
    if example is not None:
        return Unclear(
            f"it fails for an arbitrary {example}, but may be about a particular one", None, "claim"
        )
    if (law := _stray_law(step, reader)) is not None:
        return Unclear(f"nothing says how {law} is related to the process", None, "claim")
    for label, variable in reader.findings.all("guessed"):
        message = f"nothing says how {label} depends on {variable}"
        return Unclear(message, None, f"{label} depends on {variable}")
    return _unconstrained(attempt, step, setting)


def reservation(trial: Trial, setting: Setting) -> Unclear | None:
    """Why the text might rule the counterexample out. Then it counts only with a second witness."""
    attempt = trial.failure
    assert attempt is not None and attempt.reading.step is not None
    step, reader = attempt.reading.step, attempt.reading.reader
    if reader.reservations:
        return reader.reservations[0]
    if "claim" in setting.roles:
        return None
    for label in reader.findings.all("distant"):
        message = f"it fails if {label} is still as it was defined earlier"
        return Unclear(message, None, "claim")
    if (special := _special(step, reader)) is not None:
        message = f"the text says more about {special} than could be used"
        return Unclear(message, None, f"{special} arbitrary")
    if (relation := _unsettled(trial, attempt)) is not None:
        message = "an earlier relation, which may be an assumption, bears on it"
        return Unclear(message, relation, "claim")
    if _shares_little(step, reader.context) and not step.facts:
        return Unclear(
            "each side has an unknown that the other lacks, and nothing links them", None, "claim"
        )
    is_said = reader.context.is_a("something", "independent", "iid")
    if is_said and reader.findings.all("random"):
        return Unclear("the text states a property without naming the variables", None, "claim")
    return None


def _is_rounded(step: Step, attempt: Attempt) -> bool:
    assert attempt.result is not None and attempt.result.counterexample is not None
    sides = step.left, step.right
    worked = [side for side in sides if side.op != "decimal" or printed_decimal(step) is None]
    decimals = [part.data for side in worked for part in side.walk() if part.op == "decimal"]
    if attempt.result.counterexample.instance:
        return False
    left, right = (Evaluator(Instance(0, 0)).value(side) for side in sides)
    return any(len(digits.strip("0.")) > 1 for digits in decimals) and abs(
        left - right
    ) < 0.01 * abs(left)


def _special(step: Step, reader: Reader) -> str | None:
    """A symbol that the step takes to be arbitrary, though words such as "convex" restrict it."""
    context = reader.context
    free = sorted(step.left.free | step.right.free, key=repr)
    numbers = [s.name for s in free if isinstance(s, Variable) and s.name not in context.ranges]
    functions = [symbol.name for symbol in free if isinstance(symbol, Function)]
    randoms = [label for label in reader.findings.all("random") if label not in context.laws]
    restricted = (
        *(label for label in numbers if context.is_a(label, "particular")),
        *(label for label in functions if context.is_a(label, "particular", "special", "centred")),
        *(label for label in randoms if context.is_a(label, "particular", "special")),
        *(label for label in randoms if context.is_a(label, "function") and len(randoms) > 1),
    )
    return next((label for label in restricted if not context.is_a(label, "arbitrary")), None)


def _example(step: Step, setting: Setting) -> str | None:
    """A distribution or a reward on one side, set against figures on the other."""
    kinds = [
        sorted(
            s.name
            for s in side.free
            if isinstance(s, Random) or (isinstance(s, Function) and s.params)
        )
        for side in (step.left, step.right)
    ]
    if bool(kinds[0]) == bool(kinds[1]) or "universal" in setting.roles:
        return None
    figures, own = (step.right, step.left) if kinds[0] else (step.left, step.right)
    is_stated = figures.free and figures.free <= own.free
    is_trivial = figures in (as_term(0), as_term(1)) and setting.is_prominent
    return None if is_stated or is_trivial else (kinds[0] or kinds[1])[0]


def _given_a_form(step: Step) -> str | None:
    """A distribution on one side only, where the other may be its formula, as in a likelihood."""
    for own, other in (step.left, step.right), (step.right, step.left):
        if any(isinstance(s, Random | Definition) or is_table(s) for s in other.free):
            continue
        for part in (part for part in own.walk() if part.op == "sym" and is_table(part.data)):
            shown = {symbol for arg in part.args for symbol in arg.free} & own.free
            if shown and shown <= other.free:
                return str(part.data.name)
    return None


def _stray_law(step: Step, reader: Reader) -> str | None:
    """An unknown distribution of states on one side, which may be the process's own."""
    laws = reader.findings.all("laws of states") if reader.findings.has("process") else []
    own = sorted(s.name for s in step.left.free ^ step.right.free if is_table(s))
    return next((name for name in own if name in laws), None)


def is_table(symbol: object) -> bool:
    return isinstance(symbol, Function) and bool(symbol.outcomes)


def _unsettled(trial: Trial, attempt: Attempt) -> Node | None:
    letters = set(attempt.reading.reader.findings.all("mentions"))
    unknown = {name.base for name in attempt.reading.reader.unexplained.values()}
    for relation in reversed(trial.claim.context.unsettled):
        own = {letter(part) for part in relation.walk() if part.kind == "name"} - {"\\top", *STARS}
        subject = letter(relation.children[0]) if len(factors(relation.children[0])) == 1 else ""
        if subject in unknown or (
            own and own <= letters | {"\\sum", "\\mathbb{E}", "E", *MAIN, *"ijk"}
        ):
            return relation
    return None


def _unconstrained(attempt: Attempt, step: Step, setting: Setting) -> Unclear | None:
    names = attempt.reading.reader.unexplained
    sides = step.left, step.right
    free = step.left.free | step.right.free
    is_computed = any(map(has_operator, sides)) or any(isinstance(s, Definition) for s in free)
    for symbol in one_sided(attempt):
        own, other = sides if symbol in step.left.free else sides[::-1]
        is_telling = is_computed or setting.is_chained or bool(other.free) or _is_solvable(step)
        may_drop_out = _may_drop_out(symbol, own, other, is_first=own is step.left)
        if is_telling and (names[symbol].args or not may_drop_out):
            name = names[symbol]
            message = f"{name.label} is on one side only, and nothing says what it is"
            return Unclear(message, name.node, f"{name.label} arbitrary")
    unknown = [names[s] for s in names if s in free and isinstance(s, Function) and names[s].args]
    if unknown and not is_computed and not setting.is_chained:
        message = f"it may state a property of {unknown[0].label}, which nothing defines"
        return Unclear(message, unknown[0].node, f"{unknown[0].label} arbitrary")
    if _may_be_condition(step, setting, attempt.reading.reader.context, is_computed):
        return Unclear("it does not always hold, but it may be a condition", None, "claim")
    return None


def _may_drop_out(symbol: Symbol, own: Term, other: Term, is_first: bool) -> bool:
    """Whether the other side may lack the symbol just because something was worked out."""
    is_result = (
        is_first
        and has_operator(own)
        and all(isinstance(s, Definition) for s in other.free - own.free)
    )
    is_name = own.op == "sym" and all(arg.free for arg in own.args)
    return is_result or (not is_name and all(part.data != symbol for part in own.walk()))


def _may_be_condition(step: Step, setting: Setting, context: Context, is_computed: bool) -> bool:
    left, right = step.left.free, step.right.free
    if "universal" in setting.roles or all(context.is_a(s.name, "arbitrary") for s in left | right):
        return False
    is_equation, is_lone = step.relation == "=", not setting.is_chained
    is_aside = not setting.is_prominent and (is_lone or step.relation not in "=~")
    if step.relation == "!=" or (is_aside and (left != right or not is_equation)):
        return True
    is_random = any(
        isinstance(s, Random) or isinstance(s, Function) and s.outcomes for s in left | right
    )
    is_zeroed = is_equation and step.right == as_term(0)
    if is_zeroed and setting.is_slope and _is_worked_out(step.left):
        return True
    is_zeroed &= not is_random
    if is_zeroed and is_lone and any(part.op == "diff" for part in step.left.walk()):
        return True
    is_described = all(context.knows(symbol.name) for symbol in left | right)
    is_described &= not is_equation or bool(left & right)
    is_lopsided = is_lone and not is_computed and left != right and not is_described
    return (is_lopsided or is_zeroed) and _is_solvable(step)


def _is_worked_out(slope: Term) -> bool:
    """Whether a derivative has become a formula in some number, for which it can be solved."""
    shown = {part.data for part in slope.walk() if part.op == "sym"} & slope.free
    is_unknown = (isinstance(s, Variable) and s.domain.op == "interval" for s in shown)
    return any(is_unknown) and all(part.op != "diff" for part in slope.walk())


def _shares_little(step: Step, context: Context) -> bool:
    """Whether each side rests on an unknown that the other lacks, which few slips explain."""
    left, right = (
        {s for s in side.free if not isinstance(s, Definition) and s.domain.op == "interval"}
        for side in (step.left, step.right)
    )
    return all(
        any(not context.is_a(symbol.name, "arbitrary") for symbol in own)
        for own in (left - right, right - left)
    )


def _is_solvable(step: Step) -> bool:
    if step.relation != "=":
        return step.relation != "~"
    solved = replace(step, facts=(Eq(step.left, step.right), *step.facts))
    return Evidence(solved, 0, patience=8).run(1).agreed > 0
