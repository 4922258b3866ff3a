"""What a relation is for: a claim, or a definition, an update, an estimate, an assumption."""

from __future__ import annotations

from dataclasses import replace
from itertools import pairwise

from derive.read.discourse import assumptions, trust
from derive.read.discourse.forms import (
    VALUE_LETTERS,
    counts_steps_left,
    counts_up,
    drops_constant,
    is_number,
    is_update,
    uses_of,
    without_goal,
)
from derive.read.discourse.link import Link, Outcome, with_unsettled
from derive.read.discourse.naming import (
    as_definition,
    confirmed,
    defines,
    is_new,
    is_only_logged,
    may_redefine,
    normalised,
    restates_a_value,
)
from derive.read.discourse.traits import is_algebra, is_closed, is_lopsided, sides_of
from derive.read.discourse.trials import Trial, try_readings
from derive.read.meaning.calculus import antiderivatives, derivatives
from derive.read.meaning.context import Context
from derive.read.meaning.names import MAIN, MOMENTS, Name, is_reference
from derive.read.meaning.steps import Claim
from derive.read.meaning.trees import (
    NotAClaim,
    Unclear,
    bare,
    factors,
    head,
    is_constant,
    letter,
    product,
    scripts,
)
from derive.read.meaning.usage import Usage
from derive.read.syntax import Node
from derive.terms import Definition
from derive.terms.term import SIGNS

_NO_CLAIM = {
    "gets": "an update rule",
    "sim": "an assumption about a distribution",
    "in": "an assumption",
    "notin": "an assumption",
    "subset": "an assumption",
    "perp": "an assumption",
    "=!": "an equation being solved",
    "succ": "a preference",
    "prec": "a preference",
    "ll": "an assumption about sizes",
    "gg": "an assumption about sizes",
}
_WORKED = ("\\sum", "\\int", "\\nabla", "\\mathbb{E}")


def settle(link: Link, context: Context, usage: Usage, seed: int) -> Outcome:
    sign, roles = link.sign.text, link.setting.roles
    left, right = (link.right, link.left) if sign == "=:" else (link.left, link.right)
    left = without_goal(left, right) if link.setting.is_first else left
    name = assumptions.subject(left, usage) if link.setting.is_first or sign != "=" else None
    if sign == "subset":
        context = with_unsettled(context, link)
    if sign in _NO_CLAIM:
        return Outcome(context, given=_NO_CLAIM[sign])
    if sign == "approx" and not is_number(right):
        return Outcome(context, given="an approximation or an estimate")
    if sign == "propto" and name is not None and (body := normalised(name, right)):
        context = assumptions.define(context, name, body, roles=roles)
    if sign in ("to", "propto") and not any(head(part) in _WORKED for part in left.walk()):
        return Outcome(
            context, given="a definition up to a factor" if sign == "propto" else "a limit or a map"
        )
    relation = {"approx": "~", ":=": "=", "=:": "="}.get(sign, sign)
    if relation not in SIGNS | {"~"}:
        return Outcome(context, obstacle=Unclear("this kind of relation is not checked", link.sign))
    may_assign = relation == "=" and link.setting.is_first and "claim" not in roles
    if may_assign and is_update(name, left, right, context, usage):
        is_named = name is not None and "define" in roles and not uses_of(name, right, usage)
        if name is not None and ((is_named and not name.indices) or counts_up(name, right, usage)):
            context = assumptions.define(context, name, right)
        return Outcome(context, given="an update rule")
    if (
        relation == "="
        and drops_constant(left, right)
        and not antiderivatives.variable(left, right)
    ):
        return Outcome(context, given="an equality up to terms that it leaves open")
    claim = Claim(left, relation, right, context, usage, exact="exact" in roles and sign == "=")
    try:
        trial = try_readings(claim, seed)
    except NotAClaim as reason:
        is_new = name is not None and name.label not in context.definitions and name.base != "J"
        return Outcome(context, given="a definition" if is_new else str(reason))
    if trial.holds and name is not None and relation == "=":
        return Outcome(confirmed(name, link, trial), trial=trial)
    if trial.holds or "claim" in roles:
        return Outcome(context, trial=trial)
    outcome = _failing(replace(link, left=left, right=right), name, trial)
    return outcome or _recalled(trial, seed) or _unsettled(link, name, trial)


def _recalled(trial: Trial, seed: int) -> Outcome | None:
    """A claim may rest on what was said earlier: that the X_i are i.i.d., or a first definition."""
    context = trial.claim.context
    recalled = replace(context.recalling(), definitions={**context.definitions, **context.replaced})
    letters = trial.attempts[0].reading.reader.findings.all("mentions")
    if all(x not in context.replaced and recalled.knows(x) == context.knows(x) for x in letters):
        return None
    again = try_readings(replace(trial.claim, context=recalled), seed)
    if not again.holds:
        return None
    again.attempts[-1].reading.reader.notes["what was said of its symbols earlier"] = None
    return Outcome(context, trial=again)


def _failing(link: Link, name: Name | None, trial: Trial) -> Outcome | None:
    """What a relation is, if it is not a claim, given that it does not hold as one."""
    claim, roles, setting = trial.claim, link.setting.roles, link.setting
    context, usage, left, right = claim.context, claim.usage, link.left, link.right
    is_equation = claim.relation in ("=", "~")
    if "given" in roles and name is None:
        return Outcome(
            assumptions.assume(context, left, claim.relation, right, usage), "an assumption"
        )
    is_value = usage.is_rl and name is not None and name.base in VALUE_LETTERS
    if is_equation and _is_estimate(link, name, trial):
        # It is exact if the process is deterministic, and later steps may then rest on it.
        return Outcome(with_unsettled(context, link) if is_value else context, given="an estimate")
    if is_value and name is not None and counts_steps_left(name, right):
        context = context.with_kind(["V"], "steps left")
        trial = replace(trial, claim=replace(claim, context=context))
    if is_equation and name is not None and defines(link, name, trial):
        is_standard = (
            usage.is_rl and name.base in VALUE_LETTERS and (name.policy or "*" in name.tags)
        )
        if is_standard and trial.failure is None:
            is_claim = restates_a_value(link) and "define" not in roles
            return None if is_claim else Outcome(context, given="a definition")
        return as_definition(link, name, context, usage)
    first, *rest = factors(left)
    logged = (
        assumptions.subject(product(rest), usage) if first.text in ("log", "ln") and rest else None
    )
    if claim.relation == "=" and logged and setting.is_first and is_only_logged(logged, trial):
        body = product([Node("word", "exp"), Node("group", "()", (right,))])
        return Outcome(assumptions.define(context, logged, body, roles=roles), "a definition")
    result = assumptions.subject(right, usage)
    if (
        is_equation
        and result is not None
        and is_new(result, trial, side=1)
        and not is_constant(left)
        and not (derivatives.starts(first) and "define" not in roles)
    ):
        families = (
            part
            for part in left.walk()
            if is_reference(part) and scripts(part)[1].text in ("i", "j", "k")
        )
        if head(factors(left)[0]) in (*MOMENTS, "V", "D") and not result.indices:
            context = context.with_kind(map(letter, families), "identical")
        return Outcome(assumptions.define(context, result, left), given="a definition")
    is_variable = name is not None and name.is_plain and name.label not in context.definitions
    if is_variable and "update" in roles and not setting.is_chained and left in right.walk():
        return Outcome(context, given="an update rule")
    is_zero = bare(right).text == "0" or bare(left).text == "0"
    if "solve" in roles and (is_zero or not setting.is_chained) and not is_closed(trial):
        return Outcome(replace(context, is_solving=True), given="an equation being solved")
    if (
        context.is_solving
        and "universal" not in roles
        and not setting.is_chained
        and not is_closed(trial)
        and is_algebra(trial)
    ):
        return Outcome(context, given="an equation being solved")
    if link.sign.text == ":=":
        return Outcome(context, given="a definition")
    is_passing = not setting.is_prominent and not setting.is_chained and is_algebra(trial)
    is_passing &= not is_equation or is_lopsided(trial)
    is_assumed = "assume" in roles or ("property" in roles and is_algebra(trial))
    is_assumed &= (setting.is_first and not derivatives.starts(first)) or not setting.is_prominent
    if (
        is_assumed or is_passing or (not setting.is_chained and _bounds_a_letter(trial))
    ) and not is_closed(trial):
        return Outcome(
            assumptions.assume(context, left, claim.relation, right, usage), "an assumption"
        )
    if is_equation and not setting.is_chained and name is not None and _recurs(name, right, trial):
        return Outcome(with_unsettled(context, link), "a recurrence")
    if is_equation and not setting.is_chained and _introduces(left, trial):
        return Outcome(with_unsettled(context, link), "an equation that introduces its symbols")
    return None


def _recurs(name: Name, right: Node, trial: Trial) -> bool:
    """Whether it gives an unknown function in terms of itself, as `T(n) = 2T(n/2) + n` does."""
    if trial.failure is None or not name.args or not all(map(is_reference, name.args)):
        return False
    unknown = {other.label for other in trial.failure.reading.reader.unexplained.values()}
    called = (x for part in right.walk() for x, y in pairwise(part.children) if y.text == "()")
    return name.label in unknown and factors(name.node)[0] in called


def _bounds_a_letter(trial: Trial) -> bool:
    """`k ≥ n/2` says what k is."""
    sides = sides_of(trial)
    if sides is None or trial.claim.relation in ("=", "~") or trial.failure is None:
        return False
    letters = (
        side.op == "sym" and side.data not in other.free for side, other in (sides, sides[::-1])
    )
    return is_algebra(trial) and any(letters)


def _introduces(left: Node, trial: Trial) -> bool:
    """Whether it states a model, as `Ax = b` and `P(y = 1 | x) = σ(wx)` do.

    Each side has unknowns of its own, and nothing in it is defined or averaged.
    """
    sides = sides_of(trial)
    if sides is None or trial.failure is None or trial.failure.reading.reader.doubts:
        return False
    if any(isinstance(symbol, Definition) for side in sides for symbol in side.free):
        return False
    is_chance = letter(factors(left)[0]) in MAIN and len(factors(left)) == 2
    if any(
        part.op in ("expect", "mean", "integral")
        for side in sides[is_chance:]
        for part in side.walk()
    ):
        return False
    unknown = set(trust.one_sided(trial.failure))
    return all(unknown & side.free for side in sides[is_chance:])


def _unsettled(link: Link, name: Name | None, trial: Trial) -> Outcome:
    """A lone relation that is neither confirmed nor refuted may be what later steps rest on."""
    context = trial.claim.context
    is_undecided = trial.failure is None or any(
        hesitation(trial, link.setting) for hesitation in (trust.doubt, trust.reservation)
    )
    if name is not None and trial.claim.relation == "=" and may_redefine(name, link, trial):
        context = assumptions.define(context, name, link.right)
        obstacle = Unclear(
            f"it differs from the earlier {name.label}, which it may replace", None, "claim"
        )
        return Outcome(context, obstacle=obstacle)
    # A display that no word introduces is rarely an assumption.
    is_introduced = (
        bool(link.setting.roles - {"", "universal", "update"}) or not link.setting.is_prominent
    )
    if (
        is_undecided
        and is_introduced
        and not (link.setting.is_chained and link.setting.is_prominent)
    ):
        context = with_unsettled(context, link)
    return Outcome(context, trial=trial)


def _is_estimate(link: Link, name: Name | None, trial: Trial) -> bool:
    """A mean on the left, and on the right what one sample, or several, make of it."""
    sides = sides_of(trial)
    is_known = name is None or name.label in trial.claim.context.definitions
    if name is not None and not is_known and (is_new(name, trial) or name.base == "E"):
        return False
    averages = ("\\mathbb{E}", "E")
    if any(head(part) in averages for part in link.right.walk()):
        return False
    first, *rest = factors(
        link.right.children[0] if bare(link.right).kind == "signed" else link.right
    )
    is_average = first.kind == "fraction" and bool(rest) and head(rest[0]) == "\\sum"
    is_mean = any(head(part) in (*averages, "\\nabla") for part in link.left.walk())
    is_summed = any(head(part) == "\\sum" for part in link.left.walk())
    if (
        sides is not None
        and is_average
        and not any(p.op in ("expect", "mean") for p in sides[0].walk())
    ):
        is_mean = is_mean and (trial.claim.usage.is_rl or "estimate" in link.setting.roles)
    if is_average and is_mean and not is_summed and letter(scripts(rest[0])[2]) not in ("T", "H"):
        return True
    is_value = name is not None and name.base in VALUE_LETTERS and trial.claim.usage.is_rl
    is_value &= any(letter(part) in ("r", "R", "G", "U") for part in link.right.walk())
    is_one_move = sides is not None and "s'" in {s.name for s in sides[1].free - sides[0].free}
    if is_value and is_one_move and all(head(part) != "\\sum" for part in link.right.walk()):
        return True
    is_sampled = sides is not None and bool(sides[1].randoms) and (is_value or not sides[0].randoms)
    return is_sampled and (is_value or is_mean or "estimate" in link.setting.roles)
